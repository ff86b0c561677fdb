"""Starting the window."""

import signal
import sys
from collections.abc import Sequence

from PySide6.QtWidgets import QApplication

from dctw_gui.gui.demo import open_demo
from dctw_gui.gui.responsive import favour_the_window
from dctw_gui.gui.state.memory import settings
from dctw_gui.gui.state.workers import explain
from dctw_gui.gui.window import Window

TITLE_BAR = 40


def application() -> QApplication:
    app = QApplication.instance() or QApplication(["dctw"])
    assert isinstance(app, QApplication)
    app.setApplicationName("dctw_gui")
    app.setStyle("Fusion")
    favour_the_window()
    return app


def run(paths: Sequence[str], demo: bool = False) -> int:
    """Show the window on some files or on the demo, until it is closed."""
    app = application()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would sit on Ctrl+C
    window = Window()
    sys.excepthook = lambda _, error, __: window.session.warned.emit(explain(error))
    room = window.screen().availableSize()
    fits = room.width() > window.width() and room.height() > window.height() + TITLE_BAR
    if fits or settings().contains("layout/geometry"):
        window.show()
    else:
        window.resize(room * 0.9)
        window.showMaximized()
    if demo:
        open_demo(window.session)
    if paths:
        window.files_given.emit(list(paths))
    window.keeper.offer_recovery()
    return app.exec()
