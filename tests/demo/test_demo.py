import numpy as np
import pytest

from dctw_gui.core.labels import PHASES
from dctw_gui.core.progress import Progress
from dctw_gui.core.timemap import TimeMap
from dctw_gui.demo.make import make_demo
from dctw_gui.demo.performance import talk
from dctw_gui.demo.smiles import make_smile
from dctw_gui.features.survey import survey
from dctw_gui.media.opening import open_recording
from dctw_gui.media.source import Source
from dctw_gui.project.demo_document import demo_document
from dctw_gui.project.document import Request
from dctw_gui.project.running import execute
from dctw_gui.warping.metrics import error_ms


def test_the_default_method_finds_the_demos_true_map():
    document = demo_document(Progress())
    truth = document.truth.alignment.time_map
    run = execute(document, Request(), Progress())
    assert run.recipes[0] == "mouth"
    assert error_ms(TimeMap(truth.seconds[[0, -1]]), truth) > 300
    assert error_ms(run.alignment.time_map, truth) < 40
    assert run.alignment.confidence > 0.5
    written = [entry.source.path.stat().st_mtime_ns for entry in document.entries]
    assert [entry.source.path.stat().st_mtime_ns for entry in demo_document(Progress()).entries] == written


def test_a_seed_decides_the_files_and_the_voice_sounds_where_its_syllables_are(tmp_path):
    first, again, other = (
        make_demo(tmp_path / name, Progress(), 6, seed, ["voice"])
        for name, seed in zip("abc", (1, 1, 2), strict=True)
    )
    assert first.paths[0].read_bytes() == again.paths[0].read_bytes() != other.paths[0].read_bytes()
    samples = open_recording(Source(first.paths[0])).samples(16_000)
    spoken = np.zeros(len(samples), bool)
    for syllable in first.tiers[0][1].segments:
        spoken[round(syllable.start * 16_000) : round(syllable.end * 16_000)] = True
    assert samples[spoken].std() > 5 * samples[~spoken].std()


@pytest.mark.parametrize("seconds", [1, 7, 600])
def test_a_performance_of_any_length_has_rising_keys_and_whole_phases(seconds):
    performance = talk(seconds, np.random.default_rng(seconds))
    for track in (
        performance.speech,
        performance.stress,
        performance.smile,
        performance.blink,
        performance.hands,
    ):
        assert (np.diff(track.times) > 0).all()
    phases = performance.tiers[0].segments
    assert (phases[0].start, phases[-1].end, phases[-1].text) == (0, seconds, "neutral")


@pytest.mark.parametrize("seed", [1, 2])
def test_a_smile_clip_shows_a_face_that_changes_with_its_phases(tmp_path, seed):
    tier = make_smile(tmp_path / "smile.mp4", seed)
    video = open_recording(Source(tmp_path / "smile.mp4"))
    assert [segment.text for segment in tier.segments] == [*PHASES, "neutral"]
    assert survey(video, Progress()) is not None
    mouths = np.stack(list(video.pictures(grey=True)))[:, 112:134, 104:136]
    teeth = np.percentile(mouths, 95, axis=(1, 2))
    neutral, _, apex, *_ = (teeth[video.frame_at((s.start + s.end) / 2)] for s in tier.segments)
    assert apex > neutral + 10
