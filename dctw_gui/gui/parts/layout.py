"""The window's size, dividers and open tab, as they were when it was last closed."""

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QSplitter

from dctw_gui.gui.state.memory import settings
from dctw_gui.gui.window import Window

RANK = 990


def install(window: Window) -> None:
    splitters = [s for s in window.findChildren(QSplitter) if s.objectName() in ("whole", "work", "top")]
    titles = [window.tabs.tabText(place) for place in range(window.tabs.count())]

    def store() -> None:
        memory = settings()
        memory.setValue("layout/geometry", window.saveGeometry())
        memory.setValue("layout/tab", titles[window.tabs.currentIndex()])
        for splitter in splitters:
            if splitter.objectName() != "work" or window.layout_is_kept:  # or the timeline sizes itself
                memory.setValue(f"layout/{splitter.objectName()}", splitter.saveState())

    memory = settings()
    if isinstance(geometry := memory.value("layout/geometry"), QByteArray):
        window.restoreGeometry(geometry)
    if (tab := memory.value("layout/tab")) in titles:
        window.tabs.setCurrentIndex(titles.index(str(tab)))
    for splitter in splitters:
        state = memory.value(f"layout/{splitter.objectName()}")
        if isinstance(state, QByteArray) and splitter.restoreState(state) and splitter.objectName() == "work":
            window.keep_layout()
    window.closed.connect(store)
