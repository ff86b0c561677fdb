"""Make the manual's pictures from the demo: `python -m benchmarks.screenshots [FOLDER]`."""

import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QAbstractButton

from dctw_gui.demo.smiles import make_smile
from dctw_gui.drawing.palette import DARK, LIGHT
from dctw_gui.gui.app import application
from dctw_gui.gui.demo import open_demo
from dctw_gui.gui.labelling.annotator import Annotator
from dctw_gui.gui.labelling.learning import Learner
from dctw_gui.gui.timeline.view import Timeline
from dctw_gui.gui.window import Window
from dctw_gui.media.source import Source
from dctw_gui.project.document import Document, Entry, Request

SIZE, SMALL_SIZE = (1440, 860), (1366, 748)
COMPARED = Request(), Request("dtw"), Request("ctw", {"start": "line"}), Request("gtw"), Request("dctw")


def settle(window: Window) -> None:
    """Wait until nothing has been at work for a moment."""
    quiet = 0
    while quiet < 10:
        loop = QEventLoop()
        QTimer.singleShot(30, loop.quit)
        loop.exec()
        quiet = 0 if window.session.jobs.unfinished or window.session.workers.unfinished else quiet + 1


def save(window: Window, path: Path) -> None:
    settle(window)
    window.grab().save(str(path))
    print(path)


def take_pictures(folder: Path) -> None:
    window = Window()
    session = window.session
    window.resize(*SIZE)
    window.show()
    open_demo(session)
    settle(window)
    if session.run is None:
        raise SystemExit("\n".join(window.banner.messages))
    face = session.document.entries[0]
    smiles = [segment for segment in face.tiers[0].segments if segment.text == "apex"]
    smile = smiles[len(smiles) // 2]
    session.seek(face.id, (smile.start + smile.end) / 2)
    session.set_theme(DARK)
    save(window, folder / "demo.png")

    session.set_theme(LIGHT)
    timeline = window.findChild(Timeline)
    timeline.set_warped(True)
    timeline.zoom(2)
    save(window, folder / "aligning.png")
    session.close()


def picture_annotating(folder: Path, scratch: Path) -> None:
    """Three generated people smile. Two have their true phases, and a model proposes the third's."""
    entries = []
    for seed in (1, 2, 3):
        path = scratch / f"smile-{seed}.mp4"
        tier = make_smile(path, seed)
        entries.append(Entry(Source(path), tiers=(tier,) if seed < 3 else ()))
    window = Window()
    session, at = window.session, Annotator.of(window.session)
    window.resize(*SIZE)
    window.show()
    session.set_theme(LIGHT)
    session.project.reset(Document(tuple(entries)))
    settle(window)
    Learner.of(session).retrain()
    settle(window)
    if session.run is None:
        raise SystemExit("\n".join(window.banner.messages))
    show_tab(window, "Labels")
    at.choose(entries[1].id, None)
    apex = next(segment for segment in at.tier.segments if segment.text == "apex")
    at.go_to((apex.start + apex.end) / 2)
    save(window, folder / "annotating.png")
    session.close()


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


def picture_comparing(folder: Path) -> None:
    """Five methods on the demo's face and voice, at the size of a small laptop's screen."""
    window = Window()
    session = window.session
    window.resize(*SMALL_SIZE)
    window.show()
    open_demo(session)
    settle(window)
    face, voice, body = (entry.id for entry in session.document.entries)
    session.project.edit(
        "Untick", replace(session.document.with_entry_changed(body, included=False), runs=())
    )
    for request in COMPARED:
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


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application()
    with tempfile.TemporaryDirectory() as home:
        os.environ["DCTW_HOME"] = home
        folder = Path(sys.argv[1] if len(sys.argv) > 1 else "docs/images")
        take_pictures(folder)
        picture_comparing(folder)
        picture_annotating(folder, Path(home))


if __name__ == "__main__":
    main()
