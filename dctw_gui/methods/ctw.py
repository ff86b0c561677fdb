"""Canonical time warping (Zhou and De la Torre, 2009)."""

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress
from dctw_gui.methods.shared.canonical import CanonicalOptions, canonical_warping
from dctw_gui.methods.shared.method import Method
from dctw_gui.methods.shared.pairs import each_to_first
from dctw_gui.methods.shared.steps import DtwStep


def align_by_ctw(problem: Problem, options: CanonicalOptions, progress: Progress) -> Alignment:
    return canonical_warping(problem, options, DtwStep, progress)


METHODS = (
    Method(
        name="ctw",
        title="Canonical time warping (CTW)",
        summary="Learns the mixes of each recording's channels that agree best, runs DTW on those, and "
        "repeats. Works across kinds, such as a face against a voice.",
        options=CanonicalOptions,
        run=each_to_first(align_by_ctw),
        rank=30,
        learns_space=True,
        respects_anchors=True,
    ),
)
