"""Paths: one row for each step, with a frame number (whole or fractional) for each sequence."""

from collections.abc import Sequence

import numpy as np

from dctw_gui.core.arrays import Floats, Ints, sample_rows

Path = Floats | Ints


def warped(views: Sequence[Floats], path: Path) -> list[Floats]:
    """Each view read along its column of the path, so that the rows of all belong together."""
    if path.dtype.kind == "i":
        return [view[frames] for view, frames in zip(views, path.T, strict=True)]
    return [sample_rows(view, frames) for view, frames in zip(views, path.T, strict=True)]


def evenly_spaced(path: Path, slack: float = 1.0) -> Floats:
    """The same curve, with the fastest sequence always advancing `1 / slack` of a frame or just under."""
    travelled = np.append(0, np.abs(np.diff(path, axis=0)).max(1).cumsum())
    length = max(round(slack * (travelled[-1] + 1)), int(np.ceil(travelled[-1] - 1e-9)) + 1)
    stops = np.linspace(0, travelled[-1], length)
    return np.column_stack([np.interp(stops, travelled, frames) for frames in path.T])


def whole_frames(path: Path) -> Ints:
    """Halves always round up, so that steps of at most one frame stay so."""
    return np.floor(path + 0.5).astype(np.intp)


def never_falling(path: Floats) -> Floats:
    """Each column's running maximum; unmatched (NaN) cells stay so."""
    return np.where(np.isnan(path), np.nan, np.fmax.accumulate(path))
