import numpy as np
import pytest

from dctw_gui.core.errors import Cancelled, InputError
from dctw_gui.media.encoding import WRITTEN_VIDEO_SUFFIXES, media_writer
from dctw_gui.media.opening import open_recording
from dctw_gui.media.source import Source
from tests.media_files import bursts, numbered_picture, picture_number


@pytest.mark.parametrize("suffix", WRITTEN_VIDEO_SUFFIXES)
def test_picture_and_sound_come_back_in_step(tmp_path, suffix):
    samples = bursts(1.2, 48_000)
    with media_writer(path := tmp_path / f"a{suffix}", size=(65, 47), sample_rate=48_000) as writer:
        for k, block in enumerate(np.split(samples, 30)):
            writer.add_picture(numbered_picture(k, (65, 47)))
            writer.add_sound(block)
    video, sound = open_recording(Source(path)), open_recording(Source(path, "audio"))
    assert [picture_number(picture) for picture in video.pictures()] == list(range(30))
    np.testing.assert_allclose(video.times, np.arange(30) / 25, atol=0.001)
    assert sound.span[0] == pytest.approx(0, abs=0.001)
    assert np.corrcoef(sound.samples(48_000)[:50_000], samples[:50_000])[0, 1] > 0.95


def test_pictures_keep_their_own_times_and_shades(tmp_path):
    times = [0, 0.1, 0.11, 0.5]
    with media_writer(path := tmp_path / "a.mp4", size=(16, 16)) as writer:
        for seconds in times:
            writer.add_picture(
                np.full((16, 16), 30, np.uint8) if seconds else np.full((16, 16, 3), (200, 40, 90), np.uint8),
                seconds,
            )
    video = open_recording(Source(path))
    assert video.times == pytest.approx(times)
    np.testing.assert_allclose([p[8, 8] for p in video.pictures()][:2], [(200, 40, 90), (30, 30, 30)], atol=4)


def test_a_cancelled_export_leaves_nothing(tmp_path):
    with pytest.raises(Cancelled), media_writer(tmp_path / "a.mp4", size=(64, 48)) as writer:
        writer.add_picture(numbered_picture(0))
        raise Cancelled
    assert list(tmp_path.iterdir()) == []


def test_a_picture_does_not_go_in_a_sound_file(tmp_path):
    with (
        pytest.raises(InputError, match=r"video can be written as \.mp4"),
        media_writer(tmp_path / "a.wav", size=(2, 2)),
    ):
        pass
