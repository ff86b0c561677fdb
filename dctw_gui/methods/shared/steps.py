"""The ways to find a better path, given the recordings in one space."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from dctw_gui.core.arrays import Floats, Ints
from dctw_gui.core.progress import Progress
from dctw_gui.methods.shared.pins import rows_at
from dctw_gui.methods.shared.start import Start
from dctw_gui.warping.bases import best_mix, gtw_bases
from dctw_gui.warping.dtw import dtw_within
from dctw_gui.warping.fastdtw import fastdtw
from dctw_gui.warping.gtw import MixedPath
from dctw_gui.warping.paths import Path, evenly_spaced, warped, whole_frames
from dctw_gui.warping.window import Window

WARPING_STEPS = ("dtw", "fastdtw", "gtw")
PUBLISHED_SLACK = 1.1


class Step(Protocol):
    """Holds the current path over the start's matched frames, and improves it."""

    @property
    def path(self) -> Path: ...

    def warp(self, views: Sequence[Floats], progress: Progress) -> None: ...


class DtwStep:
    """Exact DTW of two recordings; with a `radius`, FastDTW."""

    def __init__(self, start: Start, radius: int | None = None) -> None:
        self.path = whole_frames(evenly_spaced(start.path))
        self._pins = whole_frames(start.pins)
        self._radius = radius

    def warp(self, views: Sequence[Floats], progress: Progress) -> None:
        x, y = views
        if self._radius is None:
            self.path = dtw_within(x, y, Window.full(len(x), len(y)).through(self._pins), progress).path
        else:
            self.path = fastdtw(x, y, self._radius, progress, self._pins).path


class ProcrustesStep:
    """Align any number of recordings to their mean, which always advances while they may wait.

    The mean has `slack` times as many rows as the starting path needs. `template` may give other
    views to take that mean from.
    """

    def __init__(self, start: Start, slack: float, template: Sequence[Floats] | None = None) -> None:
        path = evenly_spaced(start.path, slack)
        self.path = whole_frames(path)
        self._template = template
        self._windows = [
            _held_at(rows, frames)
            for rows, frames in zip(_pinned_rows(path, start), self.path.T, strict=True)
        ]

    def warp(self, views: Sequence[Floats], progress: Progress) -> None:
        mean = np.mean(warped(self._template or views, self.path), axis=0)
        columns = []
        for number, (view, window) in enumerate(zip(views, self._windows, strict=True)):
            part = progress.part(number / len(views), (number + 1) / len(views))
            columns.append(dtw_within(mean, view, window, part, x_leads=True).path[:, 1])
        self.path = np.column_stack(columns)


class GtwStep:
    """One Gauss-Newton step on smooth warps of any number of recordings.

    A start other than the straight line joins the published curves, which could not follow it alone.
    """

    def __init__(self, start: Start, bases: int = 10, slack: float = PUBLISHED_SLACK) -> None:
        path = evenly_spaced(start.path, slack)
        curves = gtw_bases(len(path), bases) * path[-1, :, None, None]
        if start.is_straight:
            weights = best_mix(curves[0] / path[-1, 0], np.linspace(0, 1, len(path)))
        else:
            curves = np.concatenate([curves, path.T[:, :, None]], axis=2)
            weights = np.eye(bases + 1)[-1]
        self._mix = MixedPath(curves, np.tile(weights, (len(curves), 1)))
        self._held_rows = _pinned_rows(path, start)

    @property
    def path(self) -> Floats:
        return self._mix.path

    def warp(self, views: Sequence[Floats], progress: Progress) -> None:
        progress.check()
        self._mix = self._mix.improved(views, self._held_rows)


def warping_step(name: str, start: Start, *, radius: int = 10, slack: float = 1.5) -> Step:
    """One of `WARPING_STEPS`. For three or more recordings, both kinds of DTW become the Procrustes step."""
    if name == "gtw":
        return GtwStep(start)
    if len(start.features) > 2:
        return ProcrustesStep(start, slack)
    return DtwStep(start, radius if name == "fastdtw" else None)


def _pinned_rows(path: Floats, start: Start) -> list[Ints]:
    """For each recording, the rows of the starting path that its pins hold in place."""
    rows = whole_frames(np.nanmean(rows_at(path, start.pins), axis=1))
    return [rows[np.isfinite(frames)] for frames in start.pins.T]


def _held_at(rows: Ints, frames: Ints) -> Window:
    """All that a column can reach, at one frame a row or less, from its ends and its held rows."""
    held = np.union1d(rows, [0, len(frames) - 1])
    each = np.arange(len(frames))
    before, after = held[np.searchsorted(held, each, "right") - 1], held[np.searchsorted(held, each)]
    low = np.maximum(frames[before], frames[after] - (after - each))
    return Window(low, np.minimum(frames[after], frames[before] + (each - before)) + 1)
