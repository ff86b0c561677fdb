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


def anchors_among(pins: Sequence[Pin], ids: Sequence[str]) -> tuple[Anchor, ...]:
    return tuple(
        Anchor(pin.first_seconds, pin.second_seconds, ids.index(pin.first), ids.index(pin.second))
        for pin in pins
        if pin.first in ids and pin.second in ids
    )


@lru_cache(maxsize=2)  # views redraw when the run is another object
def bent(run: Run, pins: tuple[Pin, ...]) -> Run:
    """A copy of the run whose map passes through the pins; the run itself if its map already does."""
    anchors, time_map, certainty = (
        anchors_among(pins, run.entries),
        run.alignment.time_map,
        run.alignment.certainty,
    )
    if all(_passes_through(time_map, anchor) for anchor in anchors):
        return run
    # Bending adds rows. As one more column, the certainty gets them too.
    rows = time_map.seconds if certainty is None else np.column_stack([time_map.seconds, certainty])
    rows = pinned(TimeMap(rows), anchors).seconds
    time_map, certainty = TimeMap(rows[:, : time_map.count]), None if certainty is None else rows[:, -1]
    return replace(run, alignment=replace(run.alignment, time_map=time_map, certainty=certainty))


def _passes_through(time_map: TimeMap, anchor: Anchor) -> bool:
    """At a row, as where one recording waits for the other, or between two rows."""
    moments = anchor.first_seconds, anchor.second_seconds
    at_rows = np.abs(time_map.seconds[:, [anchor.first, anchor.second]] - moments).max(1)
    between = abs(time_map.convert(moments[0], anchor.first, anchor.second) - moments[1])
    return bool(between <= CLOSE_ENOUGH or (at_rows <= CLOSE_ENOUGH).any())
