"""Make the manual's pictures from the demo: `python -m benchmarks.screenshots [FOLDER]`."""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from dctw_gui.demo.smiles import make_smile
from dctw_gui.drawing.palette import DARK, LIGHT
from dctw_gui.gui.app import application
from dctw_gui.gui.demo import open_demo
from dctw_gui.gui.labelling.annotator import Annotator
from dctw_gui.gui.labelling.learning import Learner
from dctw_gui.gui.timeline.view import Timeline
from dctw_gui.gui.window import Window
from dctw_gui.media.source import Source
from dctw_gui.project.document import Document, Entry

SIZE = 1440, 860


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
    window.tabs.setCurrentIndex([window.tabs.tabText(k) for k in range(window.tabs.count())].index("Labels"))
    at.choose(entries[1].id, None)
    apex = next(segment for segment in at.tier.segments if segment.text == "apex")
    at.go_to((apex.start + apex.end) / 2)
    save(window, folder / "annotating.png")
    session.close()


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application()
    with tempfile.TemporaryDirectory() as home:
        os.environ["DCTW_HOME"] = home
        folder = Path(sys.argv[1] if len(sys.argv) > 1 else "docs/images")
        take_pictures(folder)
        picture_annotating(folder, Path(home))


if __name__ == "__main__":
    main()
