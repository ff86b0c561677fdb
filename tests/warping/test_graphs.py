import numpy as np
import pytest

from dctw_gui.core.progress import Progress
from dctw_gui.warping.graphs import eigenmap, joined_graph, neighbour_graph

CURVE = np.linspace(0, 1, 400)[:, None] ** [1, 2]
CLOUD = np.random.default_rng(0).normal(size=(400, 8))


@pytest.mark.parametrize("values", [CURVE, CLOUD, CLOUD[:40]], ids=["thin", "tangled", "small"])
def test_every_solver_gives_the_laplacians_eigenvectors(values):
    graph = neighbour_graph(values, 6, Progress())
    weights = graph.toarray()
    laplacian = np.eye(len(values)) - weights / np.sqrt(np.outer(weights.sum(0), weights.sum(0)))
    expected = np.linalg.eigh(laplacian)[1][:, 1:5]
    assert np.abs(eigenmap(graph, 4, Progress()).T @ expected) == pytest.approx(np.eye(4), abs=1e-4)


def test_edges_join_neighbours_and_successive_frames_and_the_path_has_its_share():
    graph = neighbour_graph(np.array([[0.0], [10], [1], [30]]), 1, Progress())
    assert graph.toarray().tolist() == [[0, 1, 1, 0], [1, 0, 1, 0.5], [1, 1, 0, 1], [0, 0.5, 1, 0]]
    joined = joined_graph([graph, graph], np.array([[0, 0], [3, 3]]), coupling=3).toarray()
    assert 2 * joined[:4, 4:].sum() == 3 * 2 * graph.sum()
