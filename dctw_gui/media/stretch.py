"""Playing sound along any function of time with its pitch kept (WSOLA; Verhelst and Roelands, 1993)."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.media.recording import Sound

_HOP_SECONDS = 0.02
# A search of twice this covers one period of anything above 50 Hz.
_REACH_SECONDS = 0.01
# A map never goes back, and a grain looks back by far less than this.
_KEPT_SECONDS = 1.0


class SoundStream:
    """Stands in for a sound's (samples, channels) while they are read forwards, and holds only a little."""

    def __init__(self, sound: Sound) -> None:
        self._blocks, self._margin = sound.blocks(), round(_KEPT_SECONDS * sound.rate)
        self._first, self._kept = 0, next(self._blocks, np.zeros((0, 1), np.float32))
        self.shape = sound.frames, self._kept.shape[1]

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, part: slice) -> Floats:
        end, pieces = self._first + len(self._kept), [self._kept]
        if end < part.stop:
            while end < part.stop + self._margin:
                pieces.append(next(self._blocks, np.zeros((self._margin, self.shape[1]), np.float32)))
                end += len(pieces[-1])
                pieces = pieces if end > part.start - self._margin else []
            self._kept = np.concatenate(pieces)[-(end - part.start + self._margin) :]
            self._first = end - len(self._kept)
        return self._kept[part.start - self._first : part.stop - self._first]


class Stretcher:
    """Reads `samples`, (n,) or (n, channels), as if played along `source_time`.

    `source_time` turns an array of output seconds into seconds on the sound's clock, on which the first
    sample is at `origin`; NaN gives silence. Output begins at `start`. Each grain is placed from the
    function itself, within 10 ms, so errors never add up. To seek, make a new Stretcher.

    >>> tone = np.sin(np.arange(8000) / 5)
    >>> np.allclose(Stretcher(tone, 8000, lambda seconds: seconds).read(8000), tone, atol=1e-6)
    True
    """

    def __init__(
        self,
        samples: Floats | SoundStream,
        rate: int,
        source_time: Callable[[Floats], Floats],
        *,
        start: float = 0.0,
        origin: float = 0.0,
    ) -> None:
        self._samples = samples[:, None] if isinstance(samples, np.ndarray) and samples.ndim == 1 else samples
        self._shape = samples.shape[1:]
        self._rate, self._source_time, self._start, self._origin = rate, source_time, start, origin
        self._hop, self._reach = max(1, round(_HOP_SECONDS * rate)), round(_REACH_SECONDS * rate)
        self._window = (np.sin(np.pi * np.arange(2 * self._hop) / (2 * self._hop)) ** 2).astype(np.float32)
        self._grains = 0
        self._centre: int | None = None
        self._tail = np.zeros((self._hop, self._samples.shape[1]), np.float32)
        self._ready = self._tail[:0]
        # The first grain is centred on the start, so its rising half comes before the output.
        self._overlap(1)

    def read(self, count: int) -> Floats:
        """The next `count` samples, as float32. The result does not depend on the sizes of the blocks."""
        if count > len(self._ready):
            hops = -((len(self._ready) - count) // self._hop)
            self._ready = np.concatenate([self._ready, *self._overlap(hops)])
        block, self._ready = self._ready[:count], self._ready[count:]
        return block.reshape(count, *self._shape)

    def _overlap(self, count: int) -> list[Floats]:
        moments = self._start + (self._grains + np.arange(count)) * self._hop / self._rate
        self._grains += count
        hops = []
        for target in (np.asarray(self._source_time(moments), float) - self._origin) * self._rate:
            if -self._hop < target < len(self._samples) + self._hop:
                self._centre = self._best_centre(round(target))
                grain = self._around(self._centre, self._hop) * self._window[:, None]
            else:
                self._centre, grain = None, np.zeros((2 * self._hop, self._samples.shape[1]), np.float32)
            hops.append(self._tail + grain[: self._hop])
            self._tail = grain[self._hop :]
        return hops

    def _best_centre(self, target: int) -> int:
        """The place near `target` that sounds most like the way in which the last grain would go on."""
        if self._centre is None:
            return target
        onward = self._centre + self._hop
        if abs(onward - target) <= self._reach:
            return onward
        wanted = self._around(onward, self._hop)
        near = self._around(target, self._hop + self._reach)
        size = 1 << len(near).bit_length()
        spectrum = np.fft.rfft(near, size, axis=0) * np.fft.rfft(wanted, size, axis=0).conj()
        likeness = np.fft.irfft(spectrum.sum(1), size)[: 2 * self._reach + 1]
        energy = np.concatenate([[0], np.cumsum(np.square(near, dtype=float).sum(1))])
        loudness = np.sqrt(energy[len(wanted) :] - energy[: -len(wanted)] + 1e-6 * energy[-1] + 1e-12)
        return target - self._reach + int(np.argmax(likeness / loudness)) if likeness.any() else target

    def _around(self, centre: int, half: int) -> Floats:
        """The samples within `half` of `centre`, with silence outside the sound."""
        part = np.zeros((2 * half, self._samples.shape[1]), np.float32)
        low, high = max(centre - half, 0), min(centre + half, len(self._samples))
        if low < high:
            part[low - centre + half : high - centre + half] = self._samples[low:high]
        return part
