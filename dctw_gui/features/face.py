"""Features of a tracked face, or of its mouth."""

import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.core.features import Features
from dctw_gui.core.progress import Progress
from dctw_gui.features.appearance import broad_shapes, described, edges, evenly_lit, flattened
from dctw_gui.features.crops import Window
from dctw_gui.features.recipe import FeatureChoice
from dctw_gui.features.shaping import gap_notes, unit_spread
from dctw_gui.features.steady import Crops, face_crops
from dctw_gui.media.recording import Video

MOUTH = Window(0.46, 0.42, 0.32j)
FACE = Window(0.66, 0.76, 0.12j)
NO_FACE = "No face was seen"


def mouth_crops(video: Video, choice: FeatureChoice, progress: Progress) -> Crops:
    return face_crops(video, choice, MOUTH, (32, 32), progress)


def whole_crops(video: Video, choice: FeatureChoice, progress: Progress) -> Crops:
    return face_crops(video, choice, FACE, (40, 40), progress)


def mouth(video: Video, choice: FeatureChoice, progress: Progress) -> Features:
    crops = mouth_crops(video, choice, progress)
    values = described(video, crops, lambda p: flattened(broad_shapes(evenly_lit(p), 12, 8)), progress)
    return Features(unit_spread(values), video.times, space="mouth", notes=gap_notes(~crops.seen, NO_FACE))


def face(video: Video, choice: FeatureChoice, progress: Progress) -> Features:
    def lines(pictures: Floats) -> Floats:
        return flattened(edges(evenly_lit(pictures), 7, 6))

    crops = whole_crops(video, choice, progress)
    shapes = described(video, crops, lambda p: flattened(broad_shapes(evenly_lit(p), 12, 8)), progress)
    values = np.hstack([unit_spread(shapes, 0.5), unit_spread(described(video, crops, lines, progress))])
    return Features(values, video.times, space="face", notes=gap_notes(~crops.seen, NO_FACE))
