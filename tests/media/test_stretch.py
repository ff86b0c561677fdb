import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dctw_gui.media.stretch import Stretcher
from tests.media_files import bursts

RATE = 16_000


def test_speed_one_reproduces_the_input_from_any_start():
    stereo = np.column_stack([bursts(1), bursts(1, seed=1)])
    played = Stretcher(stereo, RATE, lambda t: t, start=5.25, origin=5).read(12_000)
    np.testing.assert_allclose(played, stereo[4000:], atol=1e-6)


@pytest.mark.parametrize("speed", [0.1, 0.5, 0.93, 1.5, 4])
@pytest.mark.parametrize("pitch", [85, 440])
def test_pitch_and_level_are_kept(speed, pitch):
    tone = np.sin(2 * np.pi * pitch * np.arange(6 * RATE) / RATE)
    played = Stretcher(tone, RATE, lambda t: 1 + speed * t).read(RATE)
    assert np.argmax(np.abs(np.fft.rfft(played))) == pytest.approx(pitch, abs=1)
    np.testing.assert_allclose(np.abs(played).reshape(20, -1).max(1), 1, atol=0.03)


def test_onsets_follow_a_bent_map_without_drift():
    seconds = np.arange(60 * RATE) / RATE
    beeps = np.sin(2 * np.pi * 300 * seconds) * (seconds % 5 >= 4.5)

    def bent(t):
        return t + 2 * np.sin(t / 4)

    loud = np.flatnonzero(np.abs(Stretcher(beeps, RATE, bent).read(57 * RATE)) > 0.5)
    onsets = loud[np.diff(loud, prepend=-RATE) > RATE] / RATE
    np.testing.assert_allclose(bent(onsets), 4.5 + 5 * np.arange(11), atol=0.02)


def test_unmatched_time_and_time_outside_the_sound_are_silent():
    played = Stretcher(np.ones(RATE), RATE, lambda t: np.where(t < 0.5, np.nan, t)).read(2 * RATE)
    assert not played[:7600].any() and not played[RATE:].any()
    np.testing.assert_allclose(played[8000:RATE], 1, atol=1e-6)


@given(st.lists(st.integers(0, 900), max_size=8), st.floats(-1, 4))
def test_block_sizes_do_not_change_the_result(sizes, speed):
    pieces, whole = (Stretcher(bursts(1), RATE, lambda t: 0.3 + speed * t) for _ in range(2))
    np.testing.assert_array_equal(
        np.concatenate([pieces.read(n) for n in [0, *sizes]]), whole.read(sum(sizes))
    )
