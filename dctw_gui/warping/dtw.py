"""Exact dynamic time warping."""

from dataclasses import dataclass

import numba
import numpy as np
from numpy.typing import ArrayLike

from dctw_gui.core.arrays import Floats, Ints
from dctw_gui.core.errors import InputError
from dctw_gui.core.progress import Progress
from dctw_gui.warping.frames import as_frames
from dctw_gui.warping.window import Window


@dataclass(frozen=True, eq=False)
class Warp:
    path: Ints
    cost: float


def dtw(
    x: ArrayLike,
    y: ArrayLike,
    *,
    band: int | None = None,
    open_ends: bool = False,
    progress: Progress | None = None,
) -> Warp:
    x, y = as_frames(x, "x"), as_frames(y, "y")
    if x.shape[1] != y.shape[1]:
        raise InputError("x and y need the same number of channels.")
    window = (
        Window.full(len(x), len(y))
        if band is None
        else Window.band(np.array([[0, 0], [len(x) - 1, len(y) - 1]]), band)
    )
    return dtw_within(x, y, window, progress or Progress())


def dtw_within(
    x: Floats,
    y: Floats,
    window: Window,
    progress: Progress,
    *,
    open_ends: bool = False,
    x_leads: bool = False,
) -> Warp:
    return Warp(
        *_plain(
            np.ascontiguousarray(x, float), np.ascontiguousarray(y, float), window.low, window.high, x_leads
        )
    )


@numba.njit(cache=True, nogil=True)
def _plain(x: Floats, y: Floats, low: Ints, high: Ints, x_leads: bool) -> tuple[Ints, float]:
    total = np.full((len(x) + 1, len(y) + 1), np.inf)
    total[0, 0] = 0
    extra = np.inf if x_leads else 0.0
    for i in range(len(x)):
        for j in range(low[i], high[i]):
            cost = 0.0
            for c in range(x.shape[1]):
                cost += (x[i, c] - y[j, c]) ** 2
            total[i + 1, j + 1] = cost + min(total[i, j], total[i, j + 1], total[i + 1, j] + extra)
    path = np.empty((len(x) + len(y), 2), np.intp)
    i, j, k = len(x) - 1, len(y) - 1, len(path)
    while i >= 0 and j >= 0:
        k -= 1
        path[k, 0], path[k, 1] = i, j
        if total[i, j] <= min(total[i, j + 1], total[i + 1, j] + extra):
            i, j = i - 1, j - 1
        elif total[i, j + 1] <= total[i + 1, j] + extra:
            i -= 1
        else:
            j -= 1
    return path[k:], total[-1, -1]
