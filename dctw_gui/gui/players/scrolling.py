"""Players in which time runs past a fixed playhead: sound, and curves."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QWheelEvent

from dctw_gui.core.arrays import Floats
from dctw_gui.drawing import scrolling
from dctw_gui.gui.players.base import Player
from dctw_gui.gui.state.library import Media
from dctw_gui.gui.state.session import Session
from dctw_gui.gui.state.workers import Latest

SHORTEST, LONGEST = 0.25, 60.0
"""Seconds across the player."""


class ScrollingPlayer(Player):
    """A click goes to that moment, and the wheel zooms."""

    def __init__(self, session: Session, media: Media) -> None:
        super().__init__(session, media)
        self.reach = scrolling.USUAL_REACH
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def columns(self) -> Floats:
        return scrolling.columns_around(self.seconds, self.reach, self.width())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and np.isfinite(self.seconds):
            self.sought.emit(self.seconds + (event.position().x() / self.width() - 0.5) * self.reach)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.reach = float(np.clip(self.reach * 0.998 ** event.angleDelta().y(), SHORTEST, LONGEST))
        self.update()


class SoundPlayer(ScrollingPlayer):
    """A spectrogram over the waveform."""

    def __init__(self, session: Session, media: Media) -> None:
        super().__init__(session, media)
        self._latest = Latest(session.workers, self)
        self._asked: object = None
        self._tile: scrolling.Tile | None = None

    def draw(self, painter: QPainter, area: QRectF) -> None:
        wave, theme = self.media.wave(), self.session.theme
        if wave is None:
            return
        ends = scrolling.tile_ends(self.seconds, self.reach)
        if (ends, theme) != self._asked:
            self._asked = ends, theme
            self._latest.request(partial(scrolling.make_tile, wave, *ends, theme), self._accept)
        scrolling.draw_sound(painter, area, wave, self._tile, self.columns(), theme)

    def _accept(self, tile: scrolling.Tile) -> None:
        self._tile = tile
        self.update()


class CurvePlayer(ScrollingPlayer):
    """A table's columns, or a motion's analog channels, one under the other."""

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if (curves := self.media.curves) and curves.names:
            scrolling.draw_curves(painter, area, curves, self.columns(), self.session.theme)
