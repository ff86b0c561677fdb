"""Confidence along a recording, as a strip, and as a band round its path."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from dctw_gui.core.alignment import TRUSTED_CONFIDENCE
from dctw_gui.core.arrays import Floats, true_runs
from dctw_gui.drawing.palette import Theme, faded
from dctw_gui.project.certainty import lowest_between

NARROWEST_BAND, WIDEST_BAND = 6, 20
"""Pixels on each side of the path, where it is certain and where it is a guess."""

Curve = tuple[Floats, Floats]


def draw_certainty(painter: QPainter, area: QRectF, certainty: Floats, theme: Theme) -> None:
    """A column of pixels for each value, as high as it is certain. Doubt is tinted all the way up."""
    xs = area.left() + np.arange(len(certainty))
    painter.fillRect(area, QColor(theme.well))
    for first, last in true_runs(certainty < TRUSTED_CONFIDENCE):
        painter.fillRect(
            QRectF(xs[first], area.top(), last - first, area.height()), faded(theme.warning, 0.25)
        )
    tops = area.bottom() - 1 - certainty * (area.height() - 1)
    _fill_between(painter, xs, tops, np.full_like(tops, area.bottom()), certainty, theme, 0.6)


class CertaintyBand(pg.GraphicsObject):
    """It widens with doubt. Its width is in pixels, as it is no range of seconds."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Curve, Curve, Theme] | None = None
        self.setZValue(-2)

    def show_band(self, path: Curve, certainty: Curve, theme: Theme) -> None:
        self._shown = (path, certainty, theme) if len(certainty[0]) else None
        self.update()

    def boundingRect(self) -> QRectF:
        return (self.viewRect() or QRectF()).normalized()

    def viewRangeChanged(self) -> None:
        self.prepareGeometryChange()
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        if self._shown is None:
            return
        path, certainty, theme = self._shown
        to_pixels = painter.transform()
        area = to_pixels.mapRect(self.boundingRect())
        columns = np.arange(area.left(), area.right() + 2)
        edges = (columns - to_pixels.dx()) / to_pixels.m11()
        middles = np.interp(edges[:-1], *path, np.nan, np.nan) * to_pixels.m22() + to_pixels.dy()
        lowest = np.where(np.isfinite(middles), lowest_between(*certainty, edges), np.nan)
        reach = WIDEST_BAND - (WIDEST_BAND - NARROWEST_BAND) * lowest
        painter.resetTransform()
        _fill_between(painter, columns[:-1], middles - reach, middles + reach, lowest, theme, 0.35)


def _fill_between(
    painter: QPainter,
    xs: Floats,
    tops: Floats,
    bottoms: Floats,
    certainty: Floats,
    theme: Theme,
    opacity: float,
) -> None:
    for chosen, colour in (
        (certainty >= TRUSTED_CONFIDENCE, theme.accent),
        (certainty < TRUSTED_CONFIDENCE, theme.warning),
    ):
        for first, last in true_runs(chosen):
            along = np.append(xs[first:last], xs[last - 1] + 1)
            upper, lower = (np.append(ys[first:last], ys[last - 1]) for ys in (tops, bottoms))
            outline = pg.arrayToQPath(np.append(along, along[::-1]), np.append(upper, lower[::-1]))
            painter.fillPath(outline, faded(colour, opacity))
