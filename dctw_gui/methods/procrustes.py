"""pDTW, pDDTW, pIMW and pCTW (Zhou and De la Torre, 2012): warp all recordings onto their own mean."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.arrays import Floats, standardise
from dctw_gui.core.options import option
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress
from dctw_gui.methods.imw import ImwOptions
from dctw_gui.methods.shared.alternate import Space, StartOptions, alternate, rounds_option
from dctw_gui.methods.shared.canonical import CanonicalOptions, canonical_warping
from dctw_gui.methods.shared.channels import equal_channels
from dctw_gui.methods.shared.direct import derivatives
from dctw_gui.methods.shared.method import Method
from dctw_gui.methods.shared.start import begin
from dctw_gui.methods.shared.steps import PUBLISHED_SLACK, ProcrustesStep
from dctw_gui.warping.gains import gain_objective, smooth_gains
from dctw_gui.warping.paths import Path, warped, whole_frames


@dataclass(frozen=True)
class PdtwOptions(StartOptions):
    rounds: int = rounds_option(100)
    slack: float = option(
        PUBLISHED_SLACK,
        "How much longer the mean is than the starting path. Strong warps from the line need 1.5 to 2.",
        minimum=1,
        maximum=10,
    )


@dataclass(frozen=True)
class PimwOptions(ImwOptions, PdtwOptions):
    rounds: int = rounds_option(25)


@dataclass(frozen=True)
class PctwOptions(CanonicalOptions, PdtwOptions):
    pass


def align_by_pdtw(
    problem: Problem,
    options: PdtwOptions,
    progress: Progress,
    transform: Callable[[Sequence[Floats]], Sequence[Floats]] = list,
) -> Alignment:
    start, progress = begin(problem, options.start, progress)
    views, notes = equal_channels(start.features)
    space, step = Space(transform(views)), ProcrustesStep(start, options.slack)
    alignment = alternate(start, lambda path, progress: space, step, options.rounds, progress, tolerance=0)
    return replace(alignment, notes=notes)


def align_by_pimw(problem: Problem, options: PimwOptions, progress: Progress) -> Alignment:
    start, progress = begin(problem, options.start, progress)
    channels, notes = equal_channels(start.features)
    views = [standardise(view) for view in channels]

    def fit(path: Path, progress: Progress) -> Space:
        mean = np.mean(warped(views, path), axis=0)
        latents, loss = [], 0.0
        for view, frames in zip(views, whole_frames(path).T, strict=True):
            task = view, frames, mean, options.smoothness
            gain, offset = smooth_gains(*task, progress)
            latents.append(gain * view + offset)
            loss += gain_objective(*task, gain, offset)
        return Space(latents, loss)

    step = ProcrustesStep(start, options.slack, template=start.matched(views))
    return replace(alternate(start, fit, step, options.rounds, progress, tolerance=0), notes=notes)


def align_by_pctw(problem: Problem, options: PctwOptions, progress: Progress) -> Alignment:
    return canonical_warping(problem, options, lambda start: ProcrustesStep(start, options.slack), progress)


METHODS = (
    Method(
        name="pdtw",
        title="Procrustes DTW (pDTW)",
        summary="DTW for three or more recordings of one kind: warps each onto the mean of all, so that "
        "none is the reference.",
        options=PdtwOptions,
        run=align_by_pdtw,
        rank=40,
        respects_anchors=True,
    ),
    Method(
        name="pddtw",
        title="Procrustes DDTW (pDDTW)",
        summary="pDTW on how each channel changes. For three or more recordings of one kind whose levels "
        "differ or drift.",
        options=PdtwOptions,
        run=partial(align_by_pdtw, transform=derivatives),
        rank=41,
        respects_anchors=True,
    ),
    Method(
        name="pimw",
        title="Procrustes IMW (pIMW)",
        summary="pDTW that also lets the size and level of each channel drift slowly. For one movement "
        "done in three or more styles.",
        options=PimwOptions,
        run=align_by_pimw,
        rank=42,
        respects_anchors=True,
    ),
    Method(
        name="pctw",
        title="Procrustes CTW (pCTW)",
        summary="CTW for three or more recordings of any kinds: learns one space for all, and warps each "
        "onto their mean in it.",
        options=PctwOptions,
        run=align_by_pctw,
        rank=43,
        learns_space=True,
        respects_anchors=True,
    ),
)
