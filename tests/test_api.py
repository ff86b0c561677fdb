import doctest

import numpy as np
import pytest

import dctw_gui
from dctw_gui import api
from tests.cli.running import RATE, curves, dctw, write_curves
from tests.media_files import bursts, make_video

SLOW, FAST = curves(np.arange(300) / RATE), curves(np.arange(200) * 1.5 / RATE)


def test_every_public_name_is_there_and_is_no_module():
    assert all(callable(getattr(dctw_gui, name)) for name in dctw_gui.__all__)
    assert dctw_gui.dtw(np.array([[0.0], [1], [3]]), np.array([[0.0], [3]])).cost == pytest.approx(1)
    with pytest.raises(AttributeError):
        dctw_gui.nothing  # noqa: B018


def test_the_example_in_the_docstring():
    assert doctest.testmod(api) == (0, 5)


@pytest.mark.parametrize("method", ["auto", "dtw", "ctw"])
def test_arrays_with_no_rate_count_in_frames(method):
    before = SLOW.copy()
    found = dctw_gui.align([SLOW, FAST], method)
    assert found.time_map.convert([30, 150, 270], 0, 1) == pytest.approx([20, 100, 180], abs=1)
    assert found.confidence > 0.5
    assert (before == SLOW).all()


def test_a_file_and_an_array_align_in_seconds(tmp_path):
    updates = []
    file = write_curves(tmp_path / "a.csv", start=2)
    found = dctw_gui.align([file, FAST], rate=[None, RATE], anchors=[(5, 2)], progress=updates.append)
    assert found.time_map.convert([5, 11], 0, 1) == pytest.approx([2, 6], abs=0.05)
    assert updates


def test_the_command_line_gives_the_same_map(tmp_path):
    files = write_curves(tmp_path / "a.csv"), write_curves(tmp_path / "b.csv", speed=1.3)
    dctw("align", *files, "-m", "ctw", "--start", "line", "-o", tmp_path / "map.csv")
    written = np.genfromtxt(tmp_path / "map.csv", delimiter=",", skip_header=1)[:, :2]
    np.testing.assert_allclose(
        dctw_gui.align(files, "ctw", start="line").time_map.seconds, written, atol=1e-6
    )


@pytest.mark.parametrize(
    ("recordings", "arguments", "cause"),
    [
        ([SLOW], {}, "at least 2"),
        ([], {}, "at least 2"),
        (SLOW, {"method": FAST}, "in one list"),
        ("a.csv", {"method": "b.csv"}, "in one list"),
        ([SLOW, FAST], {"anchors": (1, 2)}, "Each anchor is a row"),
        ([SLOW, None], {}, "array 2"),
        ([SLOW, np.array(3.0)], {}, "array 2"),
        ([SLOW, np.full((50, 2), np.nan)], {}, "array 2"),
        ([SLOW, "a.csv"], {}, "array 1: it needs a `rate`"),
        ([SLOW, FAST], {"rate": [25]}, "one for each of the 2"),
        ([SLOW, FAST], {"rate": 0}, "positive"),
        ([SLOW, FAST], {"colour": "red"}, "no option 'colour'"),
    ],
)
def test_bad_input_names_its_cause(recordings, arguments, cause):
    with pytest.raises(dctw_gui.InputError, match=cause):
        dctw_gui.align(recordings, **arguments)


def test_a_source_takes_text_and_alone_is_its_picture_and_its_sound(tmp_path):
    clip = make_video(tmp_path / "clip.mp4", frames=50, sound=bursts())
    seconds = dctw_gui.align(dctw_gui.Source(str(clip), trim=(0.5, 1.5)), "line").time_map.seconds
    np.testing.assert_allclose(seconds[[0, -1]], [[0.5, 0.5], [1.5, 1.5]], atol=0.1)


def test_pca_finds_the_axis_of_most_variance():
    scores = dctw_gui.pca(SLOW, 1)(SLOW)
    assert scores.var() == pytest.approx(np.linalg.eigvalsh(np.cov(SLOW.T, ddof=0))[-1])
