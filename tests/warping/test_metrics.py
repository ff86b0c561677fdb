import numpy as np
import pytest

from dctw_gui.core.timemap import TimeMap
from dctw_gui.warping.metrics import alignment_error, error_ms, misses_ms, phase_overlap, within_group_error

DIAGONAL = np.array([[0, 0], [1, 1], [2, 2]])


def test_alignment_error():
    other = np.array([[0, 0], [0, 1], [1, 2], [2, 2]])
    assert alignment_error(DIAGONAL, other) == alignment_error(other, DIAGONAL) == pytest.approx(3 / 7)
    assert alignment_error(DIAGONAL, np.vstack([DIAGONAL, [3, np.nan]])) == 0
    assert np.isnan(alignment_error(DIAGONAL, np.array([[3, np.nan]])))


def test_phase_overlap_leaves_out_a_phase_that_is_not_shown():
    path = np.arange(4).repeat(2).reshape(4, 2)
    overlap = phase_overlap(path, [np.array([0, 0, 1, 1, 2]), np.array([0, 1, 1, 1])])
    assert overlap == pytest.approx({0: 1 / 2, 1: 2 / 3})


def test_within_group_error_counts_only_pairs_in_one_group():
    aligned = [np.full((5, 2), level) for level in (0.0, 1.0, 3.0, 50.0)]
    assert within_group_error(aligned, "aaab") == 1 + 9 + 4


def test_error_in_milliseconds():
    truth = TimeMap(np.array([[0, 0, 0], [1, 1, 1], [2, 2, np.nan], [3, 3, np.nan]]))
    found = TimeMap(np.array([[0, 0.1, 0], [1, 1, 1], [1, 1.4, 1], [2, np.nan, 2], [2.9, 3, 3]]))
    assert misses_ms(found, truth) == pytest.approx([100, 200, 1000, 0, 0, 0])
    assert error_ms(found, truth) == pytest.approx(1300 / 6)
