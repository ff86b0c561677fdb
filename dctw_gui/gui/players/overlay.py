"""Two videos, one seen through the other."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSlider

from dctw_gui.gui.players.base import Player
from dctw_gui.gui.players.frames import FrameFeed
from dctw_gui.gui.players.pane import moment_and_veil
from dctw_gui.gui.players.picture import draw_frame
from dctw_gui.gui.state.library import Media
from dctw_gui.gui.state.session import Session
from dctw_gui.gui.widgets.basics import ShortLabel, column, row
from dctw_gui.gui.widgets.view import View


class OverlayPlayer(Player):
    def __init__(self, session: Session, under: Media, over: Media) -> None:
        super().__init__(session, under)
        self.feeds = [FrameFeed(session, media, self) for media in (under, over)]
        self.over_seconds = math.nan
        self.opacity = 0.5
        for feed in self.feeds:
            feed.arrived.connect(self.update)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        draw_frame(painter, self, self.feeds[0], self.seconds)
        if math.isfinite(self.over_seconds):
            painter.setOpacity(self.opacity)
            draw_frame(painter, self, self.feeds[1], self.over_seconds)
            painter.setOpacity(1)


class OverlayPane(View):
    def __init__(self, session: Session, under: str, over: str) -> None:
        super().__init__(session)
        self._ids = under, over
        self._media = session.media(under), session.media(over)
        self.player = OverlayPlayer(session, *self._media)
        self._names = ShortLabel(role="strong"), ShortLabel(role="strong")
        self._names[1].setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._blend = QSlider(Qt.Orientation.Horizontal)
        self._blend.setMaximum(100)
        self._blend.setValue(50)
        self._blend.setAccessibleName("Blend")
        self._blend.valueChanged.connect(self.follow_clock)
        self.setProperty("role", "panel")
        head = row((self._names[0], 1), (self._blend, 1), (self._names[1], 1))
        self.setLayout(column(head, (self.player, 1), margin=8))

    def refresh(self) -> None:
        for name, entry_id in zip(self._names, self._ids, strict=True):
            name.setText(self.session.title(entry_id) if self.session.has(entry_id) else "")

    def follow_clock(self) -> None:
        sync, now = self.session.sync, self.session.clock.seconds
        under, over = (
            moment_and_veil(sync, key, media, now) for key, media in zip(self._ids, self._media, strict=True)
        )
        self.player.show_moment(*under)
        self.player.over_seconds = math.nan if over[1] else over[0]
        self.player.opacity = self._blend.value() / 100
        self.player.update()
