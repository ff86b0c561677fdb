"""Which copy of a network goes without which frames, and how the copies then do on those."""

from collections.abc import Mapping, Sequence

import numpy as np

from dctw_gui.core.arrays import Bools, Floats, Ints
from dctw_gui.core.features import Features
from dctw_gui.methods.supervised.sequence import posteriors, transitions_of
from dctw_gui.methods.supervised.targets import UNKNOWN
from dctw_gui.methods.supervised.trained import frames_per_step

COPIES = 4
BY_STRETCHES = -1
LONGEST_STRETCH = 50  # steps


def recording_folds(keys: Sequence[str], earlier: Mapping[str, int], fewest: int = COPIES) -> dict[str, int]:
    """Of `fewest` recordings or more, whole ones are held out. What a network has seen stays seen."""
    distinct = sorted(set(keys))
    folds = {key: k % COPIES if len(distinct) >= fewest else BY_STRETCHES for k, key in enumerate(distinct)}
    return {**folds, **earlier}


def frame_folds(frames: Features, fold: int) -> Ints:
    length = np.clip(len(frames) // (3 * COPIES), 1, LONGEST_STRETCH * frames_per_step(frames.rate))
    stretches = np.arange(len(frames)) // length + len(frames)
    return (stretches if fold == BY_STRETCHES else np.full(len(frames), fold)) % COPIES


def training_rows(classes: Ints, folds: Ints) -> Bools:
    """(copies, frames). A copy that would be left with fewer than two classes trains on all labels."""
    known = classes != UNKNOWN
    parts = [known & (folds != copy) for copy in range(COPIES)]
    return np.array([rows if len(np.unique(classes[rows])) > 1 else known for rows in parts])


def held_out_rows(classes: Ints, folds: Ints) -> Bools:
    return (classes != UNKNOWN) & ~training_rows(classes, folds).all(0)


def recalls(log_odds: Floats, classes: Ints, folds: Ints) -> Floats:
    """For each class, the share of its held-out frames in which it came first."""
    rows, count = held_out_rows(classes, folds), log_odds.shape[1]
    right = np.bincount(classes[rows], log_odds[rows].argmax(1) == classes[rows], count)
    return right / np.bincount(classes[rows], minlength=count).clip(1)


def confusion_of(evidence: Floats, classes: Ints, folds: Ints, cuts: Ints) -> Ints:
    """Held-out frames are decoded with the order of labels that the other frames show."""
    count, held_out = evidence.shape[1], held_out_rows(classes, folds)
    confusion = np.zeros((count, count), int)
    for copy in range(COPIES):
        transitions = transitions_of(np.split(np.where(folds == copy, UNKNOWN, classes), cuts), count)
        found = np.concatenate([posteriors(own, transitions).argmax(1) for own in np.split(evidence, cuts)])
        rows = held_out & (folds == copy)
        np.add.at(confusion, (classes[rows], found[rows]), 1)
    return confusion
