import os
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from dctw_gui.cli.recordings import entries_of
from dctw_gui.features.recipe import FeatureChoice, Region
from dctw_gui.labels.formats import read_labels
from dctw_gui.media.map_file import read_map
from dctw_gui.media.source import Source
from dctw_gui.project import running
from tests.cli.running import RATE, curves, dctw, read_csv, strict_json, write_curves
from tests.media_files import bursts, make_video

PAIR = ("a.csv", "b.csv")


@pytest.fixture(autouse=True)
def pair(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_curves(Path("a.csv"))
    write_curves(Path("b.csv"), start=1.25)


@pytest.fixture
def no_work(monkeypatch):
    monkeypatch.setattr(running, "features_of", lambda *_: pytest.fail("the work began"))


def test_the_map_and_the_signed_offset():
    result = dctw("align", *PAIR, "-o", "map.csv", "--json")
    facts = strict_json(result)
    assert (facts["method"], facts["offset_seconds"]) == ("auto", pytest.approx(1.25, abs=0.02))
    assert facts["confidence"] > 0.5
    assert "later in b.csv" in result.stderr
    assert "not trust" not in result.stderr
    assert list(read_csv(Path("map.csv"))[0]) == ["a.csv", "b.csv", "confidence"]
    swapped = dctw("align", "b.csv", "a.csv", "-m", "dtw", "--json")
    assert strict_json(swapped)["offset_seconds"] == pytest.approx(-1.25, abs=0.02)


def test_low_confidence_is_said_plainly():
    result = dctw("align", "a.csv", write_curves(Path("other.csv"), seed=1), "-m", "line", "-o", "map.csv")
    assert "do not trust" in result.stderr
    assert result.stdout == ""


def test_one_file_aligns_its_picture_with_its_sound():
    dctw("align", make_video(Path("clip.mp4"), sound=bursts()), "-m", "line", "-o", "map.csv")
    assert list(read_csv(Path("map.csv"))[0])[:2] == ["clip.mp4#video", "clip.mp4#audio"]


def test_anchors_and_method_options_reach_the_method():
    result = dctw(
        "align", *PAIR, "-m", "dtw", "--anchor", "4=7.25", "--band", "0.5", "-o", "map.csv", "--json"
    )
    assert strict_json(result)["options"] == {"band": 0.5}
    time_map = read_map(Path("map.csv"), [Source(Path(name)) for name in PAIR])
    assert np.abs(time_map.seconds - [4, 7.25]).max(1).min() < 1 / RATE


def test_a_missing_rate_names_the_flag_that_gives_it():
    np.save("bare.npy", curves(np.arange(600) / 50))
    assert "--rate" in dctw("align", "a.csv", "bare.npy", "--json", status=2).stderr
    result = dctw("align", "a.csv", "bare.npy", "--rate", "bare.npy=50", "-m", "line", "--json")
    assert strict_json(result)["offset_seconds"] == pytest.approx(0, abs=0.02)


def test_a_setting_goes_to_all_recordings_or_to_the_one_it_names():
    sources = [Source(Path("x/a=1.mp4"), "video"), Source(Path("b.c3d"))]
    settings = {
        "rate": ["2=100", "25"],
        "trim": ["x/a=1.mp4#video=1:2.5"],
        "channels": ["b.c3d=LTOE, RTOE"],
        "recipe": ["a=1.mp4=mouth"],
        "region": ["1=0,0.5,1,0.5"],
    }
    first, second = entries_of(sources, settings)
    assert first.source == replace(sources[0], rate=25, trim=(1, 2.5))
    assert first.features == FeatureChoice("mouth", Region(0, 0.5, 1, 0.5))
    assert second.source == replace(sources[1], rate=100, channels=("LTOE", "RTOE"))
    assert second.features == FeatureChoice()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-o ./b.csv", "one of the inputs"),
        ("-o nowhere/map.csv", "there is no folder"),
        ("-o .", "this is a folder"),
        ("", "-o map.csv"),
        pytest.param("-o " + "x" * 300, "too long", id="long name"),
        ("--json -m magic", "no method 'magic'"),
        ("--json -m line --rounds 3", "--rounds is not an option of line"),
        ("--json -m ctw --rounds many", "'rounds' must be a whole number"),
        ("--json -m ctw --start middle", "one of search, line"),
        ("--json --anchor 1:2", "1.20=3.45"),
        ("--json --anchor 1=2=3", "at most all 2"),
        ("--json --rate nan", "--rate takes FPS"),
        ("--json --rate c.csv=25", "'c.csv' is not one of the recordings"),
        ("--json --trim 2:1", "--trim takes START:END"),
        ("--json --region 10,20,64,64", "fractions"),
        ("--json --model a.csv", "a.csv: is cut short, damaged or not"),
    ],
)
def test_bad_arguments_are_refused_before_any_work(no_work, arguments, cause):
    assert cause in dctw("align", *PAIR, *arguments.split(), status=2).stderr


@pytest.mark.parametrize("content", [None, "", "not a table", "time,a\n0,1\n1,1\n2,1\n3,1\n4,1\n"])
def test_a_bad_file_is_named_and_the_old_map_is_kept(content):
    if content is not None:
        Path("bad.csv").write_text(content)
    Path("map.csv").write_text("old")
    assert "bad.csv" in dctw("align", "a.csv", "bad.csv", "-o", "map.csv", status=2).stderr
    assert Path("map.csv").read_text() == "old"


def test_ctrl_c_stops_cleanly(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(running, "run_method", interrupted)
    assert dctw("align", *PAIR, "-o", "map.csv", status=130).stderr == "Stopped.\n"
    assert not Path("map.csv").exists()


@pytest.mark.parametrize("name", ["out.eaf", "out.TextGrid", "out.csv", "out.txt"])
def test_labels_are_carried_through_a_map(name):
    Path("map.csv").write_text("b.csv,a.csv\n1,0\n9,4\n")
    Path("words.txt").write_text("1\t2\tŋä\n5\t6\tlost\n", encoding="utf-8")
    result = dctw("transfer", "words.txt", "--map", "map.csv", "--from", "a.csv", "--to", "b.csv", "-o", name)
    (tier,) = read_labels(Path(name))
    assert [(label.start, label.end, label.text) for label in tier.proposals] == [(3, 5, "ŋä")]
    assert "1 of the 2 labels" in result.stderr


@pytest.mark.parametrize("name", ["fixed.mp4", "work.dctw", "map.XLSX", "-"])
def test_a_map_is_not_written_under_the_name_of_another_format(name, no_work):
    Path(name).write_text("kept")
    assert name in dctw("align", *PAIR, "-o", name, status=2).stderr
    assert Path(name).read_text() == "kept"


def test_a_file_with_nothing_to_align_it_with_is_named(no_work):
    assert "a.csv: there is nothing to align it with" in dctw("align", "a.csv", "--json", status=2).stderr


def test_a_device_that_is_not_there_is_refused(no_work, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    assert "'cuda' is not available" in dctw("align", *PAIR, "--device", "cuda", "--json", status=2).stderr


def test_messages_tell_files_of_one_name_apart():
    other = write_curves(Path("late/a.csv"))
    message = dctw("align", "a.csv", other, "--anchor", "1=99", "--json", status=2).stderr
    assert f"outside {other}" in message


def test_an_unnamed_rising_column_is_told_both_flags():
    np.savetxt("plain.csv", np.column_stack([np.arange(50) * 0.5, curves(np.arange(50.0))]), delimiter=",")
    message = dctw("info", "plain.csv", status=2).stderr
    assert "--time-unit" in message and "--rate" in message


def test_a_project_is_not_called_a_damaged_recording():
    Path("work.dctw").write_bytes(b"PK")
    assert "is a project" in dctw("info", "work.dctw", status=2).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only Unicode names")
def test_a_name_in_an_old_encoding_goes_through_every_step():
    name = write_curves(Path(os.fsdecode(b"caf\xe9.csv")), start=1)
    Path("words.txt").write_text("2\t3\tword\n")
    assert "caf" in dctw("info", name).stdout
    dctw("align", "a.csv", name, "-m", "line", "-o", "map.csv")
    dctw("transfer", "words.txt", "--map", "map.csv", "--from", "a.csv", "--to", name, "-o", "words.eaf")
    assert read_labels(Path("words.eaf"))[0].proposals[0].start == pytest.approx(3, abs=0.01)
