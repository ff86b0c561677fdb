"""Anchors as pins: rows of fractional frame numbers, one column a recording, NaN where it is free."""

from collections.abc import Sequence

import numpy as np

from dctw_gui.core.arrays import Floats, sample_rows
from dctw_gui.core.features import Features
from dctw_gui.core.problem import Anchor
from dctw_gui.core.timemap import TimeMap
from dctw_gui.warping.paths import Path, never_falling


def pins_of(anchors: Sequence[Anchor], features: Sequence[Features]) -> Floats:
    """Anchors that share a moment become one pin."""
    moments = np.empty((0, len(features)))
    for anchor in anchors:
        moment = np.full(len(features), np.nan)
        moment[[anchor.first, anchor.second]] = anchor.first_seconds, anchor.second_seconds
        shared = (moments == moment).any(1)
        moments = np.vstack([moments[~shared], np.fmax.reduce([moment, *moments[shared]])])
    return TimeMap(moments).to_path([own.times for own in features])


def rows_at(path: Path, pins: Floats) -> Floats:
    """The fractional row at which each column of the path reaches each pin; NaN where a pin is free."""
    columns = []
    for frames, wanted in zip(path.T, pins.T, strict=True):
        distinct, first, counts = np.unique(frames, return_index=True, return_counts=True)
        columns.append(np.interp(wanted, distinct, first + (counts - 1) / 2) + 0 * wanted)
    return np.column_stack(columns)


def bent_through(path: Floats, pins: Floats) -> Floats:
    """Re-time each column evenly between the pins, so that the path goes through them all."""
    own_rows = rows_at(path, pins)
    meeting_rows = _in_order(np.nanmean(own_rows, axis=1), pins)
    rows = np.union1d(np.arange(-1, len(path) + 1), meeting_rows)
    columns = []
    for frames, own in zip(path.T, own_rows.T, strict=True):
        to, of = (np.sort([-1, len(path), *places[np.isfinite(own)]]) for places in (meeting_rows, own))
        read_at = np.interp(rows, to, of)
        columns.append(sample_rows(frames, read_at))
    return np.column_stack(columns)


def exactly_through(near: Path, pins: Floats) -> Floats:
    """Put each pin in the place of the rows that share its frames, on a path that passes close to it."""
    path = near.astype(float)
    keep = np.ones(len(path), bool)
    places: Floats = np.empty(len(pins))
    for number, pin in enumerate(pins):
        pinned = np.isfinite(pin)
        first = np.flatnonzero((path[:, pinned] < pin[pinned] - 0.5).all(1)).max(initial=-1) + 1
        stop = np.flatnonzero((path[:, pinned] > pin[pinned] + 0.5).all(1)).min(initial=len(path))
        keep[first:stop] = False
        places[number] = (first + stop - 1) / 2
    places = _in_order(places, pins)
    order = np.argsort(np.append(np.flatnonzero(keep), places))
    fixed = np.vstack([np.full_like(path[keep], np.nan), pins])[order]
    rows = np.vstack([path[keep], sample_rows(path, places)])[order]
    next_pins = np.fmin.accumulate(np.nan_to_num(fixed, nan=np.inf)[::-1])[::-1]
    return never_falling(np.where(np.isfinite(fixed), fixed, np.minimum(rows, next_pins)))


def _in_order(places: Floats, pins: Floats) -> Floats:
    """Push pins later along the path where needed, until every recording meets its own in order."""
    places = places.copy()
    orders = [np.lexsort([places, frames])[: np.isfinite(frames).sum()] for frames in pins.T]
    for order in orders * len(pins):
        gaps = 1e-6 * np.arange(len(order))
        places[order] = np.maximum.accumulate(places[order] - gaps) + gaps
    return places
