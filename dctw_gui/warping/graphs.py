"""Neighbour graphs of sequences, and the spaces in which joined frames lie close together."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import LinearOperator, eigsh

from dctw_gui.core.arrays import Floats, Ints
from dctw_gui.core.progress import Progress

_DISTANCES_AT_ONCE = 2_000_000
_LARGEST_DENSE_GRAPH = 300
_WIDEST_BAND, _MOST_BAND_CELLS = 500, 30_000_000


def neighbour_graph(values: Floats, neighbours: int, progress: Progress) -> sparse.csr_array:
    """Join each frame to its nearest others, and to the next in time so that the graph is connected."""
    length, centred = len(values), values - values.mean(0)
    neighbours = min(neighbours, length - 1)
    half_squares = (centred**2).sum(1) / 2
    nearest = []
    for rows in np.array_split(np.arange(length), 1 + length**2 // _DISTANCES_AT_ONCE):
        progress.check()
        distances = half_squares - centred[rows] @ centred.T  # in the same order as the true distances
        distances[np.arange(len(rows)), rows] = np.inf
        nearest.append(np.argpartition(distances, neighbours - 1)[:, :neighbours].flatten())
    graph = _edges(np.repeat(np.arange(length), neighbours), np.concatenate(nearest), (length, length))
    in_time = sparse.eye_array(length, k=1) + sparse.eye_array(length, k=-1)
    return sparse.csr_array((graph + graph.T) / 2).maximum(in_time)


def joined_graph(graphs: Sequence[sparse.csr_array], pairs: Ints, coupling: float) -> sparse.csr_array:
    """Both graphs as one, with edges between paired frames that weigh `coupling` times all the others."""
    first, second = graphs
    between = _edges(pairs[:, 0], pairs[:, 1], (first.shape[0], second.shape[0]))
    between *= coupling * (first.sum() + second.sum()) / (2 * between.sum())
    return sparse.block_array([[first, between], [between.T, second]], format="csr")


def eigenmap(graph: sparse.csr_array, dimensions: int, progress: Progress) -> Floats:
    """The normalised Laplacian's eigenvectors of smallest eigenvalue after the first, at unit length."""
    adjacency, size = _normalised(graph), graph.shape[0]
    if size <= max(_LARGEST_DENSE_GRAPH, 4 * dimensions):
        return linalg.eigh(adjacency.toarray())[1][:, -2::-1][:, :dimensions]
    smooth = _inverse_laplacian(adjacency) or adjacency.dot  # both have the same leading eigenvectors

    def smoothed(vector: Floats) -> Floats:
        progress.check()
        return smooth(vector)

    operator = LinearOperator(adjacency.shape, smoothed, dtype=float)
    guess = np.random.default_rng(0).normal(size=size)
    vectors = eigsh(operator, dimensions + 1, which="LA", v0=guess, tol=1e-7, ncv=2 * dimensions + 20)[1]
    return vectors[:, -2::-1]


def linear_eigenmap(graph: sparse.csr_array, views: Sequence[Floats], dimensions: int) -> Floats:
    """Like `eigenmap` of two joined graphs, but each part must be a linear map of its own view."""
    basis = linalg.block_diag(*map(linalg.orth, views))
    return basis @ linalg.eigh(basis.T @ (_normalised(graph) @ basis))[1][:, ::-1][:, :dimensions]


def _inverse_laplacian(adjacency: sparse.csr_array) -> Callable[[Floats], Floats] | None:
    """A solver for long, thin graphs, or None for others.

    Their leading eigenvalues crowd together, so plain products would need thousands of steps. But their
    nodes can be ordered into a narrow band, which is cheap to factorise.
    """
    order = reverse_cuthill_mckee(adjacency, symmetric_mode=True)
    place = np.argsort(order)
    edges = sparse.tril(adjacency[order][:, order], format="coo")
    width = int((edges.row - edges.col).max())
    if width > min(len(order) // 10, _MOST_BAND_CELLS // len(order), _WIDEST_BAND):
        return None
    bands = np.zeros((width + 1, len(order)), order="F")
    bands[edges.row - edges.col, edges.col] = -edges.data
    bands[0] = 1 + 1e-9  # the Laplacian itself is singular
    factor = linalg.cholesky_banded(bands, overwrite_ab=True, lower=True), True
    return lambda vector: linalg.cho_solve_banded(factor, vector[order], check_finite=False)[place]


def _edges(rows: Ints, columns: Ints, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape)


def _normalised(graph: sparse.csr_array) -> sparse.csr_array:
    """The identity minus the normalised Laplacian."""
    scale = sparse.diags_array(1 / np.sqrt(graph.sum(1)))
    return sparse.csr_array(scale @ graph @ scale)
