"""Between seconds and places on the timeline."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dctw_gui.core.arrays import Floats
from dctw_gui.gui.state.sync import Sync


@dataclass(frozen=True)
class Axis:
    """Seconds from `start` to `end` lie between `left` and `right`.

    In raw time `sync` has no run, and each recording lies on its own clock. In aligned time all lie on
    the clock of `sync.pace`. With no entry, seconds are the axis's own.
    """

    start: float
    end: float
    left: int
    right: int
    sync: Sync

    @property
    def seconds_per_pixel(self) -> float:
        return (self.end - self.start) / (self.right - self.left)

    def to_x(self, entry_id: str | None, seconds: ArrayLike, *, hold: bool = False) -> Floats:
        """NaN for a moment that has no place in aligned time; with `hold`, where the match stopped."""
        shown = self.sync.convert(seconds, entry_id, self.sync.pace, hold=hold)
        return self.left + (shown - self.start) / self.seconds_per_pixel

    def to_seconds(self, entry_id: str | None, x: ArrayLike, *, hold: bool = False) -> Floats:
        shown = self.start + (np.asarray(x) - self.left) * self.seconds_per_pixel
        return self.sync.convert(shown, self.sync.pace, entry_id, hold=hold)

    def columns(self, entry_id: str) -> Floats:
        """The entry's seconds at each edge of a pixel."""
        return self.to_seconds(entry_id, np.arange(self.left, self.right + 1))

    def round_step(self, pixels: float) -> float:
        """The least round number of seconds that is at least `pixels` wide."""
        least = pixels * self.seconds_per_pixel
        return next((step for step in _ROUND_STEPS if step >= least), least)


_ROUND_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)
