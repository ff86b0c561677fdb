"""Which moment of each recording goes with a moment on the clock."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dctw_gui.core.arrays import Floats
from dctw_gui.project.document import Run
from dctw_gui.project.following import follow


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
        columns = self.run.entries.index(source), self.run.entries.index(target)
        return follow(self.run.alignment.time_map, moments, *columns, hold=hold)
