"""The gradient descent that both manifold methods use."""

from collections.abc import Callable, Sequence

import numpy as np
from torch import Tensor

from dctw_gui.core.arrays import Floats
from dctw_gui.methods.deep.optimiser import Optimiser

STEP_SIZE = 0.1

AfterStep = Callable[[float, Floats], None]


def descend(
    losses_at: Callable[[float], Tensor],
    parameters: Sequence[Tensor],
    steps: int,
    after_step: AfterStep,
) -> Floats:
    """Lower a batch of losses, one for each start, and return the last of them.

    Both functions are given the share of the steps done. Adam treats each number alone, so the starts
    do not disturb each other as they would in one line search.
    """
    optimiser = Optimiser(parameters)
    for done in np.linspace(0, 1, steps).tolist():
        optimiser.rate = STEP_SIZE * min(0.05 + 10 * done, 1, 2.02 - 2 * done)
        losses = losses_at(done)
        optimiser.lower(losses.sum())
        latest = losses.detach().cpu().numpy()
        after_step(done, latest)
    return latest
