import numpy as np
import pytest

from dctw_gui.core.alignment import TRUSTED_CONFIDENCE
from dctw_gui.core.errors import InputError
from dctw_gui.core.problem import Anchor
from tests.methods.curves import RATE, recording, retimed, run, wandering


def cycles(delay, spike):
    times = np.arange(12 * RATE) / RATE - delay
    noise = np.random.default_rng(round(10 * delay)).normal(0, 0.02, len(times))
    return recording(np.sin(2 * np.pi * times) + spike * np.exp(-(((times - 5) / 0.08) ** 2)) + noise)


def test_a_delay_is_given_in_seconds_and_says_which_is_later():
    bursts = np.maximum(wandering(500, 4, smoothness=2), 0.5)
    early = recording(bursts[100:], "early.wav")
    late = recording(retimed(bursts, np.arange(100, 500) - 1.25 * RATE), "late.wav")
    forward, backward = run("offset", [early, late]), run("offset", [late, early])
    assert forward.time_map.offset() == pytest.approx(1.25, abs=0.005)
    assert backward.time_map.offset() == pytest.approx(-1.25, abs=0.005)
    assert "s later in late.wav than in early.wav" in forward.notes[0]
    assert "s earlier in early.wav than in late.wav" in backward.notes[0]
    assert np.isnan(forward.time_map.convert(1.0, 1, 0))


def test_shift_and_speed_across_kinds_with_partial_overlap():
    source, random = wandering(900, 5, smoothness=2), np.random.default_rng(0)
    views = source @ random.normal(size=(5, 12)), retimed(source, 200.3 + 1.03 * np.arange(500))
    x, y = (recording(view + 0.3 * random.normal(size=view.shape), space="") for view in views)
    alignment = run("offset", [x, y])
    expected = (200.3 + 1.03 * np.array([25, 475])) / RATE
    assert alignment.time_map.convert([1, 19], 1, 0) == pytest.approx(expected, abs=0.01)
    assert np.isnan(alignment.time_map.convert([7, 30], 0, 1)).all()
    assert "It takes 0.97" in alignment.notes[0]


def test_one_unique_event_picks_the_cycle():
    alignment = run("offset", [cycles(0, spike=2), cycles(1.3, spike=2)])
    assert alignment.time_map.offset() == pytest.approx(1.3, abs=0.01)
    assert len(alignment.notes) == 1


def test_without_one_it_warns_and_an_anchor_settles_it():
    features = [cycles(0, spike=0), cycles(1.3, spike=0)]
    doubtful = run("offset", features)
    assert "other cycles fit as well" in doubtful.notes[-1]
    assert doubtful.confidence < TRUSTED_CONFIDENCE
    settled = run("offset", features, [Anchor(6.3, 5.0, 1, 0)])
    assert settled.time_map.convert([1, 5, 10], 0, 1) == pytest.approx([2.3, 6.3, 11.3], abs=0.01)
    assert len(settled.notes) == 1


def test_two_anchors_fix_the_line_and_a_third_must_lie_on_it():
    features = [recording(wandering(100, seed=seed)) for seed in (0, 1)]
    anchors = [Anchor(1, 1.5), Anchor(3, 2.5)]
    assert run("offset", features, anchors).time_map.convert(2, 0, 1) == pytest.approx(2)
    with pytest.raises(InputError, match="one straight line"):
        run("offset", features, [*anchors, Anchor(2, 2.3)])
