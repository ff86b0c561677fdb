import re

import numpy as np
import pytest
from scipy.io import savemat

from dctw_gui.core.errors import InputError
from dctw_gui.media.motion_writing import write_motion
from dctw_gui.media.opening import open_recording
from dctw_gui.media.source import Source
from tests.media_files import (
    bursts,
    make_bvh,
    make_sound,
    make_table,
    make_video,
    marker_motion,
    wandering,
    write_sound,
)

MAKERS = {
    "a.mp4": make_video,
    "streamable.mp4": lambda path: make_video(path, 300, container_options={"movflags": "faststart"}),
    "a.mkv": make_video,
    "a.avi": make_video,
    "a.ts": make_video,
    "a.m2ts": make_video,
    "a.flv": make_video,
    "a.wmv": lambda path: make_video(path, codec="wmv2", options={}),
    "a.mpg": lambda path: make_video(path, codec="mpeg2video", options={}),
    "a.wav": make_sound,
    **dict.fromkeys(("a.flac", "a.mp3", "a.ogg", "a.m4a"), lambda path: write_sound(path, bursts(), 16_000)),
    "a.bvh": make_bvh,
    **dict.fromkeys(("a.c3d", "a.trc"), lambda path: write_motion(path, marker_motion())),
    "a.npy": lambda path: np.save(path, wandering(50, 3)),
    "a.npz": lambda path: np.savez(path, x=wandering(50, 3)),
    "a.mat": lambda path: savemat(path, {"x": wandering(50, 3)}, do_compression=True),
}


def refusal(path, **settings):
    with pytest.raises(InputError, match=re.escape(path.name)) as refused:
        open_recording(Source(path, rate=25, **settings))
    return str(refused.value).removeprefix(f"{path}: ")


@pytest.mark.parametrize("name", MAKERS)
def test_missing_empty_foreign_and_cut_files(tmp_path, name):
    path = tmp_path / name
    assert "no such file" in refusal(path)
    MAKERS[name](path)
    assert open_recording(Source(path, rate=25)).frames > 1
    whole = path.read_bytes()
    for share in (0.6, 0.9):
        path.write_bytes(whole[: int(len(whole) * share) | 1])
        assert "cut short" in refusal(path)
    path.write_bytes(b"")
    assert "empty" in refusal(path)
    path.write_text("Dear colleague,\nthe recording follows.\n")
    assert " not " in refusal(path)


def test_a_folder_of_nothing(tmp_path):
    assert "no numbered pictures" in refusal(tmp_path)


def test_what_a_file_does_not_have(tmp_path):
    video, table = make_video(tmp_path / "a.mp4", 5), make_table(tmp_path / "a.csv")
    assert refusal(video, stream="audio") == "has no sound."
    assert refusal(make_sound(tmp_path / "a.wav"), stream="video") == "has no picture."
    assert "no channel named 'z'. It has: a, b, c, d" in refusal(table, channels=("z",))
    assert "nothing of it lies from 5 to 6 s" in refusal(table, trim=(5, 6))
    assert "no samples" in refusal(make_sound(tmp_path / "none.wav", np.zeros(0)))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.mp4", "ffconcat version 1.0\nfile a.ts\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\na.ts\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_cannot_open_other_files(tmp_path, name, text):
    make_video(tmp_path / "a.ts")
    (tmp_path / name).write_text(text)
    assert "is not video" in refusal(tmp_path / name)


def test_a_name_is_never_taken_for_a_protocol(tmp_path, monkeypatch):
    make_sound(tmp_path / "concat:a%d.wav")
    monkeypatch.chdir(tmp_path)
    assert open_recording(Source.parse("concat:a%d.wav")).duration == 2


def test_a_file_is_remembered_until_it_changes(tmp_path):
    source = Source(make_table(tmp_path / "a.csv", 10))
    assert open_recording(source) is open_recording(source)
    make_table(source.path, 20)
    assert open_recording(source).frames == 20


def test_a_name_too_long_for_the_system_gets_a_message():
    with pytest.raises(InputError, match="too long"):
        open_recording(Source.parse("a" * 5000 + ".mp4#audio"))
