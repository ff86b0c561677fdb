"""The time map: which moments of several recordings belong together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from dctw_gui.core.arrays import Floats, Ints, sample_rows, true_runs


@dataclass(frozen=True, eq=False)
class TimeMap:
    """A column of seconds for each recording; the moments in a row belong together.

    Seconds are on each file's own clock and never go back down a column. NaN means that a recording
    has nothing for that row, so the time which the other columns spend there is unmatched.

    >>> TimeMap(np.array([[0.0, 1.0], [2.0, 5.0]])).convert([1.0, 3.0], 0, 1)
    array([ 3., nan])
    """

    seconds: Floats

    @classmethod
    def from_path(cls, path: Floats | Ints, times: Sequence[Floats]) -> TimeMap:
        """Turn rows of frame numbers (whole, fractional or NaN) into seconds, given each frame's time."""
        columns = [np.interp(p, np.arange(len(t)), t) for p, t in zip(path.T, times, strict=True)]
        return cls(np.column_stack(columns))

    @classmethod
    def line(cls, times: Sequence[Floats]) -> TimeMap:
        """The straight line from all first frames to all last frames."""
        ends = np.array([[t[0] for t in times], [t[-1] for t in times]], dtype=float)
        return cls(sample_rows(ends, np.linspace(0, 1, max(map(len, times)))))

    @classmethod
    def joined(cls, pairs: Sequence[TimeMap]) -> TimeMap:
        """One map from maps of pairs that all have the same first recording."""
        if len(pairs) == 1:
            return pairs[0]
        clock = np.unique(np.concatenate([pair.seconds[:, 0] for pair in pairs]))
        clock = clock[np.isfinite(clock)]
        rows = np.column_stack([clock, *(pair.convert(clock, 0, 1) for pair in pairs)])
        for column, pair in enumerate(pairs, 1):
            alone = pair.seconds[np.isnan(pair.seconds[:, 0]), 1]
            extra = np.where(np.arange(rows.shape[1]) == column, alone[:, None], np.nan)
            reached = np.fmax.accumulate(np.nan_to_num(rows[:, column], nan=-np.inf))
            rows = np.insert(rows, np.searchsorted(reached, alone), extra, axis=0)
        return cls(rows)

    @property
    def count(self) -> int:
        """How many recordings the map joins."""
        return self.seconds.shape[1]

    def to_path(self, times: Sequence[Floats]) -> Floats:
        """The inverse of `from_path`: fractional frame numbers, NaN where unmatched."""
        columns = [np.interp(s, t, np.arange(len(t))) for s, t in zip(self.seconds.T, times, strict=True)]
        return np.column_stack(columns)

    def convert(self, seconds: ArrayLike, source: int, target: int, *, hold: bool = False) -> Floats:
        """Move moments from one recording's clock to another's.

        Unmatched moments give NaN; with `hold` they give the target's last matched moment instead
        (its first, before the match begins).
        """
        moments = np.asarray(seconds, dtype=float)
        if source == target:
            return moments
        own, other = self._curve(source, target)
        matched = np.flatnonzero(np.isfinite(other))
        if len(matched) == 0:
            return np.full_like(moments, np.nan)
        if hold:
            return np.interp(moments, own, np.fmax.accumulate(np.fmax(other, other[matched[0]])))
        return np.interp(moments, own, other, left=np.nan, right=np.nan)

    def matched_spans(self, source: int, target: int) -> Floats:
        """Rows of (start, end) on the source's clock in which the target has a match."""
        own, other = self._curve(source, target)
        return own[true_runs(np.isfinite(other)) - np.array([0, 1])]

    def offset(self, source: int = 0, target: int = 1) -> float:
        """The target's clock minus the source's: the median over matched time, or NaN without any."""
        own, other = self._curve(source, target)
        differences = (other - own)[np.isfinite(other)]
        return float(np.median(differences)) if len(differences) else float("nan")

    def select(self, columns: Sequence[int]) -> TimeMap:
        """The map of some of the recordings, in the given order."""
        return TimeMap(self.seconds[:, list(columns)])

    @cached_property
    def _curves(self) -> dict[tuple[int, int], tuple[Floats, Floats]]:
        return {}

    def _curve(self, source: int, target: int) -> tuple[Floats, Floats]:
        """The target's time at each distinct time of the source; where the source waits, the mean."""
        if (source, target) not in self._curves:
            rows = self.seconds[np.isfinite(self.seconds[:, source])]
            own, group = np.unique(rows[:, source], return_inverse=True)
            matched = np.isfinite(rows[:, target])
            counts = np.bincount(group[matched], minlength=len(own))
            totals = np.bincount(group[matched], rows[matched, target], minlength=len(own))
            self._curves[source, target] = own, totals / np.where(counts > 0, counts, np.nan)
        return self._curves[source, target]
