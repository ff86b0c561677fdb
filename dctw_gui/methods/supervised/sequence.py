"""From the evidence of single frames to labels that last, and follow one another as they did in training.

This hidden Markov model is ours: the paper classifies each frame alone.
"""

from collections.abc import Sequence

import numpy as np
from numba import njit

from dctw_gui.core.arrays import Floats, Ints
from dctw_gui.methods.supervised.targets import UNKNOWN

UNSEEN_CHANGES = 0.5  # counted for each class, and shared among all that might follow it


def transitions_of(recordings: Sequence[Ints], classes: int) -> Floats:
    """The chance of each class (column) in the frame after each class (row)."""
    counts = np.zeros((classes, classes))
    for own in recordings:
        known = (own[:-1] != UNKNOWN) & (own[1:] != UNKNOWN)
        np.add.at(counts, (own[:-1][known], own[1:][known]), 1)
    counts += UNSEEN_CHANGES / classes + np.eye(classes)
    return counts / counts.sum(1, keepdims=True)


def posteriors(evidence: Floats, transitions: Floats) -> Floats:
    """The probability of each class in each frame, given the log-likelihoods of all frames."""
    likelihoods = np.exp(evidence - evidence.max(1, keepdims=True), dtype=float)
    return _forward_backward(likelihoods, transitions.astype(float)).astype(np.float32)


@njit(cache=True, nogil=True)
def _forward_backward(likelihoods: Floats, transitions: Floats) -> Floats:
    frames, classes = likelihoods.shape
    result = np.zeros((frames, classes))
    for t in range(frames):
        for before in range(classes):
            for now in range(classes):
                result[t, now] += result[t - 1, before] * transitions[before, now] if t else 1.0
        result[t] *= likelihoods[t]
        result[t] /= result[t].sum()
    later = np.ones(classes)
    for t in range(frames - 2, -1, -1):
        ahead = later * likelihoods[t + 1]
        for before in range(classes):
            later[before] = 0.0
            for now in range(classes):
                later[before] += transitions[before, now] * ahead[now]
        later /= later.sum()
        result[t] *= later
        result[t] /= result[t].sum()
    return result
