"""A small player that shows the frame under the pointer."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QWidget

from dctw_gui.gui.players.base import Player
from dctw_gui.gui.players.pane import PLAYERS
from dctw_gui.gui.state.session import Session
from dctw_gui.gui.widgets.basics import clock_text, column, label

SIZE = 136, 124


class Preview(QFrame):
    def __init__(self, session: Session, over: QWidget) -> None:
        super().__init__(over)
        self.player: Player | None = None
        self._session, self._over = session, over
        self._caption = label(role="muted")
        self._column = column(self._caption, margin=4, spacing=2)
        self.setLayout(self._column)
        self.setProperty("role", "panel")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFixedSize(*SIZE)
        self.hide()

    def show_frame(self, entry_id: str, seconds: float, pointer: QPoint) -> None:
        """In the lower corner that is further from the pointer."""
        media = self._session.media(entry_id)
        if media.recording is None:
            self.hide()
            return
        if self.player is None or self.player.media is not media:
            if self.player:
                self.player.hide()
                self.player.deleteLater()
            self.player = PLAYERS[media.recording.kind](self._session, media)
            self._column.insertWidget(0, self.player, 1)
        self.player.show_moment(seconds)
        self._caption.setText(f"{self._session.letter(entry_id)} · {clock_text(seconds)}")
        room, middle = self._over.size() - self.size(), self._over.rect().center()
        self.move(room.width() if pointer.x() < middle.x() else 0, room.height())
        self.show()
