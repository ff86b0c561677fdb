import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from dctw_gui.core.timemap import TimeMap


@st.composite
def maps(draw, waits=False, gaps=False):
    shape = draw(st.integers(2, 30)), draw(st.integers(2, 4))
    steps = draw(arrays(int, shape, elements=st.integers(0 if waits else 1, 40)))
    seconds = draw(st.integers(-5, 5)) + steps.cumsum(0) / 16
    if gaps:
        seconds[draw(arrays(bool, shape))] = np.nan
    return TimeMap(seconds)


def moments_in(time_map, column=0):
    return np.linspace(*time_map.seconds[[0, -1], column], 50)


@given(maps())
def test_converting_there_and_back_changes_nothing(time_map):
    moments = moments_in(time_map)
    assert time_map.convert(time_map.convert(moments, 0, 1), 1, 0) == pytest.approx(moments)


@given(maps())
def test_going_through_a_third_recording_gives_the_same_moments(time_map):
    moments, last = moments_in(time_map), time_map.count - 1
    direct = time_map.convert(moments, 0, 1)
    assert time_map.convert(time_map.convert(moments, 0, last), last, 1) == pytest.approx(direct)


@given(maps(waits=True, gaps=True), st.booleans())
def test_time_never_goes_back(time_map, hold):
    converted = time_map.convert(np.linspace(-6, 90, 400), 0, 1, hold=hold)
    assert (np.diff(converted[np.isfinite(converted)]) >= -1e-9).all()


@given(maps(waits=True, gaps=True))
def test_exactly_the_matched_spans_convert(time_map):
    moments = np.arange(-6, 90, 1 / 32)
    spans = time_map.matched_spans(0, 1)
    inside = ((moments[:, None] >= spans[:, 0]) & (moments[:, None] <= spans[:, 1])).any(1)
    converted, held = time_map.convert(moments, 0, 1), time_map.convert(moments, 0, 1, hold=True)
    assert (np.isfinite(converted) == inside).all()
    assert held[inside] == pytest.approx(converted[inside])
    assert np.isfinite(held).all() == inside.any()


@given(maps())
def test_swapping_the_recordings_flips_the_offset(time_map):
    assert time_map.offset(0, 1) == pytest.approx(-time_map.offset(1, 0))
    assert time_map.select([1, 0]).offset() == time_map.offset(1, 0)


@given(maps(waits=True, gaps=True))
def test_frame_numbers_and_seconds_are_inverses(time_map):
    uneven = [np.linspace(0, 10, 40 + column) ** 2 - 6 for column in range(time_map.count)]
    again = TimeMap.from_path(time_map.to_path(uneven), uneven)
    np.testing.assert_allclose(again.seconds, time_map.seconds, atol=1e-9)


def test_the_line_joins_first_frames_and_last_frames():
    line = TimeMap.line([np.arange(5.0), 10 + np.arange(9.0)])
    assert line.convert([0, 1, 4], 0, 1) == pytest.approx([10, 12, 18])
