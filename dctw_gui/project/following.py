"""Following a time map as players and exports do: a little way past the ends of each match."""

import numpy as np
from numpy.typing import ArrayLike

from dctw_gui.core.arrays import Floats
from dctw_gui.core.timemap import TimeMap

EDGE_SECONDS = 0.1
"""A map ends where the last frame begins, so this much beyond a match still counts as matched."""


def follow(
    time_map: TimeMap,
    seconds: ArrayLike,
    source: int,
    target: int,
    *,
    hold: bool = False,
    run_on: bool = False,
) -> Floats:
    """NaN where the target has no match; with `hold`, the last moment that had one.

    Just beyond a match the target stands still, or with `run_on` goes on at its own speed.
    """
    moments = np.asarray(seconds, dtype=float)
    result = time_map.convert(moments, source, target)
    if np.isfinite(result).all():
        return result
    edges = time_map.matched_spans(source, target).ravel()
    if len(edges) == 0:
        return result
    after = np.searchsorted(edges, moments)
    earlier, later = edges[(after - 1).clip(0)], edges[after.clip(max=len(edges) - 1)]
    nearest = np.where(moments - earlier <= later - moments, earlier, later)
    close = np.abs(moments - nearest) <= EDGE_SECONDS
    beyond = time_map.convert(np.where(close, nearest, earlier), source, target)
    if run_on:
        beyond = beyond + np.where(close, moments - nearest, 0)
    return np.where(np.isnan(result) & (close | hold), beyond, result)
