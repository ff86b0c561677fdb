"""What the window shows before there is anything to play."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QLabel, QPushButton

from dctw_gui.gui.widgets.basics import column, empty_note, framed, label, row
from dctw_gui.gui.widgets.theme import RESOURCES


def welcome(choose_files: Callable[[], object], open_demo: Callable[[], object]) -> QFrame:
    icon, title = QLabel(), label("Drop two recordings here, and press Enter", "title", wrap=True)
    icon.setPixmap(QIcon(str(RESOURCES / "icon.svg")).pixmap(64, 64))
    for centred in (icon, title):
        centred.setAlignment(Qt.AlignmentFlag.AlignCenter)
    choose, demo = QPushButton("Choose files…"), QPushButton("Try the demo")
    choose.setProperty("role", "primary")
    choose.clicked.connect(lambda: choose_files())
    demo.clicked.connect(lambda: open_demo())
    note = empty_note("A silent face and a voice, two performances, or a video and motion capture.")
    return framed(column(None, icon, title, note, row(None, choose, demo, None), None, margin=16, spacing=10))
