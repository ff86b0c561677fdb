"""A standing skeleton that gestures as it speaks, and opens its arms when it smiles."""

from pathlib import Path

import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.demo.performance import Performance
from dctw_gui.media.recording import Motion
from dctw_gui.media.skeleton import forward_kinematics, from_angles
from dctw_gui.media.source import Source

FPS = 50

# Each joint's parent and its offset in centimetres. Y is up, and the body faces +Z.
_TRUNK = {
    "Hips": ("", (0, 94, 0)),
    "Spine": ("Hips", (0, 20, 0)),
    "Chest": ("Spine", (0, 29, 0)),
    "Neck": ("Chest", (0, 6, 0)),
    "Head": ("Neck", (0, 7, 1)),
    "HeadTop": ("Head", (0, 18, 1)),
}
_LEFT_LIMBS = {
    "Arm": ("Chest", (18, -2, 0)),
    "ForeArm": ("Arm", (0, -29, 0)),
    "Hand": ("ForeArm", (0, -25, 0)),
    "Fingers": ("Hand", (0, -13, 0)),
    "UpLeg": ("Hips", (10, -4, 0)),
    "Leg": ("UpLeg", (1, -42, 0)),
    "Foot": ("Leg", (1, -41, 0)),
    "Toe": ("Foot", (3, -7, 14)),
}
_SIDES = {"Left": 1, "Right": -1}
_JOINTS = _TRUNK | {
    side + name: (parent if parent in _TRUNK else side + parent, (sign * x, y, z))
    for side, sign in _SIDES.items()
    for name, (parent, (x, y, z)) in _LEFT_LIMBS.items()
}


def body(performance: Performance, moments: Floats, path: Path) -> Motion:
    """A pose for each moment of the performance, at `FPS`."""
    names, angles = tuple(_JOINTS), _degrees(performance, moments)
    still = np.zeros(len(moments))
    rotations = np.stack(
        [
            from_angles((2, 1, 0), np.radians([still + angle for angle in angles.get(name, (0, 0, 0))]).T)
            for name in names
        ],
        axis=1,
    )
    parents = tuple(names.index(parent) if parent else -1 for parent, _ in _JOINTS.values())
    offsets = np.tile(np.array([offset for _, offset in _JOINTS.values()], float), (len(moments), 1, 1))
    positions = forward_kinematics(parents, offsets, rotations)
    feet = positions[:, [names.index("LeftFoot"), names.index("RightFoot")]].mean(1, keepdims=True)
    return Motion(
        source=Source(path),
        times=np.arange(len(moments)) / FPS,
        positions=positions - feet + np.array([0, 7, 0]),  # the feet stay planted, and the hips move
        points=names,
        parents=parents,
        rotations=rotations,
    )


def _degrees(performance: Performance, moments: Floats) -> dict[str, tuple[Floats | float, ...]]:
    """Each joint's roll, turn and forward bend."""
    (stress,), (smile,) = performance.stress.at(moments), performance.smile.at(moments)
    (jaw, spread, *_), (lean, turn, bow) = performance.speech.at(moments), performance.sway.at(moments)
    angles: dict[str, tuple[Floats | float, ...]] = {
        "Hips": (0, 5 * turn, 0),
        "Spine": (-2 * lean, 3 * turn, 1.5 * bow + 2 * stress),
        "Chest": (-lean, 0, 2 * stress - 6 * smile),
        "Neck": (0, -4 * turn, 5 * stress),
        "Head": (2 * turn, 0, 7 * stress - 3 * jaw - 7 * smile),
    }
    for (side, sign), raised in zip(_SIDES.items(), performance.hands.at(moments), strict=True):
        # The hands beat every syllable, a stressed one more, and widen with the vowels.
        beat = (0.6 + 0.4 * raised) * (stress + jaw) / 2
        angles |= {
            side + "Arm": (
                sign * (8 + 9 * raised + 17 * smile),
                sign * (38 * smile + 12 * beat + 9 * spread - 6),
                -14 * raised,
            ),
            side + "ForeArm": (0, 0, -18 - 34 * beat - 56 * raised - 16 * smile),
            side + "Hand": (sign * 14 * smile, 0, 8 * raised - 26 * beat),
            side + "UpLeg": (1.5 * lean, 0, -4 - 4 * stress),
            side + "Leg": (0, 0, 8 + 8 * stress),
            side + "Foot": (-1.5 * lean, -5 * turn, -4 - 4 * stress),
        }
    return angles
