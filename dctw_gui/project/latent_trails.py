"""Each recording as a trail through three dimensions, before and after a run learned its space."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.arrays import Bools, Floats, true_runs
from dctw_gui.core.features import Features
from dctw_gui.core.progress import Progress
from dctw_gui.core.timemap import TimeMap
from dctw_gui.project.document import Entry
from dctw_gui.warping.cca import pca

PCA_ROWS = 4000
INSIDE_PERCENT = 99.5


def learned_trails(alignment: Alignment) -> list[Features]:
    """The learned space, along the three directions in which the aligned recordings agree most."""
    seconds = alignment.time_map.seconds
    matched = seconds[np.isfinite(seconds).all(1)]
    latents = alignment.latents
    if len(matched) < 2:
        return _on_common_axes(latents, _sample(latents))
    rows = matched[:: max(1, len(matched) // PCA_ROWS)]
    return _on_common_axes(latents, np.mean([f.at(own) for f, own in zip(latents, rows.T, strict=True)], 0))


def feature_trails(entries: Sequence[Entry], recipes: Sequence[str], progress: Progress) -> list[Features]:
    """The leading principal components of the features: of all together if they compare, or else of each."""
    from dctw_gui.project.running import features_of

    if recipes:
        entries = [
            replace(e, features=replace(e.features, recipe=r)) for e, r in zip(entries, recipes, strict=True)
        ]
    features = features_of(entries, None, progress)[1]
    together = all(features[0].comparable_with(other) for other in features)
    sets = [features] if together else [(one,) for one in features]
    return [trail for own in sets for trail in _on_common_axes(own, _sample(own))]


def shared_progress(time_map: TimeMap, column: int, times: Floats) -> Floats:
    """From 0 to 1 through the first recording, so that moments which belong together agree; or NaN."""
    first = time_map.seconds[:, 0]
    return np.interp(time_map.convert(times, column, 0), [np.nanmin(first), np.nanmax(first)], [0, 1])


def stretches_of(trail: Features, chosen: Bools) -> Floats:
    """Rows of (start, end) that cover the chosen frames. A frame lasts until the next one."""
    return np.append(trail.times, trail.times[-1] + 1 / trail.rate)[true_runs(chosen)]


def _sample(features: Sequence[Features]) -> Floats:
    step = max(1, sum(map(len, features)) // PCA_ROWS)
    return np.concatenate([one.values[::step] for one in features])


def _on_common_axes(features: Sequence[Features], rows: Floats) -> list[Features]:
    """Project on the leading components of `rows`, and scale so that nearly all points are within 1."""
    project = pca(rows, 3)
    scores = [project(one.values) for one in features]
    spreads = np.concatenate(scores).std(0)
    if (spreads[1:] <= 0.01 * spreads[0]).all():  # a line would hide all; its rate of change opens it up
        scores = [own[:, :1] for own in scores]
        slopes = [np.gradient(own, one.times, axis=0) for own, one in zip(scores, features, strict=True)]
        gain = spreads[0] / (np.concatenate(slopes).std() or 1)
        scores = [np.hstack([own, gain * slope]) for own, slope in zip(scores, slopes, strict=True)]
    reach = np.percentile(np.linalg.norm(np.concatenate(scores), axis=1), INSIDE_PERCENT) or 1
    return [
        Features(np.pad(own / reach, ((0, 0), (0, 3 - own.shape[1]))), one.times, one.name)
        for own, one in zip(scores, features, strict=True)
    ]
