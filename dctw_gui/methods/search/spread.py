"""Carry a seed's path to the ends of a long recording, a stretch at a time, so that the cost is linear."""

from dataclasses import replace

import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.methods.search.field import DIRECT_COMPONENTS, SMOOTH, STEADY, Field, Guess, Solution
from dctw_gui.methods.search.seed import WINDOW_COLUMNS, WINDOW_ROWS, Seed, Window
from dctw_gui.methods.search.space import Pairing, Space, fold_of, projections
from dctw_gui.warping.soft_path import Band, Overlap

OVERLAP_ROWS = 40
MARGIN = 30
WIDEST_COLUMNS = 30_000


def spread(seed: Seed, pins: Floats) -> tuple[Field, Solution]:
    """The coarse path over the whole of both recordings."""
    if seed.window.is_whole:
        return seed.field, seed.solution
    level, rows, solution = seed.window.coarse, seed.window.rows, seed.solution
    positions = np.full(len(level.x), np.nan)
    positions[rows] = seed.window.columns.start + _matched_positions(solution)
    if np.isfinite(positions).any():
        cross = seed.field.level.x.values.T @ solution.pairing.partners
        for forwards in (True, False):
            cross = _follow(seed, positions, cross, forwards, pins)

    # Unmatched rows wait where the path stopped. Near a gap the band spans it, for the path to find its edge.
    held = np.fmax.accumulate(np.fmax(positions, np.nanmin(positions, initial=len(level.y) - 1)))
    index = np.arange(len(held))
    low, high = (held[(index + k).clip(0, len(held) - 1)] for k in (-MARGIN, MARGIN))
    band = Band.between(low - MARGIN, high + MARGIN, len(level.y)).through(level.cells(pins))
    field = Field(level, band, replace(seed.field.overlap, together=(True, True)), seed.field.progress)
    guess = Guess(Pairing.along(level, positions), solution.pace, solution.direct)
    return field, field.improve(field.improve(guess, 5, any_pace=True), 5)


def _follow(seed: Seed, positions: Floats, cross: Floats, forwards: bool, pins: Floats) -> Floats:
    """Fill in `positions` on one side of the seed, learning from each stretch before scoring the next."""
    level, rows, stride = seed.window.coarse, seed.window.rows, WINDOW_ROWS - OVERLAP_ROWS
    edge = rows.stop - OVERLAP_ROWS if forwards else rows.start + OVERLAP_ROWS
    while (edge < len(level.x) - OVERLAP_ROWS) if forwards else (edge > OVERLAP_ROWS):
        first, stop = (edge, edge + WINDOW_ROWS) if forwards else (edge - WINDOW_ROWS, edge)
        rows = slice(max(first, 0), min(stop, len(level.x)))
        known = positions[:edge] if forwards else positions[edge:]
        known = known if np.isfinite(known).any() else positions
        column = int(np.nanmax(known)) - MARGIN if forwards else int(np.nanmin(known)) + MARGIN
        for reach in (WINDOW_COLUMNS, WIDEST_COLUMNS):  # look far only where nothing near fits
            ends = np.clip(
                [column, column + reach] if forwards else [column - reach, column], 0, len(level.y)
            )
            window = replace(seed.window, rows=rows, columns=slice(*ends.tolist()))
            solution = _solve(seed, window, cross, pins)
            found = ends[0] + _matched_positions(solution)
            expected = seed.verdict.evidence / max(seed.verdict.rows, 1) * (rows.stop - rows.start)
            if solution.evidence > expected / 3 or ends[1] - ends[0] < reach:
                break
        if solution.evidence > 0:
            positions[rows] = found
            cross = cross + level.x.values[rows].T @ solution.pairing.partners
        edge += stride if forwards else -stride
    return cross


def _solve(seed: Seed, window: Window, cross: Floats, pins: Floats) -> Solution:
    field, known = window.field(pins, seed.field.progress), seed.solution
    a, b = projections(window.coarse, cross, len(known.space.correlations), known.direct)
    space = replace(known.space, folds=[fold_of(field.level, slice(0, len(field.level.x)), a, b)])
    return field.solve(space, [SMOOTH if known.pace is STEADY else known.pace], known.direct)


def _matched_positions(solution: Solution) -> Floats:
    return np.where(solution.path.matched > 0.5, solution.path.position(), np.nan)
