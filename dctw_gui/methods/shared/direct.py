"""What DTW, DDTW and FastDTW share: one pass of warping on the channels themselves."""

from collections.abc import Callable, Sequence

import numpy as np

from dctw_gui.core.alignment import Alignment, Round
from dctw_gui.core.arrays import Floats, Ints
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress
from dctw_gui.core.timemap import TimeMap
from dctw_gui.methods.shared.alternate import as_latents
from dctw_gui.methods.shared.channels import equal_channels
from dctw_gui.methods.shared.grid import on_common_rate
from dctw_gui.methods.shared.pins import exactly_through, pins_of
from dctw_gui.methods.shared.unmatched import with_unmatched_ends
from dctw_gui.warping.dtw import Warp
from dctw_gui.warping.paths import whole_frames


def warp_directly(
    problem: Problem,
    warp: Callable[[Floats, Floats, Ints], Warp],
    progress: Progress,
    transform: Callable[[Sequence[Floats]], Sequence[Floats]] = list,
) -> Alignment:
    """`warp` is given both views, at their common rate and after `transform`, and the pins in order."""
    features = on_common_rate(problem.features)
    channels, notes = equal_channels(features)
    x, y = transform(channels)
    pins = pins_of(problem.anchors, features)
    pins = pins[np.argsort(pins.sum(1))]
    found = warp(x, y, whole_frames(pins))
    times = [own.times for own in features]
    time_map = with_unmatched_ends(TimeMap.from_path(exactly_through(found.path, pins), times), times)
    only_round = Round(time_map, found.cost / len(found.path))
    progress.report(1, "Warped", only_round)
    return Alignment(time_map, latents=as_latents([x, y], features), history=(only_round,), notes=notes)


def derivatives(views: Sequence[Floats]) -> list[Floats]:
    """Central differences, one-sided at the ends."""
    return [np.gradient(view, axis=0) for view in views]
