"""The step that every stage repeats: fit a held-out space to a path, then find the path in that space."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.core.progress import Progress
from dctw_gui.methods.search.levels import Level
from dctw_gui.methods.search.space import Pairing, Space, held_out_space
from dctw_gui.methods.search.tune import T
from dctw_gui.warping.soft_path import SCORE_LIMIT, Band, Overlap, Pace, SoftPath, soft_path

STEADY = Pace(T("sspread", 0.25), 3, T("sswitch", 0.002))
SMOOTH = Pace(T("spread", 0.8), 9, T("switch", 0.05))
LOOSE = Pace(T("lspread", 1.5), 11, T("lswitch", 0.15), T("lreset", 0.1))
PACES = (STEADY, SMOOTH, LOOSE)
DIRECT_COMPONENTS = int(
    T("dmul", 4)
)  # like with like needs no learning, so it can afford this many times more


@dataclass(frozen=True, eq=False)
class Guess:
    pairing: Pairing
    pace: Pace = SMOOTH
    direct: bool = False
    """Whether like channels are taken to follow each other."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Solution(Guess):
    path: SoftPath
    space: Space

    @property
    def evidence(self) -> float:
        return self.path.evidence


@dataclass(frozen=True, eq=False)
class Field:
    """A level, with the cells of it that are searched."""

    level: Level
    band: Band
    overlap: Overlap
    progress: Progress
    barred: Floats | None = None
    """True for cells that no path may use."""

    def solve(self, space: Space, paces: Iterable[Pace], direct: bool = False) -> Solution:
        scores, grain = space.scores(self.band), self.level.grain
        if self.barred is not None:
            scores[self.barred] = -SCORE_LIMIT
        found = []
        for pace in paces:
            per_row = replace(pace, switch=pace.switch / grain, reset=pace.reset / grain)
            found.append((soft_path(scores, self.band, per_row, self.overlap, self.progress.check), pace))
        # A loose path can bend to meet chance likenesses and then confirm them, so it must win clearly.
        path, pace = max(
            found, key=lambda f: f[0].evidence - (f[1] is LOOSE) * T("lcost", 0.0) * len(self.band) / grain
        )
        pairing = Pairing(path.expected(self.level.y.values), path.matched)
        return Solution(pairing, pace, direct, path=path, space=space)

    def improve(self, guess: Guess, *schedule: int, any_pace: bool = False) -> Solution:
        """One round for each number of components."""
        components = schedule[0] * (DIRECT_COMPONENTS if guess.direct else 1)
        space = held_out_space(self.level, guess.pairing, components, guess.direct)
        solution = self.solve(space, PACES if any_pace else [guess.pace], guess.direct)
        return self.improve(solution, *schedule[1:], any_pace=any_pace) if schedule[1:] else solution

    def seconds(self, solution: Solution, share: float = 0.5) -> Floats:
        """Rows of (seconds of x, seconds of y) along a quantile of the path."""
        return np.column_stack([self.level.x.times, self.level.y.seconds(solution.path.position(share))])


def best(solutions: Iterable[Solution], count: int) -> list[Solution]:
    kept: list[Solution] = []
    for solution in solutions:
        kept = sorted([*kept, solution], key=lambda s: -s.evidence)[:count]
    return kept
