"""What a method returns."""

from dataclasses import dataclass

from dctw_gui.core.arrays import Floats
from dctw_gui.core.features import Features
from dctw_gui.core.labels import Tier
from dctw_gui.core.model import Model
from dctw_gui.core.timemap import TimeMap

TRUSTED_CONFIDENCE = 0.5


@dataclass(frozen=True, eq=False)
class Round:
    """The state of a method after one of its rounds."""

    time_map: TimeMap | None = None
    loss: float | None = None
    correlation: float | None = None


@dataclass(frozen=True, eq=False)
class Alignment:
    """A method fills in what it knows; the registry adds evidence and confidence where it did not."""

    time_map: TimeMap
    confidence: float | None = None
    """From 0 to 1. Under `TRUSTED_CONFIDENCE`, the map should not be relied on."""
    evidence: float | None = None
    """Held-out log-likelihood ratio against chance, per frame. Higher is better."""
    certainty: Floats | None = None
    """Confidence at each row of the time map."""
    latents: tuple[Features, ...] = ()
    """Each recording, unwarped, in one shared space where matching moments lie close together."""
    history: tuple[Round, ...] = ()
    model: Model | None = None
    corrected_tiers: tuple[Tier | None, ...] = ()
    """Each recording's labels with their lag removed, from methods that train on labels."""
    notes: tuple[str, ...] = ()
    """Sentences for the user, such as how channels were made equal."""
    device: str = "cpu"
