"""The way in: choose a recipe for each recording, and run it."""

from dataclasses import replace

import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.core.errors import InputError
from dctw_gui.core.features import Features
from dctw_gui.core.progress import Progress
from dctw_gui.features.cache import Arrays, remembered
from dctw_gui.features.catalogue import find_recipe, named_function, recipes_for
from dctw_gui.features.choosing import choose_recipes
from dctw_gui.features.recipe import FeatureChoice
from dctw_gui.media.recording import Recording, Sound, Video

__all__ = ["choose_recipes", "extract", "recipes_for", "tracked_regions"]


def extract(recording: Recording, choice: FeatureChoice, progress: Progress) -> Features:
    """A recording's features, from the disk cache if they are there. "auto" is settled for it alone."""
    (choice,) = choose_recipes([recording], [choice], None, progress.part(0, 0))

    def compute() -> Arrays:
        features = named_function(find_recipe(recording, choice.recipe).function)(recording, choice, progress)
        if not np.ptp(features.values, axis=0).any():
            raise InputError(f"{recording.name}: it is constant, so there is nothing to align.")
        return packed(features)

    # Tables and motion are in memory already, and cost less to describe than to store.
    arrays = (
        remembered(recording, repr(choice), compute) if isinstance(recording, Video | Sound) else compute()
    )
    return replace(unpacked(arrays), name=recording.name)


def tracked_regions(recording: Recording, choice: FeatureChoice, progress: Progress) -> Floats | None:
    """The part of each frame that the features describe, or None if the recording is not a video.

    Rows are left, top, width and height, as fractions of the picture; NaN where the subject is not seen.
    """
    (choice,) = choose_recipes([recording], [choice], None, progress.part(0, 0))
    crops = find_recipe(recording, choice.recipe).crops
    return named_function(crops)(recording, choice, progress).bounds if crops else None


def packed(features: Features) -> Arrays:
    return {
        "values": features.values.astype(np.float32, copy=False),
        "times": features.times,
        "space": np.array(features.space),
        "channels": np.array(features.channels, str),
        "picture_shape": np.array(features.picture_shape or (), int),
        "notes": np.array(features.notes, str),
    }


def unpacked(arrays: Arrays) -> Features:
    return Features(
        arrays["values"],
        arrays["times"],
        space=str(arrays["space"]),
        channels=tuple(arrays["channels"].tolist()),
        picture_shape=tuple(arrays["picture_shape"].tolist()) or None,
        notes=tuple(arrays["notes"].tolist()),
    )
