"""The options of the methods that train on labels."""

from dataclasses import dataclass

from dctw_gui.core.options import Options, option
from dctw_gui.methods.deep.options import layer_sizes


@dataclass(frozen=True)
class ClassifierOptions(Options):
    context: int = option(
        6,
        "How far each frame looks back and ahead, in steps of 40 ms (of one frame, in slower recordings).",
        minimum=0,
        maximum=1000,
    )


@dataclass(frozen=True)
class DatwOptions(ClassifierOptions):
    lag: float = option(
        0.0,
        "The furthest that an edge of a label may move, in seconds. With 0: half a second, or 10 frames if "
        "that is longer.",
        minimum=0,
        maximum=1e6,
    )


@dataclass(frozen=True)
class DdaOptions(ClassifierOptions):
    hidden: str = option("192", "The size of each hidden layer, such as 200-100.")
    training: int = option(
        0, "Training steps for each network. With 0, more for more labels.", minimum=0, maximum=1_000_000
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        layer_sizes(self.hidden, "hidden")


@dataclass(frozen=True)
class DdatwOptions(DatwOptions, DdaOptions):
    pass
