"""One step of the DTW sweep, written as vector instructions that LLVM fits to the processor.

A strip of the cost table is shared between the lanes of a vector, `ROWS` rows to a lane. In one step,
each lane fills a block `COLUMNS` wide. A lane needs the row above it, so it runs one block behind the
lane before. Distances are taken for all lanes at the same columns, which lets a frame of y be read
once, and then wait in a delay line until their lane arrives.

Distances are sums of squared float64 differences, never expanded products, so no offset costs precision.
numba's cache does not watch this file: after a change here, touch dtw_sweep.py.
"""

import os
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic

_HAS_AVX512 = "+avx512f" in os.environ.get("NUMBA_CPU_FEATURES", get_host_cpu_features())
# A block's running sums must all fit in the processor's registers.
LANES, ROWS, COLUMNS = (8, 4, 4) if _HAS_AVX512 else (4, 4, 2)
STRIP = LANES * ROWS
CELLS = ROWS * COLUMNS
MOVE_BYTES = 2 * CELLS
"""For each cell of a block, a bit a lane for "above beats the diagonal" and one for "left beats both"."""

# Where things lie in the state, counted in vectors.
LEFT = 0
LOW = LEFT + ROWS
HIGH = LOW + ROWS  # negative for the rows that only fill up the last strip
BOTTOM = HIGH + ROWS
DIAGONAL = BOTTOM + COLUMNS
FIRST_COLUMN = DIAGONAL + 1
LEFT_PENALTY = FIRST_COLUMN + 1
_DELAYS = LEFT_PENALTY + 1
STATE_VECTORS = _DELAYS + (LANES - 1) * CELLS

MARGIN = LANES * COLUMNS
"""How far beyond its ends the row of totals is read and written."""

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
Block = dict[tuple[int, int], Any]


@intrinsic
def advance(
    typing: Any,
    strip: Any,
    y: Any,
    state: Any,
    totals: Any,
    moves: Any,
    moves_at: Any,
    step: Any,
    column: Any,
    at_edge: Any,
    drained: Any,
) -> tuple[Any, Callable[..., None]]:
    """Fill the next block in every lane; the first lane's starts at `column`.

    `strip` is (channels, ROWS, LANES). `totals` is the row above the strip, and becomes its last row.
    Moves are noted from `moves[moves_at]` on, unless that is negative. `at_edge` must be set unless all
    blocks lie wholly in the window. Once `drained`, the first lane is past the end of the window.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        arrays = [
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:5], values[:5], strict=True)
        ]
        _Step(builder, *arrays).write(*values[5:])

    whole, flag = types.intp, types.boolean
    return types.void(strip, y, state, totals, moves, whole, whole, whole, flag, flag), generate


class _Step:
    """Writes the instructions. Python's loops run while compiling, so they come out unrolled."""

    def __init__(self, builder: Any, strip: Any, y: Any, state: Any, totals: Any, moves: Any) -> None:
        self.code = builder
        self.strip, self.state = (builder.bitcast(own.data, _VECTOR.as_pointer()) for own in (strip, state))
        self.y, self.totals, self.moves = y.data, totals.data, moves.data
        self.frames, self.channels = cgutils.unpack_tuple(builder, y.shape)

    def write(self, moves_at: Any, step: Any, column: Any, at_edge: Any, drained: Any) -> None:
        code = self.code
        costs = self._delayed(self._distances(column, drained), step)
        noting = code.icmp_signed(">=", moves_at, moves_at.type(0))
        with code.if_else(at_edge) as edge_branches:
            for edge_branch, edge in zip(edge_branches, (True, False), strict=True):
                with edge_branch, code.if_else(noting) as branches:
                    for branch, notes_at in zip(branches, (moves_at, None), strict=True):
                        with branch:
                            self._accumulate(costs, column, edge, notes_at)

    def _distances(self, column: Any, drained: Any) -> Block:
        code, whole = self.code, column.type
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        multiply_add = cgutils.get_or_insert_function(code.module, kind, f"llvm.fmuladd.v{LANES}f64")
        last = code.sub(self.frames, whole(1))
        frames = []
        for c in range(COLUMNS):
            wanted = code.add(column, whole(c))
            frame = code.select(code.icmp_signed("<", wanted, last), wanted, last)
            frames.append(self._at(self.y, code.mul(frame, self.channels)))
        zero = _VECTOR([0.0] * LANES)
        sums = {(r, c): cgutils.alloca_once_value(code, zero) for c in range(COLUMNS) for r in range(ROWS)}
        with cgutils.for_range(code, code.select(drained, whole(0), self.channels)) as channel:
            rows = self._at(self.strip, code.mul(channel.index, whole(ROWS)))
            xs = [self._load(rows, r) for r in range(ROWS)]
            ys = [self._in_all_lanes(self._load(frame, channel.index)) for frame in frames]
            for (r, c), total in sums.items():
                difference = code.fsub(xs[r], ys[c])
                code.store(code.call(multiply_add, [difference, difference, code.load(total)]), total)
        return {cell: code.load(total) for cell, total in sums.items()}

    def _delayed(self, costs: Block, step: Any) -> Block:
        """Hold each lane back by its own number of steps, as a sum of delays of 1, 2 and 4."""
        code, whole = self.code, step.type
        for delay in (1 << bit for bit in range(LANES.bit_length() - 1)):
            waits = ir.VectorType(ir.IntType(1), LANES)([bool(lane & delay) for lane in range(LANES)])
            turn = code.add(code.and_(step, whole(delay - 1)), whole(delay - 1))
            slot = self._at(self.state, code.add(code.mul(turn, whole(CELLS)), whole(_DELAYS)))
            for index, (cell, cost) in enumerate(costs.items()):
                costs[cell] = code.select(waits, self._load(slot, index), cost)
                self._store(cost, slot, index)
        return costs

    def _accumulate(self, costs: Block, column: Any, at_edge: bool, moves_at: Any | None) -> None:
        code = self.code
        totals = self._at(self.totals, column)
        done: Block = {(r, -1): self._load(self.state, LEFT + r) for r in range(ROWS)}
        done[-1, -1] = self._load(self.state, DIAGONAL)
        for c in range(COLUMNS):
            done[-1, c] = self._shifted(self._load(self.state, BOTTOM + c), self._load(totals, MARGIN + c))
        for (r, c), cost in costs.items():
            diagonal, above, left = done[r - 1, c - 1], done[r - 1, c], done[r, c - 1]
            from_left = code.fadd(left, self._load(self.state, LEFT_PENALTY)) if at_edge else left
            best = diagonal
            for rank, other in enumerate((above, from_left)):
                wins = code.fcmp_ordered("<", other, best)
                best = code.select(wins, other, best)
                if moves_at is not None:
                    bits = code.zext(code.bitcast(wins, ir.IntType(LANES)), ir.IntType(8))
                    self._store(bits, self._at(self.moves, moves_at), 2 * (r * COLUMNS + c) + rank)
            total = code.fadd(cost, best)
            done[r, c] = self._bounded(total, above, left, column, r, c) if at_edge else total
        for r in range(ROWS):
            self._store(done[r, COLUMNS - 1], self.state, LEFT + r)
        self._store(done[-1, COLUMNS - 1], self.state, DIAGONAL)
        for c in range(COLUMNS):
            self._store(done[ROWS - 1, c], self.state, BOTTOM + c)
            last_lane = code.extract_element(done[ROWS - 1, c], ir.IntType(32)(LANES - 1))
            self._store(last_lane, totals, MARGIN - (LANES - 1) * COLUMNS + c)

    def _bounded(self, total: Any, above: Any, left: Any, column: Any, r: int, c: int) -> Any:
        """Infinite outside the window. Beyond the table, cells pass its edges on to where they are read."""
        code = self.code

        def less(first: Any, second: Any) -> Any:
            return code.fcmp_ordered("<", first, second)

        def everywhere(number: Any) -> Any:
            return self._in_all_lanes(code.sitofp(number, ir.DoubleType()))

        own = code.fadd(everywhere(column), _VECTOR([float(c - lane * COLUMNS) for lane in range(LANES)]))
        low, high, first = (self._load(self.state, at) for at in (LOW + r, HIGH + r, FIRST_COLUMN))
        inside = code.and_(code.not_(less(own, low)), less(own, high))
        total = code.select(inside, total, _VECTOR([float("inf")] * LANES))
        swept = code.and_(code.not_(less(own, first)), less(own, everywhere(self.frames)))
        return code.select(less(high, _VECTOR([0.0] * LANES)), above, code.select(swept, total, left))

    def _in_all_lanes(self, number: Any) -> Any:
        return self._picked(_VECTOR(ir.Undefined), number, [LANES] * LANES)

    def _shifted(self, vector: Any, first: Any) -> Any:
        return self._picked(vector, first, [LANES, *range(LANES - 1)])

    def _picked(self, vector: Any, number: Any, lanes: list[int]) -> Any:
        """The given lanes of `vector`, where lane `LANES` stands for `number`."""
        extra = self.code.insert_element(_VECTOR(ir.Undefined), number, ir.IntType(32)(0))
        return self.code.shuffle_vector(vector, extra, ir.VectorType(ir.IntType(32), LANES)(lanes))

    def _at(self, pointer: Any, index: Any) -> Any:
        return self.code.gep(pointer, [cgutils.intp_t(index) if isinstance(index, int) else index])

    def _load(self, pointer: Any, index: Any) -> Any:
        return self.code.load(self._at(pointer, index), align=1)

    def _store(self, value: Any, pointer: Any, index: Any) -> None:
        self.code.store(value, self._at(pointer, index), align=1)
