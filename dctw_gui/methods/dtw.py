"""Dynamic time warping on the recordings' own channels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.arrays import Floats, Ints
from dctw_gui.core.options import Options, option
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress
from dctw_gui.methods.shared.direct import warp_directly
from dctw_gui.methods.shared.method import Method
from dctw_gui.methods.shared.pairs import each_to_first
from dctw_gui.warping.dtw import Warp, pinned_dtw


@dataclass(frozen=True)
class DtwOptions(Options):
    band: float = option(
        0.0,
        "How many seconds the path may stray from the straight line through the ends and any anchors. "
        "0 sets no limit.",
        minimum=0,
        maximum=1e9,
    )
    open_ends: bool = option(
        False, "Find the shorter recording inside the longer one, and leave the rest of that unmatched."
    )


def align_by_dtw(
    problem: Problem,
    options: DtwOptions,
    progress: Progress,
    transform: Callable[[Sequence[Floats]], Sequence[Floats]] = list,
) -> Alignment:
    def warp(x: Floats, y: Floats, pins: Ints) -> Warp:
        rate = (len(y) - 1) / problem.features[1].duration
        band = max(1, round(options.band * rate)) if options.band else None
        return pinned_dtw(x, y, pins, progress, band=band, open_ends=options.open_ends)

    return warp_directly(problem, warp, progress, transform)


METHODS = (
    Method(
        name="dtw",
        title="Dynamic time warping (DTW)",
        summary="Finds the path along which the frames differ least. Exact and fast, but only for "
        "recordings of one kind, such as two voices or two takes of a movement.",
        options=DtwOptions,
        run=each_to_first(align_by_dtw),
        rank=20,
        respects_anchors=True,
    ),
)
