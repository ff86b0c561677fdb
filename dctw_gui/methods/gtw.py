"""Generalized time warping (Zhou and De la Torre, 2012)."""

from dataclasses import dataclass

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.options import option
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress
from dctw_gui.methods.shared.canonical import CanonicalOptions, canonical_warping
from dctw_gui.methods.shared.method import Method
from dctw_gui.methods.shared.steps import GtwStep


@dataclass(frozen=True)
class GtwOptions(CanonicalOptions):
    curves: int = option(
        10,
        "How many smooth rising curves are mixed into each warp. The search's path, or the line through "
        "any anchors, is added as one more.",
        minimum=2,
        maximum=40,
    )


def align_by_gtw(problem: Problem, options: GtwOptions, progress: Progress) -> Alignment:
    return canonical_warping(problem, options, lambda start: GtwStep(start, options.curves), progress)


METHODS = (
    Method(
        name="gtw",
        title="Generalized time warping (GTW)",
        summary="Like CTW, but each warp is a mix of a few smooth curves, and all recordings are aligned "
        "at once. For speeds that change slowly.",
        options=GtwOptions,
        run=align_by_gtw,
        rank=31,
        learns_space=True,
        respects_anchors=True,
    ),
)
