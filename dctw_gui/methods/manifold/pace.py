"""Our addition to the map: how fast each part of a take moves, whatever the timing.

No warp with fixed ends brings three strides on to eight, or a left step on to a right one. By aligned
values alone, two such walks differ as much as a walk and a run.
"""

import numpy as np
from scipy.special import softmax

from dctw_gui.core.arrays import Floats
from dctw_gui.methods.manifold.takes import squared_distances

SAME_MOVEMENT = 0.1
"""Takes whose aligned values differ by less than about this share one pace."""


def pace_differences(values: Floats, durations: Floats, differences: Floats) -> Floats:
    """Squared distances between the square roots of the takes' velocity covariances, against their mean size.

    Takes that the warps bring together, by `differences`, differ only in timing, so their paces are averaged.
    """
    velocities = np.diff(values, axis=1) / durations[:, None, None]
    powers, axes = np.linalg.eigh(velocities.mT @ velocities)
    paces = ((axes * np.sqrt(np.maximum(powers, 0))[:, None]) @ axes.mT).reshape(len(values), -1)
    paces = softmax(-differences / SAME_MOVEMENT, axis=1) @ paces
    return squared_distances(paces) / np.square(paces).mean()
