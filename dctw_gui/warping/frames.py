"""Checking the arrays that callers hand to the public numerical functions."""

import numpy as np
from numpy.typing import ArrayLike

from dctw_gui.core.arrays import Floats
from dctw_gui.core.errors import InputError


def as_frames(values: ArrayLike, name: str) -> Floats:
    """A finite, contiguous float64 array of (frames, channels). A plain list of numbers is one channel."""
    try:
        frames = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{name}: its frames do not all have the same number of channels.") from error
    if frames.dtype.kind not in "biuf":
        raise InputError(f"{name}: it must hold real numbers, not {frames.dtype}.")
    if frames.ndim not in (1, 2):
        raise InputError(f"{name}: its shape must be (frames, channels), not {frames.shape}.")
    if frames.size == 0:
        raise InputError(f"{name}: it is empty; its shape is {frames.shape}.")
    frames = np.ascontiguousarray(frames.reshape(len(frames), -1), np.float64)
    if not np.isfinite(frames).all():
        frame = np.flatnonzero(~np.isfinite(frames).all(1))[0]
        raise InputError(f"{name}: it holds NaN or infinite values, first in frame {frame}.")
    return frames
