from dctw_gui.core.alignment import Alignment
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress


def assessed(alignment: Alignment, problem: Problem, progress: Progress) -> Alignment:
    return alignment  # being written
