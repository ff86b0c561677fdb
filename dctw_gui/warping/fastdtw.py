"""FastDTW (Salvador and Chan, 2004): DTW in a narrow window round the path of halved sequences."""

import numpy as np

from dctw_gui.core.arrays import Floats, Ints
from dctw_gui.core.progress import Progress
from dctw_gui.warping.dtw import NO_PINS, Warp, dtw_within
from dctw_gui.warping.window import Window


def fastdtw(x: Floats, y: Floats, radius: int, progress: Progress, pins: Ints = NO_PINS) -> Warp:
    """Time and memory grow with the length times `radius` (1 or more). The path may not be the cheapest."""
    if min(len(x), len(y)) < radius + 2:
        window = Window.full(len(x), len(y))
    else:
        coarse_path = fastdtw(_halved(x), _halved(y), radius, progress.part(0, 0.5), pins // 2).path
        coarse = Window.around(coarse_path, radius)
        low, high = (np.repeat(2 * edge, 2)[: len(x)] for edge in (coarse.low, coarse.high))
        window = Window(low, np.minimum(high, len(y)))
    return dtw_within(x, y, window.through(pins), progress.part(0.5, 1))


def _halved(values: Floats) -> Floats:
    """The mean of each pair of frames; an odd last frame is kept, so that the window reaches the corner."""
    halved = values[::2].astype(float)
    halved[: len(values) // 2] += values[1::2]
    halved[: len(values) // 2] /= 2
    return halved
