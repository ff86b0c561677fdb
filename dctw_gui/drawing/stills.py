"""A small picture of any moment of any kind of recording. It needs no widget, so any thread may draw it."""

from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from dctw_gui.core.arrays import Floats
from dctw_gui.drawing.palette import Theme, series_colour
from dctw_gui.drawing.pictures import fitted, heat_image, to_image
from dctw_gui.drawing.signals import Curves, Wave, draw_curve
from dctw_gui.drawing.skeleton import Camera, Figure, draw_pose
from dctw_gui.media.recording import Motion, PictureReader, Recording, Sound, Table, Video

SIZE = QSize(200, 150)
REACH_SECONDS = 0.3
"""How much of a sound or a table is shown on each side of the moment."""
SOUND_RATE = 16000
LARGEST_FRAME = 960
CROP_MARGIN = 1.25


class Stills:
    def __init__(self, recording: Recording, crops: Floats | None = None) -> None:
        """`crops` has the part of each of a video's frames to show, as `tracked_regions` gives it."""
        self.recording, self._crops = recording, crops
        self._draw: Callable[[QPainter, QRectF, float, Theme], None] | None = None
        if isinstance(recording, Sound):
            wave = Wave.of(recording.samples(SOUND_RATE), SOUND_RATE, recording.span[0])
            self._draw = partial(_draw_sound, wave)
        elif isinstance(recording, Motion):
            figure = Figure.of(recording.positions, recording.parents, recording.up_axis)
            self._draw = partial(_draw_body, recording, figure)
        elif isinstance(recording, Table):
            self._draw = partial(
                _draw_table, Curves.of(recording.times, recording.values, recording.columns, 3)
            )

    def at(self, moments: Iterable[float], theme: Theme) -> dict[float, QImage]:
        wanted = sorted(set(moments))
        if self._draw:
            return {seconds: _still(self._draw, seconds, theme) for seconds in wanted}
        assert isinstance(self.recording, Video)
        with closing(self.recording.reader()) as reader:
            draw = partial(_draw_frame, self.recording, reader, self._crops)
            return {seconds: _still(draw, seconds, theme) for seconds in wanted}


def around(crop: Floats, picture: QRectF, shape: float) -> QRectF:
    """A part of a picture, `shape` times as wide as high, that holds a crop given in fractions of it."""
    if not np.isfinite(crop).all():
        return picture
    left, top, width, height = crop * np.tile([picture.width(), picture.height()], 2)
    across = min(CROP_MARGIN * max(width, shape * height), picture.width())
    down = min(CROP_MARGIN * max(width / shape, height), picture.height())
    x = np.clip(left + (width - across) / 2, 0, picture.width() - across)
    y = np.clip(top + (height - down) / 2, 0, picture.height() - down)
    return QRectF(x, y, across, down)


def _still(draw: Callable[[QPainter, QRectF, float, Theme], None], seconds: float, theme: Theme) -> QImage:
    image = QImage(SIZE, QImage.Format.Format_RGB32)
    image.fill(QColor(theme.well))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        draw(painter, QRectF(image.rect()), seconds, theme)
    return image


def _draw_frame(
    video: Video,
    reader: PictureReader,
    crops: Floats | None,
    painter: QPainter,
    area: QRectF,
    seconds: float,
    theme: Theme,
) -> None:
    frame, scale = video.frame_at(seconds), min(1, LARGEST_FRAME / max(video.width, video.height))
    size = max(2, round(scale * video.width)), max(2, round(scale * video.height))
    image = to_image(reader.read(frame, size))
    if crops is not None:
        image = image.copy(around(crops[frame], QRectF(image.rect()), area.width() / area.height()).toRect())
    place = fitted(image.width(), image.height(), area).toRect()
    painter.drawImage(place, image.scaled(place.size(), mode=Qt.TransformationMode.SmoothTransformation))


def _draw_body(
    motion: Motion, figure: Figure, painter: QPainter, area: QRectF, seconds: float, theme: Theme
) -> None:
    painter.scale(3, 3)  # so that the bones stay visible when the still is shown small
    small = QRectF(area.topLeft(), area.size() / 3)
    draw_pose(
        painter,
        small,
        motion.positions[motion.frame_at(seconds)],
        figure,
        Camera(zoom=1.15),
        theme,
        floor=False,
    )


def _draw_sound(wave: Wave, painter: QPainter, area: QRectF, seconds: float, theme: Theme) -> None:
    painter.drawImage(area, heat_image(wave.spectrogram(_nearby(seconds), 64), theme))
    _mark_middle(painter, area, theme)


def _draw_table(curves: Curves, painter: QPainter, area: QRectF, seconds: float, theme: Theme) -> None:
    _mark_middle(painter, area, theme)
    painter.scale(3, 3)
    for number, heights in enumerate(curves.at(_nearby(seconds)).T):
        draw_curve(painter, QRectF(area.topLeft(), area.size() / 3), heights, series_colour(number))


def _nearby(seconds: float) -> Floats:
    return seconds + np.linspace(-REACH_SECONDS, REACH_SECONDS, 100)


def _mark_middle(painter: QPainter, area: QRectF, theme: Theme) -> None:
    painter.setPen(QPen(QColor(theme.playhead), 3))
    painter.drawLine(QLineF(area.center().x(), area.top(), area.center().x(), area.bottom()))
