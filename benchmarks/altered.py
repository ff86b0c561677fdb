"""Altered copies of the lips cases: the face elsewhere, smaller, at another frame rate, or badly filmed.

    python -m benchmarks.altered [--alterations NAME...] [--seeds N...]

prints the default method's error on each. `altered_case` makes one, as a folder that cases.py scores.
"""

import argparse
import importlib.util
import os
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path
from types import ModuleType

import av
import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from dctw_gui.core.arrays import Floats, Picture
from dctw_gui.media.opening import open_recording
from dctw_gui.media.recording import Video
from dctw_gui.media.source import Source

CASES = Path(tempfile.gettempdir()) / "dctw-cases"
ALTERED_CASES = Path(tempfile.gettempdir()) / "dctw-altered"


@dataclass(frozen=True)
class Alteration:
    size: tuple[int, int] = (360, 288)
    """The width and height of the new frame."""
    scale: float = 1.0
    rate: float = 25.0
    drift: float = 0.0
    """From 0 to 1: how far the camera pans, zooms and rolls."""
    shake: float = 0.0
    """The usual jolt, as a share of the old picture's height."""
    tilt_degrees: float = 0.0
    noise: float = 0.0
    """In grey levels."""
    flicker: float = 0.0
    """The usual change in exposure, as a share."""
    away_seconds: float = 0.0
    """For how long the face is out of shot, a third of the way in."""
    quarter_turns: int = 0
    """Stored turned, with a tag that sets it upright."""


ALTERATIONS = {
    "moved": Alteration((960, 540), scale=0.8),
    "small": Alteration((1920, 1080), scale=0.5),
    "large": Alteration((1280, 720), scale=2.4),
    "12-fps": Alteration(rate=12),
    "30-fps": Alteration(rate=30_000 / 1001),
    "60-fps": Alteration(rate=60),
    "camera": Alteration((640, 480), drift=1.0),
    "shaky": Alteration((640, 480), drift=0.5, shake=0.03),
    "tilted": Alteration((640, 480), tilt_degrees=25),
    "noisy": Alteration(noise=12, flicker=0.15),
    "away": Alteration((640, 480), drift=0.5, away_seconds=2),
    "rotated": Alteration(quarter_turns=1),
}


@cache
def cases_tool() -> ModuleType:
    """cases.py, which lies beside the folder of real recordings."""
    spec = importlib.util.spec_from_file_location("cases", data_folder().parent / "tools" / "cases.py")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def data_folder() -> Path:
    if not os.environ.get("DCTW_DATA"):
        raise SystemExit("Set DCTW_DATA to the folder of real recordings.")
    return Path(os.environ["DCTW_DATA"]).resolve()


def altered_case(case: Path, name: str, seed: int = 0, folder: Path = ALTERED_CASES) -> Path:
    """Return the folder of a lips case with one of `ALTERATIONS`, making it unless it is there already."""
    out = folder / f"{case.name}-{name}-{seed}"
    if (out / "truth.csv").exists():
        return out
    alteration, video = ALTERATIONS[name], open_recording(Source(case / "face.mp4"))
    assert isinstance(video, Video)
    shutil.copytree(case, out, ignore=shutil.ignore_patterns("face.mp4", "truth.csv"), dirs_exist_ok=True)
    times = np.arange(0, video.times[-1] + 1e-6, 1 / alteration.rate)
    pictures = filmed(video, times, alteration, np.random.default_rng(seed))
    write_video(out / "face.mp4", pictures, alteration)
    truth = np.loadtxt(case / "truth.csv", delimiter=",", skiprows=1)
    table = np.column_stack([times, np.interp(times, *truth.T)])
    np.savetxt(out / "truth.csv", table, "%.4f", ",", header="face.mp4,voice.wav", comments="")
    return out


def retimed(video: Video, times: Floats) -> Iterator[Picture]:
    """The video at other moments, blending the two frames on either side."""
    pictures, index = video.pictures(), 0
    before, after = next(pictures), next(pictures)
    for position in np.interp(times, video.times, np.arange(video.frames)):
        while position > index + 1:
            before, after, index = after, next(pictures), index + 1
        yield cv2.addWeighted(before, index + 1 - position, after, position - index, 0)


def filmed(video: Video, times: Floats, how: Alteration, rng: np.random.Generator) -> Iterator[Picture]:
    """Put the video somewhere in front of a mottled wall, and film both with the new camera."""

    def wander(seconds: float) -> Floats:
        curve = gaussian_filter1d(rng.normal(size=len(times)), seconds * how.rate)
        return np.tanh((curve - curve.mean()) / curve.std())

    old, new = np.array([video.width, video.height]), np.array(how.size)
    room = np.maximum(new - how.scale * old, 0) / 2
    pan = np.column_stack([wander(1), wander(1)])
    jolts = how.shake * how.scale * video.height * np.column_stack([wander(0.03), wander(0.03)])
    centres = new / 2 + room * ((1 - how.drift) * rng.uniform(-1, 1, 2) + how.drift * pan) + jolts
    scales = how.scale * np.exp(0.35 * how.drift * wander(1.5))
    angles = how.tilt_degrees + 12 * how.drift * wander(1)
    exposures = 1 + how.flicker * wander(0.3)
    wall = cv2.resize(rng.integers(40, 200, (18, 32, 3), np.uint8), how.size, interpolation=cv2.INTER_CUBIC)

    for k, picture in enumerate(retimed(video, times)):
        frame = wall.copy()
        if not 0 <= times[k] - times[-1] / 3 < how.away_seconds:
            matrix = cv2.getRotationMatrix2D(tuple(old / 2), angles[k], scales[k])
            matrix[:, 2] += centres[k] - old / 2
            cv2.warpAffine(picture, matrix, how.size, frame, borderMode=cv2.BORDER_TRANSPARENT)
        if how.noise or how.flicker:
            grain = how.noise * rng.standard_normal(frame.shape[:2], np.float32)[..., None]
            frame = (frame * np.float32(exposures[k]) + grain).clip(0, 255).astype(np.uint8)
        yield frame


def write_video(path: Path, pictures: Iterator[Picture], how: Alteration) -> None:
    """The program's own writer stores pictures upright, so it cannot make the tagged copy."""
    with av.open(str(path), "w") as file:
        rate = Fraction(how.rate).limit_denominator(1001)
        stream = file.add_stream("libx264", rate, {"crf": "20", "preset": "ultrafast"})
        stream.width, stream.height = how.size[:: -1 if how.quarter_turns % 2 else 1]
        if how.quarter_turns:
            stream.set_display_rotation(90 * how.quarter_turns)
        for picture in pictures:
            stored = np.ascontiguousarray(np.rot90(picture, -how.quarter_turns))
            file.mux(stream.encode(av.VideoFrame.from_ndarray(stored, "rgb24")))
        file.mux(stream.encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--alterations", nargs="+", choices=ALTERATIONS, default=list(ALTERATIONS))
    parser.add_argument("--kind", default="lips-bent")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--command", default="dctw align {inputs} -o {out}")
    args = parser.parse_args()
    tool = cases_tool()
    cases = {seed: tool.make(args.kind, seed, data_folder(), CASES) for seed in args.seeds}
    for name in ["unaltered", *args.alterations]:
        folders = [altered_case(c, name, seed) if name in ALTERATIONS else c for seed, c in cases.items()]
        errors = [tool.run(folder, args.command)["error_ms"] for folder in folders]
        print(f"{name:10} median {np.median(errors):5.0f} ms  worst {max(errors):5.0f} ms", flush=True)


if __name__ == "__main__":
    main()
