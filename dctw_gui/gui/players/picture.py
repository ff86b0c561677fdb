"""The player of a video, on which a region can be drawn."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from dctw_gui.core.arrays import Floats
from dctw_gui.drawing.palette import SERIES
from dctw_gui.drawing.pictures import fitted
from dctw_gui.features.recipe import Region
from dctw_gui.gui.players.base import Player
from dctw_gui.gui.players.frames import FrameFeed
from dctw_gui.gui.state.library import Media
from dctw_gui.gui.state.session import Session

SMALLEST_REGION = 6
"""Pixels on the screen; less is a click, not a drag."""


class PicturePlayer(Player):
    region_drawn = Signal(Region)

    def __init__(self, session: Session, media: Media) -> None:
        super().__init__(session, media)
        self.feed = FrameFeed(session, media, self)
        self.feed.arrived.connect(self.update)
        self.region: Region | None = None
        self.crops: Floats | None = None
        """The tracked crop in each frame, which is shown in place of the region."""
        self._drawing = False
        self._drag: tuple[QPointF, QPointF] | None = None

    @property
    def picture_area(self) -> QRectF:
        return fitted(self.feed.video.width, self.feed.video.height, QRectF(self.rect()))

    def show_moment(self, seconds: float, veil: str = "") -> None:
        video = self.feed.video
        super().show_moment(
            float(video.times[video.frame_at(seconds)]) if math.isfinite(seconds) else seconds, veil
        )

    def set_drawing(self, drawing: bool) -> None:
        self._drawing = drawing
        self.setCursor(Qt.CursorShape.CrossCursor if drawing else Qt.CursorShape.ArrowCursor)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        draw_frame(painter, self, self.feed, self.seconds)
        if box := self._box():
            for colour, width in ((QColor(0, 0, 0, 140), 4), (QColor(SERIES[0]), 2)):
                painter.setPen(QPen(colour, width))
                painter.drawRect(box)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._drawing:
            self._drag = event.position(), event.position()
        else:
            event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag = self._drag[0], event.position()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        box, whole = self._box() if self._drag else None, self.picture_area
        self._drag = None
        self.update()
        if box and min(box.width(), box.height()) >= SMALLEST_REGION:
            box.translate(-whole.topLeft())
            width, height = whole.width(), whole.height()
            self.region_drawn.emit(
                Region(box.x() / width, box.y() / height, box.width() / width, box.height() / height)
            )

    def _box(self) -> QRectF | None:
        whole = self.picture_area
        if self._drag:
            return QRectF(*self._drag).normalized().intersected(whole)
        if self.crops is not None:
            parts = self.crops[self.feed.frame or 0]
        elif self.region:
            parts = np.array([self.region.left, self.region.top, self.region.width, self.region.height])
        else:
            return None
        pixels = parts * np.tile([whole.width(), whole.height()], 2)
        return QRectF(*pixels).translated(whole.topLeft()) if np.isfinite(pixels).all() else None


def draw_frame(painter: QPainter, player: Player, feed: FrameFeed, seconds: float) -> None:
    """Draw a video's frame as large as fits the player."""
    area = fitted(feed.video.width, feed.video.height, QRectF(player.rect()))
    if image := feed.picture(seconds, area, player.devicePixelRatioF()):
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(area.toRect(), image)
