"""Reading C3D. The c3d package parses the header and parameters; the frames are read here, all at once."""

from __future__ import annotations

import io
import math
from dataclasses import replace
from pathlib import Path

import c3d
import numpy as np
from c3d.c3d import DEC_to_IEEE_BYTES

from dctw_gui.core.arrays import Floats
from dctw_gui.core.errors import InputError
from dctw_gui.core.labels import Segment, Tier
from dctw_gui.media import limits
from dctw_gui.media.reading import distinct, parsed_by_library, read_bytes
from dctw_gui.media.recording import Motion, Table
from dctw_gui.media.skeleton import markers
from dctw_gui.media.source import Source

_BLOCK = 512
_LARGEST_WORD = 65_535


class _Parameters(c3d.Reader):
    def _check_metadata(self) -> None:
        """Vendors' parameters often disagree with the header, which is what the layout follows."""

    def decode(self, data: bytes, *, floats: bool, unsigned: bool = False) -> Floats:
        data = data[: len(data) - len(data) % (4 if floats else 2)]
        order = ">" if self.proc_type == "MIPS" else "<"
        if floats and self.proc_type == "DEC":
            return DEC_to_IEEE_BYTES(data)
        return np.frombuffer(data, order + ("f4" if floats else "u2" if unsigned else "i2"))

    def numbers(self, name: str, *, unsigned: bool = False) -> Floats:
        parameter = self.get(name)
        if parameter is None or parameter.bytes_per_element not in (2, 4):
            return np.empty(0)
        values = self.decode(parameter.bytes, floats=parameter.bytes_per_element == 4, unsigned=unsigned)
        return np.nan_to_num(values, posinf=0, neginf=0).astype(float)

    def texts(self, name: str) -> list[str]:
        """A list of strings. Past 255 of them, it goes on in NAME2, NAME3 and so on."""
        texts: list[str] = []
        part = 1
        while (parameter := self.get(name + (str(part) if part > 1 else ""))) is not None:
            data, size = parameter.bytes, max(1, next(iter(parameter.dimensions), 1))
            texts += [
                data[k : k + size].decode(errors="replace").strip(" \0") for k in range(0, len(data), size)
            ]
            part += 1
        return texts


@np.errstate(invalid="ignore", over="ignore")
def read_c3d(source: Source) -> Motion | Table:
    """Time is 0 at the first stored frame. A file without markers is the table of its analog channels."""
    path = source.path
    data = read_bytes(path, limits.ARRAY_BYTES)
    if data[1:2] != b"P":
        raise InputError(f"{path}: is not a C3D file.")
    with parsed_by_library(path, "a C3D file"):
        file = _Parameters(io.BytesIO(data))
    header = file.header
    rate = float(f"{header.frame_rate:.7g}") if 1e-3 < header.frame_rate < 1e7 else source.given_rate()
    first, words = _frame_words(path, file, data)
    count, points = len(words), header.point_count
    analog = _analog(source, file, words[:, 4 * points :], rate)
    if points == 0:
        if analog is None:
            raise InputError(f"{path}: has neither markers nor analog channels.")
        return analog
    stored = words[:, : 4 * points].reshape(count, points, 4)
    positions = stored[..., :3].astype(float) * (1 if header.scale_factor < 0 else header.scale_factor)
    invalid, notes = stored[..., 3] < 0, []
    if invalid.all() and positions.any():
        notes.append("The file marks every point as invalid, yet holds coordinates. They are used.")
    else:
        positions[invalid] = np.nan
    names = (file.texts("POINT:LABELS") + [""] * points)[:points]
    # Gait software stores its results, such as joint angles, as if they were points.
    results = {
        n
        for kind in ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS")
        for n in file.texts(f"POINT:{kind}")
    }
    kept = [k for k, name in enumerate(names) if not name or name not in results] or list(range(points))
    if len(kept) < points:
        notes.append(f"{points - len(kept)} computed angles, forces, moments and powers are left out.")
    motion = markers(
        source, np.arange(count) / rate, [names[k] for k in kept], positions[:, kept], usual_up=2
    )
    unit = "".join(file.texts("POINT:UNITS")[:1])
    return replace(
        motion, unit=unit, analog=analog, events=_events(file, (first - 1) / rate), notes=tuple(notes)
    )


def _frame_words(path: Path, file: _Parameters, data: bytes) -> tuple[int, Floats]:
    """The first frame's number, and a row of stored numbers for each frame."""
    header = file.header
    floats = bool(header.scale_factor < 0)
    width = 4 * header.point_count + header.analog_count
    frame_bytes, start = width * (4 if floats else 2), (header.data_block - 1) * _BLOCK
    if width == 0 or start < _BLOCK:
        raise InputError(f"{path}: is damaged: its header describes no data.")
    present = max(0, len(data) - start) // frame_bytes
    first, count = header.first_frame, header.last_frame - header.first_frame + 1
    if header.last_frame == _LARGEST_WORD or count <= 0 or present - count > _LARGEST_WORD:
        # The header's 16 bits have overflowed, and vendors keep the real count in different places.
        ends = [file.numbers(f"TRIAL:ACTUAL_{end}_FIELD", unsigned=True) for end in ("START", "END")]
        stated = [*file.numbers("POINT:LONG_FRAMES", unsigned=True)[:1]]
        if all(len(end) == 2 for end in ends):
            first, last = (int(low + high * (_LARGEST_WORD + 1)) for low, high in ends)
            stated.append(last - first + 1)
        padding = min(_BLOCK // frame_bytes, present)
        tail = [
            any(data[start + k * frame_bytes : start + (k + 1) * frame_bytes])
            for k in range(present - padding, present)
        ]
        count = int(
            max(stated, default=max(count, present - padding + len(np.trim_zeros(np.array(tail), "b"))))
        )
    if count <= 0:
        raise InputError(f"{path}: has no frames.")
    if present < count:
        raise InputError(f"{path}: is cut short: it has {present:,} of its {count:,} frames.")
    limits.require_within(path, count * width, limits.VALUES, "values")
    return first, file.decode(data[start : start + count * frame_bytes], floats=floats).reshape(count, width)


def _analog(source: Source, file: _Parameters, words: Floats, rate: float) -> Table | None:
    per_frame = file.header.analog_per_frame
    if words.size == 0 or per_frame == 0 or words.shape[1] % per_frame:
        return None
    count = words.shape[1] // per_frame
    unsigned = [text.upper() for text in file.texts("ANALOG:FORMAT")] == ["UNSIGNED"]
    values = words.reshape(-1, count).astype(float)
    if unsigned and words.dtype.kind == "i":
        values %= _LARGEST_WORD + 1

    def per_channel(numbers: Floats, otherwise: float) -> Floats:
        return np.append(numbers, np.full(count, otherwise))[:count]

    values -= per_channel(file.numbers("ANALOG:OFFSET", unsigned=unsigned), 0)
    values *= per_channel(file.numbers("ANALOG:SCALE"), 1) * math.prod(file.numbers("ANALOG:GEN_SCALE")[:1])
    values[np.isinf(values)] = np.nan
    names = (file.texts("ANALOG:LABELS") + [""] * count)[:count]
    columns = distinct(name or f"channel {k + 1}" for k, name in enumerate(names))
    times = np.arange(len(values)) / (rate * per_frame)
    return Table(source=source, times=times, values=values, columns=columns, all_channels=columns)


def _events(file: _Parameters, start: float) -> Tier | None:
    """Events count from frame 1 of the capture, which may be earlier than the first stored frame."""
    stored, labels = file.numbers("EVENT:TIMES"), file.texts("EVENT:LABELS")
    used = int(max(0, next(iter(file.numbers("EVENT:USED")), len(labels))))
    contexts = file.texts("EVENT:CONTEXTS") + [""] * len(labels)
    events = [
        (60 * minutes + seconds, f"{context} {label}".strip())
        for minutes, seconds, context, label in zip(
            stored[::2], stored[1::2], contexts, labels[:used], strict=False
        )
    ]
    events = events or list(zip(file.header.event_timings, file.header.event_labels, strict=True))
    moments = sorted(
        (round(float(t) - start, 6), text.strip(" \0")) for t, text in events if math.isfinite(t)
    )
    return Tier("events", tuple(Segment(t, t, text) for t, text in moments)) if moments else None
