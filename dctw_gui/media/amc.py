"""Acclaim motion (AMC) with its skeleton (ASF), which must lie in the same folder."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.core.errors import InputError
from dctw_gui.media import limits
from dctw_gui.media.cells import finite_number
from dctw_gui.media.reading import read_lines, require_rising
from dctw_gui.media.recording import Joint, Motion
from dctw_gui.media.skeleton import (
    MOVES,
    TURNS,
    VALUES_PER_JOINT,
    from_angles,
    inverse,
    multiply,
    posed,
    rotate,
)
from dctw_gui.media.source import Source

_FREEDOMS = {"tx", "ty", "tz", "rx", "ry", "rz", "l"}
_RATE = re.compile(r":samples-per-second\s+(\S+)")


@dataclass
class _Bone:
    name: str = ""
    direction: Floats = field(default_factory=lambda: np.zeros(3))
    length: float = 0.0
    axis: Floats = field(default_factory=lambda: np.zeros(3))
    axis_order: str = "xyz"
    freedoms: tuple[str, ...] = ()
    children: list[str] = field(default_factory=list)


@dataclass
class _Skeleton:
    bones: dict[str, _Bone]
    root_position: Floats = field(default_factory=lambda: np.zeros(3))
    degrees: bool = True


def read_amc(source: Source) -> Motion:
    """Each point is where its bone starts, so that a joint's rotation moves its children, as in BVH."""
    path = source.path
    lines = read_lines(path)
    skeleton_path = _find_skeleton(path, lines)
    skeleton = _read_asf(skeleton_path)
    bones, parents = _depth_first(skeleton_path, skeleton.bones)
    numbers, values = _read_frames(path, lines, bones)
    keywords = [line.strip().lower() for line in lines[:50]]
    degrees = ":degrees" in keywords or (skeleton.degrees and ":radians" not in keywords)
    offsets = np.zeros((len(numbers), len(bones), 3))
    rotations = np.empty((len(numbers), len(bones), 4))
    rig = []
    for k, (bone, parent) in enumerate(zip(bones, parents, strict=True)):
        own = np.array(values[bone.name], float).reshape(len(numbers), len(bone.freedoms))
        channels = dict(zip(bone.freedoms, own.T, strict=True))
        frame = _turned(
            dict(zip(("rx", "ry", "rz"), bone.axis[:, None], strict=True)),
            ["r" + a for a in bone.axis_order],
            skeleton.degrees,
            1,
        )
        turn = _turned(channels, [name for name in bone.freedoms if name[0] == "r"], degrees, len(numbers))
        rotations[:, k] = multiply(multiply(frame, turn), inverse(frame))
        rest = bones[parent].direction * bones[parent].length if parent >= 0 else skeleton.root_position
        shift = np.column_stack([channels.get("t" + axis, np.zeros(len(numbers))) for axis in "xyz"])
        offsets[:, k] = rest + (rotate(frame, shift) if parent >= 0 else shift)
        tips = () if bone.children else (tuple(bone.direction * bone.length),)
        rig.append(Joint(tuple(rest), MOVES + TURNS if parent < 0 or shift.any() else TURNS, tips))
    stated = next((finite_number(path, m[1]) for line in keywords if (m := _RATE.match(line))), 0)
    times = (numbers - numbers[0]) / (stated if stated > 1e-6 else source.given_rate())
    require_rising(path, times)
    return posed(source, times, [bone.name for bone in bones], parents, rig, offsets, rotations)


def _turned(angles: dict[str, Floats], order: list[str], degrees: bool, frames: int) -> Floats:
    """Turns about fixed axes, the first in `order` applied first."""
    columns = np.array([angles[name] for name in reversed(order)]).reshape(len(order), frames).T
    return from_angles(
        ["xyz".index(name[1]) for name in reversed(order)], np.radians(columns) if degrees else columns
    )


def _find_skeleton(path: Path, lines: list[str]) -> Path:
    """Try the same name, the name in the motion's first line, and the subject's (02 for 02_01)."""
    found = {file.stem.lower(): file for file in path.parent.iterdir() if file.suffix.lower() == ".asf"}
    named = re.split(r"[\\/ ]", lines[0].strip().lower())[-1].removesuffix(".asf")
    for stem in (path.stem.lower(), named, path.stem.lower().partition("_")[0]):
        if stem in found:
            return found[stem]
    if len(found) == 1:
        return found.popitem()[1]
    raise InputError(f"{path}: needs its skeleton. Put that in the same folder, named {path.stem}.asf.")


def _read_asf(path: Path) -> _Skeleton:
    root = _Bone("root", freedoms=("tx", "ty", "tz", "rx", "ry", "rz"))
    skeleton = _Skeleton({"root": root})
    section, bone = "", _Bone()
    for line in read_lines(path, limits.LABEL_BYTES // 10):
        key, *words = line.partition("#")[0].lower().split() or [""]
        if key.startswith(":"):
            section = key
        elif section == ":units" and key == "angle":
            skeleton.degrees = words[:1] != ["rad"]
        elif section == ":root":
            if key == "position":
                skeleton.root_position = _vector(path, words)
            elif key == "orientation":
                root.axis = _vector(path, words)
            elif key == "axis":
                root.axis_order = _axis_order(path, words)
            elif key == "order":
                root.freedoms = _freedoms(path, words)
        elif section == ":bonedata" and key == "begin":
            bone = _Bone()
        elif section == ":bonedata" and key == "end":
            skeleton.bones[bone.name] = bone
            limits.require_within(path, len(skeleton.bones), limits.JOINTS, "joints")
        elif section == ":bonedata":
            _describe(path, bone, key, words)
        elif section == ":hierarchy" and words:
            if unknown := [name for name in (key, *words) if name not in skeleton.bones]:
                raise InputError(
                    f"{path}: its hierarchy has {unknown[0][:40]!r}, which is not one of its bones."
                )
            skeleton.bones[key].children += words
    return skeleton


def _describe(path: Path, bone: _Bone, key: str, words: list[str]) -> None:
    if key == "name":
        bone.name = " ".join(words)
    elif key == "direction":
        bone.direction = _vector(path, words)
    elif key == "length":
        bone.length = finite_number(path, " ".join(words))
    elif key == "axis":
        bone.axis, bone.axis_order = _vector(path, words), _axis_order(path, words[3:])
    elif key == "dof":
        bone.freedoms = _freedoms(path, words)


def _vector(path: Path, words: list[str]) -> Floats:
    return np.array([finite_number(path, word) for word in [*words, "", "", ""][:3]])


def _axis_order(path: Path, words: list[str]) -> str:
    if sorted(order := "".join(words) or "xyz") != ["x", "y", "z"]:
        raise InputError(f"{path}: {order[:40]!r} is not an order of the axes X, Y and Z.")
    return order


def _freedoms(path: Path, words: list[str]) -> tuple[str, ...]:
    if len(_FREEDOMS.intersection(words)) != len(words):
        raise InputError(f"{path}: {' '.join(words)[:40]!r} is not a list of degrees of freedom.")
    return tuple(words)


def _depth_first(path: Path, bones: dict[str, _Bone]) -> tuple[list[_Bone], list[int]]:
    ordered: dict[str, _Bone] = {}
    parents, waiting = [], [("root", -1, 1)]
    while waiting:
        name, parent, depth = waiting.pop()
        limits.require_within(path, depth, limits.NESTING, "levels of joints")
        if name in ordered:
            raise InputError(f"{path}: its hierarchy has the bone {name} twice.")
        waiting += [(child, len(ordered), depth + 1) for child in reversed(bones[name].children)]
        ordered[name] = bones[name]
        parents.append(parent)
    if len(ordered) < max(2, len(bones)):
        raise InputError(f"{path}: is cut short or damaged: its hierarchy does not join all its bones.")
    return list(ordered.values()), parents


def _read_frames(path: Path, lines: list[str], bones: list[_Bone]) -> tuple[Floats, dict[str, list[float]]]:
    counts = {bone.name: len(bone.freedoms) for bone in bones}
    moving = {name for name, count in counts.items() if count}
    values: dict[str, list[float]] = {name: [] for name in counts}
    frames = sum(map(bool, lines)) // (len(moving) + 1)
    limits.require_within(path, frames * VALUES_PER_JOINT * len(bones), limits.VALUES, "values")
    numbers: list[float] = []
    awaited: set[str] = set()
    for line_number, line in enumerate(lines, 1):
        name, *words = line.lower().split() or ["#"]
        if name[0] in "#:":
            continue
        if name.isdecimal() and not words:
            if awaited:
                raise InputError(f"{path}: frame {numbers[-1]:g} has no values for {min(awaited)}.")
            numbers.append(finite_number(path, name))
            awaited = set(moving)
        elif name in awaited and len(words) == counts[name]:
            awaited.remove(name)
            values[name] += [finite_number(path, word) for word in words]
        elif not any(map(str.strip, lines[line_number:])):
            break
        else:
            raise InputError(f"{path}: line {line_number} ({name[:40]}) does not fit the skeleton.")
    if awaited or not numbers:
        raise InputError(
            f"{path}: is cut short: {'its last frame is not whole' if numbers else 'it has no frames'}."
        )
    return np.array(numbers), values
