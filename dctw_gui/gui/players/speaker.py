"""Sound that follows the clock along the map, with its pitch kept. Without a device, all plays silently."""

import sys
import time
from collections.abc import Generator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject

from dctw_gui.core.arrays import Floats
from dctw_gui.drawing.signals import Wave
from dctw_gui.gui.state.clock import Course
from dctw_gui.gui.state.session import Session
from dctw_gui.gui.state.sync import Sync
from dctw_gui.gui.state.workers import Latest
from dctw_gui.media.stretch import Stretcher

BUFFER_MILLISECONDS = 20
LATENCY = 0.04
"""Seconds from handing samples to the device until they are heard: about two of its buffers."""
AHEAD = 0.6
BLOCK_SECONDS = 0.1
MOST_DRIFT = 0.06


def sound_systems() -> list[Any] | None:
    """Those to try, or None for all. Without a card, ALSA would fill the terminal with errors."""
    from miniaudio import Backend

    if sys.platform == "linux" and not any(Path("/dev/snd").glob("pcm*p")):
        return [Backend.PULSEAUDIO, Backend.JACK]
    return None


class Voice:
    """One recording's sound along one course of the clock. One thread prepares it while another takes it."""

    def __init__(self, wave: Wave, course: Course, sync: Sync, entry_id: str, instant: float) -> None:
        self.rate, self._instant = wave.rate, instant
        self._stretcher = Stretcher(
            wave.samples,
            wave.rate,
            lambda s: sync.to_entry(entry_id, course.at(instant + s)),
            origin=wave.start,
        )
        self._ready: tuple[int, Floats] = 0, np.zeros(0, np.float32)
        self._cursor: int | None = None

    def runs_low(self, instant: float) -> bool:
        first, samples = self._ready
        return first + len(samples) < self._place(instant + AHEAD)

    def prepare(self, instant: float) -> None:
        """Make the samples up to a little after `instant`, and drop those long past."""
        while self.runs_low(instant):
            first, samples = self._ready
            past = int(np.clip(self._place(instant - AHEAD) - first, 0, len(samples)))
            block = self._stretcher.read(round(BLOCK_SECONDS * self.rate))
            self._ready = first + past, np.concatenate([samples[past:], block])

    def take(self, count: int, instant: float) -> Floats:
        """The samples to be heard from `instant`: those after the last, unless the device has drifted."""
        due = self._place(instant)
        if self._cursor is None or abs(self._cursor - due) > MOST_DRIFT * self.rate:
            self._cursor = due
        first, samples = self._ready
        part = samples[self._cursor - first :][:count] if self._cursor >= first else samples[:0]
        self._cursor += count
        result = np.zeros(count, np.float32)
        result[: len(part)] = part
        return result

    def _place(self, instant: float) -> int:
        return round((instant - self._instant) * self.rate)


class Speaker(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.voice: Voice | None = None
        self._playing: object = None
        self._device: Any = None
        self._rate = 0
        self._opening, self._preparing = Latest(session.workers, self), Latest(session.workers, self)
        for signal in (session.changed, session.clock.changed, session.library.previewed):
            signal.connect(self._retune)
        session.clock.moved.connect(self._top_up)
        session.closing.connect(self._close)

    def _retune(self) -> None:
        session, course = self._session, self._session.clock.course
        heard = next((entry for entry in session.shown if entry.id == session.heard), None)
        wave = session.library[heard.source].wave() if heard and course else None
        if (playing := (wave, course, session.sync, session.heard)) == self._playing:
            return
        self._playing, self.voice = playing, None
        if wave and course and heard:
            self.voice = Voice(wave, course, session.sync, heard.id, time.perf_counter())
            self._top_up()
            if wave.rate != self._rate:
                self._rate = wave.rate
                self._opening.request(partial(self._open, wave.rate), self._opened)

    def _top_up(self) -> None:
        if self.voice and self.voice.runs_low(now := time.perf_counter()):
            self._preparing.request(partial(self.voice.prepare, now), lambda _: None)

    def _open(self, rate: int) -> bool:
        import miniaudio

        self._close()
        try:
            self._device = miniaudio.PlaybackDevice(
                miniaudio.SampleFormat.FLOAT32, 1, rate, BUFFER_MILLISECONDS, backends=sound_systems()
            )
            stream = self._stream(rate)
            next(stream)
            self._device.start(stream)
        except miniaudio.MiniaudioError:
            return False
        return True

    def _opened(self, working: bool) -> None:
        if not working:
            self._session.told.emit("No sound device was found, so it plays silently.")

    def _stream(self, rate: int) -> Generator[bytes, int, None]:
        """Runs on the device's thread, so it only copies."""
        count = yield b""
        while True:
            voice = self.voice
            if voice and voice.rate == rate:
                count = yield voice.take(count, time.perf_counter() + LATENCY).tobytes()
            else:
                count = yield bytes(4 * count)

    def _close(self) -> None:
        if self._device:
            self._device.close()
            self._device = None
