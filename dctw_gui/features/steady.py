"""Small grey crops that hold a face, or a drawn region, still."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from dctw_gui.core.arrays import Bools, Floats, Picture
from dctw_gui.core.errors import InputError
from dctw_gui.core.features import FEWEST_FRAMES
from dctw_gui.core.progress import Progress
from dctw_gui.features.cache import remembered
from dctw_gui.features.crops import Shape, Window, placed
from dctw_gui.features.face_tracking import follow_face
from dctw_gui.features.recipe import FeatureChoice
from dctw_gui.features.tracking import Sighting, follow_region, working_size
from dctw_gui.media.recording import Video

SMALLEST_REGION = 4
"""Pixels, each way."""


@dataclass(frozen=True, eq=False)
class Crops:
    pictures: Picture
    """(frames, rows, columns)."""
    bounds: Floats
    """Left, top, width and height, as fractions of the picture; NaN where the subject is not seen."""

    @property
    def seen(self) -> Bools:
        return np.isfinite(self.bounds[:, 0])


def cached_crops(video: Video, what: str, make: Callable[[], Crops]) -> Crops:
    return Crops(**remembered(video, f"crops of {what}", lambda: vars(make())))


def face_crops(video: Video, choice: FeatureChoice, part: Window, shape: Shape, progress: Progress) -> Crops:
    """One part of the face, unless the user drew a region."""
    if choice.region:
        return region_crops(video, choice, shape, progress)
    crops = cached_crops(
        video, f"{part} {shape}", lambda: gather(video, follow_face(video, progress), part, shape)
    )
    if crops.seen.sum() < FEWEST_FRAMES:
        raise InputError(f"{video.name}: no face was found in it. Draw a region, or choose other features.")
    return crops


def region_crops(video: Video, choice: FeatureChoice, shape: Shape, progress: Progress) -> Crops:
    region, size = choice.region, working_size(video)
    assert region is not None
    width = min(region.left + region.width, 1) - max(region.left, 0)
    height = min(region.top + region.height, 1) - max(region.top, 0)
    if not (width * size[0] >= SMALLEST_REGION and height * size[1] >= SMALLEST_REGION):
        raise InputError(f"{video.name}: the drawn region is too small, or lies outside the picture.")
    pose, window = placed(region, size)
    start = video.frame_at(choice.region_seconds)
    sightings = follow_region(video, start, pose, window, progress)
    return cached_crops(video, f"{region} {start} {shape}", lambda: gather(video, sightings, window, shape))


def gather(video: Video, sightings: Iterable[Sighting], window: Window, shape: Shape) -> Crops:
    crops = Crops(np.zeros((video.frames, *shape), np.uint8), np.full((video.frames, 4), np.nan))
    for index, frame, pose in sightings:
        crops.pictures[index] = frame.cut(pose, window, shape)
        crops.bounds[index] = window.bounds(pose, frame.size)
    return crops
