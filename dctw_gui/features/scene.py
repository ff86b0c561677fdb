"""Appearance and motion, for video without a face."""

from collections.abc import Callable

import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.core.features import Features
from dctw_gui.core.progress import Progress
from dctw_gui.features.appearance import broad_shapes, described, edges, flattened, pooled
from dctw_gui.features.recipe import FeatureChoice
from dctw_gui.features.shaping import gap_notes, slopes, unit_spread
from dctw_gui.features.steady import Crops, cached_crops, region_crops
from dctw_gui.features.subject import subject_crops
from dctw_gui.media.recording import Video

SHAPE = (40, 40)
MOTION_WEIGHT = 0.35
NO_SUBJECT = "The subject was not seen"


def scene_crops(video: Video, choice: FeatureChoice, progress: Progress) -> Crops:
    if choice.region:
        return region_crops(video, choice, SHAPE, progress)
    return cached_crops(video, "the subject", lambda: subject_crops(video, SHAPE, progress))


def scene(video: Video, choice: FeatureChoice, progress: Progress) -> Features:
    """Coarse brightness, which changes smoothly with the pose; finer shapes and edges; and their slopes."""
    crops = scene_crops(video, choice, progress)
    blocks: list[tuple[float, Callable[[Floats], Floats]]] = [
        (1.0, lambda pictures: flattened(np.sqrt(pooled(pictures, 7, 7)))),
        (0.4, lambda pictures: flattened(broad_shapes(pictures, 9, 9))),
        (0.4, lambda pictures: flattened(np.sqrt(edges(pictures, 5, 5)))),
    ]
    looks = np.hstack(
        [unit_spread(described(video, crops, block, progress), weight) for weight, block in blocks]
    )
    values = np.hstack([looks, unit_spread(slopes(looks, video.times, 0.04), MOTION_WEIGHT)])
    return Features(values, video.times, space="scene", notes=gap_notes(~crops.seen, NO_SUBJECT))
