"""A fitted latent plane: where the takes lie, and what the model expects anywhere else."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from dctw_gui.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class LatentSpace:
    """A Gaussian process over the plane. The unit of length is the kernel's length scale."""

    points: Floats
    """(takes, 2)."""
    signal: float
    noise: float
    """The kernel's two variances."""

    @classmethod
    def upright(cls, points: Floats, signal: float, noise: float) -> LatentSpace:
        """Centre the points and lay their longest direction along y. The kernel sees no difference."""
        centred = points - points.mean(0)
        turned = centred @ np.linalg.eigh(centred.T @ centred)[1]
        return cls(turned * np.where(turned[0] > 0, -1, 1), signal, noise)

    def blend(self, point: ArrayLike) -> Floats:
        """The share of each take in the sequence expected at a point. The shares sum to 1.

        The predictive mean, `mean + k' K^-1 (Z - mean)`, is this weighted sum of the rows of Z.
        """
        shares = self._kernel(np.reshape(point, (1, 2)))[0] @ self._inverse
        return shares + (1 - shares.sum()) / len(shares)

    def uncertainty(self, points: Floats) -> Floats:
        """The predictive variance at (..., 2) points: near 0 at the takes, and 1 far from all of them."""
        kernel = self._kernel(points.reshape(-1, 2))
        explained = ((kernel @ self._inverse) * kernel).sum(1) / self.signal
        return np.clip(1 - explained, 0, 1).reshape(points.shape[:-1])

    def nearest_neighbours(self) -> Ints:
        distances = cdist(self.points, self.points)
        np.fill_diagonal(distances, np.inf)
        return distances.argmin(1)

    def _kernel(self, points: Floats) -> Floats:
        return self.signal * np.exp(-cdist(points, self.points, "sqeuclidean") / 2)

    @cached_property
    def _inverse(self) -> Floats:
        return np.linalg.inv(self._kernel(self.points) + self.noise * np.eye(len(self.points)))
