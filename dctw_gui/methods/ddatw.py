"""The methods of the DCTW paper that learn from labels: DDA, DATW and DDATW."""

from functools import partial

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress
from dctw_gui.methods.shared.method import Method
from dctw_gui.methods.supervised.options import ClassifierOptions, DatwOptions, DdaOptions, DdatwOptions


def _run(name: str, problem: Problem, options: ClassifierOptions, progress: Progress) -> Alignment:
    progress.report(0, "Loading PyTorch")
    from dctw_gui.methods.supervised import learning

    return learning.run(name, problem, options, progress)


def _method(name: str, rank: int, options: type[ClassifierOptions], title: str, summary: str) -> Method:
    return Method(
        name=name,
        title=title,
        summary=summary,
        options=options,
        run=partial(_run, name),
        rank=rank,
        learns_space=True,
        needs_labels=True,
        respects_anchors=True,
        fewest_recordings=1,
    )


METHODS = (
    _method(
        "ddatw",
        60,
        DdatwOptions,
        "Deep discriminant analysis with time warping",
        "Learns your labels with a network for each kind of recording, corrects their lag, labels the "
        "rest, and aligns by the labels. Its model also works on new recordings.",
    ),
    _method(
        "datw",
        61,
        DatwOptions,
        "Discriminant analysis with time warping",
        "DDATW with a linear map in place of each network. Quicker, and less exact where labels are many.",
    ),
    _method(
        "dda",
        62,
        DdaOptions,
        "Deep discriminant analysis",
        "DDATW that takes the timing of all labels as it is.",
    ),
)
