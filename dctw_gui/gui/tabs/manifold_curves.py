"""The Manifold tab's plots over 0 to 100% of the movement, with a playhead."""

import math

import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGraphicsItem, QWidget

from dctw_gui.drawing.palette import Theme
from dctw_gui.drawing.plots import new_plot
from dctw_gui.export.figures import SCREEN_ONLY
from dctw_gui.gui.widgets.basics import column


class PercentPlot(QWidget):
    clicked = Signal(float)
    """In percent."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.plot = new_plot()
        self.playhead = pg.InfiniteLine()
        self.playhead.setProperty(SCREEN_ONLY, True)
        self.plot.scene().sigMouseClicked.connect(self._click)
        self.plot.setAccessibleName(name)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(self.plot))

    def finish(self, theme: Theme) -> None:
        """Call when the curves have been plotted anew."""
        for item in self.plot.getPlotItem().items:
            item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.playhead.setPen(theme.playhead)
        self.plot.addItem(self.playhead)

    def show_playhead(self, percent: float) -> None:
        self.playhead.setVisible(math.isfinite(percent))
        if math.isfinite(percent):
            self.playhead.setPos(percent)

    def _click(self, event: MouseClickEvent) -> None:
        view = self.plot.getViewBox()
        if event.button() == Qt.MouseButton.LeftButton and view.sceneBoundingRect().contains(
            event.scenePos()
        ):
            self.clicked.emit(view.mapSceneToView(event.scenePos()).x())
