import numpy as np
import pytest

from dctw_gui.core.errors import Cancelled, InputError
from dctw_gui.core.progress import Progress
from dctw_gui.features.extract import extract
from dctw_gui.features.recipe import FeatureChoice, Region
from tests.features.films import FINE, centres, chosen, features, leading, likeness, opened, talking
from tests.media_files import make_sound, make_video, wandering

FRAMES = 40
OPENINGS = 0.5 + 0.5 * np.sin(np.arange(FRAMES) ** 1.3 / 4)
PATH = [160, 150] + 50 * wandering(FRAMES, 2, seed=1)


def film(path, *args, **kwargs):
    return make_video(path, pictures=talking(*args, **kwargs), options=FINE)


@pytest.fixture(scope="module")
def still(tmp_path_factory):
    return film(tmp_path_factory.mktemp("still") / "still.mp4", OPENINGS, [160, 150])


def test_the_mouth_features_follow_the_mouth(still):
    found = features(still, "mouth")
    assert abs(likeness(leading(found.values), OPENINGS)) > 0.95
    assert found.values.dtype == np.float32
    assert np.allclose(found.times, np.arange(FRAMES) / 25)
    assert not found.notes


def test_a_shaking_zooming_rolling_camera_changes_little(still, tmp_path):
    jolts = np.random.default_rng(0).normal(0, 4, (FRAMES, 2))
    zoom, roll = np.linspace(0.8, 1.3, FRAMES), 10 * np.sin(np.arange(FRAMES) / 6)
    moving = film(tmp_path / "a.mp4", OPENINGS, PATH + jolts, scales=zoom, angles=roll)
    assert likeness(features(moving, "mouth").values, features(still, "mouth").values) > 0.9


def test_tracking_is_steady_to_a_fraction_of_a_pixel(tmp_path):
    misses = centres(film(tmp_path / "a.mp4", OPENINGS, PATH), "mouth") - PATH
    assert np.abs(misses.mean(0)).max() < 8
    assert misses.std(0).max() < 0.25


@pytest.mark.parametrize(
    ("size", "place", "scale", "angle"), [((960, 540), (840, 120), 0.6, 0), ((320, 240), (150, 160), 1.2, 25)]
)
def test_a_small_or_tilted_face_is_found(tmp_path, size, place, scale, angle):
    path = film(tmp_path / "a.mp4", OPENINGS[:8], place, size, scale, angle)
    assert np.abs(centres(path, "mouth") - place).max() < 8 * scale


def test_a_cut_is_followed_and_a_stretch_without_a_face_is_reported(tmp_path):
    places = np.repeat([[np.nan] * 2, [80, 150], [240, 130], [np.nan] * 2, [100, 170]], [4, 8, 8, 11, 9], 0)
    path = film(tmp_path / "a.mp4", OPENINGS, places)
    misses = centres(path, "mouth") - places
    assert np.array_equal(np.isnan(misses), np.isnan(places))
    assert np.nanstd(misses, 0).max() < 0.5
    found = features(path, "mouth")
    assert np.isfinite(found.values).all()
    assert "15 of 40 frames" in found.notes[0]


def test_a_larger_poster_is_passed_over(tmp_path):
    (poster,) = talking([0.0], [160, 160], scales=1.3)
    pictures = [np.hstack([poster, live]) for live in talking(OPENINGS[:12], [160, 150], scales=0.8)]
    path = make_video(tmp_path / "a.mp4", pictures=pictures, options=FINE)
    assert np.abs(centres(path, "auto")[:, 0] - 480).max() < 8


def test_a_drawn_region_is_tracked_both_ways_from_its_moment(tmp_path):
    path, (x, y) = film(tmp_path / "a.mp4", OPENINGS, PATH), PATH[25]
    eyes = Region((x - 35) / 320, (y - 60) / 240, 70 / 320, 30 / 240)
    assert np.abs(centres(path, "auto", region=eyes, region_seconds=1.0) - (PATH - [0, 45])).max() < 1


def test_a_region_outside_the_picture_is_refused(still):
    with pytest.raises(InputError, match=r"still\.mp4: the drawn region"):
        features(still, region=Region(1.2, 0, 0.5, 0.5))


def test_auto_looks_at_the_other_recordings(still, tmp_path):
    sound, faceless = make_sound(tmp_path / "a.wav"), make_video(tmp_path / "b.mp4")
    assert chosen(still, sound) == ["mouth", "speech"]
    assert chosen(still, faceless) == ["face", "scene"]
    assert chosen(still, sound, wanted="pixels") == ["pixels", "speech"]
    assert chosen(still, still, wanted="pixels", recipes=["mouth", "auto"]) == ["mouth", "pixels"]


def test_asking_for_a_face_where_there_is_none(tmp_path):
    with pytest.raises(InputError, match=r"b\.mp4: no face was found"):
        features(make_video(tmp_path / "b.mp4"), "face")


def test_the_papers_face_features(still):
    crops = features(still, "pixels")
    assert (crops.picture_shape, crops.values.shape) == ((40, 40), (FRAMES, 1600))
    white = features(still, "face-pca").values
    assert np.allclose(white.T @ white / FRAMES, np.eye(white.shape[1]), atol=0.01)


def test_cancelling_stops_the_tracking(still):
    updates = []

    def cancel_when_tracking(update):
        updates.append(update)
        if update.message.startswith("Tracking"):
            progress.cancel()

    progress = Progress(cancel_when_tracking)
    with pytest.raises(Cancelled):
        extract(opened(still), FeatureChoice("mouth"), progress)
    assert updates[-1].fraction < 0.5


def test_real_faces_are_seen_throughout(data):
    for name in ("talking/grid_others/lbbc2a.mp4", "faces/smiles/liveportrait_d0.mp4"):
        found = features(data / name)
        assert (found.space, found.notes) == ("face", ())
