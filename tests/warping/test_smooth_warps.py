import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dctw_gui.core.progress import Progress
from dctw_gui.warping.bases import best_mix, gtw_bases, sigmoid_log_bases
from dctw_gui.warping.gains import smooth_gains
from dctw_gui.warping.gtw import MixedPath


@given(st.sampled_from([gtw_bases, sigmoid_log_bases]), st.integers(2, 200), st.integers(1, 60))
def test_bases_rise_from_zero_to_one(make, length, count):
    bases = make(length, count)
    assert bases.shape == (length, count)
    assert (bases[0] == 0).all() and (bases[-1] == 1).all()
    assert (np.diff(bases, axis=0) >= 0).all()


def test_the_default_sets_can_follow_a_power_warp():
    curve = np.linspace(0, 1, 100) ** 1.3
    for bases, count in [(gtw_bases(100), 10), (sigmoid_log_bases(100), 17)]:
        weights = best_mix(bases, curve)
        assert weights.shape == (count,) and weights.min() >= 0 and weights.sum() == pytest.approx(1)
        assert np.abs(bases @ weights - curve).max() < 0.01


def test_gauss_newton_aligns_three_copies_of_a_curve_in_a_few_steps():
    even = np.linspace(0, 1, 100)
    views = [np.sin(np.outer(even**power, [2, 4])) for power in (1, 1.5, 0.7)]
    bases = gtw_bases(110)
    mix = MixedPath(np.stack([99 * bases] * 3), np.tile(best_mix(bases, np.linspace(0, 1, 110)), (3, 1)))
    before = mix.disagreement(views)
    for _ in range(4):
        mix = mix.improved(views, [np.array([], int)] * 3)
        assert (np.diff(mix.path, axis=0) >= 0).all()
        assert mix.path[[0, -1]].tolist() == [[0] * 3, [99] * 3]
    assert mix.disagreement(views) < before / 1000


def test_gains_recover_a_linear_map_and_skip_a_constant_channel():
    source = np.column_stack([np.random.default_rng(0).normal(size=50), np.ones(50)])
    gain, offset = smooth_gains(source, np.arange(50), 2 * source + 3, 1.0, Progress())
    assert gain == pytest.approx(np.tile([2, 1], (50, 1)))
    assert offset == pytest.approx(np.tile([3, 0], (50, 1)))
