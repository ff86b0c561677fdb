"""Generated recordings of a few "words", each a level in every channel, with their true labels."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from dctw_gui.core.labels import Segment, Tier
from dctw_gui.methods.supervised.targets import Targets
from tests.methods.curves import RATE, recording

WORDS = ("a", "b", "c", "d")
ORDER = "abcdbadcacbd"


def spoken(seed, kind=0, order=ORDER, noise=0.3, lengths=(12, 25)):
    """Each `kind` has its own channels. The seed gives the timing."""
    random = np.random.default_rng(seed)
    means = np.random.default_rng(kind).normal(size=(len(WORDS), 6 + kind))
    frames = random.integers(*lengths, len(order))
    values = np.repeat(means[[WORDS.index(word) for word in order]], frames, axis=0)
    edges = (np.append(0, frames.cumsum()) / RATE).tolist()
    tier = Tier(
        "words", tuple(Segment(*span, word) for span, word in zip(pairwise(edges), order, strict=True))
    )
    return recording(values + noise * random.normal(size=values.shape), f"take {seed}", f"kind {kind}"), tier


def delayed(tier, seconds):
    moved = (replace(s, start=s.start + seconds, end=s.end + seconds) for s in tier.segments)
    return replace(tier, segments=tuple(moved))


def starts(tier):
    return np.array([segment.start for segment in tier.segments])


def share_right(probabilities, tier):
    truth = Targets.of(tier, probabilities.channels).at(probabilities.times)
    return np.mean(probabilities.values.argmax(1) == truth)


def write_table(path, features):
    header = ",".join(["time", *(f"c{k}" for k in range(features.values.shape[1]))])
    np.savetxt(
        path, np.column_stack([features.times, features.values]), "%.6f", ",", header=header, comments=""
    )
    return path
