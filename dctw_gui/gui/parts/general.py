"""What ends each menu: quitting, light or dark, and help."""

from functools import partial
from importlib.metadata import metadata, version

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QDialog, QFormLayout, QMenu, QMessageBox

from dctw_gui.drawing.palette import DARK, LIGHT, Theme
from dctw_gui.gui.state.memory import settings
from dctw_gui.gui.widgets.basics import column, label, scrolled
from dctw_gui.gui.widgets.theme import system_theme
from dctw_gui.gui.window import TITLE, Window

RANK = 1000
THEMES = {"Colours of the system": None, "Light": LIGHT, "Dark": DARK}
MOUSE = (
    ("Go to a moment", "Click or drag in the timeline; click the path or a sound"),
    ("Select a stretch", "Shift+drag in the timeline"),
    ("Draw a label", "Drag on a tier"),
    ("Move an edge", "Drag it; with Ctrl its neighbour stays"),
    ("Type a label's text", "Double-click it"),
    ("Pin two moments", "Drag the path, or Ctrl+drag from one recording to another in the timeline"),
    ("Move or delete a pin", "Drag it, or right-click it"),
    ("Zoom", "Wheel; Ctrl+wheel where the view scrolls"),
    ("Pan the timeline", "Shift+wheel"),
    ("Turn a body", "Drag it"),
)


def install(window: Window) -> None:
    window.add_action("File", "Quit", window.close, "Ctrl+Q")
    window.add_action("Help", "Keys and mouse", lambda: _list_keys(window), "F1")
    window.add_action("Help", f"About {TITLE}", lambda: _about(window))
    chosen = THEMES.get(str(settings().value("theme")))
    if chosen:
        window.session.set_theme(chosen)

    def choose(theme: Theme | None) -> None:
        nonlocal chosen
        chosen = theme
        settings().setValue("theme", next(name for name, each in THEMES.items() if each is theme))
        window.session.set_theme(theme or system_theme())

    for text, theme in THEMES.items():
        window.add_action("View", text, partial(choose, theme), checked=partial(lambda t: chosen is t, theme))
    hints = QGuiApplication.styleHints()
    follow = hints.colorSchemeChanged.connect(lambda: choose(chosen))
    window.session.closing.connect(lambda: QObject.disconnect(follow))


def _list_keys(window: Window) -> None:
    form = QFormLayout(horizontalSpacing=24)
    for menu in (action.menu() for action in window.menuBar().actions()):
        assert isinstance(menu, QMenu)
        if keyed := [action for action in menu.actions() if action.shortcuts()]:
            form.addRow(label(menu.title().replace("&", ""), "heading"))
        for action in keyed:
            form.addRow(
                label(action.text()),
                label(action.shortcut().toString(QKeySequence.SequenceFormat.NativeText), "strong"),
            )
    form.addRow(label("Mouse", "heading"))
    for what, how in MOUSE:
        form.addRow(label(what), label(how, "strong", wrap=True))
    dialog = QDialog(window)
    dialog.setWindowTitle("Keys and mouse")
    dialog.setLayout(column(scrolled(form), margin=8))
    dialog.resize(560, 600)
    dialog.finished.connect(dialog.deleteLater)
    dialog.show()


def _about(window: Window) -> None:
    text = f"{TITLE} {version('dctw_gui')}\n\n{metadata('dctw_gui')['Summary']}."
    QMessageBox.about(window, f"About {TITLE}", text)
