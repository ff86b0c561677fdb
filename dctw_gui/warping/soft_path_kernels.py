"""The compiled loops of `soft_path`.

Cells of a band are stored row after row; row i covers columns low[i] to high[i] and starts at cell
offsets[i]. A row's state is (speeds + 1, width): one line for each speed, then one for "unmatched".
"""

import numpy as np
from numba import njit

from dctw_gui.core.arrays import Floats, Ints

TINY = 1e-140  # keeps every state alive, and a product of two above the denormal range
compiled = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@compiled
def fill_scores(u: Floats, v_rows: Floats, shift: int, low: Ints, offsets: Ints, out: Floats) -> None:
    """out[i, j] = u[i] . v_rows[:, j - shift]."""
    for i in range(len(u)):
        row = out[offsets[i] : offsets[i + 1]]
        row[:] = 0
        for k in range(u.shape[1]):
            factor, line = u[i, k], v_rows[k, low[i] - shift :]
            for w in range(len(row)):
                row[w] += factor * line[w]


@compiled
def weighted_rows(weights: Floats, low: Ints, offsets: Ints, y: Floats) -> Floats:
    """weights @ y, skipping the many cells that carry no weight."""
    out = np.zeros((len(low), y.shape[1]), y.dtype)
    for i in range(len(low)):
        for cell in range(offsets[i], offsets[i + 1]):
            if weights[cell] > 2e-4:
                weight, j = weights[cell], low[i] + cell - offsets[i]
                for k in range(y.shape[1]):
                    out[i, k] += weight * y[j, k]
    return out


@compiled
def quantile(weights: Floats, low: Ints, offsets: Ints, share: float) -> Floats:
    """The fractional column below which `share` of each row's weight lies."""
    out = np.empty(len(low))
    for i in range(len(low)):
        row = weights[offsets[i] : offsets[i + 1]]
        wanted, w = share * row.sum(), 0
        while w < len(row) - 1 and row[w] < wanted:
            wanted -= row[w]
            w += 1
        out[i] = low[i] + w - 0.5 + min(wanted / (row[w] + 1e-30), 1.0)
    return out


@compiled
def _blend(out: Floats, lines: Floats, v: int, count: int, switch: float, reset: float) -> None:
    """Add what stays at speed v, and what arrives from the speeds beside it."""
    own, slower, faster = lines[v], lines[max(v - 1, 0)], lines[min(v + 1, count - 1)]
    stay = 1 - 2 * switch - reset
    for w in range(len(out)):
        out[w] += stay * own[w] + switch * (slower[w] + faster[w])


@compiled
def forward(
    rows: tuple[int, int],
    before: Floats,
    like: Floats,
    low: Ints,
    offsets: Ints,
    speeds: Floats,
    prior: Floats,
    rates: Floats,
    opens: Floats,
    free: Floats,
    store: Floats,
) -> tuple[Floats, float]:
    """Advance the state of row rows[0] - 1 through `rows`, keeping each row's state in `store`.

    Returns the last state, and the log of the factor by which the probability grew.
    """
    switch, reset, close, jump, leap = rates
    count, reach = len(speeds), int(speeds[-1]) + 1
    enter, mixed = np.zeros(len(opens) + 2 * reach), np.zeros(len(opens) + 2 * reach)
    growth, used = 0.0, 0
    for i in range(rows[0], rows[1]):
        width, earlier = offsets[i + 1] - offsets[i], before.shape[1]
        moved = low[i] - low[i - 1]
        extent, scale = max(earlier, moved + width), 1 / before.sum()
        growth -= np.log(scale)
        now = store[used : used + (count + 1) * width].reshape(count + 1, width)
        used += now.size

        enter[:extent] = 0
        for v in range(count):
            line = before[v]
            for w in range(earlier):
                enter[w] += line[w]
        waiting, still, opening = before[count], now[count], opens[low[i - 1] :]
        still[:] = 0
        for w in range(moved, min(earlier, moved + width)):
            still[w - moved] = (waiting[w] + opening[w] * enter[w]) * scale * free[i]
        passed = 0.0
        for w in range(earlier):
            matched = enter[w]
            enter[w] = reset * matched + close * waiting[w] + passed
            passed += jump * matched + leap * waiting[w]
        enter[earlier:extent] = passed

        source, fit = mixed[reach : reach + extent], like[offsets[i] : offsets[i + 1]]
        for v in range(count):
            share = prior[v]
            for w in range(extent):
                source[w] = share * enter[w]
            _blend(source[:earlier], before, v, count, switch, reset)
            whole = int(speeds[v])
            part = speeds[v] - whole
            near, far, line = mixed[reach + moved - whole :], mixed[reach + moved - whole - 1 :], now[v]
            for w in range(width):
                line[w] = ((1 - part) * near[w] + part * far[w]) * scale * fit[w] + TINY
        before = now
    return before.copy(), growth


@compiled
def backward(
    rows: tuple[int, int],
    after: Floats,
    like: Floats,
    low: Ints,
    offsets: Ints,
    speeds: Floats,
    prior: Floats,
    rates: Floats,
    opens: Floats,
    free: Floats,
    store: Floats,
    matched: Floats,
    unmatched: Floats,
) -> Floats:
    """Take the backward state of the last of `rows` to the row before them, writing the posterior."""
    switch, reset, close, jump, leap = rates
    count, reach = len(speeds), int(speeds[-1]) + 1
    size = len(opens) + 2 * reach
    gained, enter, mixed = np.zeros(size), np.zeros(size), np.zeros((count, size))
    for i in range(rows[1] - 1, rows[0] - 1, -1):
        start = (offsets[i] - offsets[rows[0]]) * (count + 1)
        cells = slice(offsets[i], offsets[i + 1])
        combine(
            store[start : start + after.size].reshape(after.shape), after, matched[cells], unmatched[cells]
        )

        width, earlier = after.shape[1], offsets[i] - offsets[i - 1]
        moved = low[i] - low[i - 1]
        extent, scale, fit = max(earlier, moved + width), 1 / after.sum(), like[cells]
        gained[: extent + reach] = 0
        enter[:extent] = 0
        for v in range(count):
            line, target = after[v], gained[moved:]
            for w in range(width):
                target[w] = line[w] * fit[w] * scale
            whole = int(speeds[v])
            part, share = speeds[v] - whole, prior[v]
            near, far, line = gained[whole:], gained[whole + 1 :], mixed[v]
            for w in range(extent):
                line[w] = (1 - part) * near[w] + part * far[w]
                enter[w] += share * line[w]

        now = np.empty((count + 1, earlier))
        ahead = enter[earlier:extent].sum()
        for w in range(earlier - 1, -1, -1):
            waits = after[count, w - moved] * scale * free[i] if 0 <= w - moved < width else 0.0
            now[count, w] = waits + close * enter[w] + leap * ahead
            leaves = reset * enter[w] + jump * ahead + opens[low[i - 1] + w] * waits + TINY
            ahead += enter[w]
            enter[w] = leaves
        for v in range(count):
            line = now[v]
            for w in range(earlier):
                line[w] = enter[w]
            _blend(line, mixed, v, count, switch, reset)
        after = now
    return after


@compiled
def combine(before: Floats, after: Floats, matched: Floats, unmatched: Floats) -> None:
    """One row's posterior, from its forward and backward states."""
    count, width = len(before) - 1, before.shape[1]
    total = np.zeros(width)
    for v in range(count):
        first, second = before[v], after[v]
        for w in range(width):
            total[w] += first[w] * second[w]
    waiting = before[count] * after[count]
    scale = 1 / (total.sum() + waiting.sum())
    for w in range(width):
        matched[w], unmatched[w] = total[w] * scale, waiting[w] * scale
