"""The way in: choose a recipe for each recording, and run it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.core.errors import InputError
from dctw_gui.core.features import Features
from dctw_gui.core.progress import Progress
from dctw_gui.features.catalogue import find_recipe, recipes_for
from dctw_gui.features.recipe import AUTO, FeatureChoice
from dctw_gui.features.shaping import require_frames
from dctw_gui.media.recording import Recording

__all__ = ["choose_recipes", "extract", "recipes_for", "tracked_regions"]


def choose_recipes(
    recordings: Sequence[Recording], choices: Sequence[FeatureChoice], wanted: str | None, progress: Progress
) -> list[FeatureChoice]:
    usual = {"video": "scene", "sound": "speech", "table": "columns", "motion": "pose"}
    return [
        replace(choice, recipe=usual[recording.kind]) if choice.recipe == AUTO else choice
        for recording, choice in zip(recordings, choices, strict=True)
    ]


def extract(recording: Recording, choice: FeatureChoice, progress: Progress) -> Features:
    require_frames(recording.frames, recording.name)
    (choice,) = choose_recipes([recording], [choice], None, progress.part(0, 0))
    features = find_recipe(recording, choice.recipe).run(recording, choice, progress)
    if not np.ptp(features.values, axis=0).any():
        raise InputError(f"{recording.name}: it is constant, so there is nothing to align.")
    return replace(features, name=recording.name)


def tracked_regions(recording: Recording, choice: FeatureChoice, progress: Progress) -> Floats | None:
    return None
