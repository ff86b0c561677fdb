"""Features of a skeleton or a cloud of markers."""

import numpy as np

from dctw_gui.core.features import Features
from dctw_gui.core.progress import Progress
from dctw_gui.features.recipe import FeatureChoice
from dctw_gui.features.shaping import fill_gaps, unit_spread
from dctw_gui.features.table import named_space
from dctw_gui.media.recording import Motion


def pose(motion: Motion, choice: FeatureChoice, progress: Progress) -> Features:
    count = motion.frames
    points = fill_gaps(motion.positions.reshape(count, -1), motion.times).reshape(count, -1, 3)
    values = unit_spread((points - np.mean(points, 1, keepdims=True)).reshape(count, -1))
    return Features(values, motion.times, space=named_space("pose", motion.points))
