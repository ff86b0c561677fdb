"""Players in which time runs past a fixed playhead: sound, and curves."""

from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPen, QWheelEvent

from dctw_gui.core.arrays import Floats
from dctw_gui.drawing.palette import Theme, faded, series_colour
from dctw_gui.drawing.pictures import heat_image
from dctw_gui.drawing.signals import Wave, draw_curve, draw_wave
from dctw_gui.gui.players.base import Player
from dctw_gui.gui.state.library import Media
from dctw_gui.gui.state.session import Session
from dctw_gui.gui.state.workers import Latest

SHORTEST, USUAL, LONGEST = 0.25, 3.0, 60.0
"""Seconds across the player."""
TILE_COLUMNS, TILE_BANDS = 1200, 160
WAVE_SHARE = 0.26
LOWEST_CURVE = 22


class ScrollingPlayer(Player):
    """A click goes to that moment, and the wheel zooms."""

    def __init__(self, session: Session, media: Media) -> None:
        super().__init__(session, media)
        self.reach = USUAL
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def columns(self) -> Floats:
        """The moment at each edge of a pixel. Whole pixels pass by, so that nothing shimmers."""
        step = self.reach / self.width()
        return (round(self.seconds / step) + np.arange(self.width() + 1) - self.width() // 2) * step

    def draw_playhead(self, painter: QPainter) -> None:
        painter.setPen(QPen(QColor(self.session.theme.playhead), 2))
        painter.drawLine(QLineF(self.width() // 2, 0, self.width() // 2, self.height()))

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
        self._tile: tuple[float, float, QImage] | None = None

    def draw(self, painter: QPainter, area: QRectF) -> None:
        wave, theme = self.media.wave(), self.session.theme
        if wave is None:
            return
        columns, split = self.columns(), round(area.height() * (1 - WAVE_SHARE))
        middle = round(self.seconds / self.reach) * self.reach
        ends = middle - 1.5 * self.reach, middle + 1.5 * self.reach
        if (ends, theme) != self._asked:
            self._asked = ends, theme
            self._latest.request(partial(_spectrogram, wave, *ends, theme), self._accept)
        if self._tile:
            left, right = (np.array(self._tile[:2]) - columns[0]) / self.reach * area.width()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QRectF(left, 0, right - left, split), self._tile[2])
        draw_wave(painter, area.adjusted(0, split + 3, 0, -3), wave, columns, QColor(theme.accent))
        self.draw_playhead(painter)

    def _accept(self, tile: tuple[float, float, QImage]) -> None:
        self._tile = tile
        self.update()


class CurvePlayer(ScrollingPlayer):
    """A table's columns, or a motion's analog channels, one under the other."""

    def draw(self, painter: QPainter, area: QRectF) -> None:
        curves, theme = self.media.curves, self.session.theme
        if curves is None or not curves.names:
            return
        heights = curves.at(self.columns())
        count = min(len(curves.names), max(1, int(area.height() // LOWEST_CURVE)))
        for k, name in enumerate(curves.names[:count]):
            lane = QRectF(0, k * area.height() / count, area.width(), area.height() / count).adjusted(
                0, 3, 0, -3
            )
            draw_curve(painter, lane, heights[:, k], series_colour(k))
            box = painter.boundingRect(lane.adjusted(4, 0, 0, 0), Qt.AlignmentFlag.AlignTop, name)
            painter.fillRect(box, faded(theme.well, 0.75))
            painter.setPen(QColor(theme.muted))
            painter.drawText(box, name)
        self.draw_playhead(painter)


def _spectrogram(wave: Wave, start: float, end: float, theme: Theme) -> tuple[float, float, QImage]:
    moments = np.linspace(start, end, 2 * TILE_COLUMNS + 1)[1::2]
    return start, end, heat_image(wave.spectrogram(moments, TILE_BANDS), theme)
