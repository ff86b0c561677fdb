"""Rising curves from 0 to 1, as the columns of a (length, count) matrix.

Any mix of them with non-negative weights that sum to 1 is a smooth warp with fixed ends.
"""

import numpy as np

from dctw_gui.core.arrays import Floats


def gtw_bases(length: int, count: int = 10) -> Floats:
    """Half powers and half hyperbolic tangents. Ten is Zhou and De la Torre's setting for Weizmann."""
    position = np.linspace(0, 1, length)[:, None]
    powers = position ** (10 ** _spread(-0.5, 0.5, count - count // 2))
    tangents = np.tanh(6 * position - 3 - _spread(-1, 1, count // 2))
    return _from_zero_to_one(np.hstack([powers, tangents]))


def sigmoid_log_bases(length: int, count: int = 17) -> Floats:
    """The GP-LVM's curves: the straight line first, then sigmoids, logarithms and mirrored logarithms."""
    position = np.linspace(0, 1, length)[:, None]
    pairs = (count - 1) // 4
    centres = _spread(0, 1, count - 1 - 2 * pairs)
    # More sigmoids only add detail if they also get steeper.
    sigmoids = np.tanh(max(10, 1.25 * len(centres)) * (position - centres) / 2)
    logarithms = np.log1p(np.geomspace(1, 30, pairs) * position)
    return _from_zero_to_one(np.hstack([position, sigmoids, logarithms, -logarithms[::-1]]))


def best_mix(bases: Floats, curve: Floats) -> Floats:
    """The non-negative weights, summing to 1, whose mix lies nearest to a curve that runs from 0 to 1."""
    from scipy.optimize import nnls

    insistence = 100 * np.sqrt(len(curve))  # the weight of the extra row that asks for a sum of 1
    system = np.vstack([bases, np.full(bases.shape[1], insistence)])
    weights, _ = nnls(system, np.append(curve, insistence), maxiter=100 * bases.shape[1])
    return weights / weights.sum()


def _spread(low: float, high: float, count: int) -> Floats:
    return np.linspace(low, high, count) if count != 1 else np.array([(low + high) / 2])


def _from_zero_to_one(curves: Floats) -> Floats:
    return (curves - curves[0]) / (curves[-1] - curves[0])
