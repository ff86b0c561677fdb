"""Pins, as the anchors of some entries, and a run's map bent through them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from dctw_gui.core.anchors import pinned
from dctw_gui.core.problem import Anchor
from dctw_gui.core.timemap import TimeMap
from dctw_gui.project.document import Pin, Run

CLOSE_ENOUGH = 0.02
"""Seconds by which a map may miss a pin, and still pass through it."""
MOVED = 0.1


def anchors_among(pins: Sequence[Pin], ids: Sequence[str]) -> tuple[Anchor, ...]:
    return tuple(
        Anchor(pin.first_seconds, pin.second_seconds, ids.index(pin.first), ids.index(pin.second))
        for pin in pins
        if pin.first in ids and pin.second in ids
    )


@lru_cache(maxsize=2)  # views redraw when the run is another object
def bent(run: Run, pins: tuple[Pin, ...]) -> Run:
    """A copy of the run whose map passes through the pins; the run itself if its map already does.

    Where the map has moved, its certainty is no longer known.
    """
    anchors, old = anchors_among(pins, run.entries), run.alignment
    if all(_passes_through(old.time_map, anchor) for anchor in anchors):
        return run
    rows, count = old.time_map.seconds, old.time_map.count
    certainty = np.full(len(rows), np.nan) if old.certainty is None else old.certainty
    # Bending adds rows. As further columns, the old moments and their certainty get them too.
    table = pinned(TimeMap(np.column_stack([rows, rows, certainty])), anchors).seconds
    moved = (np.abs(table[:, :count] - table[:, count:-1]) > MOVED).any(1)
    known = None if old.certainty is None else np.where(moved, np.nan, table[:, -1])
    return replace(run, alignment=replace(old, time_map=TimeMap(table[:, :count]), certainty=known))


def _passes_through(time_map: TimeMap, anchor: Anchor) -> bool:
    """At a row, as where one recording waits for the other, or between two rows."""
    moments = anchor.first_seconds, anchor.second_seconds
    at_rows = np.abs(time_map.seconds[:, [anchor.first, anchor.second]] - moments).max(1)
    between = abs(time_map.convert(moments[0], anchor.first, anchor.second) - moments[1])
    return bool(between <= CLOSE_ENOUGH or (at_rows <= CLOSE_ENOUGH).any())
