"""Sound and curves that run past a playhead in the middle."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from dctw_gui.core.arrays import Floats
from dctw_gui.drawing.palette import Theme, faded, series_colour
from dctw_gui.drawing.pictures import heat_image
from dctw_gui.drawing.signals import Curves, Wave, draw_curve, draw_wave

USUAL_REACH = 3.0
"""Seconds from side to side."""
TILE_COLUMNS, TILE_BANDS = 1200, 160
WAVE_SHARE = 0.26
LOWEST_CURVE = 22


class Tile(NamedTuple):
    """A stretch of spectrogram that serves for many moments."""

    start: float
    end: float
    image: QImage


def columns_around(seconds: float, reach: float, width: int) -> Floats:
    """The moment at each edge of a pixel. Whole pixels pass by, so that nothing shimmers."""
    step = reach / width
    return (round(seconds / step) + np.arange(width + 1) - width // 2) * step


def tile_ends(seconds: float, reach: float) -> tuple[float, float]:
    middle = round(seconds / reach) * reach
    return middle - 1.5 * reach, middle + 1.5 * reach


def make_tile(wave: Wave, start: float, end: float, theme: Theme) -> Tile:
    moments = np.linspace(start, end, 2 * TILE_COLUMNS + 1)[1::2]
    return Tile(start, end, heat_image(wave.spectrogram(moments, TILE_BANDS), theme))


def draw_sound(
    painter: QPainter, area: QRectF, wave: Wave, tile: Tile | None, columns: Floats, theme: Theme
) -> None:
    """A spectrogram over the waveform."""
    split = round(area.height() * (1 - WAVE_SHARE))
    if tile:
        left, right = (np.array(tile[:2]) - columns[0]) / (columns[-1] - columns[0]) * area.width()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(QRectF(area.left() + left, area.top(), right - left, split), tile.image)
    draw_wave(painter, area.adjusted(0, split + 3, 0, -3), wave, columns, QColor(theme.accent))
    _draw_playhead(painter, area, theme)


def draw_curves(painter: QPainter, area: QRectF, curves: Curves, columns: Floats, theme: Theme) -> None:
    """As many as fit, one under the other."""
    heights = curves.at(columns)
    count = min(len(curves.names), max(1, int(area.height() // LOWEST_CURVE)))
    for k, name in enumerate(curves.names[:count]):
        pitch = area.height() / count
        lane = QRectF(area.left(), area.top() + k * pitch + 3, area.width(), pitch - 6)
        draw_curve(painter, lane, heights[:, k], series_colour(k))
        box = painter.boundingRect(lane.adjusted(4, 0, 0, 0), Qt.AlignmentFlag.AlignTop, name)
        painter.fillRect(box, faded(theme.well, 0.75))
        painter.setPen(QColor(theme.muted))
        painter.drawText(box, name)
    _draw_playhead(painter, area, theme)


def _draw_playhead(painter: QPainter, area: QRectF, theme: Theme) -> None:
    middle = area.left() + area.width() // 2
    painter.setPen(QPen(QColor(theme.playhead), 2))
    painter.drawLine(QLineF(middle, area.top(), middle, area.bottom()))
