"""The pictures of the page on comparing. `benchmarks.screenshots` makes them with the rest."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QAbstractButton

from dctw_gui.drawing.palette import DARK, LIGHT
from dctw_gui.gui.demo import open_demo
from dctw_gui.gui.window import Window
from dctw_gui.project.document import Request

SIZE = 1366, 748
REQUESTS = (
    Request("dtw"),
    Request("ctw", {"start": "line"}),
    Request("gtw"),
    Request("dctw"),
)


def show_tab(window: Window, title: str) -> None:
    titles = [window.tabs.tabText(k) for k in range(window.tabs.count())]
    window.tabs.setCurrentIndex(titles.index(title))


def press(window: Window, text: str) -> None:
    next(
        b for b in window.findChildren(QAbstractButton) if b.isVisible() and b.text().startswith(text)
    ).click()


def save_tabs(window: Window, path: Path) -> None:
    window.tabs.parentWidget().grab().save(str(path))
    print(path)


def take_comparing_pictures(
    folder: Path, settle: Callable[[Window], None], save: Callable[[Window, Path], None]
) -> None:
    window = Window()
    session = window.session
    window.resize(*SIZE)
    window.show()
    open_demo(session)
    settle(window)
    face, voice, body = (entry.id for entry in session.document.entries)
    session.project.edit(
        "Untick", replace(session.document.with_entry_changed(body, included=False), runs=())
    )
    for request in (Request(), *REQUESTS):
        session.runner.start(request)
    settle(window)
    session.set_pace(voice)
    session.set_theme(LIGHT)
    show_tab(window, "Compare")
    settle(window)
    press(window, "①")
    save(window, folder / "comparing.png")

    session.set_theme(DARK)
    press(window, "Key frames")
    save(window, folder / "key-frames.png")

    press(window, "Table")
    show_tab(window, "Training")
    session.set_theme(LIGHT)
    settle(window)
    save_tabs(window, folder / "rounds.png")
    session.runner.start(Request("dctw", {"network": "conv", "rounds": 10}))
    settle(window)
    smile = next(own for own in session.document.entry(face).tiers[0].segments if own.text == "apex")
    session.seek(face, (smile.start + smile.end) / 2)
    press(window, "Feature maps")
    settle(window)
    save_tabs(window, folder / "feature-maps.png")
    session.close()
