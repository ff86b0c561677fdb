"""How sure a run is along one recording, and where it is least so."""

from collections.abc import Sequence

import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.project.document import Pin, Run

PLACES = 12
APART_SECONDS = 1.0
"""Doubtful places are at least this far from each other, and from a pin."""


def certainty_along(run: Run, entry_id: str) -> tuple[Floats, Floats]:
    """The entry's seconds, which never fall, and the certainty there: NaN where it is unmatched."""
    if run.alignment.certainty is None or entry_id not in run.entries:
        return np.empty(0), np.empty(0)
    seconds = run.alignment.time_map.seconds[:, run.entries.index(entry_id)]
    return seconds[np.isfinite(seconds)], run.alignment.certainty[np.isfinite(seconds)]


def lowest_between(seconds: Floats, certainty: Floats, edges: Floats) -> Floats:
    """The least certainty from each edge to the next, so that a brief doubt shows at any zoom."""
    lowest = np.interp((edges[:-1] + edges[1:]) / 2, seconds, certainty, left=np.nan, right=np.nan)
    rows = np.searchsorted(seconds, np.fmax.accumulate(np.nan_to_num(edges, nan=-np.inf)))
    within = np.fmin.reduceat(np.append(certainty, np.nan), rows)[:-1]
    return np.where((np.diff(rows) > 0) & np.isfinite(lowest), np.fmin(lowest, within), lowest)


def doubtful_places(run: Run, entry_id: str, pins: Sequence[Pin]) -> list[tuple[float, float]]:
    """Pairs of the entry's seconds and the certainty there, the least certain first."""
    seconds, certainty = certainty_along(run, entry_id)
    left = np.where(np.isnan(certainty), np.inf, certainty)
    places: list[tuple[float, float]] = []
    for pin in pins:
        if {entry_id, pin.first, pin.second} <= set(run.entries):
            columns = map(run.entries.index, (pin.first, entry_id))
            left[
                np.abs(seconds - run.alignment.time_map.convert(pin.first_seconds, *columns)) < APART_SECONDS
            ] = np.inf
    while len(places) < PLACES and np.isfinite(left).any():
        k = int(left.argmin())
        places.append((float(seconds[k]), float(certainty[k])))
        left[np.abs(seconds - seconds[k]) < APART_SECONDS] = np.inf
    return places
