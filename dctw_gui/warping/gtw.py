"""The warping step of GTW (Zhou and De la Torre, 2012): Gauss-Newton on the weights of rising curves."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg

from dctw_gui.core.arrays import Floats, Ints
from dctw_gui.warping.paths import warped

_MOST_HALVINGS = 12


@dataclass(frozen=True, eq=False)
class MixedPath:
    """A path whose columns are mixes of curves. Weights are non-negative, and sum to 1 for each sequence."""

    curves: Floats
    """(sequences, rows, count), in each sequence's own frame numbers."""
    weights: Floats
    """(sequences, count)"""

    @property
    def path(self) -> Floats:
        path = np.einsum("srk,sk->rs", self.curves, self.weights)
        path[-1] = self.curves[:, -1, 0]  # rounding must not leave the last frames out
        return path

    def disagreement(self, views: Sequence[Floats]) -> float:
        """GTW's objective: the squared distance between warped views, summed over all pairs."""
        aligned = np.stack(warped(views, self.path))
        return float(len(views) * ((aligned - aligned.mean(0)) ** 2).sum())

    def improved(self, views: Sequence[Floats], held_rows: Sequence[Ints]) -> MixedPath:
        """One step that never raises the disagreement, and leaves each sequence's `held_rows` in place."""
        step = self._best_step(*self._linearised(views), held_rows)
        before = self.disagreement(views)
        for halvings in range(_MOST_HALVINGS):
            weights = np.maximum(self.weights + step / 2**halvings, 0)
            candidate = replace(self, weights=weights / weights.sum(1, keepdims=True))
            if candidate.disagreement(views) < before:
                return candidate
        return self

    def _linearised(self, views: Sequence[Floats]) -> tuple[Floats, Floats]:
        """The Hessian and gradient of the objective in all weights, without forming the Jacobian."""
        count, path = len(views), self.path
        aligned = np.stack(warped(views, path))
        slopes = np.stack(warped([np.gradient(view, axis=0) for view in views], path))
        pulls = count * (slopes * (aligned - aligned.mean(0))).sum(2)
        coupling = np.einsum("src,trc->str", slopes, slopes) * (count * np.eye(count) - 1)[:, :, None]
        blocks = [
            [(own.T * coupling[s, t]) @ other for t, other in enumerate(self.curves)]
            for s, own in enumerate(self.curves)
        ]
        return np.block(blocks), np.einsum("srk,sr->sk", self.curves, pulls).ravel()

    def _best_step(self, hessian: Floats, gradient: Floats, held_rows: Sequence[Ints]) -> Floats:
        scale = hessian.diagonal().mean()
        if scale == 0:
            return np.zeros_like(self.weights)
        hessian, gradient = hessian / scale + 1e-6 * np.eye(len(hessian)), gradient / scale
        # Holding the last row is what keeps the sum of the weights at 1.
        held = [curves[np.append(rows, -1)] for curves, rows in zip(self.curves, held_rows, strict=True)]
        free = linalg.block_diag(*map(linalg.null_space, held))
        if free.size == 0:
            return np.zeros_like(self.weights)
        # In these coordinates, the quadratic is a plain squared distance from the unbounded step.
        root = linalg.cholesky(free.T @ hessian @ free, lower=True)
        directions = linalg.solve_triangular(root, free.T, lower=True).T
        unbounded = -directions @ (directions.T @ gradient)
        correction = _shortest_satisfying(directions, -(self.weights.ravel() + unbounded) - 1e-10)
        return (unbounded + directions @ correction).reshape(self.weights.shape)


def _shortest_satisfying(rows: Floats, least: Floats) -> Floats:
    """The shortest x with `rows @ x >= least`, by Lawson and Hanson's least-distance programming."""
    from scipy.optimize import nnls

    system, wanted = np.vstack([rows.T, least]), np.append(np.zeros(rows.shape[1]), 1)
    residual = system @ nnls(system, wanted, maxiter=100 * len(rows))[0] - wanted
    return -residual[:-1] / (residual[-1] or np.inf)
