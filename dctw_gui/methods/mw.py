"""Manifold warping (Vu, Carey and Mahadevan, 2012)."""

from dataclasses import dataclass

import numpy as np

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.options import option
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress
from dctw_gui.methods.shared.alternate import Space, StartOptions, alternate, rounds_option
from dctw_gui.methods.shared.method import Method
from dctw_gui.methods.shared.pairs import each_to_first
from dctw_gui.methods.shared.start import begin
from dctw_gui.methods.shared.steps import DtwStep
from dctw_gui.warping.paths import Path, whole_frames

_MOST_DIMENSIONS = 20


@dataclass(frozen=True)
class MwOptions(StartOptions):
    rounds: int = rounds_option(100)
    form: str = option(
        "non-linear",
        "'non-linear' places every frame freely. 'linear' uses mixes of the channels. 'two-step' first "
        "unfolds each recording alone, then mixes.",
        choices=("non-linear", "linear", "two-step"),
    )
    neighbours: int = option(10, "How many similar frames each frame is joined to.", minimum=1, maximum=200)
    coupling: float = option(
        1.0, "How much the path counts, against similarity within a recording.", minimum=0.001, maximum=1000
    )
    components: int = option(
        0,
        "The size of the shared space. 0 takes one less than the fewest channels, up to 20.",
        minimum=0,
        maximum=200,
    )


def align_by_mw(problem: Problem, options: MwOptions, progress: Progress) -> Alignment:
    from dctw_gui.warping.graphs import eigenmap, joined_graph, linear_eigenmap, neighbour_graph

    start, progress = begin(problem, options.start, progress)
    views = [own.values.astype(float) for own in start.features]
    fewest_channels = min(view.shape[1] for view in views)
    size = options.components or min(max(1, fewest_channels - 1), _MOST_DIMENSIONS)
    graphs = [neighbour_graph(view, options.neighbours, progress) for view in views]
    if options.form == "two-step":
        views = [eigenmap(graph, size, progress) for graph in graphs]

    def fit(path: Path, progress: Progress) -> Space:
        graph = joined_graph(graphs, whole_frames(path), options.coupling)
        if options.form == "non-linear":
            embedded = eigenmap(graph, size, progress)
        else:
            embedded = linear_eigenmap(graph, views, size)
        return Space(np.split(embedded * np.sqrt(len(embedded)), [len(views[0])]))

    step = DtwStep(start)
    if options.start == "line":  # as published: at first, only the ends are known to belong together
        known = start.in_whole(np.vstack([start.path[[0, -1]], start.pins]))
        step.warp(start.matched(fit(known, progress).latents), progress.part(0, 0))
    return alternate(start, fit, step, options.rounds, progress)


METHODS = (
    Method(
        name="mw",
        title="Manifold warping (MW)",
        summary="Lays out both recordings in one space by which of their own frames look alike, runs DTW "
        "there, and repeats. For one shape of motion seen through very different channels.",
        options=MwOptions,
        run=each_to_first(align_by_mw),
        rank=32,
        learns_space=True,
        respects_anchors=True,
    ),
)
