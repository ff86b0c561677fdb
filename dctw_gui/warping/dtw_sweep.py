"""The compiled passes of DTW over one rectangle of the table: forward for totals, back for the path."""

import numba
import numpy as np
from numpy.typing import NDArray

from dctw_gui.core.arrays import Floats, Ints
from dctw_gui.warping.dtw_vectors import (
    BOTTOM,
    COLUMNS,
    DIAGONAL,
    FIRST_COLUMN,
    HIGH,
    LANES,
    LEFT,
    LEFT_PENALTY,
    LOW,
    MARGIN,
    MOVE_BYTES,
    ROWS,
    STATE_VECTORS,
    STRIP,
    advance,
)

Moves = NDArray[np.uint8]
_CACHE_LINE = 64


@numba.njit(cache=True, nogil=True)
def sweep(
    x: Floats, y: Floats, low: Ints, high: Ints, top: Floats, left: Floats, x_leads: bool, keep_moves: bool
) -> tuple[Floats, Floats, Moves, Ints]:
    """The least totals along the last row and the last column, and the moves for `trace` if asked for.

    `top` holds the totals of the row above, starting at the corner, and `left` those of the column before.
    """
    rows, columns, channels = len(x), len(y), x.shape[1]
    starts = np.zeros((rows + STRIP - 1) // STRIP + 1, np.intp)
    for number in range(len(starts) - 1):
        width = high[min(rows, (number + 1) * STRIP) - 1] - low[number * STRIP]
        starts[number + 1] = starts[number] + (width + COLUMNS - 1) // COLUMNS + LANES - 1
    moves = np.empty(starts[-1] * MOVE_BYTES if keep_moves else 0, np.uint8)
    totals, right = np.full(columns + 2 * MARGIN, np.inf), np.full(rows, np.inf)
    for column in range(columns + 1):
        totals[MARGIN - 1 + column] = top[column]
    state, strip = _aligned_vectors(STATE_VECTORS), _aligned_vectors(channels * ROWS)
    _fill(state, LEFT_PENALTY, np.inf if x_leads else 0.0)
    cleared = 0
    for number in range(len(starts) - 1):
        first, last = number * STRIP, min(rows, (number + 1) * STRIP) - 1
        begin, end = low[first], high[last]
        _load_strip(x, low, high, left, first, strip, state)
        _fill(state, DIAGONAL, totals[MARGIN - 1 + begin])
        for column in range(cleared, begin):  # what earlier strips left behind is outside the window now
            totals[MARGIN + column] = np.inf
        cleared = begin
        plain_from = low[last] + (LANES - 1) * COLUMNS
        plain_to = high[first] - COLUMNS if last - first == STRIP - 1 and not x_leads else -1
        for step in range(starts[number + 1] - starts[number]):
            column = begin + step * COLUMNS
            moves_at = (starts[number] + step) * MOVE_BYTES if keep_moves else -1
            at_edge = column < plain_from or column > plain_to
            advance(strip, y, state, totals, moves, moves_at, step, column, at_edge, column >= end)  # type: ignore[call-arg]
        if end == columns:
            for row in range(last - first + 1):
                right[first + row] = state[(LEFT + row % ROWS) * LANES + row // ROWS]
    return totals[MARGIN : MARGIN + columns], right, moves, starts


@numba.njit(cache=True, nogil=True)
def trace(moves: Moves, starts: Ints, low: Ints, high: Ints, column: int) -> tuple[Ints, int, int]:
    """The path that ends in the last row at `column`, and the cell outside from which it came in."""
    row = len(low) - 1
    path = np.empty((row + column + 1, 2), np.intp)
    at = len(path)
    while row >= 0 and low[row] <= column < high[row]:
        at -= 1
        path[at, 0], path[at, 1] = row, column
        number, lane = row // STRIP, row % STRIP // ROWS
        across = column - low[number * STRIP]
        step = starts[number] + across // COLUMNS + lane
        cell = step * MOVE_BYTES + 2 * (row % ROWS * COLUMNS + across % COLUMNS)
        from_above, from_left = moves[cell] >> lane & 1, moves[cell + 1] >> lane & 1
        row -= 1 - from_left
        column -= from_left | (1 - from_above)
    return path[at:], row, column


@numba.njit(cache=True, nogil=True)
def _load_strip(
    x: Floats, low: Ints, high: Ints, left: Floats, first: int, strip: Floats, state: Floats
) -> None:
    for lane in range(LANES):
        for own in range(ROWS):
            wanted = first + lane * ROWS + own
            row = min(wanted, len(x) - 1)
            for channel in range(x.shape[1]):
                strip[(channel * ROWS + own) * LANES + lane] = x[row, channel]
            state[(LEFT + own) * LANES + lane] = left[row] if low[first] == 0 else np.inf
            state[(LOW + own) * LANES + lane] = low[row]
            state[(HIGH + own) * LANES + lane] = high[row] if row == wanted else -1
        for column in range(COLUMNS):
            state[(BOTTOM + column) * LANES + lane] = state[(LEFT + ROWS - 1) * LANES + lane]
    _fill(state, FIRST_COLUMN, float(low[first]))


@numba.njit(cache=True, nogil=True)
def _fill(state: Floats, vector: int, value: float) -> None:
    for lane in range(LANES):
        state[vector * LANES + lane] = value


@numba.njit(cache=True, nogil=True)
def _aligned_vectors(count: int) -> Floats:
    """A vector that lies across two cache lines takes twice as long to read."""
    room = np.zeros(count * LANES + _CACHE_LINE // 8)
    return room[(_CACHE_LINE - np.intp(room.ctypes.data) % _CACHE_LINE) // 8 :]
