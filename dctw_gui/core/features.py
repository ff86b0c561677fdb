"""The numbers that stand for a recording while it is aligned."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from dctw_gui.core.arrays import Floats, sample_rows

FEWEST_FRAMES = 4


@dataclass(frozen=True, eq=False)
class Features:
    """Finite values (frames, channels) at strictly rising times, in seconds on the file's clock.

    Channels are scaled so that Euclidean distance between frames is meaningful. They keep their
    meaning from one recording to the next (no per-recording PCA), so a trained model can be reused.
    """

    values: Floats
    times: Floats
    name: str = ""
    """The recording's name, for messages."""
    space: str = ""
    """Recordings with the same non-empty space have the same channels, and compare directly."""
    channels: tuple[str, ...] = ()
    """Channel names, where they mean something to a person."""
    picture_shape: tuple[int, int] | None = None
    """Height and width, where each frame is a flattened grey picture."""
    notes: tuple[str, ...] = ()
    """What the user should know, such as gaps that were filled."""

    def __len__(self) -> int:
        return len(self.times)

    @property
    def duration(self) -> float:
        return float(self.times[-1] - self.times[0])

    @property
    def rate(self) -> float:
        """Mean frames per second."""
        return (len(self) - 1) / self.duration

    def comparable_with(self, other: Features) -> bool:
        return (
            bool(self.space) and self.space == other.space and self.values.shape[1] == other.values.shape[1]
        )

    def at(self, seconds: Floats) -> Floats:
        """The values at any moments, by linear interpolation."""
        return sample_rows(self.values, np.interp(seconds, self.times, np.arange(len(self))))

    def resampled(self, rate: float) -> Features:
        """Evenly spaced frames at about `rate` per second, keeping the first and last moments."""
        times = np.linspace(self.times[0], self.times[-1], max(2, round(self.duration * rate) + 1))
        if len(times) == len(self) and np.abs(times - self.times).max() < 0.01 / rate:
            return self
        source = self
        if self.rate > 1.25 * rate:  # smooth first, or fast detail would alias
            from scipy.ndimage import gaussian_filter1d

            source = replace(self, values=gaussian_filter1d(self.values, 0.4 * self.rate / rate, axis=0))
        return replace(self, values=source.at(times), times=times)
