"""Soft paths: forward-backward over every monotone path, with speed as a hidden state.

Each frame of x is matched with a position in y or left unmatched, and y may be skipped. The prior says
that speed changes slowly, not that it is 1.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from dctw_gui.core.arrays import Bools, Floats, Ints
from dctw_gui.warping import soft_path_kernels as kernels

BLOCK_STATES = 8_000_000  # forward states held at once; more are recomputed from checkpoints
SCORE_LIMIT = 30.0


@dataclass(frozen=True, eq=False)
class Band:
    """The cells that are searched: row i covers columns low[i] up to high[i], and neither goes back."""

    low: Ints
    high: Ints
    columns: int
    pinned: Bools
    """Rows that must be matched."""

    @classmethod
    def between(cls, low: Floats, high: Floats, columns: int) -> Band:
        """The narrowest band that holds these fractional columns."""
        first = np.minimum.accumulate(np.floor(low)[::-1])[::-1].clip(0, columns - 1).astype(np.int64)
        last = np.maximum.accumulate(np.ceil(high)).clip(first, columns - 1).astype(np.int64)
        return cls(first, last + 1, columns, np.zeros(len(low), bool))

    @classmethod
    def full(cls, rows: int, columns: int) -> Band:
        return cls.between(np.zeros(rows), np.full(rows, columns - 1.0), columns)

    def __len__(self) -> int:
        return len(self.low)

    @cached_property
    def offsets(self) -> Ints:
        """Where each row starts in an array of cells, and at last the number of cells."""
        return np.concatenate([[0], np.cumsum(self.high - self.low)])

    def cells(self) -> tuple[Ints, Ints]:
        """The row and the column of every cell."""
        rows = np.repeat(np.arange(len(self)), self.high - self.low)
        return rows, np.arange(len(rows)) + (self.low - self.offsets[:-1])[rows]

    def through(self, points: Floats) -> Band:
        """Keep only the paths through these (row, column) points, which are in order."""
        low, high, pinned = self.low.copy(), self.high.copy(), self.pinned.copy()
        for row, column in np.rint(points).clip(0, [len(self) - 1, self.columns - 1]).astype(int):
            low[: row + 1], high[: row + 1] = (
                low[: row + 1].clip(max=column),
                high[: row + 1].clip(max=column + 1),
            )
            low[row:], high[row:] = low[row:].clip(min=column), high[row:].clip(min=column + 1)
            pinned[row] = True
        return Band(low, high, self.columns, pinned)

    def products(self, rows: slice, u: Floats, v: Floats, out: Floats) -> None:
        """Write u[i] . v[j] into the cells of `rows`. `u` holds those rows, `v` their `reach`."""
        kernels.fill_scores(
            np.ascontiguousarray(u, np.float32),
            np.ascontiguousarray(v.T, np.float32),
            int(self.low[rows.start]),
            self.low[rows],
            self.offsets[rows.start : rows.stop + 1],
            out,
        )

    def reach(self, rows: slice) -> slice:
        """The columns that these rows cover."""
        return slice(int(self.low[rows.start]), int(self.high[rows.stop - 1]))


@dataclass(frozen=True)
class Pace:
    """The prior on speed, in columns per row."""

    spread: float
    """The log of the greatest speed; the least is its inverse."""
    steps: int
    switch: float
    """The chance per row of moving to each neighbouring speed."""
    reset: float = 0.0
    """The chance per row of drawing a fresh speed."""

    @property
    def speeds(self) -> Floats:
        return np.exp(self.spread * np.linspace(-1, 1, self.steps))

    @property
    def prior(self) -> Floats:
        weights = np.exp(-(np.linspace(-1.5, 1.5, self.steps) ** 2) / 2)
        return weights / weights.sum()


@dataclass(frozen=True)
class Overlap:
    """The prior on where the two recordings begin and end, and on parts that only one of them has."""

    together: tuple[bool, bool] = (True, True)
    """Whether the starts and the ends are real ones, which often coincide, rather than those of a window."""
    gaps: float = 1e-4
    """The chance per row that an unmatched stretch begins in the middle."""
    grain: float = 1.0
    """The frames within which two moments count as together."""


@dataclass(frozen=True, eq=False)
class SoftPath:
    band: Band
    weights: Floats
    """For each cell, the probability that its row is matched with its column."""
    waiting: Floats
    """For each cell, the probability that its row is unmatched while y waits at its column."""
    evidence: float
    """The log-likelihood ratio of all paths together, against chance."""

    @cached_property
    def matched(self) -> Floats:
        """The probability that each row is matched."""
        return np.add.reduceat(self.weights, self.band.offsets[:-1])

    def expected(self, y: Floats) -> Floats:
        """Each row's partner in y, weighted by the probability that it has one."""
        return kernels.weighted_rows(self.weights, self.band.low, self.band.offsets, y)

    def position(self, share: float = 0.5) -> Floats:
        """A quantile of each row's column. As every path is monotone, so is this."""
        columns = kernels.quantile(self.weights + self.waiting, self.band.low, self.band.offsets, share)
        return np.maximum.accumulate(columns).clip(0, self.band.columns - 1)

    def near(self, positions: Floats, tolerance: float) -> Floats:
        """The probability that each row is matched within `tolerance` columns of its given position."""
        rows, columns = self.band.cells()
        inside = (tolerance + 0.5 - np.abs(columns - positions[rows])).clip(0, 1)
        return np.bincount(rows, self.weights * np.nan_to_num(inside), len(self.band)).astype(float)


def soft_path(
    scores: Floats, band: Band, pace: Pace, overlap: Overlap, check: Callable[[], None] = lambda: None
) -> SoftPath:
    """Weigh all paths through the band. `scores` holds each cell's log-likelihood ratio against chance.

    `check` is called between blocks of work, and may raise to stop it.
    """
    like = np.exp(scores.clip(-SCORE_LIMIT, SCORE_LIMIT), dtype=np.float32)
    rows, offsets, lines = len(band), band.offsets, pace.steps + 1
    close = 0.02 / overlap.grain
    column = np.arange(band.columns)
    first, waits = _end_prior(column, rows, band.columns, overlap.together[0], overlap)
    last, opens = _end_prior(column[::-1], rows, band.columns, overlap.together[1], overlap)
    rates = np.array([pace.switch, pace.reset, close, overlap.gaps * close, close * close])
    free = 1.0 - band.pinned
    model = (like, band.low, offsets, pace.speeds, pace.prior, rates, opens, free)

    head, tail = band.reach(slice(0, 1)), band.reach(slice(rows - 1, rows))
    start = np.outer(pace.prior, first[head] * like[: offsets[1]]) + kernels.TINY
    states = [np.vstack([start, waits[head] * free[0] / close])]
    edges = np.searchsorted(offsets, np.arange(offsets[1], offsets[-1], BLOCK_STATES // lines))
    blocks = list(pairwise(np.unique([*edges, rows]).tolist()))
    store = np.empty(lines * max((offsets[b] - offsets[a] for a, b in blocks), default=0))
    evidence = 0.0
    for block in blocks:
        check()
        state, growth = kernels.forward(block, states[-1], *model, store)
        states.append(state)
        evidence += growth

    after = np.vstack([np.tile(last[tail], (pace.steps, 1)), np.ones(tail.stop - tail.start)])
    evidence += np.log((states[-1] * after).sum())
    weights, waiting = np.empty_like(like), np.empty_like(like)
    for k in reversed(range(len(blocks))):
        check()
        if k < len(blocks) - 1:
            kernels.forward(blocks[k], states[k], *model, store)
        after = kernels.backward(blocks[k], after, *model, store, weights, waiting)
    kernels.combine(states[0], after, weights[: offsets[1]], waiting[: offsets[1]])
    return SoftPath(band, weights, waiting, float(evidence))


def _end_prior(
    distance: Ints, rows: int, columns: int, together: bool, overlap: Overlap
) -> tuple[Floats, Floats]:
    """By distance from one end of y: the weight of x ending there, and of x going on unmatched."""
    at_end = np.exp(-distance / overlap.grain) / overlap.grain
    if not together:
        return np.full(columns, 1 / columns), 0.3 * at_end / rows + overlap.gaps
    return 0.6 * at_end + 0.05 / columns, 0.05 * at_end / rows + overlap.gaps
