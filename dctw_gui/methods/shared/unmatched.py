"""Saying outright that the time before and after a match has no partner."""

from collections.abc import Sequence

import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.core.timemap import TimeMap


def with_unmatched_ends(time_map: TimeMap, times: Sequence[Floats]) -> TimeMap:
    """Add a row for each frame that lies before the map's first row or after its last."""

    def alone(column: int, moments: Floats) -> Floats:
        return np.where(np.arange(len(times)) == column, moments[:, None], np.nan)

    first, last = time_map.seconds[[0, -1]]
    before = [alone(column, own[own < first[column]]) for column, own in enumerate(times)]
    after = [alone(column, own[own > last[column]]) for column, own in enumerate(times)]
    return TimeMap(np.vstack([*before, time_map.seconds, *after]))
