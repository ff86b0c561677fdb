from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from dctw_gui.core.errors import Cancelled, InputError
from dctw_gui.core.progress import Progress
from dctw_gui.warping import dtw_table
from dctw_gui.warping.dtw import dtw, dtw_within, pinned_dtw
from dctw_gui.warping.fastdtw import fastdtw
from dctw_gui.warping.window import Window

seeds = st.integers(0, 2**32 - 1)
lengths = st.integers(1, 140)


def plain_cost(x, y, window=None, open_ends=False, x_leads=False):
    """The textbook recurrence, cell by cell."""
    window = window or Window.full(len(x), len(y))
    above = [0.0] + [0.0 if open_ends else np.inf] * len(y)
    for costs, low, high in zip(cdist(x, y, "sqeuclidean").tolist(), window.low, window.high, strict=True):
        row = [np.inf] * (len(y) + 1)
        for j in range(low, high):
            row[j + 1] = costs[j] + min(above[j], above[j + 1], np.inf if x_leads else row[j])
        above = row
    return min(above) if open_ends else above[-1]


def assert_optimal(warp, x, y, window=None, open_ends=False, x_leads=False):
    rows, columns = warp.path.T
    steps = {tuple(step) for step in np.diff(warp.path, axis=0)}
    assert steps <= ({(1, 1), (1, 0)} if x_leads else {(1, 1), (1, 0), (0, 1)})
    assert (rows[0], rows[-1]) == (0, len(x) - 1)
    assert open_ends or (columns[0], columns[-1]) == (0, len(y) - 1)
    assert window is None or ((window.low[rows] <= columns) & (columns < window.high[rows])).all()
    best = pytest.approx(plain_cost(x, y, window, open_ends, x_leads), rel=1e-12, abs=0)
    assert warp.cost == best
    assert ((x[rows] - y[columns]) ** 2).sum() == best


def noise(seed, rows, columns, channels=3):
    random = np.random.default_rng(seed)
    return random.normal(size=(rows, channels)), random.normal(size=(columns, channels))


@pytest.fixture(params=["one sweep", "tiles", "tiles in tiles"])
def either_way(request, monkeypatch):
    if request.param != "one sweep":
        monkeypatch.setattr(dtw_table, "WORK_IN_ONE_SWEEP", 5000)
    if request.param == "tiles in tiles":
        monkeypatch.setattr(dtw_table, "MOST_TILES_A_SIDE", 2)


def test_a_worked_example():
    warp = dtw([1, 2, 3, 4, 5], [2, 3, 4])
    assert warp.cost == 2
    assert warp.path.tolist() == [[0, 0], [1, 0], [2, 1], [3, 2], [4, 2]]


def test_ties_go_to_the_diagonal(either_way):
    assert (dtw(np.zeros(100), np.zeros(100)).path == np.arange(100)[:, None]).all()


@given(seeds, lengths, lengths, st.integers(1, 9), st.booleans())
def test_the_path_is_the_cheapest(either_way, seed, rows, columns, channels, with_ties):
    x, y = (own.round() if with_ties else own for own in noise(seed, rows, columns, channels))
    assert_optimal(dtw(x, y), x, y)


@settings(max_examples=120)
@given(seeds, st.integers(0, 40), st.booleans(), st.booleans())
def test_the_path_is_the_cheapest_in_any_window(either_way, seed, radius, open_ends, x_leads):
    random = np.random.default_rng(seed)
    kinds = [(1, 1), (1, 0)] if x_leads else [(1, 1), (1, 0), (0, 1)]
    steps = np.repeat(random.choice(kinds, 6), random.integers(1, 45, 6), axis=0)
    guide = np.vstack([[0, 0], steps.cumsum(0)])
    x, y = noise(seed, *guide[-1] + 1)
    window = Window.around(guide, radius).through(random.choice(guide, 2))
    warp = dtw_within(x, y, window, Progress(), open_ends=open_ends, x_leads=x_leads)
    assert_optimal(warp, x, y, window, open_ends, x_leads)


@pytest.mark.parametrize("channels", [1, 5, 39])
def test_the_cost_equals_librosas_and_dtaidistances(channels):
    import librosa
    from dtaidistance import dtw_ndim

    x, y = noise(channels, 211, 157, channels)
    cost = dtw(x, y).cost
    assert cost == pytest.approx(librosa.sequence.dtw(x.T, y.T, metric="sqeuclidean")[0][-1, -1], rel=1e-12)
    assert cost == pytest.approx(dtw_ndim.distance(x, y, use_c=True) ** 2, rel=1e-12)


@pytest.mark.parametrize("channels", [1, 64])
def test_a_large_offset_costs_no_precision(channels):
    x, y = noise(0, 90, 80, channels)
    x, y = 1e9 + 1e-4 * x, 1e9 + 1e-4 * y
    x[45:] -= 3e9
    y[30:] -= 3e9
    assert_optimal(dtw(x, y), x, y)


def test_values_whose_squares_vanish_keep_their_path():
    x, y = noise(0, 50, 60)
    assert np.array_equal(dtw(x * 2.0**-700, y * 2.0**-700).path, dtw(x, y).path)


def test_a_band_follows_the_line_between_unequal_lengths_and_changes_no_input():
    x, y = noise(0, 100, 300)
    x.flags.writeable = False
    kept = y.copy()
    warp = dtw(x, y, band=10)
    assert 10 <= np.abs(warp.path[:, 1] - warp.path[:, 0] * 299 / 99).max() <= 12
    assert warp.cost > dtw(x, y).cost
    assert np.array_equal(warp.path, dtw(x, y, band=10).path)
    assert np.array_equal(y, kept)
    assert dtw(y, x, band=0).path[-1].tolist() == [299, 99]


def test_open_ends_find_an_excerpt_in_either_order(either_way):
    whole, _ = noise(0, 600, 1)
    found = dtw(whole[200:250], whole, open_ends=True)
    assert found.cost == 0
    assert found.path.tolist() == [[k, 200 + k] for k in range(50)]
    assert np.array_equal(dtw(whole, whole[200:250], open_ends=True).path, found.path[:, ::-1])


def test_the_band_follows_pins():
    x, y = noise(0, 100, 100)
    path = pinned_dtw(x, y, np.array([[20, 70]]), Progress(), band=3).path
    assert np.abs(path - [20, 70]).max(1).min() <= 1


@pytest.mark.parametrize(
    ("x", "options", "cause"),
    [
        ([], {}, "x: it is empty"),
        ([1, np.nan], {}, "NaN or infinite values, first in frame 1"),
        ([np.inf], {}, "NaN or infinite"),
        (np.ones((2, 2, 2)), {}, "shape"),
        (3.0, {}, "shape"),
        (np.ones((4, 2)), {}, "same number of channels"),
        ([[1], [1, 2]], {}, "same number of channels"),
        (["a"], {}, "real numbers"),
        ([1j], {}, "real numbers"),
        ([1e200, 0], {}, "too large"),
        ([1, 2], {"band": -1}, "band"),
        ([1, 2], {"band": 1.5}, "band"),
        ([1, 2], {"band": 1, "open_ends": True}, "open ends"),
    ],
)
def test_bad_input_names_its_cause(x, options, cause):
    with pytest.raises(InputError, match=cause):
        dtw(x, [1, 2, 3], **options)


def test_overflow_inside_a_band_of_tiles_is_an_error(either_way):
    with pytest.raises(InputError, match="too large"):
        dtw(np.full(300, 1e200), np.zeros(900), band=30)


def test_callers_on_several_threads_get_the_same_path(monkeypatch):
    x, y = noise(0, 500, 400)
    alone = dtw(x, y)
    monkeypatch.setattr(dtw_table, "WORK_IN_ONE_SWEEP", 200_000)
    monkeypatch.setattr(dtw_table, "THREADS", 3)
    with ThreadPoolExecutor(4) as pool:
        for warp in pool.map(lambda _: dtw(x, y), range(8)):
            assert warp.cost == alone.cost
            assert np.array_equal(warp.path, alone.path)


def test_a_long_run_can_be_cancelled():
    fractions = []

    def cancel_soon(update):
        fractions.append(update.fraction)
        if len(fractions) == 3:
            progress.cancel()

    progress = Progress(cancel_soon)
    with pytest.raises(Cancelled):
        dtw(*noise(0, 50_000, 50_000), progress=progress)
    assert len(fractions) == 3


def test_memory_grows_with_the_length_and_not_with_its_square():
    import tracemalloc

    x, y = noise(0, 30_000, 30_000, 1)
    dtw(x[:9], y[:9])
    tracemalloc.start()
    dtw(x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * len(x)


@given(seeds, lengths, lengths, st.integers(1, 5))
def test_fastdtw_never_beats_dtw_and_equals_it_with_a_wide_radius(seed, rows, columns, radius):
    x, y = noise(seed, rows, columns)
    exact, rough = dtw(x, y), fastdtw(x, y, radius, Progress())
    assert rough.cost >= exact.cost
    assert rough.path[[0, -1]].tolist() == exact.path[[0, -1]].tolist()
    assert fastdtw(x, y, max(rows, columns), Progress()).cost == exact.cost


def test_fastdtw_finds_the_exact_path_of_smooth_curves():
    time = np.linspace(0, 1, 1001)[:, None]
    x, y = np.sin([9, 14] * time), np.sin([9, 14] * time[:-1] ** 1.5)
    assert fastdtw(x, y, 10, Progress()).cost == dtw(x, y).cost
