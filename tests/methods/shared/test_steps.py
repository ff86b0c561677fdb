import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dctw_gui.core.problem import Anchor
from dctw_gui.core.progress import Progress
from dctw_gui.core.timemap import TimeMap
from dctw_gui.methods.shared.alternate import Space, alternate
from dctw_gui.methods.shared.start import Start
from dctw_gui.methods.shared.steps import WARPING_STEPS, warping_step
from tests.methods.curves import recording, wandering


def alternated(features, first_map, anchors, name):
    start = Start.from_map(features, first_map, anchors)
    space = Space([own.values for own in features])
    return alternate(start, lambda path, progress: space, warping_step(name, start, radius=1), 2, Progress())


def random_rows(random, features, count):
    """Moments that rise in every recording, and lie between frames."""
    return np.column_stack([np.sort(random.uniform(*own.times[[0, -1]], count)) for own in features])


def assert_never_falls(time_map):
    assert all((np.diff(column[np.isfinite(column)]) >= 0).all() for column in time_map.seconds.T)


@pytest.mark.parametrize("name", WARPING_STEPS)
@given(seed=st.integers(0, 10_000), count=st.integers(2, 4), pins=st.integers(1, 8))
def test_any_consistent_anchors_hold(name, seed, count, pins):
    random = np.random.default_rng(seed)
    features = [recording(wandering(random.integers(4, 90), seed=k), start=k) for k in range(count)]
    anchors = []
    for row in random_rows(random, features, pins):
        first, second = random.choice(count, 2, replace=False)
        anchors.append(Anchor(row[first], row[second], first, second))
    time_map = alternated(features, TimeMap.line([own.times for own in features]), anchors, name).time_map
    assert_never_falls(time_map)
    for anchor in anchors:
        pair = time_map.seconds[:, [anchor.first, anchor.second]]
        assert np.abs(pair - [anchor.first_seconds, anchor.second_seconds]).max(1).min() < 1e-9


@pytest.mark.parametrize("name", WARPING_STEPS)
@given(seed=st.integers(0, 10_000), count=st.integers(2, 3))
def test_gaps_anywhere_stay_gaps(name, seed, count):
    random = np.random.default_rng(seed)
    features = [recording(wandering(200, seed=k)) for k in range(count)]
    rows = random_rows(random, features, 25)
    gaps = random.choice(25, 4, replace=False)
    rows[gaps, random.integers(1, count, 4)] = np.nan
    time_map = alternated(features, TimeMap(rows), (), name).time_map
    assert_never_falls(time_map)
    kept = time_map.seconds[np.isnan(time_map.seconds).any(1)]
    assert kept == pytest.approx(rows[np.sort(gaps)], abs=0.02, nan_ok=True)


def test_a_map_that_matches_nothing_gives_way_to_the_line():
    features = [recording(wandering(20, seed=k)) for k in range(2)]
    start = Start.from_map(features, TimeMap(np.array([[0, np.nan], [np.nan, 0]])), ())
    assert start.is_straight
    assert start.path[[0, -1]].tolist() == [[0, 0], [19, 19]]
