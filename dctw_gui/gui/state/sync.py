"""Which moment of each recording goes with a moment on the clock."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dctw_gui.core.arrays import Floats
from dctw_gui.project.document import Run

EDGE_SECONDS = 0.1
"""A map ends where the last frame begins, so this much beyond a match still counts as matched."""


@dataclass(frozen=True)
class Sync:
    """A run read from the entry that sets the pace. Without a run, all show the clock's own seconds.

    It never changes, so any thread may use it.
    """

    run: Run | None = None
    pace: str | None = None

    def joins(self, entry_id: str) -> bool:
        return self.run is not None and entry_id in self.run.entries and self.pace in self.run.entries

    def to_entry(self, entry_id: str, clock_seconds: ArrayLike, *, hold: bool = False) -> Floats:
        """NaN where the entry has no match; with `hold`, the last moment that had one."""
        return self.convert(clock_seconds, self.pace, entry_id, hold=hold)

    def to_clock(self, entry_id: str, seconds: ArrayLike, *, hold: bool = False) -> Floats:
        return self.convert(seconds, entry_id, self.pace, hold=hold)

    def convert(
        self, seconds: ArrayLike, source: str | None, target: str | None, *, hold: bool = False
    ) -> Floats:
        moments = np.asarray(seconds, dtype=float)
        if not (self.run and source and target and self.joins(source) and self.joins(target)):
            return moments
        time_map = self.run.alignment.time_map
        columns = self.run.entries.index(source), self.run.entries.index(target)
        result = time_map.convert(moments, *columns)
        if np.isfinite(result).all():
            return result
        edges = time_map.matched_spans(*columns).ravel()
        if len(edges) == 0:
            return result
        nearest = edges[np.abs(moments[..., None] - edges).argmin(-1)]
        close = np.abs(moments - nearest) <= EDGE_SECONDS
        if hold:
            nearest = np.where(close, nearest, edges[(np.searchsorted(edges, moments) - 1).clip(0)])
        return np.where(np.isnan(result) & (close | hold), time_map.convert(nearest, *columns), result)
