"""The fitting step of iterative motion warping (Hsu et al., 2005): slowly varying gains and offsets."""

import numpy as np
from scipy.linalg import solveh_banded

from dctw_gui.core.arrays import Floats, Ints
from dctw_gui.core.progress import Progress

_STEADYING = 1e-9  # a faint pull towards no change, for channels that are flat along the path


def smooth_gains(
    source: Floats, frames: Ints, target: Floats, smoothness: float, progress: Progress
) -> tuple[Floats, Floats]:
    """The `gain` and `offset`, each shaped like `source`, that minimise `gain_objective`.

    Row t of `target` is matched to `source[frames[t]]`. A constant channel is left as it is.
    """
    length = len(source)
    uses = np.bincount(frames, minlength=length)
    neighbours = np.concatenate([[1], np.full(length - 2, 2), [1]])
    gain, offset = np.ones_like(source), np.zeros_like(source)
    # With each frame's gain and offset side by side, the system has two diagonals below the main one.
    bands = np.zeros((3, length, 2))
    bands[0, :, 1] = uses + smoothness**2 * neighbours + _STEADYING
    bands[2] = -(smoothness**2)
    for channel in np.flatnonzero(np.ptp(source, axis=0)):
        progress.check()
        values, wanted = source[:, channel], np.bincount(frames, target[:, channel], length)
        bands[0, :, 0] = uses * values**2 + smoothness**2 * neighbours + _STEADYING
        bands[1, :, 0] = uses * values
        sums = np.column_stack([values * wanted + _STEADYING, wanted])
        solution = solveh_banded(bands.reshape(3, -1), sums.ravel(), lower=True, check_finite=False)
        gain[:, channel], offset[:, channel] = solution.reshape(length, 2).T
    return gain, offset


def gain_objective(
    source: Floats, frames: Ints, target: Floats, smoothness: float, gain: Floats, offset: Floats
) -> float:
    misfit = (((gain * source + offset)[frames] - target) ** 2).sum()
    return float(misfit + smoothness**2 * (np.diff([gain, offset], axis=1) ** 2).sum())
