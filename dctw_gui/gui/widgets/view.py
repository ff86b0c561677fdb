"""The base of widgets that show the session."""

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from dctw_gui.gui.state.session import Session


class View(QFrame):
    """`refresh` runs when it appears, and when the session or theme changes. Hidden, it does no work."""

    def __init__(self, session: Session, *also: SignalInstance) -> None:
        super().__init__()
        self.session = session
        for signal in (session.changed, session.theme_changed, *also):
            signal.connect(self._refresh_if_visible)
        session.clock.moved.connect(self._follow_if_visible)

    def refresh(self) -> None:
        """Show the session as it is now."""

    def follow_clock(self) -> None:
        """Show the playhead where it is now. Called for each tick, so it must be quick."""

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
        self.follow_clock()

    def _refresh_if_visible(self) -> None:
        if self.isVisible():
            self.refresh()
            self.follow_clock()

    def _follow_if_visible(self) -> None:
        if self.isVisible():
            self.follow_clock()
