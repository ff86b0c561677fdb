"""A plot of paths with the playhead in it, which a click moves."""

import math

import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import Qt

from dctw_gui.drawing.comparison import PathsPlot
from dctw_gui.drawing.palette import faded
from dctw_gui.export.figures import SCREEN_ONLY
from dctw_gui.gui.state.session import Session


class ClockedPaths(PathsPlot):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.entry_id = ""
        """The recording along the bottom."""
        self._session = session
        self._playhead = pg.InfiniteLine()
        self._playhead.setProperty(SCREEN_ONLY, True)
        self._playhead.setZValue(4)
        self.widget.addItem(self._playhead)
        self.widget.setAccessibleName(name)
        self.widget.scene().sigMouseClicked.connect(self._click)

    def follow_clock(self) -> None:
        seconds = self._session.moment(self.entry_id)
        self._playhead.setVisible(math.isfinite(seconds))
        self._playhead.setPen(faded(self._session.theme.playhead, 0.8))
        if math.isfinite(seconds):
            self._playhead.setPos(seconds)

    def _click(self, event: MouseClickEvent) -> None:
        inside = self.view.sceneBoundingRect().contains(event.scenePos())
        if inside and event.button() == Qt.MouseButton.LeftButton and self._session.has(self.entry_id):
            self._session.seek(self.entry_id, self.view.mapSceneToView(event.scenePos()).x())
