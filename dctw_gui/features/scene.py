"""Appearance and motion, for video without a face."""

import numpy as np

from dctw_gui.core.features import Features
from dctw_gui.core.progress import Progress
from dctw_gui.features.recipe import FeatureChoice
from dctw_gui.features.shaping import unit_spread
from dctw_gui.media.recording import Video


def scene(video: Video, choice: FeatureChoice, progress: Progress) -> Features:
    rows = []
    for index, picture in enumerate(video.pictures((20, 20), grey=True)):
        progress.report(index / video.frames, f"Reading {video.name}")
        rows.append(picture.ravel().copy())
    return Features(unit_spread(np.array(rows, np.float32)), video.times, space="scene")
