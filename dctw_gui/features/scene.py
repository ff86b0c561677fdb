"""Appearance and motion, for video without a face."""

import numpy as np

from dctw_gui.core.features import Features
from dctw_gui.core.progress import Progress
from dctw_gui.features.appearance import broad_shapes, described, flattened
from dctw_gui.features.recipe import FeatureChoice
from dctw_gui.features.shaping import gap_notes, slopes, unit_spread
from dctw_gui.features.steady import Crops, cached_crops, region_crops
from dctw_gui.features.subject import subject_crops
from dctw_gui.media.recording import Video

SHAPE = (40, 40)
NO_SUBJECT = "The subject was not seen"


def scene_crops(video: Video, choice: FeatureChoice, progress: Progress) -> Crops:
    if choice.region:
        return region_crops(video, choice, SHAPE, progress)
    return cached_crops(video, "the subject", lambda: subject_crops(video, SHAPE, progress))


def scene(video: Video, choice: FeatureChoice, progress: Progress) -> Features:
    crops = scene_crops(video, choice, progress)
    shapes = described(video, crops, lambda p: flattened(broad_shapes(p, 12, 12)), progress)
    values = np.hstack([unit_spread(shapes), unit_spread(slopes(shapes, video.times, 0.04), 0.4)])
    return Features(values, video.times, space="scene", notes=gap_notes(~crops.seen, NO_SUBJECT))
