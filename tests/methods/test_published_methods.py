"""The property by which each published method can be told to be itself."""

from dataclasses import replace

import numpy as np
import pytest

from dctw_gui.core.timemap import TimeMap
from dctw_gui.warping.metrics import alignment_error, error_ms
from tests.methods.curves import RATE, recording, retimed, run, takes, wandering


def path_of(alignment, features):
    return alignment.time_map.to_path([own.times for own in features])


def losses(alignment):
    return np.array([round.loss for round in alignment.history[1:]])


@pytest.mark.parametrize("name", ["dtw", "ddtw", "fastdtw", "imw", "ctw", "gtw"])
def test_a_pair_of_one_kind_is_aligned_within_about_a_frame(name):
    features, truth = takes([1, 1.2], noise=0.002)
    assert error_ms(run("line", features).time_map, truth) > 150
    assert error_ms(run(name, features).time_map, truth) < 50


def test_ddtw_ignores_a_constant_added_to_one_recording():
    (x, y), _ = takes([1, 1.3])
    raised = replace(y, values=y.values + 3)
    assert np.array_equal(run("ddtw", [x, y]).time_map.seconds, run("ddtw", [x, raised]).time_map.seconds)
    assert not np.array_equal(run("dtw", [x, y]).time_map.seconds, run("dtw", [x, raised]).time_map.seconds)


def test_imw_never_raises_its_objective_and_beats_dtw_under_a_drifting_gain():
    (x, y), truth = takes([1, 1.2], frames=200)
    ramp = np.linspace(0, 1, 200)[:, None]
    y = replace(y, values=y.values * (0.3 + 2 * ramp) + 2 * ramp)
    alignment = run("imw", [x, y], smoothness=30.0)
    assert len(losses(alignment)) > 2
    assert (np.diff(losses(alignment)) <= 1e-6).all()
    assert error_ms(alignment.time_map, truth) < error_ms(run("dtw", [x, y]).time_map, truth)


def test_ctw_aligns_two_linear_mixtures():
    features, truth = takes([1, 1.2], widths=[5, 7])
    true_path = truth.to_path([own.times for own in features])
    assert alignment_error(path_of(run("line", features), features), true_path) > 3
    assert alignment_error(path_of(run("ctw", features), features), true_path) < 0.5


def test_too_many_channels_freeze_ctw_unless_they_are_cut():
    random = np.random.default_rng(0)
    features = [recording(random.normal(size=(60, 100)), name, "") for name in "ab"]
    frozen = run("ctw", features, principal_components=100, ridge=0.0)
    assert frozen.history[1].correlation == pytest.approx(1)
    assert np.array_equal(frozen.time_map.seconds, frozen.history[0].time_map.seconds)
    cut = run("ctw", features)
    assert cut.history[1].correlation < 0.7
    assert "a: 100 channels were cut to 6 by PCA." in cut.notes


@pytest.mark.parametrize(("name", "options"), [("gtw", {}), ("pctw", {"slack": 1.5})])
def test_three_linear_mixtures_are_aligned_jointly(name, options):
    features, truth = takes([1, 1.2, 0.85], widths=[5, 7, 4])
    alignment = run(name, features, **options)
    assert error_ms(alignment.time_map, truth) < 40
    assert len({latent.values.shape[1] for latent in alignment.latents}) == 1
    assert alignment.history[-1].correlation > 0.95


@pytest.mark.parametrize("frames", [100, 250])
def test_mw_ignores_rotation_shift_and_scale(frames):
    x, y = (
        recording(wandering(frames, 4)),
        recording(wandering(frames, 4)[10:] + 0.3 * wandering(frames - 10, 4, 1)),
    )
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(4, 4)))[0]
    moved = replace(y, values=7 * y.values @ rotation + 100)
    found = [run("mw", [x, other], rounds=4).time_map.seconds for other in (y, moved)]
    assert np.array_equal(*found)


@pytest.mark.parametrize("form", ["non-linear", "linear", "two-step"])
def test_each_form_of_mw_beats_the_line_across_kinds(form):
    source, positions = wandering(150, 4, smoothness=6), 149 * np.linspace(0, 1, 150) ** 1.4
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(4, 4)))[0]
    features = [recording(view, space="") for view in (source, 3 * retimed(source, positions) @ rotation)]
    truth = TimeMap(np.column_stack([positions / RATE, features[1].times]))
    line = error_ms(run("line", features).time_map, truth)
    assert error_ms(run("mw", features, form=form, rounds=15).time_map, truth) < line / 2


@pytest.mark.parametrize("name", ["pdtw", "pddtw", "pimw", "pctw"])
def test_procrustes_paths_visit_every_frame_and_follow_the_order_of_the_inputs(name):
    features, truth = takes([1, 1.15, 0.9], noise=0.002)
    options = {"slack": 1.5, "smoothness": 30.0} if name == "pimw" else {"slack": 1.5}
    alignment = run(name, features, **options)
    path = path_of(alignment, features)
    assert len(path) == 180
    assert all(np.array_equal(np.unique(column.round(6)), np.arange(120)) for column in path.T)
    assert error_ms(alignment.time_map, truth) < error_ms(TimeMap.line([f.times for f in features]), truth)
    reordered = run(name, [features[k] for k in (2, 0, 1)], **options).time_map.select([1, 2, 0])
    assert np.array_equal(reordered.seconds, alignment.time_map.seconds)


def test_pdtw_never_raises_its_objective():
    features, truth = takes([1, 1.4, 0.75])
    alignment = run("pdtw", features, slack=2.0)
    assert len(losses(alignment)) > 2
    assert (np.diff(losses(alignment)) <= 0).all()
    assert error_ms(alignment.time_map, truth) < 40
