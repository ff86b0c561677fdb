"""Applying a source's trim and choice of channels to a recording of any kind."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from dctw_gui.core.errors import InputError
from dctw_gui.media.recording import Framed, Motion, Recording, Table
from dctw_gui.media.skeleton import with_points
from dctw_gui.media.sound import SoundFile
from dctw_gui.media.source import Source

_PER_FRAME_FIELDS = ("times", "numbers", "values", "positions", "rotations")
_ROUNDING = 1e-9

AnyFramed = TypeVar("AnyFramed", bound=Framed)


def select(recording: Recording, source: Source) -> Recording:
    recording = replace(recording, source=source)
    chosen = source.chosen(recording.all_channels)
    if source.channels and isinstance(recording, Table) and recording.columns == recording.all_channels:
        columns = tuple(recording.columns[k] for k in chosen)
        recording = replace(recording, values=recording.values[:, chosen], columns=columns)
    elif (
        isinstance(recording, Motion)
        and len(chosen) < len(recording.points)
        and recording.points == recording.all_channels
    ):
        recording = with_points(recording, chosen)
    return _noting_gaps(_trimmed(recording, *source.trim) if source.trim else recording)


def _trimmed(recording: Recording, start: float, end: float) -> Recording:
    first, last = recording.span
    if start < end and isinstance(recording, SoundFile):
        edges = np.clip([start, end], first, last)
        begin, finish = first + np.round((edges - first) * recording.rate) / recording.rate
        if begin < finish:
            return replace(recording, start=float(begin), end=float(finish))
    if start < end and isinstance(recording, Framed) and (part := _frames_within(recording, start, end)):
        if isinstance(part, Motion) and part.analog:
            part = replace(part, analog=_frames_within(part.analog, start, end))
        if isinstance(part, Motion) and part.events:
            inside = tuple(event for event in part.events.segments if start <= event.start <= end)
            part = replace(part, events=replace(part.events, segments=inside))
        return part
    raise InputError(
        f"{recording.source.path}: nothing of it lies from {start:g} to {end:g} s. "
        f"It runs from {first:g} to {last:g} s."
    )


def _frames_within(recording: AnyFramed, start: float, end: float) -> AnyFramed | None:
    low, high = np.searchsorted(recording.times, [start - _ROUNDING, end - _ROUNDING])
    fields = {name: getattr(recording, name, None) for name in _PER_FRAME_FIELDS}
    parts: dict[str, Any] = {name: rows[low:high] for name, rows in fields.items() if rows is not None}
    return replace(recording, **parts) if low < high else None


def _noting_gaps(recording: Recording) -> Recording:
    if isinstance(recording, Table):
        missing, what = np.isnan(recording.values), "columns"
    elif isinstance(recording, Motion):
        missing, what = np.isnan(recording.positions[..., 0]), "points"
    else:
        return recording
    if missing.all():
        raise InputError(f"{recording.source.path}: every value is missing (NaN).")
    if not missing.any():
        return recording
    note = (
        f"Values are missing in {missing.any(1).sum():,} of {len(missing):,} frames, "
        f"in {missing.any(0).sum():,} of {missing.shape[1]:,} {what}."
    )
    return replace(recording, notes=(*recording.notes, note))
