"""Plots in the program's style, and the warping path."""

import html
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from dctw_gui.core.arrays import Floats
from dctw_gui.core.timemap import TimeMap
from dctw_gui.drawing.match import Range
from dctw_gui.drawing.palette import Theme
from dctw_gui.drawing.unmatched import draw_veil


def new_plot(**options: Any) -> pg.PlotWidget:
    """A plot without pyqtgraph's own menu and buttons. Give it to `style_plot` before it is shown."""
    plot = pg.PlotWidget(enableMenu=False, **options)
    plot.hideButtons()
    for side in ("bottom", "left"):  # once an axis has a title, this call would itself scale its numbers
        plot.getAxis(side).enableAutoSIPrefix(False)
    plot.getPlotItem().setContentsMargins(2, 6, 10, 2)
    return plot


def style_plot(plot: pg.PlotWidget, theme: Theme, x_title: str, y_title: str) -> None:
    """Colour a plot and title its axes. The titles are plain text."""
    plot.setBackground(theme.panel)
    for side, title in (("bottom", x_title), ("left", y_title)):
        axis = plot.getAxis(side)
        axis.setPen(theme.muted)
        axis.setTextPen(theme.muted)
        axis.setStyle(maxTickLevel=1, tickLength=4)
        axis.setLabel(html.escape(title), color=theme.muted)


def add_legend(plot: pg.PlotWidget, named: Iterable[tuple[str, pg.PlotDataItem]], theme: Theme) -> None:
    """To the right of the plot, where it hides nothing. The names are plain text."""
    legend = pg.LegendItem(labelTextColor=theme.text, verSpacing=-2)
    for name, curve in named:
        legend.addItem(curve, html.escape(name))
    plot.getPlotItem().layout.addItem(legend, 2, 3, Qt.AlignmentFlag.AlignTop)
    legend.setMaximumSize(legend.layout.preferredSize())


def path_points(time_map: TimeMap, first: int, second: int, *, offset: bool = False) -> tuple[Floats, Floats]:
    """The first's seconds against the second's, or against their difference; NaN where unmatched."""
    xs, ys = time_map.seconds[:, first], time_map.seconds[:, second]
    xs, ys = np.fmax.accumulate(xs), ys - xs if offset else np.where(np.isfinite(xs), ys, np.nan)
    return xs[np.isfinite(xs)], ys[np.isfinite(xs)]


def unmatched_spans(time_map: TimeMap, source: int, target: int, span: Range, shortest: float) -> Floats:
    """Rows of (start, end) within the source's `span` for which the target has no match."""
    matched = time_map.matched_spans(source, target).ravel()
    gaps = np.concatenate([span[:1], matched, span[1:]]).clip(*span).reshape(-1, 2)
    return gaps[gaps[:, 1] - gaps[:, 0] > shortest]


class PathCurve(pg.PlotDataItem):
    """A curve over rising x that stays quick with any number of points, and breaks at NaN."""

    def __init__(self) -> None:
        super().__init__(connect="finite", antialias=True, downsampleMethod="subsample")
        self.curve.setSegmentedLineMode("on")

    def show_path(self, points: tuple[Floats, Floats], colour: QColor | str, width: float = 2.5) -> None:
        self.setPen(pg.mkPen(colour, width=width))
        self.setData(*points)
        if self.getViewBox() is not None:
            self.setClipToView(True)
            self.setDownsampling(auto=True, method="subsample")


class HeatMap(pg.ImageItem):
    """Levels from `match.match_levels`, behind everything else."""

    def __init__(self) -> None:
        super().__init__(axisOrder="row-major")
        self.setZValue(-10)

    def show_levels(self, levels: Floats, ranges: tuple[Range, Range], theme: Theme) -> None:
        scale = pg.ColorMap(None, theme.heat).getLookupTable(nPts=256)
        self.setImage((np.nan_to_num(levels) * 255).astype(np.uint8), levels=(0, 255), lut=scale)
        (left, right), (low, high) = ranges
        self.setRect(QRectF(left, low, right - left, high - low))


class UnmatchedBand(pg.LinearRegionItem):
    """Veils a stretch of one axis."""

    def __init__(self, span: Range, theme: Theme, *, upright: bool) -> None:
        super().__init__(span, "vertical" if upright else "horizontal", pen=pg.mkPen(None), movable=False)
        self._theme = theme
        self.setZValue(-5)

    def paint(self, painter: QPainter, *_: object) -> None:
        area = painter.transform().mapRect(self.boundingRect() & self.viewRect().normalized())
        painter.resetTransform()
        draw_veil(painter, area, self._theme)
