"""Writing pictures and sound along a time map, a moment at a time."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from dctw_gui.core.arrays import Floats, Picture
from dctw_gui.core.progress import Progress
from dctw_gui.export.aligned import Aligned, frame_numbers
from dctw_gui.media.encoding import MediaWriter, can_copy, media_writer
from dctw_gui.media.opening import open_recording, streams_of
from dctw_gui.media.recording import Sound, Video
from dctw_gui.media.stretch import SoundStream, Stretcher

SOUND_STEP = 0.5
"""Seconds of sound that are written at a time."""


@dataclass(frozen=True)
class Pictures:
    """One picture for each of `times`, which are on the export's clock."""

    times: Floats
    size: tuple[int, int]
    stream: Iterator[Picture]
    original: Video | None = None
    """The video that they are, if they are all of its frames at their own times."""


class Soundtrack:
    """A column's sound for the whole length of the clock's recording, with its pitch kept."""

    def __init__(self, aligned: Aligned, sound: Sound, column: int, clock: int) -> None:
        self._start, self._end = aligned.recording(clock).span
        samples = SoundStream(sound)
        self.rate, self.channels = sound.rate, samples.shape[1]
        self._written = 0
        self._stretcher = Stretcher(
            samples,
            sound.rate,
            lambda seconds: aligned.moments(seconds, clock, column),
            start=self._start,
            origin=sound.span[0],
        )

    def write_until(self, writer: MediaWriter, seconds: float) -> None:
        wanted = round((min(seconds, self._end) - self._start) * self.rate)
        while (count := min(wanted - self._written, self.rate)) > 0:
            writer.add_sound(self._stretcher.read(count))
            self._written += count


def sound_of(aligned: Aligned, column: int) -> Sound | None:
    """The recording itself, or the sound that goes with its picture."""
    recording = aligned.recording(column)
    if isinstance(recording, Video) and "audio" in streams_of(recording.source.path):
        recording = open_recording(replace(recording.source, stream="audio", channels=(), trim=None))
    return recording if isinstance(recording, Sound) else None


def retimed_pictures(aligned: Aligned, video: Video, column: int, clock: int) -> Pictures:
    """The video's nearest frames at their full size, and black where it has no match."""
    times = aligned.ticks(clock, Video, video.frame_rate)

    def stream() -> Iterator[Picture]:
        black = np.zeros((video.height, video.width, 3), np.uint8)
        with closing(video.reader()) as reader:
            for frame in frame_numbers(video, aligned.recorded_moments(times, clock, column)):
                yield black if np.isnan(frame) else reader.read(round(frame))

    return Pictures(times, (video.width, video.height), stream(), video if column == clock else None)


def write_film(
    path: Path,
    aligned: Aligned,
    clock: int,
    pictures: Pictures | None,
    soundtrack: Soundtrack | None,
    progress: Progress,
) -> None:
    """The file begins where the clock's recording does."""
    start, end = aligned.recording(clock).span
    times = pictures.times if pictures else np.arange(start, end, SOUND_STEP)
    copied = (
        pictures.original if pictures and pictures.original and can_copy(pictures.original, path) else None
    )
    with media_writer(
        path,
        size=pictures.size if pictures and not copied else None,
        copied=copied,
        frame_rate=1 / np.median(np.diff(times)) if len(times) > 1 else 1,
        sample_rate=soundtrack.rate if soundtrack else None,
        channels=soundtrack.channels if soundtrack else 1,
        inputs=aligned.inputs,
    ) as writer:
        sound_until = start
        for number, seconds in enumerate(times):
            progress.report(number / len(times), f"{seconds - start:.0f} of {end - start:.0f} s")
            if copied:
                writer.copy_picture()
            elif pictures:
                writer.add_picture(next(pictures.stream), seconds - start)
            if soundtrack and seconds >= sound_until:
                sound_until = seconds + SOUND_STEP
                soundtrack.write_until(writer, sound_until)
        if soundtrack:
            soundtrack.write_until(writer, end)
