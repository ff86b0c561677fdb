"""Trails through a latent space: a dot for each frame, in colours that a key explains."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from dctw_gui.core.arrays import Floats, Ints
from dctw_gui.drawing.palette import Theme, faded, label_colour, series_colour

MOST_DOTS = 12_000
TIME_STEPS = 24
LAYERS = 4
"""Dots are drawn in this many rounds of all colours, so that no colour buries the others."""


@dataclass(frozen=True, eq=False)
class Colouring:
    numbers: Sequence[Ints]
    """For each trail, each frame's place in `colours`; -1 is grey."""
    colours: Sequence[QColor]
    key: Sequence[tuple[str, QColor]]

    @classmethod
    def by_recording(cls, frames: Sequence[int], names: Sequence[str]) -> Colouring:
        colours = [series_colour(k) for k in range(len(frames))]
        return cls(
            [np.full(n, k) for k, n in enumerate(frames)], colours, list(zip(names, colours, strict=True))
        )

    @classmethod
    def by_time(cls, progress: Sequence[Floats]) -> Colouring:
        """`progress` runs from 0 to 1, and is NaN where unmatched."""
        colours = pg.colormap.get("viridis").map(np.linspace(0.05, 0.95, TIME_STEPS), "qcolor")
        numbers = [np.nan_to_num(own * (TIME_STEPS - 1), nan=-1).round().astype(int) for own in progress]
        return cls(
            numbers,
            colours,
            [("start", colours[0]), ("middle", colours[TIME_STEPS // 2]), ("end", colours[-1])],
        )

    @classmethod
    def by_label(cls, classes: Sequence[Ints], names: Sequence[str]) -> Colouring:
        colours = [label_colour(name) for name in names]
        return cls(classes, colours, list(zip(names, colours, strict=True)))


def polygon(places: Floats) -> QPolygonF:
    return pg.functions.arrayToQPolygonF(*places.T) if len(places) else QPolygonF()


def draw_dots(painter: QPainter, places: Floats, colour: QColor, size: float) -> None:
    painter.setPen(QPen(colour, size, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
    painter.drawPoints(polygon(places))


def draw_trails(
    painter: QPainter,
    trails: Sequence[Floats],
    numbers: Sequence[Ints],
    colours: Sequence[QColor],
    theme: Theme,
) -> None:
    """`trails` are (frames, 2) places on the canvas. Very long ones are thinned, and lose their line."""
    total = sum(map(len, trails))
    step = -(-total // MOST_DOTS)
    if step == 1:
        painter.setPen(QPen(faded(theme.muted, float(np.clip(150 / total, 0.07, 0.4))), 0))
        for trail in trails:
            painter.drawPolyline(polygon(trail))
    places, shades = np.concatenate(trails)[::step], np.concatenate(numbers)[::step]
    size = float(np.clip(170 / np.sqrt(len(places)), 2.5, 6))
    draw_dots(painter, places[shades < 0], faded(theme.muted, 0.35), size)
    for layer in range(LAYERS):
        own, own_shades = places[layer::LAYERS], shades[layer::LAYERS]
        for number in np.unique(own_shades[own_shades >= 0]):
            draw_dots(painter, own[own_shades == number], faded(colours[number], 0.8), size)


def draw_key(painter: QPainter, area: QRectF, key: Sequence[tuple[str, QColor]], theme: Theme) -> None:
    """One line of names with their colours along the top of `area`: as many as fit."""
    metrics = painter.fontMetrics()
    left, middle = area.left() + 10, area.top() + 4 + metrics.height() / 2
    for name, colour in key:
        width = metrics.horizontalAdvance(name[:20])
        fits = left + width + 30 < area.right()
        if fits:
            draw_dots(painter, np.array([[left, middle]]), colour, 8)
        painter.setPen(QColor(theme.text))
        painter.drawText(QPointF(left + 7, middle + metrics.capHeight() / 2), name[:20] if fits else "…")
        if not fits:
            return
        left += width + 21
