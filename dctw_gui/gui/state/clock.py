"""The one clock that drives every view."""

import time
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from dctw_gui.core.arrays import Floats

SPEEDS = (0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 4.0)
TICK_MILLISECONDS = 16


@dataclass(frozen=True)
class Course:
    """Where a playing clock will be at any instant, so that sound can be prepared ahead of it."""

    instant: float
    """On `time.perf_counter`."""
    seconds: float
    speed: float
    loop: tuple[float, float] | None

    def at(self, instants: ArrayLike) -> Floats:
        seconds = self.seconds + (np.asarray(instants) - self.instant) * self.speed
        if self.loop is None:
            return seconds
        start, end = self.loop
        return np.where(seconds < end, seconds, start + (seconds - start) % (end - start))


class Clock(QObject):
    """Seconds of the recording that sets the pace. It follows real time, however slow the views."""

    moved = Signal()
    changed = Signal()
    """It was started, stopped, moved by hand, or given another speed or loop."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.seconds = 0.0
        self.speed = 1.0
        self.looping = False
        self.span = (0.0, 0.0)
        self.course: Course | None = None
        self._stretch: tuple[float, float] | None = None
        self._timer = QTimer(self, interval=TICK_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def playing(self) -> bool:
        return self.course is not None

    def play(self) -> None:
        start, end = self._loop() or self.span
        if end > start:
            self._set(self.seconds if start <= self.seconds < end else start, playing=True)

    def pause(self) -> None:
        self._set(self.seconds, playing=False)

    def toggle(self) -> None:
        self.pause() if self.playing else self.play()

    def seek(self, seconds: float) -> None:
        self._set(seconds, self.playing)

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.seek(self.seconds)

    def set_looping(self, looping: bool) -> None:
        self.looping = looping
        self.seek(self.seconds)

    def set_limits(self, span: tuple[float, float], stretch: tuple[float, float] | None) -> None:
        """`stretch` is the part to loop, if not all of `span`."""
        if (span, stretch) != (self.span, self._stretch):
            self.span, self._stretch = span, stretch
            self._set(self.seconds, self.playing and span[1] > span[0])

    def _loop(self) -> tuple[float, float] | None:
        return (self._stretch or self.span) if self.looping else None

    def _set(self, seconds: float, playing: bool) -> None:
        self.seconds = float(np.clip(seconds, *self.span))
        self.course = Course(time.perf_counter(), self.seconds, self.speed, self._loop()) if playing else None
        self._timer.start() if playing else self._timer.stop()
        self.changed.emit()
        self.moved.emit()

    def _tick(self) -> None:
        assert self.course
        self.seconds = float(self.course.at(time.perf_counter()))
        if self.seconds >= self.span[1] and not self.looping:
            self.pause()
        else:
            self.moved.emit()
