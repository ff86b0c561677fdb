import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dctw_gui.core.anchors import check_anchors, pinned
from dctw_gui.core.errors import InputError
from dctw_gui.core.problem import Anchor
from dctw_gui.core.timemap import TimeMap

NAMES, SPANS = ["a.mp4", "b.wav", "c.bvh"], [(0.0, 20.0)] * 3
moments = st.lists(st.integers(0, 200), min_size=4, max_size=4, unique=True).map(sorted)


@pytest.mark.parametrize(
    "anchors",
    [
        [Anchor(1, 5), Anchor(2, 4)],
        [Anchor(1, 5), Anchor(1, 6)],
        [Anchor(1, 5), Anchor(6, 3, 1, 2), Anchor(4, 0.5, 2, 0)],
    ],
)
def test_anchors_that_cannot_all_hold_are_named(anchors):
    with pytest.raises(InputError, match=r"contradict.*a\.mp4 1 s = b\.wav 5 s"):
        check_anchors(anchors, NAMES, SPANS)
    check_anchors(anchors[1:], NAMES, SPANS)


def test_an_anchor_outside_a_recording_names_it():
    with pytest.raises(InputError, match=r"outside b\.wav, which runs from 0 to 20 s"):
        check_anchors([Anchor(1, 25)], NAMES, SPANS)


@given(moments, moments, st.permutations(range(4)), st.booleans())
def test_a_bent_map_goes_through_every_anchor_and_never_back(first, second, order, with_gap):
    rows = np.linspace(0, 20, 101)[:, None] * [1, 1]
    if with_gap:
        rows[40:60, 1] = np.nan
    anchors = [Anchor(first[k] / 10, second[k] / 10) for k in order]
    bent = pinned(TimeMap(rows), anchors)
    for anchor in anchors:
        assert bent.convert(anchor.first_seconds, 0, 1) == pytest.approx(anchor.second_seconds)
    assert all((np.diff(column[np.isfinite(column)]) >= 0).all() for column in bent.seconds.T)


def test_only_the_time_near_a_pin_moves():
    bent = pinned(TimeMap(np.linspace(0, 20, 101)[:, None] * [1, 1]), [Anchor(10, 10.3)])
    np.testing.assert_allclose(bent.convert([5, 10, 15], 0, 1), [5, 10.3, 15])


def test_joined_maps_keep_each_recordings_unmatched_time():
    whole = TimeMap(np.array([[0, 0], [1, 2], [2, 4.0]]))
    part = TimeMap(np.array([[np.nan, 0], [np.nan, 4], [0, 5], [1, 6], [2, np.nan]]))
    joined = TimeMap.joined([whole, part])
    np.testing.assert_array_equal(joined.convert([2, 5.5], 2, 1), [np.nan, 1])
    np.testing.assert_array_equal(joined.convert([1, 2], 0, 2), [6, np.nan])
