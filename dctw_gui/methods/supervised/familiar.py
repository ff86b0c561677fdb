"""How like the labelled frames a frame is. This is ours: a classifier is surest far from all that it saw."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dctw_gui.core.arrays import Floats

RIDGE = 0.1
USUAL_PERCENTILE = 95
MARGIN = 2.0  # times the labelled frames' usual squared distance


@dataclass(frozen=True, eq=False)
class Familiar:
    """An ellipsoid that holds the labelled frames with room to spare."""

    centre: Floats
    axes: Floats
    """Turn it into the unit ball."""

    @classmethod
    def around(cls, frames: Floats) -> Familiar:
        centre = frames.mean(0)
        centred = frames - centre
        variances, axes = np.linalg.eigh(centred.T @ centred / len(frames))
        axes = axes / np.sqrt(variances + RIDGE)
        usual = np.percentile(((centred @ axes) ** 2).sum(1), USUAL_PERCENTILE)
        return cls(centre, axes / np.sqrt(MARGIN * max(usual, 1.0)))

    def likeness(self, frames: Floats) -> Floats:
        """1 for each frame inside, and falling towards 0 outside."""
        return ((((frames - self.centre) @ self.axes) ** 2).sum(1).clip(1) ** -2).astype(np.float32)
