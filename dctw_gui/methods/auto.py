"""The default method: our held-out search."""

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.options import Options
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress
from dctw_gui.methods.search.find import search
from dctw_gui.methods.shared.method import Method


def auto(problem: Problem, options: Options, progress: Progress) -> Alignment:
    return search(problem, progress)


METHODS = (
    Method(
        name="auto",
        title="Automatic",
        summary="Learns what the recordings have in common, and keeps the timing that unseen parts of "
        "them confirm. Works within and across kinds, and where they only partly overlap.",
        options=Options,
        run=auto,
        rank=0,
        learns_space=True,
        respects_anchors=True,
    ),
)
