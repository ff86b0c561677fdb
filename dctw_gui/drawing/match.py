"""How well each moment of one recording matches each moment of another."""

from dataclasses import replace

import numpy as np

from dctw_gui.core.arrays import Bools, Floats
from dctw_gui.core.features import Features

Range = tuple[float, float]
ROWS_AT_ONCE = 32


def match_levels(
    first: Features, second: Features, ranges: tuple[Range, Range], size: tuple[int, int], *, offset: bool
) -> Floats:
    """A picture of `size` (width, height), lowest row first: 1 where the latents are nearest, 0 where far.

    The ranges are the first's seconds, and the second's or, with `offset`, the second's minus the first's.
    What lies outside either recording is NaN.
    """
    xs, ys = (np.linspace(*ends, 2 * count + 1)[1::2] for ends, count in zip(ranges, size, strict=True))
    across, down = ((high - low) / count for (low, high), count in zip(ranges, size, strict=True))
    own = _averaged(first, across).at(xs)
    other = _averaged(second, max(across, down) if offset else down)
    distances = np.empty((len(ys), len(xs)), dtype=np.float32)
    for row in range(0, len(ys), ROWS_AT_ONCE):
        moments = ys[row : row + ROWS_AT_ONCE, None] + (xs if offset else 0)
        inside = _covers(first, xs) & _covers(second, moments)
        gaps = np.linalg.norm(other.at(moments) - own, axis=2)
        distances[row : row + ROWS_AT_ONCE] = np.where(inside, gaps, np.nan)
    if not np.isfinite(distances).any():
        return distances
    near, far = np.percentile(distances[np.isfinite(distances)], [0.2, 75])
    return ((far - distances) / (far - near or 1)).clip(0, 1) ** 2


def _covers(features: Features, moments: Floats) -> Bools:
    return (moments >= features.times[0]) & (moments <= features.times[-1])


def _averaged(features: Features, seconds: float) -> Features:
    """Where a pixel covers many frames it shows their mean, not one of them by chance."""
    from scipy.ndimage import uniform_filter1d  # slow to import, and the window starts without it

    frames = min(round(seconds * features.rate), len(features))
    return (
        replace(features, values=uniform_filter1d(features.values, frames, axis=0))
        if frames > 1
        else features
    )
