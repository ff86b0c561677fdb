"""A body's motion with its place, its heading, its size and any added first pose taken away."""

import re
from dataclasses import dataclass

import numpy as np

from dctw_gui.core.arrays import Bools, Floats
from dctw_gui.core.errors import InputError
from dctw_gui.features.shaping import fill_gaps, gap_notes, require_frames
from dctw_gui.media.recording import Motion

LEAD_IN_FRAMES = 16
"""An added pose, and the blend out of it, lie within this many frames of the start."""
HEADING_SECONDS = 0.25
LEFT = re.compile(r"left|(?<![a-z])l|l(?![a-z])")


@dataclass(frozen=True, eq=False)
class Posture:
    first: int
    """The first frame of real motion. The arrays start there."""
    times: Floats
    points: Floats
    """(frames, points, 3): forwards, to the left and up from the body's centre, in units of its radius."""
    height: Floats
    """Of the centre, against its usual height, in the same unit."""
    heading: Floats
    """Radians about the up axis, without jumps."""
    notes: tuple[str, ...]


def posture_of(motion: Motion, *, steady: bool = False) -> Posture:
    """A `steady` heading survives somersaults, but makes the posture depend on how fast the body turns."""
    known = np.isfinite(motion.positions.sum(2))
    present = known.any(0)
    if not present.any():
        raise InputError(
            f"{motion.name}: it holds no valid positions; every point is missing in every frame."
        )
    # Rolling the axes puts the up axis last and keeps them right-handed.
    world = bridged(np.roll(motion.positions[:, present], 2 - motion.up_axis, axis=2), motion.times)
    first = lead_in(world) if motion.parents else 0
    require_frames(motion.frames - first, motion.name)
    world = world[first:]

    body = body_points(world)
    # One or two points have no posture: their path is all there is.
    whole = body.sum() >= 3
    centre = world[:, body].mean(1 if whole else (0, 1), keepdims=True)
    points = np.zeros((len(world), len(motion.points), 3), np.float32)
    points[:, present] = (world - centre) * body[:, None]
    radius = float(np.median(np.sqrt((points**2).sum((1, 2)) / body.sum()))) or 1.0
    points /= radius

    flat = points[..., 0] + 1j * points[..., 1]
    leftwards = flat @ side_weights(motion.points, points)
    if steady:
        from scipy.ndimage import gaussian_filter1d

        leftwards = gaussian_filter1d(leftwards, HEADING_SECONDS / motion.step)
    heading = (np.unwrap(np.angle(leftwards)) - np.pi / 2) * whole
    flat *= np.exp(-1j * heading)[:, None]
    points[..., 0], points[..., 1] = flat.real, flat.imag

    height = world[:, body, 2].mean(1) / radius
    height -= np.median(height)
    notes = gap_notes(known[first:, present], "Markers were missing")
    if first:
        notes += (
            f"It opens with an added pose, so its first {first} of {motion.frames} frames were left out.",
        )
    return Posture(first, motion.times[first:], points, height, heading, notes)


def bridged(points: Floats, times: Floats) -> Floats:
    """Fill gaps so that a missing marker travels with the rest of the body."""
    if np.isfinite(points).all():
        return points
    steps = np.diff(points, axis=0)
    travel = np.nansum(steps, 1) / np.maximum(np.isfinite(steps).sum(1), 1)
    path = np.concatenate([np.zeros((1, 3)), np.cumsum(travel, 0)])[:, None]
    return fill_gaps((points - path).reshape(len(points), -1), times).reshape(points.shape) + path


def body_points(world: Floats) -> Bools:
    """Which points belong to the body: not a root that is fixed at the origin while the others move."""
    moves = np.ptp(world, axis=0).any(1)
    fixed_at_origin = ~moves & ~world[0].any(1)
    return ~fixed_at_origin if moves.any() else np.ones(len(moves), bool)


def lead_in(world: Floats) -> int:
    """How many frames at the start are an added pose, such as a T-pose, or the leap out of it."""
    opening = world[: 8 * LEAD_IN_FRAMES]
    if len(opening) < LEAD_IN_FRAMES + 4:
        return 0
    shape = opening - opening.mean(1, keepdims=True)
    steps = np.sqrt((np.diff(shape, axis=0) ** 2).mean((1, 2)))
    early, usual = steps[:LEAD_IN_FRAMES], np.percentile(steps[LEAD_IN_FRAMES:], 90)
    if early.max() <= max(3 * usual, 0.05 * shape.std()):
        return 0
    return 1 + int(np.flatnonzero(early > max(2 * usual, 0.02 * early.max()))[-1])


def side_weights(names: tuple[str, ...], points: Floats) -> Floats:
    """Weights whose sum over the points leads from the body's right to its left."""
    plain = [name.lower().rpartition(":")[2] for name in names]
    weights = np.zeros(len(names), np.float32)
    for left, name in enumerate(plain):
        for side in LEFT.finditer(name):
            twin = name[: side.start()] + ("right" if side[0] == "left" else "r") + name[side.end() :]
            if twin in plain:
                right = plain.index(twin)
                apart = np.linalg.norm(points[:, left] - points[:, right], axis=1)
                # Hips and shoulders keep their distance, and so say more than hands and feet do.
                weights[[left, right]] = np.array([1, -1]) / (apart.var() + 1e-3)
    # Without sides in the names, any fixed mix of points turns with the body, and in the same way each time.
    return weights if weights.any() else np.linspace(-1, 1, len(names), dtype=np.float32)


def joint_rotations(motion: Motion, posture: Posture) -> Floats:
    """Unit quaternions (frames, joints, 4) that never flip sign, with the heading taken off the top joint."""
    assert motion.rotations is not None and motion.parents is not None
    rotations = motion.rotations[posture.first :].astype(np.float64)
    from scipy.spatial.transform import Rotation

    unturn = Rotation.from_rotvec(-np.outer(posture.heading, np.eye(3)[motion.up_axis]))
    turning = np.ptp(rotations, axis=0).any(1)
    parents = np.array(motion.parents)
    for top in np.flatnonzero(parents < 0):
        while not turning[top] and (parents == top).sum() == 1:
            top = np.argmax(parents == top)
        rotations[:, top] = (unturn * Rotation.from_quat(rotations[:, top])).as_quat()
    flips = np.where((rotations[1:] * rotations[:-1]).sum(2) < 0, -1, 1)
    rotations[1:] *= np.cumprod(flips, 0)[..., None]
    rotations *= np.where(rotations[..., 3].mean(0) < 0, -1, 1)[:, None]
    return rotations.astype(np.float32)
