"""Values that change over time, and the clocks they are played on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dctw_gui.core.arrays import Floats, sample_rows

CLOCK_STEP = 0.02


@dataclass(frozen=True, eq=False)
class Track:
    """Key values at rising times, eased from each to the next."""

    times: Floats
    values: Floats

    @classmethod
    def of(cls, keys: Sequence[Sequence[float]]) -> Track:
        """From rows that hold a time and then the values."""
        table = np.array(keys, dtype=float)
        return cls(table[:, 0].copy(), table[:, 1:])

    @classmethod
    def wandering(cls, seconds: float, pace: float, channels: int, rng: np.random.Generator) -> Track:
        """Random values from -1 to 1, new ones about every `pace` seconds."""
        times = np.cumsum(rng.uniform(0.6, 1.4, int(seconds / pace / 0.6) + 3)) * pace
        return cls(times - times[0], rng.uniform(-1, 1, (len(times), channels)))

    def at(self, seconds: Floats) -> Floats:
        """The values at those moments, as (channels, moments)."""
        part, whole = np.modf(np.interp(seconds, self.times, np.arange(len(self.times))))
        return sample_rows(self.values, whole + part * part * (3 - 2 * part)).T


@dataclass(frozen=True, eq=False)
class Clock:
    """How a recording's own seconds run against those of the performance."""

    own: Floats
    performance: Floats

    @classmethod
    def wandering(cls, seconds: float, swing: float, rng: np.random.Generator) -> Clock:
        """A clock whose speed drifts between exp(-swing) and exp(swing), every few seconds."""
        performance = np.linspace(0, seconds, round(seconds / CLOCK_STEP) + 1)
        slowness = np.exp(swing * Track.wandering(seconds, 5.0, 1, rng).at(performance[1:])[0])
        return cls(np.append(0, np.cumsum(slowness * np.diff(performance))), performance)

    @property
    def duration(self) -> float:
        return float(self.own[-1])

    def to_performance(self, seconds: ArrayLike) -> Floats:
        return np.interp(np.asarray(seconds, dtype=float), self.own, self.performance)

    def to_own(self, seconds: ArrayLike) -> Floats:
        return np.interp(np.asarray(seconds, dtype=float), self.performance, self.own)
