import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dctw_gui.core.errors import InputError
from dctw_gui.features.table import array_features
from tests.features.films import features, likeness
from tests.media_files import make_table, wandering

TIMES = np.arange(200) / 25


def of(values):
    return array_features(values, TIMES[: len(values)], "first")


@given(st.lists(st.floats(-9, 9), min_size=5, max_size=5))
def test_units_do_not_decide(powers):
    values = wandering(200, 5)
    assert np.allclose(of((values + 3) * 10 ** np.array(powers)).values, of(values).values, atol=1e-4)


def test_loud_noise_weighs_less_than_a_quiet_signal():
    values = np.column_stack(
        [1000 * np.random.default_rng(0).normal(size=200), wandering(200, 1), np.ones(200)]
    )
    noise, signal, constant = of(values).values.std(0)
    assert signal > 10 * noise > constant == 0


def test_principal_components_keep_their_sizes():
    values = wandering(200, 8)
    left, sizes, _ = np.linalg.svd(values - values.mean(0), full_matrices=False)
    spread = of(left * sizes).values.std(0)
    assert np.allclose(spread / spread[0], sizes / sizes[0], atol=1e-4)


def test_gaps_are_filled_and_reported_and_the_input_is_kept():
    values = wandering(200, 3)
    broken = values.copy()
    broken[0, 0], broken[50:53, 1] = np.inf, np.nan
    found = of(broken)
    assert likeness(found.values, of(values).values) > 0.99
    assert "4 of 200 frames" in found.notes[0]
    assert np.isnan(broken[51, 1])


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (np.full((9, 2), np.nan), "no numbers"),
        (np.full((9, 2), 0.1), "constant"),
        (np.ones((1, 2)), "only 1 frame"),
        (np.ones((0, 2)), "only 0 frames"),
        (np.ones((9, 2, 2)), "shape"),
        (["a", "b", "c"], "not an array of numbers"),
    ],
)
def test_arrays_with_nothing_to_align_are_refused(values, cause):
    with pytest.raises(InputError, match=f"first: .*{cause}"):
        of(values)


def test_only_tables_with_the_same_columns_share_a_space(tmp_path):
    first, second = (features(make_table(tmp_path / f"{seed}.csv", seed=seed)) for seed in (0, 1))
    renamed = tmp_path / "renamed.csv"
    renamed.write_text((tmp_path / "0.csv").read_text().replace("a,b", "b,a"))
    assert first.comparable_with(second)
    assert not first.comparable_with(features(renamed))


def test_openface_tables_default_to_their_action_units(tmp_path):
    values = np.column_stack([np.arange(1, 201), TIMES, np.ones((200, 2)), 2 + wandering(200, 4)])
    values[20, 2:] = 0
    header = "frame, timestamp, confidence, success, x_0, AU06_r, AU12_r, AU12_c"
    np.savetxt(tmp_path / "a.csv", values, "%.4f", ", ", header=header, comments="")
    found = features(tmp_path / "a.csv")
    assert found.channels == ("AU06_r", "AU12_r")
    assert np.abs(np.diff(found.values, axis=0)).max() < 0.6


def test_stacked_tracks_are_seven_frames_at_100_a_second(tmp_path):
    found = features(make_table(tmp_path / "a.csv", 201, rate=200, columns=16), "stacked")
    assert found.values.shape == (101, 112)
    assert np.array_equal(found.values[10, -16:], found.values[13, 48:64])


def test_a_recipe_for_another_kind_is_refused_with_the_choices(tmp_path):
    with pytest.raises(InputError, match=r"a\.csv: .*'mouth'.*auto, columns, stacked"):
        features(make_table(tmp_path / "a.csv"), "mouth")
