"""The search for one pair of recordings: a seed, its spread, and the refinement."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.core.features import Features
from dctw_gui.core.progress import Progress
from dctw_gui.core.timemap import TimeMap
from dctw_gui.methods.search.fine import FinePath, polish, refine
from dctw_gui.methods.search.levels import Level
from dctw_gui.methods.search.seed import Seed, seeds, usual_speed
from dctw_gui.methods.search.spread import spread
from dctw_gui.methods.search.tune import T

Show = Callable[[float, str, TimeMap], None]
"""Is told how far the search is, what it is doing, and its best path so far."""
DEBUG = []


@dataclass(frozen=True, eq=False)
class Match:
    """A pair's time map, with how sure it is at each row."""

    time_map: TimeMap
    trust: float
    """The chance that the recordings match at all, and not as well in another way."""
    sharpness: Floats
    """Given that, the chance that each row is placed closely. NaN where it is unmatched."""
    is_straight: bool

    @property
    def confidence(self) -> float:
        return self.trust * float(np.nanmean(self.sharpness))


def search_pair(
    x: Features, y: Features, pins: Floats, hint: Floats | None, show: Show, progress: Progress
) -> Match:
    """Align two reduced recordings. `pins` and `hint` are rows of (seconds of x, seconds of y)."""
    if y.duration < x.duration:  # the shorter one is the likelier to be matched throughout

        def show_turned(fraction: float, message: str, time_map: TimeMap) -> None:
            show(fraction, message, time_map.select([1, 0]))

        hint = None if hint is None else hint[:, ::-1]
        match = search_pair(y, x, pins[:, ::-1], hint, show_turned, progress)
        return replace(match, time_map=match.time_map.select([1, 0]))

    seed = None
    for number, attempt in enumerate(seeds(x, y, pins, hint, progress), 1):
        if seed is None or attempt.verdict.lead > seed.verdict.lead + T("stick", 0.3):
            seed = attempt
        show(0.6 * number / (number + 1), "Trying starts", TimeMap(seed.field.seconds(seed.solution)))
        if seed.is_decisive:
            break
    assert seed is not None
    return grown(x, y, seed, pins, show)


def grown(x: Features, y: Features, seed: Seed, pins: Floats, show: Show) -> Match:
    coarse, rough = spread(seed, pins)
    path = coarse.seconds(rough)
    show(0.7, "Refining the path", TimeMap(path))
    level, speed = seed.window.fine, usual_speed(path[rough.path.matched > 0.5])
    if abs(np.log(speed * level.x.step / level.y.step)) > 0.25:
        level = Level.fine(x, y, speed)
    field, solution = refine(level, coarse, rough, pins)
    show(0.9, "Refining between frames", TimeMap(field.seconds(solution)))
    fine = polish(field, solution, pins)
    DEBUG.append((seed, coarse, rough, fine))
    rows, sharpness = _rows(fine, x, y)
    return Match(TimeMap(rows), seed.verdict.trust, sharpness, fine.is_straight)


def _rows(fine: FinePath, x: Features, y: Features) -> tuple[Floats, Floats]:
    """The rows of the time map, in which each frame without a partner stands alone, and their sharpness."""
    level = fine.level
    sharpness = fine.solution.path.near(fine.positions, max(1.5, level.grain))
    table = np.column_stack([level.x.times, level.y.seconds(fine.positions), sharpness])
    table[np.isnan(fine.positions), 2] = np.nan
    stops = [0, *(piece.stop for piece in fine.pieces)]
    lows = [-np.inf, *(fine.positions[piece.stop - 1] for piece in fine.pieces)]
    highs = [*(fine.positions[piece.start] for piece in fine.pieces), np.inf]
    columns = np.arange(len(level.y), dtype=float)
    parts = []
    for rows, low, high in zip(np.split(table, stops[1:]), lows, highs, strict=True):
        alone = np.full((len(columns), 3), np.nan)[(low + 1.5 < columns) & (columns < high - 1.5)]
        alone[:, 1] = level.y.seconds(columns[(low + 1.5 < columns) & (columns < high - 1.5)])
        parts += [alone, rows]
    table = np.vstack(parts)
    seconds = np.minimum(table[:, :2], [x.times[-1], y.times[-1]])
    for column, own in enumerate((x, y)):  # the grid may stop just short of the last frame
        seconds[np.nanargmax(seconds[::-1, column]) * -1 - 1, column] = own.times[-1]
    return seconds, table[:, 2]
