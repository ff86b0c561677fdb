"""The options of DCTW, and what its presets make of them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from dctw_gui.core.errors import InputError
from dctw_gui.core.options import option
from dctw_gui.methods.deep.encoder import ACTIVATION_NAMES
from dctw_gui.methods.shared.alternate import StartOptions, rounds_option
from dctw_gui.methods.shared.steps import WARPING_STEPS

PRESET = "preset"
WIDEST_LAYER = 2048
MOST_LAYERS = 8


@dataclass(frozen=True)
class Preset:
    choices: dict[str, Any]
    """What the options that were left at "preset" become."""
    components: int
    floor: float
    """See `Inputs.fitted`."""
    context: tuple[int, ...]
    noise: float
    """Added to the inputs in training."""
    decay: float
    """Of the weights, under Adam. A strong one makes the networks forget the paths of earlier rounds."""
    batch: int
    """Rows in one step; 0 for all."""


PRESETS = {
    "compact": Preset(
        {"layers": "64-6", "activation": "leaky", "optimiser": "adam", "warping": "smooth"},
        components=32,
        floor=1.0,
        context=(-1, 0, 1),
        noise=1.0,
        decay=12.0,
        batch=1024,
    ),
    "paper": Preset(
        {"layers": "200-100-100", "activation": "leaky", "optimiser": "adagrad", "warping": "dtw"},
        components=400,
        floor=0.0,
        context=(0,),
        noise=0.0,
        decay=0.0,
        batch=0,
    ),
}


def layer_sizes(text: str, name: str = "layers") -> tuple[int, ...]:
    parts = text.replace(",", " ").replace("-", " ").split()
    sizes = tuple(int(part) if part.isdecimal() and len(part) < 9 else 0 for part in parts)
    if not (0 < len(sizes) <= MOST_LAYERS and all(0 < size <= WIDEST_LAYER for size in sizes)):
        raise InputError(
            f"Option '{name}' must be up to {MOST_LAYERS} sizes from 1 to {WIDEST_LAYER}, "
            f"such as 200-100-100, not {text!r}."
        )
    return sizes


@dataclass(frozen=True)
class DctwOptions(StartOptions):
    preset: str = option(
        "compact",
        "'compact' is ours: small networks that see neighbouring frames and train with noise. 'paper' is "
        "the published one: 200-100-100, leaky ReLU, full-batch AdaGrad and DTW.",
        choices=tuple(PRESETS),
    )
    network: str = option(
        "dense",
        "'conv' gives each video a convolutional network on raw crops; other recordings keep a dense one.",
        choices=("dense", "conv"),
    )
    layers: str = option(PRESET, "The size of each layer, such as 200-100-100. The last is the output.")
    activation: str = option(PRESET, "What follows each hidden layer.", choices=(PRESET, *ACTIVATION_NAMES))
    optimiser: str = option(
        PRESET, "How the weights are trained.", choices=(PRESET, "adam", "adagrad", "sgd")
    )
    learning_rate: float = option(0.0, "With 0, the optimiser's usual rate.", minimum=0, maximum=1)
    warping: str = option(
        PRESET,
        "How the path is found in the learned space. 'smooth' is ours: DTW, then refined between the frames.",
        choices=(PRESET, "smooth", *WARPING_STEPS),
    )
    second_start: bool = option(
        True,
        "After our search, which is linear and can be misled, also start from the line, and keep that result "
        "if held-out data clearly prefers it. Not with the paper's preset or the convolutional network.",
    )
    tied: bool = option(False, "Let recordings with the same kind of features share one network.")
    pretraining: int = option(
        30, "Steps that each layer first trains as a denoising autoencoder.", minimum=0, maximum=100_000
    )
    steps: int = option(3, "Training steps in each round.", minimum=1, maximum=100_000)
    rounds: int = rounds_option(40)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.layers != PRESET:
            layer_sizes(self.layers)

    def resolved(self) -> DctwOptions:
        choices = PRESETS[self.preset].choices
        return replace(self, **{name: choices[name] for name in choices if getattr(self, name) == PRESET})
