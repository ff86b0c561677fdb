"""The player of motion capture."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QWheelEvent

from dctw_gui.drawing.skeleton import Camera, draw_pose
from dctw_gui.gui.players.base import Player
from dctw_gui.gui.state.library import Media
from dctw_gui.gui.state.session import Session
from dctw_gui.media.recording import Motion

DEGREES_PER_PIXEL = 0.5


class BodyPlayer(Player):
    def __init__(self, session: Session, media: Media) -> None:
        super().__init__(session, media)
        self.camera = Camera()
        self._grip = QPointF()
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setToolTip("Drag to turn, scroll to zoom, double-click to reset")

    def draw(self, painter: QPainter, area: QRectF) -> None:
        motion, figure = self.media.recording, self.media.figure
        assert isinstance(motion, Motion) and figure
        draw_pose(
            painter,
            area,
            motion.positions[motion.frame_at(self.seconds)],
            figure,
            self.camera,
            self.session.theme,
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        turn, self._grip = (event.position() - self._grip) * DEGREES_PER_PIXEL, event.position()
        pitch = float(np.clip(self.camera.pitch + turn.y(), -89, 89))
        self._look(replace(self.camera, yaw=self.camera.yaw - turn.x(), pitch=pitch))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._look(Camera())

    def wheelEvent(self, event: QWheelEvent) -> None:
        zoom = self.camera.zoom * 1.001 ** event.angleDelta().y()
        self._look(replace(self.camera, zoom=float(np.clip(zoom, 0.2, 8))))

    def _look(self, camera: Camera) -> None:
        self.camera = camera
        self.update()
