from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dctw_gui.core.labels import Segment, Tier
from dctw_gui.methods.supervised import lag
from dctw_gui.methods.supervised.sequence import posteriors
from dctw_gui.methods.supervised.targets import UNKNOWN, Targets, classes_of

TIMES = np.arange(100) / 25
moments = st.integers(-50, 450).map(lambda k: k / 100)
segments = st.tuples(moments, moments, st.sampled_from("abc ")).map(lambda s: Segment(*sorted(s[:2]), s[2]))
tiers = st.lists(segments, max_size=8).map(
    lambda own: Tier("t", tuple(sorted([Segment(1, 2, "a"), *own], key=lambda s: s.start)), gap_label="c")
)


@given(st.integers(0, 1000), st.integers(1, 5))
def test_posteriors_equal_a_sum_over_all_sequences(seed, frames):
    random = np.random.default_rng(seed)
    evidence, transitions = random.normal(size=(frames, 3)), random.dirichlet(np.ones(3), 3)
    expected = np.zeros((frames, 3))
    for sequence in product(range(3), repeat=frames):
        chance = np.prod([transitions[step] for step in pairwise(sequence)])
        expected[range(frames), sequence] += chance * np.exp(evidence[range(frames), sequence].sum())
    assert posteriors(evidence, transitions) == pytest.approx(
        expected / expected.sum(1, keepdims=True), abs=1e-6
    )


@given(tiers, st.integers(0, 1000), st.sampled_from([-0.4, 0.0, 0.2]))
def test_corrected_labels_keep_their_order_their_length_and_their_reach(tier, seed, shift):
    given = Targets.of(tier, "abc")
    evidence = 10 * np.random.default_rng(seed).normal(size=(len(TIMES), 3))
    moved = lag.warped_onto(
        lag.shifted(given, shift, TIMES), TIMES, evidence, np.ones(3), lag.shifts_within(0.5, 25)
    )
    assert (np.diff(moved.edges) > 0).all()
    assert np.abs(moved.edges - given.edges).max() <= 0.5 + abs(shift)
    corrected = given.moved(tier, moved)
    for before, after in zip(tier.segments, corrected.segments, strict=True):
        assert (after.text, after.end > after.start) == (before.text, before.end > before.start)
        assert after.start >= min(0, before.start) - 1e-9


def test_a_later_label_covers_an_earlier_one_and_blank_labels_are_gaps():
    tier = Tier(
        "t", (Segment(0, 3, " Apex"), Segment(1, 2, "S"), Segment(2.5, 2.5, "point"), Segment(3, 4, " "))
    )
    names = classes_of([tier, Tier("t", (Segment(0, 1, "s"), Segment(1, 2, "neutral")))])
    assert names == ("neutral", "apex", "S", "s")
    assert Targets.of(tier, names).at(np.array([0, 1, 2.5, 3.5])).tolist() == [1, 2, 1, UNKNOWN]
