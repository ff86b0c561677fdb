"""FastDTW: an approximation of DTW that works from coarse to fine."""

from dataclasses import dataclass

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.options import Options, option
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress
from dctw_gui.methods.shared.direct import warp_directly
from dctw_gui.methods.shared.method import Method
from dctw_gui.methods.shared.pairs import each_to_first
from dctw_gui.warping.fastdtw import fastdtw


@dataclass(frozen=True)
class FastDtwOptions(Options):
    radius: int = option(
        10,
        "How many frames it looks to each side of the coarser path. More is slower and closer to exact DTW.",
        minimum=1,
        maximum=1_000_000,
    )


def align_by_fastdtw(problem: Problem, options: FastDtwOptions, progress: Progress) -> Alignment:
    return warp_directly(problem, lambda x, y, pins: fastdtw(x, y, options.radius, progress, pins), progress)


METHODS = (
    Method(
        name="fastdtw",
        title="FastDTW",
        summary="Refines a rough DTW path, so its time grows only in step with the length. It can miss "
        "the best path. For very long recordings of one kind.",
        options=FastDtwOptions,
        run=each_to_first(align_by_fastdtw),
        rank=22,
        respects_anchors=True,
    ),
)
