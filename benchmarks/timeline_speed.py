"""The cost of many labels in the window: `python -m benchmarks.timeline_speed`.

Two tables of an hour, aligned, are panned and edited, first with 10 labels each and then with 10,000.
"""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from benchmarks.screenshots import SIZE, settle
from dctw_gui.core.alignment import Alignment
from dctw_gui.core.labels import PHASES, Segment, Tier
from dctw_gui.core.timemap import TimeMap
from dctw_gui.gui.app import application
from dctw_gui.gui.labelling import editing
from dctw_gui.gui.labelling.annotator import Annotator
from dctw_gui.gui.timeline.canvas import Canvas
from dctw_gui.gui.window import Window
from dctw_gui.media.source import Source
from dctw_gui.project.document import Document, Entry, Request, Run

HOUR, RATE, REPEATS = 3600, 25, 20


def document(path: Path, labels: int) -> Document:
    edges = np.linspace(0, HOUR, labels + 1).tolist()
    segments = tuple(Segment(edges[k], edges[k + 1], PHASES[k % 4]) for k in range(labels))
    entries = tuple(Entry(Source(path), tiers=(Tier("phases", segments, (), PHASES),)) for _ in range(2))
    times = np.arange(HOUR * RATE) / RATE
    time_map = TimeMap(np.column_stack([times, times + np.sin(times / 9)]))
    alignment = Alignment(time_map, 0.7, certainty=0.7 + 0.3 * np.sin(times / 50))
    return Document(entries, (Run("known", Request(), tuple(entry.id for entry in entries), alignment, 0),))


def milliseconds(step: Callable[[int], object]) -> float:
    """The median CPU time that a step and its painting take on the window's thread."""
    taken = []
    for k in range(REPEATS):
        started = time.thread_time()
        step(k)
        QApplication.processEvents()
        taken.append(time.thread_time() - started)
    return 1000 * float(np.median(taken))


def measure(window: Window) -> dict[str, float]:
    canvas, at, costs = window.findChild(Canvas), Annotator.of(window.session), {}
    for seconds in (30, 300, 3000):
        costs[f"Pan a view of {seconds} s"] = milliseconds(lambda k, s=seconds: canvas.set_view(k, k + s))
    canvas.set_view(0, 30)
    costs["Move the playhead"] = milliseconds(lambda k: at.go_to(1 + k))
    costs["Mark a phase"] = milliseconds(lambda k: (at.go_to(1.1 + k), editing.mark_by_number(at, 1 + k % 4)))
    return costs


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application()
    with tempfile.TemporaryDirectory() as home:
        os.environ["DCTW_HOME"] = home
        path, times = Path(home) / "hour.csv", np.arange(HOUR * RATE) / RATE
        np.savetxt(path, np.column_stack([times, np.sin(times)]), "%.3f", ",", header="time,x", comments="")
        window, columns = Window(), []
        window.resize(*SIZE)
        window.show()
        for labels in (10, 10_000):
            window.session.project.reset(document(path, labels))
            settle(window)
            columns.append(measure(window))
        window.session.close()
    print("| | 10 labels | 10,000 labels | Ratio |\n|---|---|---|---|")
    for name, few in columns[0].items():
        print(f"| {name} | {few:.0f} ms | {columns[1][name]:.0f} ms | {columns[1][name] / few:.1f} |")


if __name__ == "__main__":
    main()
