from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dctw_gui.core.labels import PHASES
from dctw_gui.labels.phases import phases_of

TIMES = np.arange(300) / 30


def read(knots, levels, noise=0.0, seed=0):
    curve = np.interp(TIMES, knots, levels) + np.random.default_rng(seed).normal(0, noise, len(TIMES))
    phases = phases_of(TIMES, curve)
    return [phase.text for phase in phases], [phase.start for phase in phases[1:]]


@given(
    st.lists(st.floats(0.4, 2), min_size=4, max_size=4),
    st.floats(1.5, 4),
    st.floats(0, 0.8),
    st.integers(0, 9),
)
def test_one_noisy_action_gives_its_four_phases(lengths, rise, rest, seed):
    knots = np.cumsum(lengths)
    texts, starts = read(knots, rest + np.array([0, rise, rise, 0]), 0.05, seed)
    assert texts == [*PHASES, "neutral"] and starts == pytest.approx(knots, abs=0.25)


@pytest.mark.parametrize(
    ("knots", "levels", "expected"),
    [
        ([0, 10], [0.1, 0.3], "neutral"),
        ([0, 10], [3, 3], "apex"),
        ([2, 3], [3, 0], "apex offset neutral"),
        ([2, 3], [0, 3], "neutral onset apex"),
        (range(1, 9), [0, 4, 4, 2, 4, 4, 4, 0], "neutral onset apex offset onset apex offset neutral"),
        (
            range(1, 9),
            [0, 3, 3, 0, 0, 2, 2, 0],
            "neutral onset apex offset neutral onset apex offset neutral",
        ),
    ],
)
def test_actions_that_are_cut_off_repeated_or_missing(knots, levels, expected):
    assert read(knots, levels, 0.03)[0] == expected.split()


def test_time_without_a_face_gets_no_phase():
    curve = np.where((TIMES >= 4) & (TIMES < 6), np.nan, 0)
    assert np.allclose([(p.start, p.end) for p in phases_of(TIMES, curve)], [(0, 4), (6, 10)])


@given(st.lists(st.floats(0, 5) | st.just(np.nan), max_size=60))
def test_any_curve_gives_phases_in_order(levels):
    phases = phases_of(TIMES[: len(levels)], np.array(levels))
    assert all(p.start < p.end for p in phases) and all(a.end <= b.start for a, b in pairwise(phases))
