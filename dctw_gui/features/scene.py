"""Appearance and motion, for video without a face."""

import numpy as np

from dctw_gui.core.features import Features
from dctw_gui.core.progress import Progress
from dctw_gui.features.appearance import broad_shapes, described, edges, flattened, pooled
from dctw_gui.features.recipe import FeatureChoice
from dctw_gui.features.shaping import gap_notes, slopes, unit_spread
from dctw_gui.features.steady import Crops, cached_crops, region_crops
from dctw_gui.features.subject import subject_crops
from dctw_gui.media.recording import Video

SHAPE = (40, 40)
LESSER_WEIGHT = 0.35
NO_SUBJECT = "The subject was not seen"


def scene_crops(video: Video, choice: FeatureChoice, progress: Progress) -> Crops:
    if choice.region:
        return region_crops(video, choice, SHAPE, progress)
    return cached_crops(video, "the subject", lambda: subject_crops(video, SHAPE, progress))


def scene(video: Video, choice: FeatureChoice, progress: Progress) -> Features:
    """Coarse brightness, which changes smoothly with the pose; its slopes; and finer shapes and edges."""
    crops = scene_crops(video, choice, progress)
    coarse = described(video, crops, lambda p: flattened(np.sqrt(pooled(p, 7, 7))), progress)
    motion = slopes(coarse, video.times, 0.04)
    shapes = described(video, crops, lambda p: flattened(broad_shapes(p, 9, 9)), progress)
    lines = described(video, crops, lambda p: flattened(np.sqrt(edges(p, 5, 5))), progress)
    lesser = [unit_spread(block, LESSER_WEIGHT) for block in (motion, shapes, lines)]
    values = np.hstack([unit_spread(coarse), *lesser])
    return Features(values, video.times, space="scene", notes=gap_notes(crops.seen, NO_SUBJECT))
