"""Any plots as a PNG or SVG file, with or without a screen."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from dctw_gui.core.errors import InputError
from dctw_gui.core.files import replacing

FIGURE_SUFFIXES = (".png", ".svg")
PNG_SCALE = 2


def ensure_application() -> None:
    """Call before making a plot outside the window: Qt needs an application, but no screen."""
    if QApplication.instance() is None:
        QApplication(["dctw", "-platform", "offscreen"])


def save_plots(
    path: Path, plots: Sequence[pg.PlotWidget], size: tuple[int, int], inputs: Iterable[Path] = ()
) -> None:
    """Draw plots that are in no window side by side, each at `size`. The extension picks the format."""
    if path.suffix.lower() not in FIGURE_SUFFIXES:
        raise InputError(f"{path}: a figure can be written as {' or '.join(FIGURE_SUFFIXES)}.")
    whole = QSize(size[0] * len(plots), size[1])
    with replacing(path, inputs) as scratch:
        if path.suffix.lower() == ".svg":
            drawing = QSvgGenerator()
            drawing.setFileName(str(scratch))
            drawing.setSize(whole)
            drawing.setViewBox(QRect(0, 0, whole.width(), whole.height()))
            drawing.setResolution(plots[0].logicalDpiX())
            _paint(drawing, plots, size)
        else:
            image = QImage(whole * PNG_SCALE, QImage.Format.Format_RGB32)
            image.setDevicePixelRatio(PNG_SCALE)
            _paint(image, plots, size)
            if not image.save(str(scratch)):
                raise InputError(f"{path}: cannot be written.")


def _paint(device: QPaintDevice, plots: Sequence[pg.PlotWidget], size: tuple[int, int]) -> None:
    with QPainter(device) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        for place, plot in enumerate(plots):
            plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            plot.resize(*size)
            plot.show()
            plot.grab()  # axes learn their width only by being drawn
            plot.getPlotItem().layout.activate()
            plot.render(painter, QRectF(place * size[0], 0, *size), QRect(0, 0, *size))
            plot.hide()
