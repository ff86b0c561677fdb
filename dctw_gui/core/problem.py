"""Everything that a method is given, apart from its own options."""

from dataclasses import dataclass

from dctw_gui.core.features import Features
from dctw_gui.core.labels import Tier
from dctw_gui.core.model import Model

DEVICES = ("auto", "cpu", "cuda", "mps")


@dataclass(frozen=True)
class Anchor:
    """Two moments that the user pinned together. `first` and `second` number the recordings."""

    first_seconds: float
    second_seconds: float
    first: int = 0
    second: int = 1


@dataclass(frozen=True, eq=False)
class Problem:
    features: tuple[Features, ...]
    anchors: tuple[Anchor, ...] = ()
    tiers: tuple[Tier | None, ...] = ()
    """Empty, or the labels of each recording."""
    model: Model | None = None
    """A trained model to apply, or to start from."""
    seed: int = 0
    device: str = "auto"
