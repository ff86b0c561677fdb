from contextlib import closing

import c3d
import numpy as np
import pytest

from dctw_gui.core.errors import InputError
from dctw_gui.labels.formats import read_labels
from dctw_gui.media.motion_writing import write_motion
from dctw_gui.media.opening import open_recording, streams_of
from dctw_gui.media.source import SettingNeeded, Source

LABEL_FOLDERS = ("audacity", "elan", "textgrid")
REFUSED = {
    "SOURCES.md": "is not video",
    "LICENCE.txt": "no column",
    "LICENSE.txt": "no column",
    "mocap-classes.csv": "no numbers",
    "02.asf": "skeleton without motion",
    "classification_masks.mat": "holds 186 arrays",
}
UP_AXES = {".c3d": 2, "golfswing1.c3d": 0, "bvh_test3.bvh": 2}


def test_every_file_opens_or_is_refused_with_its_cause(data):
    for path in sorted(path for path in data.rglob("*") if path.is_file()):
        labels = path.suffix in (".align", ".lab") or path.parent.name in LABEL_FOLDERS
        if labels:
            assert any(tier.segments for tier in read_labels(path)), path
        if labels or path.name in REFUSED:
            with pytest.raises(InputError, match=REFUSED.get(path.name, "holds labels")):
                open_recording(Source(path))
            continue
        for stream in streams_of(path) or [None]:
            recording = open_recording(Source(path, stream, rate=120 if path.suffix == ".amc" else None))
            assert recording.frames > 1 and recording.duration > 0, path
        if recording.kind == "motion":
            assert recording.up_axis == UP_AXES.get(path.name, UP_AXES.get(path.suffix, 1)), path


@pytest.mark.parametrize(
    ("name", "frames", "size"),
    [
        ("formats/video/sideways movie.mov", 25, (480, 640)),
        ("formats/video/iphone_rotated.mov", 66, (320, 568)),
        ("formats/video/face_noface.mov", 169, (960, 540)),
        ("formats/video/no_duration.webm", 74, (1280, 720)),
        ("talking/original/bbaf2n.mpg", 75, (360, 288)),
        ("weizmann/original/ido_run.avi", 36, (180, 144)),
    ],
)
def test_seeking_gives_the_streamed_picture(data, name, frames, size):
    video = open_recording(Source(data / name))
    streamed = list(video.pictures((48, 48)))
    assert (len(streamed), (video.width, video.height)) == (frames, size)
    with closing(video.reader()) as reader:
        for k in (frames - 1, 3, frames // 2, 12, 11):
            assert np.array_equal(reader.read(k, (48, 48)), streamed[k])


def test_one_take_as_amc_and_as_bvh(data, tmp_path):
    amc = open_recording(Source(data / "cmu-mocap/amc/02_01.amc", rate=120))
    bvh = open_recording(Source(data / "cmu-mocap/bvh/02_01.bvh"))
    # The BVH leaves out the bones of the thorax and wrists, so each arm is compared from its shoulder.
    np.testing.assert_allclose(amc.positions[:, :14], bvh.positions[1:, :14], atol=0.001)
    arms = [motion.positions[-343:, 25:28] - motion.positions[-343:, 24:25] for motion in (amc, bvh)]
    np.testing.assert_allclose(*arms, atol=0.001)
    write_motion(tmp_path / "a.bvh", amc)
    np.testing.assert_allclose(open_recording(Source(tmp_path / "a.bvh")).positions, amc.positions, atol=1e-4)


@pytest.mark.parametrize("name", ["dec_int.c3d", "pc_real.c3d"])
def test_c3d_agrees_with_the_c3d_package(data, name):
    motion = open_recording(Source(data / "formats/c3d" / name))
    with motion.source.path.open("rb") as file:
        _, points, analog = map(np.array, zip(*c3d.Reader(file).read_frames(), strict=True))
    np.testing.assert_allclose(
        motion.positions, np.where(points[..., 3:4] < 0, np.nan, points[..., :3]), atol=1e-3
    )
    np.testing.assert_allclose(motion.analog.values, np.concatenate(analog, axis=1).T, rtol=1e-6)


def test_silhouettes_open_as_video(data):
    path, channels = data / "weizmann/classification_masks.mat", ("original_masks.ido_run",)
    with pytest.raises(SettingNeeded, match="frame rate"):
        open_recording(Source(path, channels=channels))
    video = open_recording(Source(path, rate=25, channels=channels))
    assert (video.frames, video.width, video.height) == (36, 180, 144)
    assert set(np.unique(next(video.pictures(grey=True)))) == {0, 255}


def test_word_times_are_in_seconds(data):
    words = read_labels(data / "talking/grid_s1/bbaf2n.align")[0].segments
    assert (words[1].text, words[1].start, words[-1].end) == ("bin", 0.95, 2.98)
