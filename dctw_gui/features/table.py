"""Features from tables of numbers, and from arrays given to the API."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from dctw_gui.core.arrays import Floats, standardise
from dctw_gui.core.errors import InputError
from dctw_gui.core.features import Features
from dctw_gui.core.progress import Progress
from dctw_gui.features.catalogue import ACTION_UNIT
from dctw_gui.features.recipe import FeatureChoice
from dctw_gui.features.shaping import (
    STACKED_FRAMES,
    fill_gaps,
    gap_notes,
    require_frames,
    stacked,
    unit_spread,
)
from dctw_gui.media.recording import Table

NOISE_LIKENESS = 0.4
TRACK_RATE = 100.0


def array_features(values: ArrayLike, times: ArrayLike, name: str, channels: Sequence[str] = ()) -> Features:
    """Check (frames, channels) or (frames,) values, fill their gaps, and take their units away."""
    try:
        table, seconds = np.asarray(values, np.float64), np.asarray(times, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: it is not an array of numbers ({error}).") from error
    if table.ndim not in (1, 2):
        raise InputError(f"{name}: its shape is {table.shape}, but it should be (frames, channels).")
    require_frames(len(table), name)
    if seconds.shape != table.shape[:1] or not np.isfinite(seconds).all() or (np.diff(seconds) <= 0).any():
        raise InputError(f"{name}: it needs one time for each of its {len(table)} frames, in rising order.")
    table = table.reshape(len(table), -1)
    known = np.isfinite(table)
    if not known.any():
        raise InputError(f"{name}: it holds no numbers; every value is missing or NaN.")
    notes = gap_notes(known[:, known.any(0)], "Values were missing")
    filled = fill_gaps(table, seconds)
    scaled = standardise(filled)
    if not scaled.any():
        raise InputError(f"{name}: it is constant, so there is nothing to align.")
    scaled = unit_spread(filled) if are_principal_components(filled, scaled) else scaled * steadiness(scaled)
    space = named_space("columns", channels or [str(table.shape[1])])
    return Features(scaled.astype(np.float32), seconds, name, space, tuple(channels), notes=notes)


def are_principal_components(values: Floats, standardised: Floats) -> bool:
    """Columns that are exactly uncorrelated, strongest first, share one unit: their sizes mean something."""
    if values.shape[1] < 4 or (np.diff(values.std(0)) > 0).any():
        return False
    leading = standardised[:, :16]
    return bool(np.abs(np.triu(leading.T @ leading, 1)).max() < 1e-3 * len(values))


def steadiness(standardised: Floats) -> Floats:
    """A weight for each channel, up to 1, by how well one frame foretells the next. Noise weighs least."""
    likeness = 1 - (np.diff(standardised, axis=0) ** 2).mean(0) / 2
    weights = likeness.clip(NOISE_LIKENESS, 1) ** 4
    return weights / weights[standardised.any(0)].max()


def named_space(recipe: str, names: Sequence[str]) -> str:
    """A space that is shared only where the recipe and the names of the channels are the same."""
    return f"{recipe}:{hashlib.sha256(repr([name.lower() for name in names]).encode()).hexdigest()[:12]}"


def columns(table: Table, choice: FeatureChoice, progress: Progress) -> Features:
    return array_features(table.values, table.times, table.name, table.columns)


def action_units(table: Table, choice: FeatureChoice, progress: Progress) -> Features:
    """Intensities share one scale, so a unit that barely moves is not blown up to match the others."""
    wanted = [k for k, name in enumerate(table.columns) if ACTION_UNIT.fullmatch(name)]
    values = table.values[:, wanted].astype(np.float64)
    if "success" in table.columns:
        values[table.values[:, table.columns.index("success")] == 0] = np.nan
    features = array_features(values, table.times, table.name, [table.columns[k] for k in wanted])
    return replace(features, values=unit_spread(fill_gaps(values, table.times)))


def stacked_tracks(table: Table, choice: FeatureChoice, progress: Progress) -> Features:
    features = array_features(table.values, table.times, table.name).resampled(TRACK_RATE)
    values = stacked(standardise(features.values), STACKED_FRAMES)
    return replace(features, values=values, space=named_space("stacked", table.columns))
