"""Generated pairs in which one view is a non-linear function of the other, re-timed by a known warp."""

from collections.abc import Callable

import numpy as np
from scipy.ndimage import gaussian_filter1d

from dctw_gui.core.arrays import Floats, sample_rows, standardise
from dctw_gui.core.features import Features
from dctw_gui.core.timemap import TimeMap
from dctw_gui.features.table import array_features

RATE = 25
SOURCES = 3
NOISE = 0.05
Rng = np.random.Generator

RELATIONS: dict[str, Callable[[Floats, Rng], Floats]] = {
    "square": lambda x, rng: (x @ rng.normal(size=(SOURCES, 8))) ** 2,
    "absolute": lambda x, rng: np.abs(x @ rng.normal(size=(SOURCES, 8))),
    "product": lambda x, rng: (x * np.roll(x, 1, axis=1)) @ rng.normal(size=(SOURCES, 8)),
    "cosine": lambda x, rng: np.cos(x @ rng.normal(size=(SOURCES, 8))),
}


def nonlinear_pair(
    relation: str, seed: int, frames: int = 800, stray: float = 0.04
) -> tuple[tuple[Features, ...], TimeMap]:
    """Smooth random sources, mixed linearly in one view. The warp strays that share from the line."""
    rng = np.random.default_rng(seed)
    sources = standardise(gaussian_filter1d(rng.normal(size=(frames, SOURCES)), 6, axis=0))
    even = np.linspace(0, 1, frames)
    bend = np.sin(np.pi * np.outer(even, [1, 2, 3])) @ rng.normal(size=3)
    positions = (frames - 1) * (even + stray * bend / np.abs(bend).max())
    views = sources @ rng.normal(size=(SOURCES, 6)), RELATIONS[relation](sample_rows(sources, positions), rng)
    times = np.arange(frames) / RATE
    features = tuple(
        array_features(standardise(view) + NOISE * rng.normal(size=view.shape), times, name)
        for view, name in zip(views, ("linear", relation), strict=True)
    )
    return features, TimeMap(np.column_stack([positions / RATE, times]))
