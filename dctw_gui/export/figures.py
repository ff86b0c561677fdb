"""Any plot or drawing as a PNG or SVG file, with or without a screen.

Plots are widgets, so their figures are drawn on the GUI thread.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QObject, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPaintDevice, QPainter, QPen, QTransform
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from dctw_gui.core.errors import InputError
from dctw_gui.core.files import replacing

FIGURE_FORMATS = {".png": "Picture", ".svg": "Vector drawing"}
PNG_SCALE = 3
CLIPS_CHILDREN = QGraphicsItem.GraphicsItemFlag.ItemClipsChildrenToShape
SCREEN_ONLY = "screen_only"
"""Plot items with this Qt property, such as playheads, are left out of figures."""


@dataclass(frozen=True)
class Drawing:
    size: QSize
    paint: Callable[[QPainter], None]


@runtime_checkable
class Still(Protocol):
    """A widget that is no plot, but can draw itself for a figure."""

    def draw_still(self, painter: QPainter) -> None: ...


def ensure_application() -> None:
    """Call before making a plot outside the window: Qt needs an application, but no screen."""
    if QApplication.instance() is None:
        QApplication(["dctw", "-platform", "offscreen"])


def side_by_side(plots: Sequence[pg.PlotWidget], size: tuple[int, int]) -> Drawing:
    """Plots that are in no window, each at `size`."""

    def paint(painter: QPainter) -> None:
        for place, plot in enumerate(plots):
            plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            plot.resize(*size)
            plot.show()
            plot.grab()  # axes learn their width only by being drawn
            plot.getPlotItem().layout.activate()
            _paint_plot(painter, plot, QPoint(place * size[0], 0))
            plot.hide()

    return Drawing(QSize(size[0] * len(plots), size[1]), paint)


def as_shown(plots: Sequence[QWidget]) -> Drawing:
    """Plots and `Still`s that are in a window, as they are zoomed and laid out there."""
    areas = [QRect(plot.mapTo(plot.window(), QPoint()), plot.size()) for plot in plots]
    whole = QRect()
    for area in areas:
        whole |= area

    def paint(painter: QPainter) -> None:
        brushes = (plot.backgroundBrush() for plot in plots if isinstance(plot, pg.PlotWidget))
        painter.fillRect(QRect(QPoint(), whole.size()), next(brushes, QApplication.palette().base()))
        for plot, area in zip(plots, areas, strict=True):
            painter.save()
            painter.translate(area.topLeft() - whole.topLeft())
            if isinstance(plot, Still):
                painter.setFont(plot.font())
                plot.draw_still(painter)
            else:
                _paint_plot(painter, plot, QPoint())
            painter.restore()

    return Drawing(whole.size(), paint)


def encoded(drawing: Drawing, suffix: str) -> bytes:
    """The content of a file of one of the `FIGURE_FORMATS`."""
    return _svg(drawing) if suffix == ".svg" else _png(_image(drawing))


def save_drawing(path: Path, drawing: Drawing, inputs: Iterable[Path] = ()) -> None:
    """The extension picks the format."""
    _save(path, partial(encoded, drawing), inputs)


def writer_of(drawing: Drawing, inputs: Sequence[Path] = ()) -> Callable[[Path], None]:
    """Draw now, and save later: like `save_drawing`, but the result may be called on any thread."""
    vectors, image = _svg(drawing), _image(drawing)
    return lambda path: _save(path, lambda suffix: vectors if suffix == ".svg" else _png(image), inputs)


def save_plots(
    path: Path, plots: Sequence[pg.PlotWidget], size: tuple[int, int], inputs: Iterable[Path] = ()
) -> None:
    save_drawing(path, side_by_side(plots, size), inputs)


def _save(path: Path, content: Callable[[str], bytes], inputs: Iterable[Path]) -> None:
    if path.suffix.lower() not in FIGURE_FORMATS:
        raise InputError(f"{path}: a figure can be written as {' or '.join(FIGURE_FORMATS)}.")
    with replacing(path, inputs) as scratch:
        scratch.write_bytes(content(path.suffix.lower()))


def _svg(drawing: Drawing) -> bytes:
    buffer, vectors = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the first with clipping
    vectors.setOutputDevice(buffer)
    vectors.setSize(drawing.size)
    vectors.setViewBox(QRect(QPoint(), drawing.size))
    vectors.setResolution(QImage(1, 1, QImage.Format.Format_RGB32).logicalDpiX())
    _paint(vectors, drawing)
    return bytes(buffer.data().data())


def _image(drawing: Drawing) -> QImage:
    image = QImage(drawing.size * PNG_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(PNG_SCALE)
    _paint(image, drawing)
    image.setDotsPerMeterX(PNG_SCALE * image.dotsPerMeterX())
    image.setDotsPerMeterY(PNG_SCALE * image.dotsPerMeterY())
    return image


def _png(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


class _PrintPainter(QPainter):
    """A plot's pens count in the device's own pixels, and would draw hairlines in an enlarged picture."""

    def setPen(self, pen: Any) -> None:
        if isinstance(pen, QPen) and pen.isCosmetic():
            pen = QPen(pen)
            pen.setWidthF((pen.widthF() or 1) * self.device().devicePixelRatioF())
        super().setPen(pen)


def _paint(device: QPaintDevice, drawing: Drawing) -> None:
    with _PrintPainter(device) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        drawing.paint(painter)


def _paint_plot(painter: QPainter, plot: pg.PlotWidget, corner: QPoint) -> None:
    """Item by item: the view's own `render` draws cached items as pictures, and clips an SVG wrongly."""
    to_page = plot.viewportTransform() * QTransform.fromTranslate(corner.x(), corner.y())
    whole = QRectF(corner, plot.size())
    painter.setClipRect(whole)
    painter.fillRect(whole, plot.backgroundBrush())
    plot.scene().prepareForPaint()
    for item in plot.scene().items(Qt.SortOrder.AscendingOrder):
        family = list(_with_ancestors(item))
        if item.isVisible() and not any(
            isinstance(own, QObject) and own.property(SCREEN_ONLY) for own in family
        ):
            frames = [own for own in family[1:] if own.flags() & CLIPS_CHILDREN]
            option = QStyleOptionGraphicsItem()
            option.exposedRect = item.boundingRect()
            painter.save()
            painter.setClipRect(to_page.mapRect(frames[0].sceneBoundingRect()) & whole if frames else whole)
            painter.setTransform(item.deviceTransform(to_page))
            painter.setOpacity(item.effectiveOpacity())
            if isinstance(item, pg.ScatterPlotItem):  # or its dots would be small pictures
                item.setExportMode(True, {"antialias": True})
                item.paint(painter, option, plot)
                item.setExportMode(False)
            elif not item.flags() & QGraphicsItem.GraphicsItemFlag.ItemHasNoContents:
                item.paint(painter, option, plot)
            painter.restore()


def _with_ancestors(item: QGraphicsItem | None) -> Iterator[QGraphicsItem]:
    while item is not None:
        yield item
        item = item.parentItem()
