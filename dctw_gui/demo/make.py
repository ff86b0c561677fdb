"""One generated performance as three recordings, each on a clock of its own."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from dctw_gui.core.labels import Segment, Tier
from dctw_gui.core.progress import Progress
from dctw_gui.core.timemap import TimeMap
from dctw_gui.demo import body, face, voice
from dctw_gui.demo.performance import Performance, talk
from dctw_gui.demo.portrait import Looks
from dctw_gui.demo.track import Clock
from dctw_gui.media.encoding import media_writer
from dctw_gui.media.folders import own_folder
from dctw_gui.media.motion_writing import write_bvh

SECONDS = 30.0
FILES = {"face": "face.mp4", "voice": "voice.wav", "body": "body.bvh"}
PARTS = tuple(FILES)
SPEED_SWING = 0.3
_EFFORT = {"face": 12, "voice": 1, "body": 1}


@dataclass(frozen=True, eq=False)
class Demo:
    paths: tuple[Path, ...]
    tiers: tuple[tuple[Tier, ...], ...]
    """Each recording's true smile phases and syllables, on its own clock."""
    truth: TimeMap


def make_demo(
    folder: Path,
    progress: Progress,
    seconds: float = SECONDS,
    seed: int = 0,
    parts: Sequence[str] = PARTS,
    size: tuple[int, int] = face.SIZE,
) -> Demo:
    """Write the `parts` of a performance of any length. Picture and sound are streamed to their files."""
    take = _Take.of(seconds, seed, size)
    take.write(folder, parts, progress)
    return take.demo(folder, parts)


def cached_demo(progress: Progress) -> Demo:
    """The standard demo, which is kept in the cache folder under a name that changes with its script."""
    take = _Take.of(SECONDS, 0, face.SIZE)
    tracks = (take.performance.speech, take.performance.smile, take.performance.hands)
    keys = [*(track.values for track in tracks), *(clock.own for clock in take.clocks.values())]
    script = b"".join(values.tobytes() for values in keys)
    folder = own_folder("cache") / f"demo-{hashlib.sha256(script).hexdigest()[:8]}"
    take.write(folder, [part for part in PARTS if not (folder / FILES[part]).exists()], progress)
    return take.demo(folder, PARTS)


def write_face(
    path: Path,
    performance: Performance,
    clock: Clock,
    looks: Looks,
    size: tuple[int, int],
    progress: Progress,
) -> None:
    moments = clock.to_performance(np.arange(0, clock.duration, 1 / face.FPS))
    with media_writer(path, size=size, frame_rate=face.FPS) as writer:
        for index, picture in enumerate(face.face(performance, moments, looks, size)):
            progress.report(index / len(moments), "Filming a face")
            writer.add_picture(picture)


@dataclass(frozen=True, eq=False)
class _Take:
    performance: Performance
    clocks: dict[str, Clock]
    seed: int
    size: tuple[int, int]

    @classmethod
    def of(cls, seconds: float, seed: int, size: tuple[int, int]) -> "_Take":
        script, *timings = np.random.default_rng(seed).spawn(1 + len(PARTS))
        clocks = [Clock.wandering(seconds, SPEED_SWING, rng) for rng in timings]
        return cls(talk(seconds, script), dict(zip(PARTS, clocks, strict=True)), seed, size)

    def demo(self, folder: Path, parts: Sequence[str]) -> Demo:
        clocks = [self.clocks[part] for part in parts]
        tiers = tuple(tuple(_on_clock(tier, clock) for tier in self.performance.tiers) for clock in clocks)
        truth = TimeMap(np.column_stack([clock.own for clock in clocks]))
        return Demo(tuple(folder / FILES[part] for part in parts), tiers, truth)

    def write(self, folder: Path, parts: Sequence[str], progress: Progress) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        writers = {"face": self._write_face, "voice": self._write_voice, "body": self._write_body}
        done = np.cumsum([0, *(_EFFORT[part] for part in parts)])
        for k, part in enumerate(parts):
            writers[part](folder / FILES[part], self.clocks[part], progress.part(*done[k : k + 2] / done[-1]))

    def _write_face(self, path: Path, clock: Clock, progress: Progress) -> None:
        looks = Looks.random(np.random.default_rng(self.seed)) if self.seed else Looks()
        write_face(path, self.performance, clock, looks, self.size, progress)

    def _write_voice(self, path: Path, clock: Clock, progress: Progress) -> None:
        with media_writer(path, sample_rate=voice.RATE) as writer:
            for index, block in enumerate(
                voice.voice(self.performance, clock, np.random.default_rng(self.seed))
            ):
                progress.report(index * voice.BLOCK_SECONDS / clock.duration, "Recording a voice")
                writer.add_sound(block)

    def _write_body(self, path: Path, clock: Clock, progress: Progress) -> None:
        progress.report(0, "Capturing a body")
        moments = clock.to_performance(np.arange(0, clock.duration, 1 / body.FPS))
        write_bvh(path, body.body(self.performance, moments, path))


def _on_clock(tier: Tier, clock: Clock) -> Tier:
    spans = clock.to_own([(segment.start, segment.end) for segment in tier.segments]).tolist()
    segments = (Segment(start, end, old.text) for (start, end), old in zip(spans, tier.segments, strict=True))
    return replace(tier, segments=tuple(segments))
