"""Whether a path is real: it must beat the best rival that is given the same chance to fool us."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d
from scipy.special import expit

from dctw_gui.methods.search.field import Field, Solution
from dctw_gui.methods.search.tune import T

CLEARANCE = 3  # coarse frames that a rival must keep from the path


@dataclass(frozen=True)
class Verdict:
    evidence: float
    rival: float
    rows: float
    """How many coarse frames the path matches."""
    stats: tuple = ()

    @property
    def lead(self) -> float:
        """The lead over the rival, in units of what chance gives at this length."""
        return (self.evidence - self.rival) / np.sqrt(self.rows + 10)

    @property
    def trust(self) -> float:
        return float(expit(3 * (self.lead - 1.2)))


def judge(field: Field, solution: Solution) -> Verdict:
    """The rival starts in the path's own space and learns its own, so it confirms itself just as much."""
    position, matched = solution.path.position(), solution.path.matched
    rows, columns = field.band.cells()
    low, high = minimum_filter1d(position, 3) - CLEARANCE, maximum_filter1d(position, 3) + CLEARANCE
    barred = (low[rows] <= columns) & (columns <= high[rows]) & (matched[rows] > 0.5)
    elsewhere = replace(field, barred=barred, overlap=replace(field.overlap, together=(False, False)))
    start = elsewhere.solve(solution.space, [solution.pace], solution.direct)
    rival = elsewhere.improve(start, 3, 4, 5, 5)
    return Verdict(
        solution.evidence,
        max(start.evidence, rival.evidence, 0),
        float(matched.sum()),
        (start.evidence, rival.evidence, solution.pace.steps, solution.direct, float(matched.mean())),
    )
