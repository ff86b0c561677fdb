"""Every feature recipe. A recipe's module is imported only when it runs."""

from dataclasses import dataclass
from importlib import import_module

from dctw_gui.core.errors import InputError
from dctw_gui.core.features import Features
from dctw_gui.core.progress import Progress
from dctw_gui.features.recipe import AUTO, FeatureChoice
from dctw_gui.media.recording import Recording


@dataclass(frozen=True)
class Recipe:
    name: str
    title: str
    summary: str
    kinds: tuple[str, ...]
    """The kinds of recording it takes."""
    function: str = ""
    """Its `module.function` in this folder, which takes a recording, the choice and a progress."""

    def run(self, recording: Recording, choice: FeatureChoice, progress: Progress) -> Features:
        module, function = self.function.split(".")
        return getattr(import_module(f"{__package__}.{module}"), function)(recording, choice, progress)


VIDEO, SOUND, TABLE, MOTION = ("video",), ("sound",), ("table",), ("motion",)

RECIPES = (
    Recipe(AUTO, "Automatic", "Chosen to suit all the recordings of a run.", VIDEO + SOUND + TABLE + MOTION),
    Recipe("mouth", "Mouth", "The lips and jaw of a tracked face. Best against speech.", VIDEO, "face.mouth"),
    Recipe(
        "face", "Whole face", "A tracked face from brows to chin. Best for expressions.", VIDEO, "face.face"
    ),
    Recipe(
        "scene",
        "Appearance and motion",
        "The shape and movement of what moves, wherever it is in the picture.",
        VIDEO,
        "scene.scene",
    ),
    Recipe(
        "speech",
        "Speech (MFCCs)",
        "MFCCs and their slopes, with the neighbouring frames. For voices and most other sounds.",
        SOUND,
        "speech.speech",
    ),
    Recipe(
        "chroma", "Music (chroma)", "The twelve pitch classes, and where notes start.", SOUND, "music.chroma"
    ),
    Recipe(
        "pose", "Pose", "Positions and rotations, wherever the body stands or faces.", MOTION, "body.pose"
    ),
    Recipe("columns", "All columns", "Every column, whatever its unit.", TABLE, "table.columns"),
)


def recipes_for(recording: Recording) -> tuple[Recipe, ...]:
    """The recipes to offer for a recording, with "auto" first."""
    return tuple(recipe for recipe in RECIPES if recording.kind in recipe.kinds)


def find_recipe(recording: Recording, name: str) -> Recipe:
    offered = {recipe.name: recipe for recipe in recipes_for(recording)}
    if name not in offered:
        raise InputError(
            f"{recording.name}: there are no features called '{name}' for a {recording.kind} recording. "
            f"Choose from: {', '.join(offered)}."
        )
    return offered[name]
