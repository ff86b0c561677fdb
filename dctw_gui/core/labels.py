"""Labelled stretches of time."""

from __future__ import annotations

from dataclasses import dataclass

PHASES = ("neutral", "onset", "apex", "offset")


@dataclass(frozen=True)
class Segment:
    """A label from `start` to `end`, in seconds on the recording's clock; a point if they are equal."""

    start: float
    end: float
    text: str
    certainty: float | None = None
    """From 0 to 1, where a model predicted the label."""


@dataclass(frozen=True)
class Tier:
    """One row of labels, sorted by their start."""

    name: str
    segments: tuple[Segment, ...] = ()
    proposals: tuple[Segment, ...] = ()
    """Labels that the program made and the user has not accepted."""
    vocabulary: tuple[str, ...] = ()
    """The labels on offer; `PHASES` for an action unit."""
    gap_label: str | None = None
    """What unlabelled time means, such as "neutral". With None it is unknown, and is not trained on."""
    trusted: bool = False
    """The labels are on time, so label-lag correction leaves them alone."""
