"""Names for the arrays that pass between layers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Picture = NDArray[np.uint8]


def sample_rows(values: Floats, positions: Floats) -> Floats:
    """Read `values` at fractional row numbers by linear interpolation; the ends are held."""
    positions = np.clip(positions, 0, len(values) - 1)
    low = positions.astype(np.intp)
    high = np.minimum(low + 1, len(values) - 1)
    part = (positions - low).astype(values.dtype).reshape(low.shape + (1,) * (values.ndim - 1))
    return values[low] * (1 - part) + values[high] * part


def standardise(values: Floats) -> Floats:
    """Give each column zero mean and unit variance; a constant column becomes zeros."""
    mean = values.mean(0, dtype=np.float64)
    centred = values - mean.astype(values.dtype)
    spread = centred.std(0)
    varies = spread > 4 * np.finfo(values.dtype).eps * np.abs(mean)
    return centred / np.where(varies, spread, np.inf).astype(values.dtype)


def true_runs(mask: Bools) -> Ints:
    """The stretches where `mask` holds, as rows of (first, one past the last)."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
