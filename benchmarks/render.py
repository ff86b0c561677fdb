"""Whether a rendered lips case is in sync, and how fast it renders: `python -m benchmarks.render [KIND...]`.

Each frame of the face first gets its number painted in a corner, since frames in a pause look alike. The case
is rendered along its true map, on each recording's clock, and the file is measured from its content: the
numbers are read, and the speech at each picture is looked up in the source, within a second of where it
should be (words recur). Errors are in the source's frames. Speed is CPU time against transcoding the result.
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import cast

import av
import numpy as np
from scipy.signal import spectrogram

from benchmarks.altered import cases_tool, data_folder
from dctw_gui.core.alignment import Alignment
from dctw_gui.core.arrays import Floats
from dctw_gui.core.progress import Progress
from dctw_gui.export.aligned import Aligned, frame_numbers
from dctw_gui.export.rendering import Layout, render, usual_plan
from dctw_gui.media.encoding import media_writer
from dctw_gui.media.map_file import read_map
from dctw_gui.media.opening import open_recording
from dctw_gui.media.recording import Sound, Video
from dctw_gui.media.source import Source
from dctw_gui.project.document import Entry
from tests.media_files import numbered_picture, picture_number

SEED, CORNER, RATE = 101, np.s_[:48, :64], 16_000
HOP, CONTEXT = 0.005, 10
"""Seconds between spectra, and how many on each side are compared with a moment's own."""


def _numbered(face: Path) -> None:
    video = cast(Video, open_recording(Source(face)))
    with media_writer(face, size=(video.width, video.height), frame_rate=video.frame_rate) as writer:
        for number, picture in enumerate(video.pictures()):
            picture[CORNER] = numbered_picture(number)
            writer.add_picture(picture)


def _spectra(sound: Sound) -> tuple[Floats, Floats, Floats]:
    """Moments, their loudness, and the spectra round each."""
    _, times, power = spectrogram(sound.samples(RATE), RATE, "hann", 512, 512 - round(HOP * RATE))
    levels = np.log(power[:128].T + 1e-4 * power.mean())
    around = np.hstack([np.roll(levels, shift, 0) for shift in range(-CONTEXT, CONTEXT + 1, 5)])
    return times + sound.span[0], power.sum(0), around


def sync_errors(rendered: Path, aligned: Aligned, clock: int) -> tuple[Floats, Floats]:
    """How far each picture is from the map's, and from that which belongs to the speech heard with it."""
    face, voice = cast(Video, aligned.recording(0)), cast(Sound, aligned.recording(1))
    picture, sound = (open_recording(Source(rendered, stream)) for stream in ("video", "audio"))
    assert isinstance(picture, Video) and isinstance(sound, Sound)
    time_map = aligned.alignment.time_map
    shown = np.array([picture_number(each[CORNER]) for each in picture.pictures()])
    wanted = frame_numbers(face, time_map.convert(picture.times, clock, 0))
    (moments, loudness, heard), (origins, _, spoken) = _spectra(sound), _spectra(voice)
    rows = np.searchsorted(moments, picture.times).clip(max=len(moments) - 1)
    speech = np.isfinite(wanted) & (loudness[rows] > loudness.mean())
    distances = (spoken**2).sum(1) - 2 * heard[rows[speech]] @ spoken.T
    expected = time_map.convert(picture.times[speech], clock, 1, hold=True)
    origin = origins[np.where(np.abs(origins - expected[:, None]) < 1, distances, np.inf).argmin(1)]
    fitting = frame_numbers(face, time_map.convert(origin, 1, 0, hold=True))
    return np.abs(shown - wanted)[np.isfinite(wanted)], np.abs(shown[speech] - fitting)


def transcode(source: Path, target: Path) -> None:
    with av.open(source) as reader, av.open(target, "w") as writer:
        given = reader.streams.video[0]
        video = writer.add_stream("libx264", given.average_rate, {"crf": "18", "preset": "veryfast"})
        video.width, video.height = given.width, given.height
        audio = writer.add_stream("aac", reader.streams.audio[0].rate, layout="mono", bit_rate=64_000)
        for frame in reader.decode(video=0, audio=0):
            writer.mux(video.encode(frame) if isinstance(frame, av.VideoFrame) else audio.encode(frame))  # type: ignore[arg-type]
        writer.mux([*video.encode(None), *audio.encode(None)])


def measure(case: Path, folder: Path) -> None:
    _numbered(case / "face.mp4")
    sources = [Source(case / "face.mp4"), Source(case / "voice.wav")]
    aligned = Aligned(tuple(map(Entry, sources)), Alignment(read_map(case / "truth.csv", sources)))
    ways: tuple[tuple[Layout, int], ...] = ("dub", 0), ("dub", 1), ("side", 0)
    for layout, clock in ways:
        began = time.process_time()
        render(rendered := folder / "rendered.mp4", aligned, usual_plan(aligned, clock, layout), Progress())
        ended = time.process_time()
        transcode(rendered, folder / "again.mp4")
        ratio = (ended - began) / (time.process_time() - ended)
        line = f"{case.name} {layout}, clock of {sources[clock].name}: {ratio:.2f} x the time of transcoding"
        if layout == "dub":
            to_map, to_speech = sync_errors(rendered, aligned, clock)
            line += f"; worst of {len(to_map)} pictures {to_map.max():.2f} frames from the map"
            line += f"; of {len(to_speech)} with speech {to_speech.max():.2f} from it"
            line += f" (median {np.median(to_speech):.2f}, {(to_speech > 1).sum()} over 1)"
        print(line, flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for kind in sys.argv[1:] or ["lips-bent"]:
            measure(cases_tool().make(kind, SEED, data_folder(), Path(scratch)), Path(scratch))
