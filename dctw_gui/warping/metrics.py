"""How good an alignment is: against a true one, against labels, or by how well the results agree."""

from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dctw_gui.core.arrays import Floats, Ints
from dctw_gui.core.timemap import TimeMap

UNMATCHED_MISS_MS = 1000.0


def alignment_error(path: Floats | Ints, other: Floats | Ints) -> float:
    """The DCTW paper's error, in frames: the mean distance from each row to the other path's nearest row.

    Rows with unmatched (NaN) cells are left out. The result is NaN if a path has no others.

    >>> alignment_error(np.array([[0, 0], [1, 1], [2, 2]]), np.array([[0, 0], [0, 1], [1, 2], [2, 2]])) * 7
    3.0
    """
    from scipy.spatial import KDTree

    path, other = _matched_rows(path), _matched_rows(other)
    if len(path) == 0 or len(other) == 0:
        return float("nan")
    distances = [KDTree(other).query(path)[0], KDTree(path).query(other)[0]]
    return float(np.concatenate(distances).mean())


def phase_overlap(path: Floats | Ints, labels: Sequence[NDArray[Any]]) -> dict[Any, float]:
    """For each label, the path rows where all recordings show it, as a share of those where any does.

    `labels` has one label a frame for each recording. A label that no matched row shows is left out.
    """
    rows = np.rint(_matched_rows(path)).astype(np.intp)
    shown = np.column_stack([np.asarray(own)[frames] for own, frames in zip(labels, rows.T, strict=True)])
    return {
        label: float((shown == label).all(1).sum() / (shown == label).any(1).sum())
        for label in dict.fromkeys(shown.ravel().tolist())
    }


def within_group_error(aligned: Sequence[Floats] | Floats, groups: Sequence[Hashable] | Ints) -> float:
    """The mean squared difference between two aligned sequences, summed over all pairs in each group."""
    pairs = combinations(zip(aligned, groups, strict=True), 2)
    return float(sum(np.mean((a - b) ** 2) for (a, group_a), (b, group_b) in pairs if group_a == group_b))


def misses_ms(time_map: TimeMap, truth: TimeMap) -> Floats:
    """How far each true moment of the first recording was misplaced, on each later recording's clock.

    A moment that has a true partner but was left unmatched counts as `UNMATCHED_MISS_MS`.
    """
    clock = time_map.seconds[np.isfinite(time_map.seconds[:, 0]), 0]
    misses = []
    for column in range(1, truth.count):
        moments, partners = _matched_rows(truth.seconds[:, [0, column]]).T
        if len(clock):  # a map's ends are held, as the last frame lasts beyond its own time
            moments = np.clip(moments, clock[0], clock[-1])
        misses.append(1000 * np.abs(time_map.convert(moments, 0, column) - partners))
    return np.nan_to_num(np.concatenate(misses), nan=UNMATCHED_MISS_MS)


def error_ms(time_map: TimeMap, truth: TimeMap) -> float:
    """The mean of `misses_ms`; NaN if the truth pairs no moments."""
    misses = misses_ms(time_map, truth)
    return float(misses.mean()) if len(misses) else float("nan")


def _matched_rows(path: Floats | Ints) -> Floats:
    return np.asarray(path[np.isfinite(path).all(1)], float)
