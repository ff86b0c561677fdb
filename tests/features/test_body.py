from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from dctw_gui.core.errors import InputError
from dctw_gui.core.progress import Progress
from dctw_gui.features.extract import extract
from dctw_gui.features.recipe import FeatureChoice
from tests.features.films import features, likeness
from tests.media_files import bvh_text, marker_motion, wandering

ROOT = "Xposition Yposition Zposition Yrotation Xrotation Zrotation"


def dance(frames=120):
    return 20 * wandering(frames, 18)


def skeleton(path, values, recipe="auto"):
    path.write_text(bvh_text(values, root=ROOT))
    return features(path, recipe)


def pose(motion):
    return extract(motion, FeatureChoice(), Progress())


def test_place_and_heading_do_not_matter_to_a_skeleton(tmp_path):
    moved = dance()
    moved[:, :4] += [300, 5, -200, 170]
    moved[:, 0] += np.arange(120)
    first, second = skeleton(tmp_path / "a.bvh", dance()), skeleton(tmp_path / "b.bvh", moved)
    assert first.comparable_with(second)
    assert len(first.channels) == first.values.shape[1]
    assert np.allclose(first.values, second.values, atol=1e-3)


def test_unit_place_heading_and_up_axis_do_not_matter_to_markers():
    motion = marker_motion()
    turn = Rotation.from_euler("zx", [130, -90], degrees=True).as_matrix()
    other = replace(motion, positions=motion.positions @ turn.T / 1000 + 7, up_axis=1)
    assert np.allclose(pose(motion).values, pose(other).values, atol=1e-3)


def test_a_faster_take_has_the_same_joints(tmp_path):
    slow, fast = (skeleton(tmp_path / f"{step}.bvh", dance()[::step], "joints").values for step in (1, 3))
    assert np.allclose(slow[::3], fast, atol=0.03)


def test_a_joint_that_turns_full_circle_never_jumps(tmp_path):
    values = dance()
    values[:, 9] = (np.arange(120) * 7 + 180) % 360 - 180
    rotations = skeleton(tmp_path / "a.bvh", values, "quaternions").values
    assert np.abs(np.diff(rotations, axis=0)).max() < 0.1
    assert np.allclose(np.linalg.norm(rotations.reshape(120, -1, 4), axis=2), 1)


@pytest.mark.parametrize("blend", [[1.0], [1.0, 1.0, 1.0], [1, 0.85, 0.7, 0.55, 0.4, 0.25, 0.1]])
def test_an_added_first_pose_is_left_out(tmp_path, blend):
    values = dance() / 2
    values[: len(blend), [6, 12, 15]] += np.outer(blend, [120, 120, -120])
    found = skeleton(tmp_path / "a.bvh", values)
    assert abs(found.times[0] * 30 - len(blend)) < 1.01
    assert found.times[0] > 0
    assert "added pose" in found.notes[0]


def test_a_gap_in_a_travelling_marker_is_filled_and_reported():
    motion = marker_motion(200)
    whole = replace(motion, positions=motion.positions + np.outer(np.arange(200) ** 2, [1, 0, 0])[:, None])
    positions = whole.positions.copy()
    positions[:4, 0] = positions[100:106, 3] = np.nan
    found = pose(replace(whole, positions=positions))
    assert likeness(found.values, pose(whole).values) > 0.98
    assert "10 of 200 frames" in found.notes[0]


def test_a_single_marker_keeps_its_path():
    motion = marker_motion(markers=1)
    assert likeness(pose(motion).values[:, :3], motion.positions[:, 0]) > 0.999


@pytest.mark.parametrize(("value", "cause"), [(np.nan, "no valid positions"), (3.0, "constant")])
def test_motion_with_nothing_to_align_is_refused(value, cause):
    motion = marker_motion()
    with pytest.raises(InputError, match=rf"markers\.c3d: .*{cause}"):
        pose(replace(motion, positions=np.full_like(motion.positions, value)))
