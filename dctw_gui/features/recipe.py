"""The user's choice of features for one recording."""

from dataclasses import dataclass

AUTO = "auto"


@dataclass(frozen=True)
class Region:
    """A rectangle of the upright picture, as fractions of its width and height."""

    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class FeatureChoice:
    recipe: str = AUTO
    region: Region | None = None
    region_seconds: float = 0.0
    """The moment at which the region was drawn."""
