"""Our additions to how takes are compared, once their warps are known."""

import numpy as np
from scipy.special import softmax

from dctw_gui.core.arrays import Floats
from dctw_gui.methods.manifold.takes import centred_gram, squared_distances

MAP_PACE_WEIGHT, GROUP_PACE_WEIGHT = 12.0, 5.0
"""A group should also be a set that aligns well, so pace counts for less there."""
SAME_MOVEMENT = 0.15
"""Takes whose aligned values differ by less than about this share one pace."""
DRAWING_IN = 0.75


def pace_differences(values: Floats, durations: Floats, differences: Floats) -> Floats:
    """How much takes differ in how fast each of their parts moves, whatever the timing.

    No warp with fixed ends brings three strides on to eight, or a left step on to a right one, so by aligned
    values alone two such walks differ as much as a walk and a run. A pace is the fourth root of the
    velocities' covariance; a square root would let fast takes drown the differences between slow ones.
    Takes that the warps do bring together, by `differences`, differ only in timing, and share their paces.
    """
    velocities = np.diff(values, axis=1) / durations[:, None, None]
    powers, axes = np.linalg.eigh(velocities.mT @ velocities)
    paces = ((axes * np.maximum(powers, 0)[:, None] ** 0.25) @ axes.mT).reshape(len(values), -1)
    paces = softmax(-np.square(differences / SAME_MOVEMENT), axis=1) @ paces
    return squared_distances(paces) / np.square(paces).mean()


def with_pace(differences: Floats, paces: Floats, weight: float) -> Floats:
    """Their sum, scaled so that the variance of all that is compared stays 1."""
    return (differences + weight * paces) / (1 + weight * paces.mean() / 2)


def drawn_in(differences: Floats) -> Floats:
    """Move unusual takes towards the mean take, and ordinary ones away from it. The total variance stays.

    The kernel expects every take to be equally far from the mean. It can only explain one that is much
    further by placing it away from all others, those most like it included.
    """
    gram = centred_gram(differences)
    total = np.trace(gram)
    scales = (np.diag(gram) + 1e-6) ** (-DRAWING_IN / 2)
    gram = gram * scales * scales[:, None]
    gram *= total / (np.trace(gram) or 1)
    return np.diag(gram) + np.diag(gram)[:, None] - 2 * gram
