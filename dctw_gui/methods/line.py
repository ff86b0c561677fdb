"""The straight line: what doing nothing achieves."""

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.options import Options
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress
from dctw_gui.core.timemap import TimeMap
from dctw_gui.methods.shared.method import Method


def line(problem: Problem, options: Options, progress: Progress) -> Alignment:
    return Alignment(TimeMap.line([features.times for features in problem.features]))


METHODS = (
    Method(
        name="line",
        title="Straight line",
        summary="Stretches each recording evenly from start to end. The baseline that a method must beat.",
        options=Options,
        run=line,
        rank=10,
    ),
)
