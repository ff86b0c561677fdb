"""Refine a coarse path at the full rate, and then between the frames."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from dctw_gui.core.arrays import Bools, Floats, true_runs
from dctw_gui.methods.search.field import Field, Guess, Solution
from dctw_gui.methods.search.levels import Level
from dctw_gui.methods.search.space import OUTLIER, Pairing, Space, held_out_space
from dctw_gui.methods.search.tune import T
from dctw_gui.warping.smooth_path import cubic_rows, likeliest_smooth_path
from dctw_gui.warping.soft_path import Band, Overlap

COMPONENTS = int(T("k", 8))
MARGIN = 5  # coarse frames searched on each side of the coarse path
TAILS = 4.0  # degrees of freedom of the residuals: a frame that fits badly counts for little
SHORTEST_GAP_SECONDS = 0.6
SHORTEST_GAP_FRAMES = 4  # coarse ones
PIN_PRECISION = 1e3


@dataclass(frozen=True, eq=False)
class FinePath:
    level: Level
    positions: Floats
    """Each row's column, NaN where it has none."""
    pieces: list[slice]
    """The matched stretches of rows. Between two of them x or y has time that the other lacks."""
    solution: Solution
    is_straight: bool


def refine(level: Level, coarse: Field, rough: Solution, pins: Floats) -> tuple[Field, Solution]:
    def lifted(share: float) -> Floats:
        path = coarse.seconds(rough, share)
        return level.y.frames(np.interp(level.x.times, *path.T))

    margin = MARGIN * level.grain
    rows = np.arange(len(level.x))
    low, high = (
        lifted(0.01)[(rows - margin // 2).clip(0)],
        lifted(0.99)[(rows + margin // 2).clip(max=rows[-1])],
    )
    band = Band.between(low - margin / 2, high + margin / 2, len(level.y)).through(level.cells(pins))
    field = Field(
        level, band, Overlap(gaps=T("fgaps", 1e-5) / level.grain, grain=T("fgrain", 1.0)), coarse.progress
    )
    matched = np.interp(level.x.times, coarse.level.x.times, rough.path.matched)
    pairing = Pairing.along(level, np.where(matched > min(0.5, matched.max() / 2), lifted(0.5), np.nan))
    solution = field.improve(Guess(pairing, rough.pace, rough.direct), COMPONENTS, COMPONENTS)
    solution = field.improve(solution, COMPONENTS, any_pace=True)
    return field, field.improve(solution, *[COMPONENTS] * int(T("rounds", 3)))


def polish(field: Field, solution: Solution, pins: Floats) -> FinePath:
    """Gauss-Newton steps on each matched stretch, as smooth as its residuals show to be likeliest."""
    level, space = field.level, solution.space
    positions, weight = solution.path.position(), solution.path.matched
    matched = weight > min(0.5, weight.max() / 2)
    pieces = _pieces(level, positions, matched, 2 * level.grain)
    cells = level.cells(pins)
    pinned = np.rint(cells[:, 0]).astype(int).clip(0, len(positions) - 1)
    is_straight = False
    for step in range(int(T("polish", 6))):
        field.progress.check()
        partners, slopes = cubic_rows(level.y.values, positions)
        if step % 2 == 0:
            pairing = Pairing(partners * weight[:, None], weight)
            space = held_out_space(level, pairing, len(space.correlations), solution.direct)
        moves, precisions = _readings(space, partners, slopes)
        readings, precisions = positions + moves, precisions * weight + 1e-6
        for row, column in ((0, 0), (-1, len(level.y) - 1)):
            if abs(positions[row] - column) < 2:  # recordings that end so nearly together most likely do
                readings[row] = (readings[row] * precisions[row] + column) / (precisions[row] + 1)
                precisions[row] += 1
        readings[pinned], precisions[pinned] = cells[:, 1] + pinned - cells[:, 0], PIN_PRECISION
        for rows in pieces:
            if rows.stop - rows.start > 3:
                fit = likeliest_smooth_path(readings[rows], precisions[rows])
                positions[rows], is_straight = fit.positions, fit.is_straight and len(pieces) == 1

    known = np.concatenate([np.arange(rows.start, rows.stop) for rows in pieces])
    positions = np.interp(np.arange(len(positions)), known, np.maximum.accumulate(positions[known]))
    shortest = max(SHORTEST_GAP_FRAMES * level.grain, SHORTEST_GAP_SECONDS / level.x.step)
    pieces = _bridged(pieces, positions, shortest)
    return FinePath(level, *_with_ends(level, positions, pieces, shortest), solution, is_straight)


def _readings(space: Space, partners: Floats, slopes: Floats) -> tuple[Floats, Floats]:
    """How far each row alone would move, and the precision of that."""
    r, slopes = space.correlations, space.project(slopes)
    residuals = space.u - r * space.project(partners).clip(-OUTLIER, OUTLIER)
    weights = space.weight * T("ptemper", 1) * r / (1 - r * r)
    precisions = slopes**2 @ (weights * r) + 1e-3
    misfit = residuals**2 @ (weights * r)
    moves = (residuals * slopes) @ weights / precisions
    return moves, precisions * (TAILS + 1) / (TAILS + misfit / (misfit.mean() + 1e-12))


def _pieces(level: Level, positions: Floats, matched: Bools, leap: float) -> list[slice]:
    """The matched runs, cut where y is skipped."""
    cuts = 1 + np.flatnonzero(np.diff(positions) > max(leap, 5))
    edges = [[a, *cuts[(a < cuts) & (cuts < b)], b] for a, b in true_runs(matched).tolist()]
    return [slice(a, b) for run in edges for a, b in pairwise(run)] or [slice(0, len(level.x))]


def _bridged(pieces: list[slice], positions: Floats, shortest: float) -> list[slice]:
    """Join pieces over gaps too short to be more than a hesitation."""
    joined = pieces[:1]
    for piece in pieces[1:]:
        last = joined[-1].stop - 1
        if max(piece.start - last, positions[piece.start] - positions[last]) < shortest:
            joined[-1] = slice(joined[-1].start, piece.stop)
        else:
            joined.append(piece)
    return joined


def _with_ends(
    level: Level, positions: Floats, pieces: list[slice], shortest: float
) -> tuple[Floats, list[slice]]:
    """Run the path on to the nearer edge where that is close, and blank the rows that have no partner."""
    first, last, top = pieces[0].start, pieces[-1].stop - 1, len(level.y) - 1
    rows = np.arange(len(positions))
    positions = positions + np.minimum(rows - first, 0) + np.maximum(rows - last, 0)
    inside = np.flatnonzero((positions > -level.grain / 2 - 1) & (positions < top + level.grain / 2 + 1))
    pieces = list(pieces)
    if len(inside) and first - inside[0] < shortest and inside[0] < pieces[0].stop:
        pieces[0] = slice(int(inside[0]), pieces[0].stop)
    if len(inside) and inside[-1] - last < shortest and inside[-1] >= pieces[-1].start:
        pieces[-1] = slice(pieces[-1].start, int(inside[-1]) + 1)
    result = np.full(len(positions), np.nan)
    for piece in pieces:
        result[piece] = positions[piece].clip(0, top)
    return result, pieces
