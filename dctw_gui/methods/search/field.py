"""The step that every stage repeats: fit a held-out space to a path, then find the path in that space."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from dctw_gui.core.arrays import Bools, Floats
from dctw_gui.core.progress import Progress
from dctw_gui.methods.search.levels import Level
from dctw_gui.methods.search.space import Pairing, Space, held_out_space
from dctw_gui.warping.soft_path import SCORE_LIMIT, Band, Overlap, Pace, SoftPath, soft_path

STEADY = Pace(0.25, 3, 0.002)
SMOOTH = Pace(0.8, 9, 0.05)
LOOSE = Pace(2.0, 11, 0.15, 0.2)
PACES = (STEADY, SMOOTH, LOOSE)
COMPONENTS = 12
DIRECT_COMPONENTS = 24  # like with like needs no learning, so it can afford many from the start
LOOSE_HANDICAP = 0.75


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

    @property
    def is_matched(self) -> Bools:
        """The rows that most likely have a partner. Even where nothing matches, the likeliest are kept."""
        return self.path.matched >= min(0.5, self.path.matched.max() / 2)

    def positions(self) -> Floats:
        """Each row's column, or NaN."""
        return np.where(self.is_matched, self.path.position(), np.nan)


@dataclass(frozen=True, eq=False)
class Field:
    """A level, with the cells of it that are searched."""

    level: Level
    band: Band
    overlap: Overlap
    progress: Progress
    barred: Bools | None = None
    """True for cells that no path may use."""

    toll: float = 0.0
    """What a wrong path earns for each row by chance. A row that earns less is better left unmatched."""

    def weighed(self, scores: Floats) -> Floats:
        """Take the toll, and soften misfits, which are far commoner than a Gaussian allows."""
        scores, grain = scores - np.float32(self.toll), self.level.grain
        return np.maximum(scores, 0) - np.log1p(np.maximum(-grain * scores, 0)) / grain

    def solve(self, space: Space, paces: Iterable[Pace], direct: bool = False) -> Solution:
        scores, grain = self.weighed(space.scores(self.band)), self.level.grain
        if self.barred is not None:
            scores[self.barred] = -SCORE_LIMIT
        found = []
        for pace in paces:
            per_row = replace(pace, switch=pace.switch / grain, reset=pace.reset / grain)
            found.append((soft_path(scores, self.band, per_row, self.overlap, self.progress.check), pace))
        # A loose path can bend to meet chance likenesses and then confirm them, so it must win clearly.
        handicap = 1.0 if direct else LOOSE_HANDICAP
        path, pace = max(found, key=lambda f: f[0].evidence * (handicap if f[1] is LOOSE else 1))
        pairing = Pairing(path.expected(self.level.y.values), path.matched)
        return Solution(pairing, pace, direct, path=path, space=space)

    def improve(self, guess: Guess, *schedule: int, any_pace: bool = False) -> Solution:
        """One round for each number of components."""
        components = DIRECT_COMPONENTS if guess.direct else schedule[0]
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
