"""Judge a time map that another method made, as the search judges its own."""

from dataclasses import replace

import numpy as np

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.arrays import Floats
from dctw_gui.core.features import Features
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress
from dctw_gui.core.timemap import TimeMap
from dctw_gui.methods.search.levels import reduced
from dctw_gui.methods.search.measures import held_out_evidence, latents, matched_path
from dctw_gui.methods.search.pair import grown
from dctw_gui.methods.search.seed import seed_along
from dctw_gui.methods.shared.certainty import row_certainty

NO_PINS = np.empty((0, 2))


def assessed(alignment: Alignment, problem: Problem, progress: Progress) -> Alignment:
    """Add confidence, certainty, evidence and, if the method has none, latents."""
    if len(problem.features) < 2:
        return alignment
    views, time_map = reduced(problem.features), alignment.time_map
    curves = []
    for k in range(1, len(views)):
        progress.report(k / len(views), "Checking the result")
        curves.append(_certainty(views[0], views[k], time_map.select([0, k]), progress))
    return replace(
        alignment,
        confidence=min(float(np.mean(values)) for _, values in curves),
        evidence=held_out_evidence(views, time_map),
        certainty=row_certainty(time_map, 0, curves),
        latents=alignment.latents or latents(views, time_map),
    )


def _certainty(x: Features, y: Features, given: TimeMap, progress: Progress) -> tuple[Floats, Floats]:
    """Let the data correct the map. It is as sure as that correction, where it needed none."""
    path = matched_path(given, 0, 1)
    if len(path) < 2:
        return x.times, np.zeros(len(x))
    seed = seed_along(x, y, NO_PINS, path, progress)
    match = grown(x, y, seed, NO_PINS, lambda *_: progress.check())
    times = np.unique(path[:, 0])
    misses = np.abs(given.convert(times, 0, 1) - match.time_map.convert(times, 0, 1))
    agreement = np.nan_to_num(np.exp(-((misses / seed.window.coarse.y.step) ** 2)))
    known = np.isfinite(match.sharpness)
    sharpness = np.interp(times, match.time_map.seconds[known, 0], match.sharpness[known])
    return times, match.trust * sharpness * agreement
