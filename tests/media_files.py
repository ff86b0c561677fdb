"""Input files for tests, generated on the spot."""

from fractions import Fraction

import av
import numpy as np
from scipy.io import wavfile

from dctw_gui.media.encoding import media_writer
from dctw_gui.media.motion_writing import write_c3d
from dctw_gui.media.recording import Motion
from dctw_gui.media.source import Source

_BITS = (3, 4)


def numbered_picture(number, size=(64, 48)):
    """An RGB picture whose black and white blocks spell a number below 4,096."""
    bits = (number >> np.arange(12) & 1).reshape(_BITS)
    rows, columns = (np.arange(side) * count // side for side, count in zip(size[::-1], _BITS, strict=True))
    return np.repeat(255 * bits[np.ix_(rows, columns)][..., None], 3, axis=2).astype(np.uint8)


def picture_number(picture):
    """Read back the number, from a grey or colour picture of any size."""
    grey = picture if picture.ndim == 2 else picture[..., 1]
    rows, columns = (
        (2 * np.arange(n) + 1) * side // (2 * n) for side, n in zip(grey.shape, _BITS, strict=True)
    )
    return int(((grey[np.ix_(rows, columns)].ravel() > 127) << np.arange(12)).sum())


def make_video(
    path,
    frames=50,
    rate=25,
    *,
    times=None,
    pictures=None,
    size=(64, 48),
    codec="libx264",
    options=None,
    rotation=0,
    mirrored=False,
    aspect=None,
    sound=None,
    sound_rate=16_000,
    sound_start=0.0,
    container_options=None,
):
    """A video of numbered pictures (or of `pictures`), evenly spaced (or at `times`), perhaps with sound."""
    count = len(times if times is not None else pictures if pictures is not None else range(frames))
    pictures = [numbered_picture(k, size) for k in range(count)] if pictures is None else pictures
    tick = Fraction(1, rate) if times is None else Fraction(1, 60_000)
    with av.open(str(path), "w", container_options=container_options or {}) as file:
        stream = file.add_stream(codec, rate, {"preset": "veryfast"} if options is None else options)
        stream.height, stream.width = pictures[0].shape[:2]
        stream.codec_context.time_base = tick
        if rotation or mirrored:
            stream.set_display_rotation(rotation, hflip=mirrored)
        if aspect:
            stream.codec_context.sample_aspect_ratio = aspect
        if sound is not None:
            audio = file.add_stream(
                "aac" if path.suffix == ".mp4" else "pcm_s16le", sound_rate, layout="mono"
            )
        for k, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            frame.pts, frame.time_base = k if times is None else round(times[k] / tick), tick
            for packet in stream.encode(frame):
                packet.duration = round(1 / (rate * tick))
                file.mux(packet)
        for packet in stream.encode(None):
            packet.duration = round(1 / (rate * tick))
            file.mux(packet)
        if sound is not None:
            block = av.AudioFrame.from_ndarray(np.asarray(sound, np.float32)[None], "flt", "mono")
            block.sample_rate, block.time_base = sound_rate, Fraction(1, sound_rate)
            block.pts = round(sound_start * sound_rate)
            file.mux([*audio.encode(block), *audio.encode(None)])
    return path


def bursts(seconds=2.0, rate=16_000, seed=0):
    """Tones of random pitch and loudness, a tenth of a second each."""
    random = np.random.default_rng(seed)
    note = (np.arange(round(seconds * rate)) * 10 // rate).astype(int)
    pitch, level = random.uniform(150, 900, note[-1] + 1)[note], random.uniform(0.05, 0.8, note[-1] + 1)[note]
    return (level * np.sin(2 * np.pi * np.cumsum(pitch) / rate)).astype(np.float32)


def make_sound(path, samples=None, rate=16_000, *, seconds=2.0):
    """A WAV file of `samples`, (n,) or (n, channels), or else of tone bursts."""
    wavfile.write(path, rate, np.asarray(bursts(seconds, rate) if samples is None else samples, np.float32))
    return path


def wandering(frames, columns, seed=0):
    """Smooth curves from -1 to 1 that do not repeat."""
    random = np.random.default_rng(seed)
    speeds, phases = random.uniform(0.03, 0.3, (3, columns)), random.uniform(0, 6, (3, columns))
    return np.sin(np.arange(frames)[:, None, None] * speeds + phases).mean(1)


def bvh_text(
    values,
    rate=30,
    root="Xposition Yposition Zposition Zrotation Yrotation Xrotation",
    joint="Zrotation Xrotation Yrotation",
):
    """Hips with a spine, a head and two legs. `values` has the root's channels, then those of four joints."""

    def branch(name, offset, inner):
        return f"JOINT {name}\n{{\nOFFSET {offset}\nCHANNELS {len(joint.split())} {joint}\n{inner}}}\n"

    def tip(offset):
        return f"End Site\n{{\nOFFSET {offset}\n}}\n"

    body = branch("Spine", "0 20 0", branch("Head", "0 40 0", tip("0 15 0")))
    body += branch("LeftLeg", "10 -45 0", tip("0 -45 0")) + branch("RightLeg", "-10 -45 0", tip("0 -45 0"))
    rows = "".join(" ".join(f"{value:.6f}" for value in row) + "\n" for row in values)
    return (
        f"HIERARCHY\nROOT Hips\n{{\nOFFSET 0 0 0\nCHANNELS {len(root.split())} {root}\n{body}}}\n"
        f"MOTION\nFrames: {len(values)}\nFrame Time: {1 / rate:.7f}\n{rows}"
    )


def make_bvh(path, frames=60, rate=30, seed=0):
    values = 30 * wandering(frames, 18, seed)
    values[:, 1] += 90
    path.write_text(bvh_text(values, rate))
    return path


def marker_motion(frames=60, rate=100, markers=6, seed=0):
    """Markers that sway about a column of 1.7 m, in millimetres with Z up."""
    positions = 100 * wandering(frames, 3 * markers, seed).reshape(frames, markers, 3)
    positions[..., 2] += np.linspace(100, 1700, markers)
    names = tuple(f"M{k + 1}" for k in range(markers))
    source = Source.parse("markers.c3d")
    return Motion(
        source=source, times=np.arange(frames) / rate, positions=positions, points=names, up_axis=2, unit="mm"
    )


def make_c3d(path, frames=60, rate=100, markers=6, seed=0):
    write_c3d(path, marker_motion(frames, rate, markers, seed))
    return path


def make_table(path, frames=60, rate=25, columns=4, seed=0):
    """A CSV with a time column and the columns a, b, c and so on."""
    table = np.column_stack([np.arange(frames) / rate, wandering(frames, columns, seed)])
    np.savetxt(
        path, table, "%.6f", ",", header=",".join(["time", *"abcdefghijklmnopqrs"[:columns]]), comments=""
    )
    return path


ASF = """:units
  angle deg
:root
  order TX TY TZ RX RY RZ
  axis XYZ
  position 0 0 0
  orientation 0 0 0
:bonedata
  begin
    name thigh
    direction 1 0 0
    length 2
    axis 0 0 90 XYZ
    dof rx rz
    limits (-180 180)
           (-180 180)
  end
  begin
    name shin
    direction 0 -1 0
    length 3
    axis 0 0 0 XYZ
  end
:hierarchy
  begin
    root thigh
    thigh shin
  end
"""
AMC = ":FULLY-SPECIFIED\n:DEGREES\n1\nroot 0 10 0 0 0 0\nthigh 0 0\n2\nroot 1 10 0 0 0 0\nthigh 90 0\n"
ELAN_WITH_REFERENCES = """<ANNOTATION_DOCUMENT>
<TIME_ORDER>
<TIME_SLOT TIME_SLOT_ID="1" TIME_VALUE="0"/>
<TIME_SLOT TIME_SLOT_ID="2"/>
<TIME_SLOT TIME_SLOT_ID="3" TIME_VALUE="4000"/>
</TIME_ORDER>
<TIER TIER_ID="parts">
<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="y" ANNOTATION_REF="b" PREVIOUS_ANNOTATION="x">
<ANNOTATION_VALUE>y</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>
<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="x" ANNOTATION_REF="b">
<ANNOTATION_VALUE>x</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>
</TIER>
<TIER TIER_ID="words">
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a" TIME_SLOT_REF1="1" TIME_SLOT_REF2="2">
<ANNOTATION_VALUE>a</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="b" TIME_SLOT_REF1="2" TIME_SLOT_REF2="3">
<ANNOTATION_VALUE>b</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>
</TIER>
</ANNOTATION_DOCUMENT>
"""


def write_sound(path, samples, rate):
    """Mono sound in any format that the program writes."""
    with media_writer(path, sample_rate=rate) as writer:
        writer.add_sound(samples)
