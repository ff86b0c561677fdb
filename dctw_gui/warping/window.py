"""The cells that a DTW path may visit."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dctw_gui.core.arrays import Ints
from dctw_gui.warping.paths import Path, evenly_spaced, whole_frames


@dataclass(frozen=True, eq=False)
class Window:
    """For each frame of the first sequence, the frames `low` to `high - 1` of the second. Both never fall."""

    low: Ints
    high: Ints

    @classmethod
    def full(cls, rows: int, columns: int) -> Window:
        return cls(np.zeros(rows, np.intp), np.full(rows, columns, np.intp))

    @classmethod
    def around(cls, path: Path, radius: int) -> Window:
        """All within `radius` frames, on both axes, of the lines that join a corner-to-corner path's rows."""
        rows, columns = whole_frames(evenly_spaced(path)).T
        each_row = np.arange(rows[-1] + 1)
        first = columns[np.searchsorted(rows, each_row - radius)]
        last = columns[np.searchsorted(rows, each_row + radius, "right") - 1]
        return cls(np.maximum(first - radius, 0), np.minimum(last + radius, columns[-1]) + 1)

    @classmethod
    def band(cls, path: Path, radius: int) -> Window:
        """Like `around`, but widened along the second sequence only, as Sakoe and Chiba's band is."""
        line = cls.around(path, 0)
        return cls(np.maximum(line.low - radius, 0), np.minimum(line.high + radius, line.high[-1]))

    def through(self, pins: Ints) -> Window:
        """Narrowed so that every path touches each (row, column) pin, or passes right beside it."""
        low, high = self.low.copy(), self.high.copy()
        for row, column in pins:
            np.minimum(high[:row], column + 1, out=high[:row])
            np.maximum(low[row + 1 :], column, out=low[row + 1 :])
        return Window(low, high)

    def part(self, rows: slice, columns: slice) -> Window:
        """The window of a rectangle, in that rectangle's own frame numbers."""
        low, high = (
            np.minimum(np.maximum(edge[rows], columns.start), columns.stop) - columns.start
            for edge in (self.low, self.high)
        )
        return Window(low, high)

    @property
    def cells(self) -> int:
        return int((self.high - self.low).sum())
