"""Any plot or drawing as a PNG or SVG file, with or without a screen.

Plots are widgets, so their figures are drawn on the GUI thread.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QGraphicsItem

from dctw_gui.core.errors import InputError
from dctw_gui.core.files import replacing

FIGURE_FORMATS = {".png": "Picture", ".svg": "Vector drawing"}
PNG_SCALE = 3
SCREEN_ONLY = "screen_only"
"""Plot items with this Qt property, such as playheads, are left out of figures."""


@dataclass(frozen=True)
class Drawing:
    size: QSize
    paint: Callable[[QPainter], None]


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


def as_shown(plots: Sequence[pg.PlotWidget]) -> Drawing:
    """Plots that are in a window, as they are zoomed and laid out there."""
    areas = [QRect(plot.mapTo(plot.window(), QPoint()), plot.size()) for plot in plots]
    whole = QRect()
    for area in areas:
        whole |= area

    def paint(painter: QPainter) -> None:
        painter.fillRect(QRect(QPoint(), whole.size()), plots[0].backgroundBrush())
        for plot, area in zip(plots, areas, strict=True):
            _paint_plot(painter, plot, area.topLeft() - whole.topLeft())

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
    buffer, vectors = QBuffer(), QSvgGenerator()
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


def _paint(device: QPaintDevice, drawing: Drawing) -> None:
    with QPainter(device) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        drawing.paint(painter)


def _paint_plot(painter: QPainter, plot: pg.PlotWidget, corner: QPoint) -> None:
    with _for_print(plot.scene().items()):
        plot.render(painter, QRectF(corner, plot.size()), plot.rect())


@contextmanager
def _for_print(items: Sequence[QGraphicsItem]) -> Iterator[None]:
    """Cached items would come out as coarse pictures, not as lines and text."""
    modes = [item.cacheMode() for item in items]
    hidden = [
        item
        for item in items
        if isinstance(item, pg.GraphicsObject) and item.property(SCREEN_ONLY) and item.isVisible()
    ]
    for item in items:
        item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
    for item in hidden:
        item.hide()
    try:
        yield
    finally:
        for item, mode in zip(items, modes, strict=True):
            item.setCacheMode(mode)
        for item in hidden:
            item.show()
