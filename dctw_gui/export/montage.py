"""Several recordings in one picture, side by side or over each other, each with its name and time."""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from dctw_gui.core.arrays import Floats, Picture
from dctw_gui.drawing.palette import series_colour
from dctw_gui.drawing.unmatched import UNMATCHED, draw_veil
from dctw_gui.export.aligned import Aligned
from dctw_gui.export.figures import ensure_application
from dctw_gui.export.film import Pictures
from dctw_gui.export.panels import THEME, Panel, panel_for
from dctw_gui.media.recording import Motion, Recording, Video

USUAL_RATE, USUAL_SHAPE = 30.0, 4 / 3
LOWEST, HIGHEST, WIDEST = 360, 1080, 1920
GAP, CAPTION, LANE, TEXT = 4, 28, 120, 14
"""All in pixels."""


@dataclass(frozen=True)
class Place:
    area: QRectF
    caption: QRectF
    shared: bool = False
    """Others are drawn in the same area."""


def montage(aligned: Aligned, clock: int, *, overlaid: bool) -> Pictures:
    ensure_application()
    recordings = [aligned.recording(column) for column in range(len(aligned.entries))]
    rate = max((r.frame_rate for r in recordings if isinstance(r, Video)), default=USUAL_RATE)
    times = aligned.ticks(clock, Video, rate)
    moments = np.column_stack([aligned.recorded_moments(times, clock, k) for k in range(len(recordings))])
    places = _stacked(recordings) if overlaid else _in_a_grid(recordings)
    right, bottom = max(p.caption.right() for p in places), max(p.caption.bottom() for p in places)
    width, height = 2 * math.ceil(right / 2), 2 * math.ceil(bottom / 2)
    frames = _frames(recordings, aligned.names, places, moments, QSize(width, height))
    return Pictures(times, (width, height), frames)


def _shape(recording: Recording) -> float:
    return max(recording.width / recording.height, 0.5) if isinstance(recording, Video) else USUAL_SHAPE


def _height(recordings: Sequence[Recording], shape: float) -> int:
    """For a row of panels that is `shape` times as wide as high."""
    tallest = max((r.height for r in recordings if isinstance(r, Video)), default=480)
    return math.ceil(min(max(tallest, LOWEST), HIGHEST, WIDEST / shape))


def _in_a_grid(recordings: Sequence[Recording]) -> list[Place]:
    across = len(recordings) if len(recordings) <= 3 else math.ceil(math.sqrt(len(recordings)))
    shapes = [_shape(recording) for recording in recordings]
    if across < len(shapes):
        shapes = [max(shapes)] * len(shapes)
    height = _height(recordings, sum(shapes[:across]))
    places: list[Place] = []
    for number, shape in enumerate(shapes):
        left = places[-1].area.right() + GAP if number % across else 0
        area = QRectF(left, number // across * (height + CAPTION), round(shape * height), height)
        places.append(Place(area, QRectF(left, area.bottom(), area.width(), CAPTION)))
    return places


def _stacked(recordings: Sequence[Recording]) -> list[Place]:
    """Videos and bodies share the picture. Each sound or table gets a lane under it."""
    shape = max((_shape(r) for r in recordings if isinstance(r, Video)), default=USUAL_SHAPE)
    height = _height(recordings, shape)
    shared = [isinstance(recording, Video | Motion) for recording in recordings]
    stage = QRectF(0, 0, round(shape * height), height if any(shared) else 0)
    places, top = {}, stage.bottom()
    for number in sorted(range(len(recordings)), key=lambda k: not shared[k]):
        area = stage if shared[number] else QRectF(0, top, stage.width(), LANE)
        top = max(top, area.bottom())
        places[number] = Place(area, QRectF(0, top, stage.width(), CAPTION), shared[number])
        top += CAPTION
    return [places[number] for number in range(len(recordings))]


def _frames(
    recordings: Sequence[Recording],
    names: Sequence[str],
    places: Sequence[Place],
    moments: Floats,
    size: QSize,
) -> Iterator[Picture]:
    image, font = QImage(size, QImage.Format.Format_RGB32), QFont()
    font.setPixelSize(TEXT)
    is_video = [isinstance(recording, Video) for recording in recordings]
    colours = [series_colour(k) if p.shared and not is_video[k] else None for k, p in enumerate(places)]
    held = np.fmax.accumulate(np.fmax(moments, np.fmin.reduce(moments)))
    with ExitStack() as files:
        panels = [panel_for(r, p.area, files, c) for r, p, c in zip(recordings, places, colours, strict=True)]
        for now, last in zip(moments, held, strict=True):
            image.fill(QColor(THEME.panel))
            with QPainter(image) as painter:
                painter.setFont(font)
                for place in places:
                    painter.fillRect(place.area, QColor(THEME.well))
                layers = 0
                for k in sorted(range(len(places)), key=lambda k: not is_video[k]):
                    blended = places[k].shared and is_video[k] and not np.isnan(now[k])
                    layers += blended
                    _draw_panel(painter, panels[k], places[k], now[k], last[k], 1 / layers if blended else 1)
                    _draw_caption(painter, places[k].caption, names[k], now[k], colours[k])
            rgb = image.convertToFormat(QImage.Format.Format_RGB888)
            rows = np.frombuffer(rgb.constBits(), np.uint8).reshape(size.height(), -1)
            yield rows[:, : 3 * size.width()].reshape(size.height(), -1, 3).copy()


def _draw_panel(
    painter: QPainter, panel: Panel, place: Place, seconds: float, last: float, opacity: float
) -> None:
    """Without a match it shows its `last` moment under a veil or, where that would hide others, nothing."""
    veiled = math.isnan(seconds) and not place.shared
    shown = last if veiled else seconds
    painter.save()
    painter.setClipRect(place.area)
    painter.setOpacity(opacity)
    if not math.isnan(shown):
        panel(painter, shown)
    if veiled:
        draw_veil(painter, place.area, THEME)
    painter.restore()


def _draw_caption(painter: QPainter, area: QRectF, name: str, seconds: float, colour: QColor | None) -> None:
    area, middle = area.adjusted(8, 0, -8, 0), Qt.AlignmentFlag.AlignVCenter
    metrics = painter.fontMetrics()
    room = round(area.width()) - metrics.horizontalAdvance(UNMATCHED) - 12
    painter.setPen(colour or QColor(THEME.text))
    painter.drawText(area, middle, metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room))
    painter.setPen(QColor(THEME.warning if math.isnan(seconds) else THEME.muted))
    text = UNMATCHED if math.isnan(seconds) else f"{seconds:.2f} s"
    painter.drawText(area, middle | Qt.AlignmentFlag.AlignRight, text)
