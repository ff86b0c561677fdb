"""Held-out scoring: each stretch of time is scored by a CCA that was fitted on the other stretches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.optimize import isotonic_regression

from dctw_gui.core.arrays import Floats, sample_rows
from dctw_gui.methods.search.levels import Level
from dctw_gui.methods.search.tune import T
from dctw_gui.warping.soft_path import Band

FOLDS = int(T("folds", 8))
OUTLIER = T("outlier", 3.5)
DIRECT_PRIOR_FRAMES = T("kappa", 200)
LAG_SHRINKAGE = T("mix", 0.3)


@dataclass(frozen=True, eq=False)
class Pairing:
    """What a path says about x: each row's partner in y, already weighted by its chance of having one."""

    partners: Floats
    matched: Floats

    @classmethod
    def along(cls, level: Level, positions: Floats) -> Pairing:
        """From one column for each row; NaN and columns outside y are unmatched."""
        matched = ((positions > -1) & (positions < len(level.y))).astype(np.float32)
        return cls(sample_rows(level.y.values, np.nan_to_num(positions)) * matched[:, None], matched)


@dataclass(frozen=True, eq=False)
class Fold:
    """Some rows of x, and all of y, in a space that those rows had no part in learning."""

    rows: slice
    u: Floats
    source: Floats
    projection: Floats

    def v(self, columns: slice) -> Floats:
        return (self.source[columns] @ self.projection).clip(-OUTLIER, OUTLIER)


@dataclass(frozen=True, eq=False)
class Space:
    folds: Sequence[Fold]
    correlations: Floats
    weight: float
    """The share of a frame's evidence that its neighbours do not repeat."""

    @property
    def u(self) -> Floats:
        return np.vstack([fold.u for fold in self.folds])

    def project(self, partners: Floats) -> Floats:
        """One row of y's channels for each row of x, each in the space of its own fold."""
        return np.vstack([partners[fold.rows] @ fold.projection for fold in self.folds])

    def scores(self, band: Band) -> Floats:
        """Each cell's log-likelihood ratio that its two frames belong together, against chance."""
        out = np.empty(band.offsets[-1], np.float32)
        for fold in self.folds:
            band.products(fold.rows, *self._factors(fold.u, fold.v(band.reach(fold.rows))), out)
        return out

    def scores_along(self, pairing: Pairing) -> Floats:
        """The same ratio for each row and its partner."""
        left, right = self._factors(self.u, self.project(pairing.partners).clip(-OUTLIER, OUTLIER))
        return (left * right).sum(1) * pairing.matched

    def _factors(self, u: Floats, v: Floats) -> tuple[Floats, Floats]:
        """The ratio for correlated Gaussians, written as a dot product."""
        r = self.correlations
        cross = (self.weight * r / (1 - r * r)).astype(np.float32)
        own = (-cross * r / 2).astype(np.float32)
        base = float(-self.weight * np.log(1 - r * r).sum() / 2)
        left = np.column_stack([u * cross, (u * u) @ own + base, np.ones(len(u), np.float32)])
        return left, np.column_stack([v, np.ones(len(v), np.float32), (v * v) @ own])


def frame_weight(grain: int) -> float:
    return T("w1", 0.6) if grain == 1 else T("w4", 1.0) / grain


def stretches(rows: int, count: int) -> list[slice]:
    return [slice(a, b) for a, b in pairwise(np.unique(np.linspace(0, rows, count + 1).astype(int)).tolist())]


def projections(level: Level, cross: Floats, components: int, direct: bool) -> tuple[Floats, Floats]:
    """The leading pairs of directions of one or more summed cross-products, scaled to unit variance.

    With `direct`, the fit leans towards each channel of x following the same channel of y.
    """
    # A level that follows a slope is how a fit absorbs a constant lag, which then goes unseen.
    cross = cross * np.where(np.outer(level.x.channel_roles, level.y.channel_roles) < 0, LAG_SHRINKAGE, 1)
    if direct:
        shared = sum(view.described.T @ view.described / len(view) for view in (level.x, level.y)) / 2
        cross = cross + DIRECT_PRIOR_FRAMES * level.grain * level.x.whitening.T @ shared @ level.y.whitening
    left, _, right = np.linalg.svd(cross, full_matrices=False)
    scaled = []
    for view, directions in ((level.x, left[..., :components]), (level.y, right.mT[..., :components])):
        variance = (view.covariance @ directions * directions).sum(-2, keepdims=True)
        scaled.append((directions / np.sqrt(variance.clip(1e-6))).astype(np.float32))
    return scaled[0], scaled[1]


def held_out_space(level: Level, pairing: Pairing, components: int, direct: bool) -> Space:
    x, parts = level.x.values, stretches(len(level.x), FOLDS)
    own = np.stack([x[rows].T @ pairing.partners[rows] for rows in parts])
    a, b = projections(level, own.sum(0) - own, components, direct)
    folds = [fold_of(level, rows, a[k], b[k]) for k, rows in enumerate(parts)]
    space = Space(folds, np.empty(0), frame_weight(level.grain))
    return Space(folds, correlations(space.u, space.project(pairing.partners), pairing.matched), space.weight)


def fold_of(level: Level, rows: slice, a: Floats, b: Floats) -> Fold:
    return Fold(rows, (level.x.values[rows] @ a).clip(-OUTLIER, OUTLIER), level.y.values, b)


def correlations(u: Floats, v: Floats, matched: Floats) -> Floats:
    """How well each component agrees. Later ones cannot do better, which pools the noisy estimates."""
    total = matched.sum() + 1
    # Soft partners are averages, so they vary less than frames do; hard ones may vary more.
    spread = (matched @ (u * u) / total + np.maximum((v * v).sum(0) / total, 1)) / 2
    falling = isotonic_regression((u * v).sum(0) / total / spread, weights=spread, increasing=False).x
    return falling.clip(0.05, T("rmax", 0.9))


def independence(u, v, grain):
    return 1 / grain
