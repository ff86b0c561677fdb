import numpy as np
import pytest

from dctw_gui.core.errors import InputError
from dctw_gui.core.timemap import TimeMap
from dctw_gui.media.map_file import read_map, write_map
from dctw_gui.media.source import Source

SECONDS = np.array([[0, np.nan], [0.04, 1.5], [0.08, 1.5], [np.nan, 2.25]])


def sources(*names):
    return [Source.parse(name) for name in names]


@pytest.mark.parametrize(
    ("names", "header"),
    [
        (("x/a.mp4", "y/b.wav"), "a.mp4,b.wav"),
        (("x/a.mp4", "y/a.mp4"), "x/a.mp4,y/a.mp4"),
        (("a.mp4#video", "a.mp4#audio"), "a.mp4#video,a.mp4#audio"),
        (("=a.mp4", "b, c.wav"), '\'=a.mp4,"b, c.wav"'),
        (("001", "2"), "001,2"),
    ],
)
def test_a_map_round_trips_in_any_order(tmp_path, names, header):
    write_map(path := tmp_path / "map.csv", TimeMap(SECONDS), sources(*names), {"confidence": np.ones(4)})
    assert path.read_text().splitlines()[:2] == [f"{header},confidence", "0.0,,1.0"]
    np.testing.assert_array_equal(read_map(path, sources(*names[::-1])).seconds, SECONDS[:, ::-1])
    np.testing.assert_array_equal(read_map(path, sources(names[1])).seconds, SECONDS[1:, 1:])


def test_a_file_aligned_with_itself(tmp_path):
    write_map(path := tmp_path / "map.csv", TimeMap(SECONDS), twice := sources("a.wav", "a.wav"))
    np.testing.assert_array_equal(read_map(path, twice).seconds, SECONDS)


def test_a_map_saved_by_a_spreadsheet_and_used_from_another_folder(tmp_path):
    (path := tmp_path / "map.csv").write_bytes(
        b"My map;\r\nX\\A.MP4;y/a.mp4\r\n0;\r\n;\r\n0,04;1,5\r\n0,08;1,5\r\n;2,25"
    )
    np.testing.assert_array_equal(read_map(path, sources("/d/x/a.mp4", "/d/y/a.mp4#video")).seconds, SECONDS)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a.mp4,c.wav\n0,0\n1,1\n", "no column for b.wav"),
        ("x/a.mp4,y/a.mp4,b.wav\n0,0,0\n1,1,1\n", "several columns"),
        ("a.mp4,b.wav\n0,2\n1,1\n", "go back"),
        ("a.mp4,b.wav\n0,\n1,\n", "no times for b.wav"),
        ("0,0\n1,1\n", "no header"),
    ],
)
def test_faulty_maps_are_refused(tmp_path, text, cause):
    (path := tmp_path / "map.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_map(path, sources("a.mp4", "b.wav"))


def test_a_map_never_overwrites_a_recording(tmp_path):
    (path := tmp_path / "a.csv").write_text("time,a\n")
    with pytest.raises(InputError, match="one of the inputs"):
        write_map(path, TimeMap(SECONDS), sources(path, "b.wav"))
