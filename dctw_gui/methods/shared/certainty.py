"""Certainty along one time map, from that of the pairs which it joins."""

from collections.abc import Sequence

import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.core.timemap import TimeMap


def row_certainty(time_map: TimeMap, column: int, curves: Sequence[tuple[Floats, Floats]]) -> Floats:
    """The least of several curves (seconds on one recording's clock, value) at each row; NaN if unmatched."""
    seconds = time_map.seconds[:, column]
    values = [np.interp(seconds, times[np.isfinite(times)], own[np.isfinite(times)]) for times, own in curves]
    return np.where(np.isfinite(time_map.seconds).sum(1) > 1, np.nan_to_num(np.fmin.reduce(values)), np.nan)
