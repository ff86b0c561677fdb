"""Kinematics over all frames at once, and which way is up. Quaternions are x, y, z, w."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.media.reading import distinct
from dctw_gui.media.recording import Joint, Motion
from dctw_gui.media.source import Source

IDENTITY = np.array([0.0, 0.0, 0.0, 1.0])
VALUES_PER_JOINT = 7  # a position and a quaternion
MOVES = ("Xposition", "Yposition", "Zposition")
TURNS = ("Zrotation", "Yrotation", "Xrotation")


def multiply(a: Floats, b: Floats) -> Floats:
    """The rotation b, followed by a."""
    (ax, ay, az, aw), (bx, by, bz, bw) = np.moveaxis(a, -1, 0), np.moveaxis(b, -1, 0)
    x = aw * bx + ax * bw + ay * bz - az * by
    y = aw * by + ay * bw + az * bx - ax * bz
    z = aw * bz + az * bw + ax * by - ay * bx
    return np.stack([x, y, z, aw * bw - ax * bx - ay * by - az * bz], -1)


def inverse(rotation: Floats) -> Floats:
    return rotation * np.array([-1, -1, -1, 1])


def rotate(rotation: Floats, vectors: Floats) -> Floats:
    twist = 2 * np.cross(rotation[..., :3], vectors)
    return vectors + rotation[..., 3:] * twist + np.cross(rotation[..., :3], twist)


def from_angles(axes: Sequence[int], radians: Floats) -> Floats:
    """The product, from left to right, of turns about `axes` by the (frames, axes) angles."""
    result = np.tile(IDENTITY, (len(radians), 1))
    for axis, angles in zip(axes, radians.T, strict=True):
        turn = np.zeros_like(result)
        turn[:, axis], turn[:, 3] = np.sin(angles / 2), np.cos(angles / 2)
        result = multiply(result, turn)
    return result


def sign_continuous(rotations: Floats) -> Floats:
    """q and -q are one rotation; choose in each frame the one nearer to the frame before."""
    flips = np.einsum("f...q,f...q->f...", rotations[1:], rotations[:-1]) < 0
    signs = np.cumprod(np.where(np.concatenate([rotations[:1, ..., 3] < 0, flips]), -1, 1), axis=0)
    return rotations * signs[..., None]


def rotations_at(rotations: Floats, frames: Floats) -> Floats:
    """At fractional frames: the short way from each frame to the next, at an even speed."""
    low = frames.astype(np.intp)
    before, after = rotations[low], rotations[np.minimum(low + 1, len(rotations) - 1)]
    likeness = (before * after).sum(-1, keepdims=True)
    turns, part = np.arccos(np.abs(likeness).clip(max=1)) / np.pi, (frames - low)[:, None, None]
    mixed = before * (1 - part) * np.sinc((1 - part) * turns)
    mixed += np.where(likeness < 0, -after, after) * part * np.sinc(part * turns)
    return mixed / np.linalg.norm(mixed, axis=-1, keepdims=True)


def world_rotations(parents: Sequence[int], rotations: Floats) -> Floats:
    """Parents come before their children, here and in every skeleton that the readers make."""
    world = rotations.copy()
    for joint, parent in enumerate(parents):
        if parent >= 0:
            world[:, joint] = multiply(world[:, parent], rotations[:, joint])
    return world


def forward_kinematics(parents: Sequence[int], offsets: Floats, rotations: Floats) -> Floats:
    """World positions from each joint's (frames, joints, 3) place and rotation in its parent's frame."""
    world = world_rotations(parents, rotations)
    positions = np.array(offsets, float)
    for joint, parent in enumerate(parents):
        if parent >= 0:
            positions[:, joint] = positions[:, parent] + rotate(world[:, parent], offsets[:, joint])
    return positions


def local_offsets(parents: Sequence[int], positions: Floats, rotations: Floats) -> Floats:
    """The inverse of `forward_kinematics`."""
    world = world_rotations(parents, rotations)
    offsets = np.array(positions, float)
    for joint, parent in enumerate(parents):
        if parent >= 0:
            offsets[:, joint] = rotate(inverse(world[:, parent]), positions[:, joint] - positions[:, parent])
    return offsets


def with_points(motion: Motion, kept: Sequence[int]) -> Motion:
    """Only some points. Each joint then hangs from its nearest ancestor that is kept."""
    fewer = replace(
        motion, positions=motion.positions[:, kept], points=tuple(motion.points[k] for k in kept), rig=None
    )
    if motion.parents is None or motion.rotations is None:
        return fewer
    place = {joint: k for k, joint in enumerate(kept)}
    parents = []
    for joint in kept:
        ancestor = motion.parents[joint]
        while ancestor >= 0 and ancestor not in place:
            ancestor = motion.parents[ancestor]
        parents.append(place.get(ancestor, -1))
    world = world_rotations(motion.parents, motion.rotations)[:, kept]
    above = np.where(np.array(parents)[:, None] >= 0, world[:, parents], IDENTITY)
    return replace(fewer, parents=tuple(parents), rotations=multiply(inverse(above), world))


def find_up_axis(positions: Floats, usual: int) -> int:
    """Judge from the points, since files state it wrongly or not at all; `usual` settles a close call.

    A body is mostly longest along the vertical. One that lies down still rests on the floor, which is at 0.
    """
    sample = positions[:: max(1, len(positions) // 300)]
    sample = sample[np.isfinite(sample[..., 0]).sum(1) > 1]
    if len(sample) == 0:
        return usual
    lowest = np.nanmin(sample, axis=1)
    extent = np.median(np.nanmax(sample, axis=1) - lowest, axis=0)
    low, high = np.percentile(lowest, [10, 90], axis=0)
    on_floor = (low > -0.01 * extent.max()) & (high < 0.08 * extent.max())
    if on_floor[usual] and not on_floor[np.argmax(extent)]:
        return usual
    extent[usual] *= 1.25
    return int(np.argmax(extent)) if extent.any() else usual


def posed(
    source: Source,
    times: Floats,
    names: Sequence[str],
    parents: Sequence[int],
    rig: Sequence[Joint],
    offsets: Floats,
    rotations: Floats,
) -> Motion:
    """The motion of a skeleton, from each joint's place and rotation in its parent's frame."""
    points = distinct(names)
    positions = forward_kinematics(parents, offsets, rotations)
    positions[np.isnan(positions).any(-1)] = np.nan
    return Motion(
        source=source,
        times=times,
        positions=positions,
        points=points,
        all_channels=points,
        up_axis=find_up_axis(positions, usual=1),
        parents=tuple(parents),
        rotations=sign_continuous(rotations),
        rig=tuple(rig),
    )


def markers(source: Source, times: Floats, names: Sequence[str], positions: Floats, usual_up: int) -> Motion:
    """The motion of loose markers. A jump to exactly zero is a gap."""
    lost = ~(np.abs(positions) < 1e12).all(-1)
    at_zero = (positions == 0).all(-1)
    positions = np.where((lost | (at_zero & ~at_zero.all(0)))[..., None], np.nan, positions)
    points = distinct(name or f"marker {k + 1}" for k, name in enumerate(names))
    up_axis = find_up_axis(positions, usual_up)
    return Motion(
        source=source, times=times, positions=positions, points=points, all_channels=points, up_axis=up_axis
    )
