import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation
from scipy.stats import multivariate_normal

from dctw_gui.core.errors import Cancelled, InputError
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress
from dctw_gui.features.table import array_features
from dctw_gui.methods.manifold.fitted import Manifold
from dctw_gui.methods.manifold.groups import find_groups
from dctw_gui.methods.manifold.posterior import GaussianLoss
from dctw_gui.methods.registry import run_method
from dctw_gui.warping.metrics import within_group_error
from tests.manifold_takes import RATE, as_features, performances
from tests.media_files import wandering


def fit(features, method="gplvm", progress=None, **options):
    options = {"frames": 60, "steps": 200, **options}
    alignment = run_method(method, Problem(tuple(features), device="cpu"), options, progress or Progress())
    return alignment, Manifold.from_model(alignment.model)


def error_ratio(manifold, groups):
    after, before = (within_group_error(manifold.sequences(aligned=a), groups) for a in (True, False))
    return after / before


@pytest.fixture(scope="module")
def fitted():
    takes, timings, groups = performances(3, 5, 6)
    return *fit(as_features(takes)), timings, groups


def test_groups_and_true_timing_are_recovered(fitted):
    alignment, manifold, timings, groups = fitted
    assert manifold.groups.tolist() == groups.tolist()
    assert (groups[manifold.space().nearest_neighbours()] == groups).all()
    assert error_ratio(manifold, groups) < 0.05
    frames = alignment.time_map.seconds.T * RATE
    moments = np.stack([np.interp(f, range(len(t)), t) for f, t in zip(frames, timings, strict=True)])
    assert np.ptp(moments.reshape(3, 5, -1), axis=1).mean() < 0.01
    assert alignment.confidence > 0.95
    assert "3 groups (of 5, 5, 5)" in alignment.notes[-1]


def test_the_map_rises_from_end_to_end_and_keeps_a_natural_clock(fitted):
    alignment, manifold, timings, _ = fitted
    seconds = alignment.time_map.seconds
    assert (np.diff(seconds, axis=0) >= 0).all()
    assert np.allclose(seconds[[0, -1]].T, [(0, (len(own) - 1) / RATE) for own in timings])
    assert np.abs(manifold.warps().reshape(3, 5, -1).mean(1) - np.linspace(0, 1, 101)).max() < 0.1


def test_a_take_generates_itself_and_a_far_point_the_mean(fitted):
    manifold = fitted[1]
    space, sequences = manifold.space(), manifold.sequences()
    assert np.mean((manifold.generate(space.points[7]) - sequences[7]) ** 2) < 0.01 * sequences.var()
    assert np.allclose(manifold.generate([50, 50]), sequences.mean(0), atol=1e-5)
    assert space.uncertainty(space.points).max() < 0.05
    assert space.uncertainty(np.array([50.0, 50.0])) == pytest.approx(1)


def test_the_model_holds_only_json_and_numbers(fitted):
    model = fitted[0].model
    again = Manifold.from_model(replace(model, settings=json.loads(json.dumps(model.settings))))
    assert all(array.dtype.kind in "fi" for array in model.arrays.values())
    assert np.array_equal(again.generate([0.3, 0.1]), fitted[1].generate([0.3, 0.1]))
    assert Manifold.from_model(replace(model, method="ddatw")) is None


def test_the_published_method_alone_aligns_simple_takes():
    takes, _, groups = performances(3, 4, 6, seed=1)
    _, manifold = fit(as_features(takes), start="line", refine=False)
    assert error_ratio(manifold, groups) < 0.2
    assert (groups[manifold.space().nearest_neighbours()] == groups).all()


@pytest.mark.parametrize("options", [{"align": False}, {"bases": 1, "steps": 20}])
def test_without_alignment_the_map_is_the_straight_line(options):
    alignment, _ = fit(as_features(performances(2, 2, 3)[0]), **options)
    assert np.allclose(np.diff(alignment.time_map.seconds, 2, axis=0), 0)


@pytest.mark.parametrize("channels", [1, 4])
def test_arrays_that_were_standardised_apart_still_group(channels):
    takes, _, groups = performances(3, 4, channels, seed=2)
    _, manifold = fit([array_features(take, np.arange(len(take)), "take") for take in takes])
    assert manifold.groups.tolist() == groups.tolist()


def test_one_movement_is_one_group_and_unrelated_takes_are_not_trusted():
    alignment, manifold = fit(as_features(performances(1, 6, 4, seed=3)[0]))
    assert not manifold.groups.any() and alignment.confidence > 0.9
    for count in (2, 6):
        alignment, _ = fit(as_features([wandering(80, 6, seed) for seed in range(count)]))
        assert alignment.confidence < 0.3


def test_identical_takes_give_a_finite_map():
    alignment, manifold = fit(as_features([wandering(40, 2)] * 3), steps=50)
    assert np.isfinite(manifold.space().points).all() and not manifold.groups.any()
    assert np.ptp(alignment.time_map.seconds, axis=1).max() < 1 / RATE


def test_takes_with_different_numbers_of_cycles_lie_by_their_kind():
    """Two kinds, each with one limb that swings; the takes start at any phase."""
    rng, kinds = np.random.default_rng(0), np.repeat([0, 1], 4)
    swings = [np.sin(np.arange(25 * cycles) / 4 + rng.uniform(0, 6)) for cycles in (2, 4, 6, 9) * 2]
    takes = [np.outer(swing, [1, 0.7 * (2 * kind - 1)]) for swing, kind in zip(swings, kinds, strict=True)]
    _, manifold = fit(as_features([take + 0.01 for take in takes]))
    assert (kinds[manifold.space().nearest_neighbours()] == kinds).all()


def test_common_channels_are_matched_by_name():
    takes, _, groups = performances(2, 2, 5)
    features = as_features(takes, ("S1:a", "S1:b", "S1:c", "S1:d", "S1:e"))
    features[1] = replace(
        features[1], values=takes[1][:, [3, 1, 0, 2]], channels=("D", "B", "A", "C"), space="x"
    )
    alignment, manifold = fit(features)
    assert manifold.takes.channels == ("S1:a", "S1:b", "S1:c", "S1:d")
    assert manifold.groups.tolist() == groups.tolist()
    assert "the 4 channels that all have" in alignment.notes[0]


@pytest.mark.parametrize("channels", [("a", "x", "y"), ()])
def test_takes_of_another_kind_are_refused_by_name(channels):
    features = as_features(performances(1, 3, 3)[0], ("a", "b", "c"))
    features[2] = replace(features[2], channels=channels, space="other")
    with pytest.raises(InputError, match="take 2: its joints or channels are not those of take 0"):
        fit(features)


def test_the_path_is_reported_live_and_the_fit_can_be_stopped():
    def stop_at_a_path(update):
        if update.round:
            assert update.round.time_map.count == 4
            progress.cancel()

    progress = Progress(stop_at_a_path)
    with pytest.raises(Cancelled):
        fit(as_features(performances(2, 2, 3)[0]), progress=progress)


def test_the_likelihood_and_its_gradients():
    rng = np.random.default_rng(0)
    rows, root = rng.normal(size=(4, 7)), torch.tensor(rng.normal(size=(1, 4, 4)), requires_grad=True)

    def loss(root, rows):
        return GaussianLoss.apply(root @ root.mT + torch.eye(4), (rows @ rows.T / 7)[None])

    kernel = (root @ root.mT)[0].detach().numpy() + np.eye(4)
    expected = -2 * multivariate_normal(cov=kernel).logpdf(rows.T).mean() - 4 * np.log(2 * np.pi)
    assert loss(root, torch.tensor(rows)).item() == pytest.approx(expected)
    assert torch.autograd.gradcheck(loss, (root, torch.tensor(rows, requires_grad=True)))


@given(st.lists(st.integers(0, 4), min_size=2, max_size=8), st.integers(1, 6))
def test_tight_clusters_are_found_in_any_order(kinds, count):
    kinds = np.array(kinds * 2)
    points = np.eye(5)[kinds] + np.random.default_rng(0).normal(0, 0.01, (len(kinds), 5))
    differences, movements = cdist(points, points, "sqeuclidean"), np.ones(len(kinds))
    groups = find_groups(differences, movements)
    assert ((groups[:, None] == groups) == (kinds[:, None] == kinds)).all()
    assert (np.diff(np.maximum.accumulate(groups), prepend=-1) <= 1).all()
    assert len(set(find_groups(differences, movements, count))) == min(count, len(kinds))


def quaternion_takes():
    takes, _, groups = performances(2, 3, 6)
    rotations = [Rotation.from_rotvec(take.reshape(-1, 3)).as_quat().reshape(-1, 8) for take in takes]
    names = tuple(f"{joint} q{part}" for joint in ("Hip", "Knee") for part in "xyzw")
    return as_features(rotations, names), groups


def test_energy_needs_the_groups_and_ignores_quaternion_signs():
    features, groups = quaternion_takes()
    alignment, manifold = fit(features, "energy", groups="a, a, a, b, b, b")
    assert manifold.group_names == ("a", "b")
    assert error_ratio(manifold, groups) < 0.02
    assert error_ratio(fit(features, "energy")[1], groups) > 2 * error_ratio(manifold, groups)
    assert np.allclose(np.linalg.norm(manifold.generate([0.1, 0.2]).reshape(-1, 4), axis=1), 1, atol=1e-3)

    features[1] = replace(features[1], values=features[1].values * np.repeat([-1, 1], 4))
    flipped, _ = fit(features, "energy", groups="a,a,a,b,b,b")
    assert np.allclose(flipped.time_map.seconds, alignment.time_map.seconds, atol=1e-4)


def test_energy_refuses_a_wrong_list_of_groups():
    with pytest.raises(InputError, match=r"each of the 6 recordings.*names 2"):
        fit(quaternion_takes()[0], "energy", groups="a,b")
