"""Iterative motion warping (Hsu, Pulli and Popović, 2005)."""

from dataclasses import dataclass, replace

import numpy as np

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.arrays import standardise
from dctw_gui.core.options import option
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress
from dctw_gui.methods.shared.alternate import Space, StartOptions, alternate, rounds_option
from dctw_gui.methods.shared.channels import equal_channels
from dctw_gui.methods.shared.method import Method
from dctw_gui.methods.shared.pairs import each_to_first
from dctw_gui.methods.shared.start import begin
from dctw_gui.methods.shared.steps import DtwStep
from dctw_gui.warping.gains import gain_objective, smooth_gains
from dctw_gui.warping.paths import Path, whole_frames


@dataclass(frozen=True)
class ImwOptions(StartOptions):
    rounds: int = rounds_option(100)
    smoothness: float = option(
        1.0,
        "How slowly each channel's gain and offset must change. At the published 1 they can explain "
        "almost any path, so the start hardly moves; try 10 to 100.",
        minimum=0.01,
        maximum=1000,
    )


def align_by_imw(problem: Problem, options: ImwOptions, progress: Progress) -> Alignment:
    start, progress = begin(problem, options.start, progress)
    views, notes = equal_channels(start.features)
    target, source = map(standardise, views)
    step = DtwStep(start)
    if options.start == "line":  # as published: DTW with a gain of 1 and no offset
        step.warp(start.matched([target, source]), progress.part(0, 0))

    def fit(path: Path, progress: Progress) -> Space:
        rows, frames = np.transpose(whole_frames(path))
        task = source, frames, target[rows], options.smoothness
        gain, offset = smooth_gains(*task, progress)
        return Space([target, gain * source + offset], gain_objective(*task, gain, offset))

    return replace(alternate(start, fit, step, options.rounds, progress, tolerance=0), notes=notes)


METHODS = (
    Method(
        name="imw",
        title="Iterative motion warping (IMW)",
        summary="DTW that also lets the size and level of each channel drift slowly. For one movement "
        "done in two styles.",
        options=ImwOptions,
        run=each_to_first(align_by_imw),
        rank=23,
        respects_anchors=True,
    ),
)
