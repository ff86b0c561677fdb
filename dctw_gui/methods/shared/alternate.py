"""The loop that all alternating methods share: fit a space to the path, warp in it, repeat."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from dctw_gui.core.alignment import Alignment, Round
from dctw_gui.core.arrays import Floats
from dctw_gui.core.features import Features
from dctw_gui.core.options import Options, option
from dctw_gui.core.progress import Progress
from dctw_gui.methods.shared.start import STARTS, Start
from dctw_gui.methods.shared.steps import Step
from dctw_gui.warping.metrics import alignment_error
from dctw_gui.warping.paths import Path, warped

SETTLED_FRAMES = 0.01


@dataclass(frozen=True)
class StartOptions(Options):
    start: str = option(
        "search",
        "Where to begin. 'search' is our own held-out search, which also finds partial overlap. "
        "'line' is the method's published start, which it often cannot leave.",
        choices=STARTS,
    )


def rounds_option(default: int) -> int:
    help = "The most rounds of fitting and warping. It stops sooner once the path has settled."
    return option(default, help, minimum=1, maximum=10_000)


@dataclass(frozen=True, eq=False)
class Space:
    """What one round of fitting gives."""

    latents: Sequence[Floats]
    """Every frame of each recording, unwarped, in channels that compare directly."""
    loss: float | None = None
    """Without one, the round's loss is the mean squared distance of warped latents from their mean."""
    correlation: float | None = None


Fit = Callable[[Path, Progress], Space]
"""Fits a space to a path, which is in whole recordings' frame numbers and covers their matched part."""


def alternate(
    start: Start, fit: Fit, step: Step, rounds: int, progress: Progress, *, tolerance: float = SETTLED_FRAMES
) -> Alignment:
    """Stop after `rounds`, or when the path moves by at most `tolerance` frames (never, if negative).

    The history opens with the starting path. The latents are those of the last round.
    """
    history = [Round(start.time_map(step.path))]
    progress.report(0, "Starting", history[0])
    for number in range(rounds):
        part = progress.part(number / rounds, (number + 1) / rounds)
        before = step.path
        space = fit(start.in_whole(before), part.part(0, 0.5))
        views = start.matched(space.latents)
        step.warp(views, part.part(0.5, 1))
        loss = _spread(warped(views, step.path)) if space.loss is None else space.loss
        history.append(Round(start.time_map(step.path), loss, space.correlation))
        part.report(1, f"Round {number + 1}", history[-1])
        if tolerance >= 0 and alignment_error(before, step.path) <= tolerance:
            break
    latents = as_latents(space.latents, start.features)
    return Alignment(start.time_map(step.path), latents=latents, history=tuple(history))


def as_latents(views: Sequence[Floats], features: Sequence[Features]) -> tuple[Features, ...]:
    return tuple(
        Features(view, own.times, own.name, space="latent") for view, own in zip(views, features, strict=True)
    )


def _spread(aligned: Sequence[Floats]) -> float:
    return float(np.var(aligned, axis=0).sum(1).mean())
