"""Anchors as pins: rows of fractional frame numbers, one column a recording, NaN where it is free."""

from collections.abc import Sequence

import numpy as np

from dctw_gui.core.arrays import Floats, sample_rows
from dctw_gui.core.features import Features
from dctw_gui.core.problem import Anchor
from dctw_gui.core.timemap import TimeMap
from dctw_gui.warping.paths import Path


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
    meeting_rows = np.nanmean(own_rows, axis=1)
    orders = [np.argsort(frames)[: np.isfinite(frames).sum()] for frames in pins.T]
    for order in orders * len(pins):  # pins on different pairs of recordings must agree on one order
        gaps = 1e-6 * np.arange(len(order))
        meeting_rows[order] = np.maximum.accumulate(meeting_rows[order] - gaps) + gaps
    rows = np.union1d(np.arange(-1, len(path) + 1), meeting_rows)
    columns = []
    for frames, own, order in zip(path.T, own_rows.T, orders, strict=True):
        read_at = np.interp(rows, [-1, *meeting_rows[order], len(path)], [-1, *own[order], len(path)])
        columns.append(sample_rows(frames, read_at))
    return np.column_stack(columns)


def exactly_through(path: Path, pins: Floats) -> Floats:
    """Put each pin in the place of the rows that share its frames, on a path that passes close to it."""
    path = path.astype(float)
    keep = np.ones(len(path), bool)
    places = np.empty(len(pins))
    for number, pin in enumerate(pins):
        pinned = np.isfinite(pin)
        first = (path[:, pinned] < pin[pinned] - 0.5).all(1).sum()
        stop = len(path) - (path[:, pinned] > pin[pinned] + 0.5).all(1).sum()
        keep[first:stop] = False
        places[number] = (first + stop - 1) / 2
    rows = np.vstack([path[keep], np.where(np.isfinite(pins), pins, sample_rows(path, places))])
    order = np.lexsort([rows.sum(1), np.append(np.flatnonzero(keep), places)])
    return np.maximum.accumulate(rows[order])
