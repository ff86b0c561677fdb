"""Each kind of recording as a part of a rendered picture."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import lru_cache, partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from dctw_gui.drawing import scrolling
from dctw_gui.drawing.palette import DARK
from dctw_gui.drawing.pictures import fitted, to_image
from dctw_gui.drawing.signals import Curves, Wave
from dctw_gui.drawing.skeleton import Camera, Figure, draw_pose
from dctw_gui.drawing.stills import SOUND_RATE
from dctw_gui.media.recording import Motion, Recording, Sound, Table, Video

THEME = DARK

Panel = Callable[[QPainter, float], None]
"""Draws a moment of its recording."""


def panel_for(recording: Recording, area: QRectF, files: ExitStack, colour: QColor | None = None) -> Panel:
    """A body with a `colour` is drawn without its floor, to lie over others. `files` closes readers."""
    if isinstance(recording, Video):
        return _picture(recording, area, files)
    if isinstance(recording, Motion):
        return _body(recording, area, colour)
    columns = partial(scrolling.columns_around, reach=scrolling.USUAL_REACH, width=round(area.width()))
    if isinstance(recording, Table):
        curves = Curves.of(recording.times, recording.values, recording.columns)
        return lambda painter, seconds: scrolling.draw_curves(painter, area, curves, columns(seconds), THEME)
    assert isinstance(recording, Sound)
    wave = Wave.of(recording.samples(SOUND_RATE), SOUND_RATE, recording.span[0])

    @lru_cache(1)
    def tile(ends: tuple[float, float]) -> scrolling.Tile:
        return scrolling.make_tile(wave, *ends, THEME)

    return lambda painter, seconds: scrolling.draw_sound(
        painter,
        area,
        wave,
        tile(scrolling.tile_ends(seconds, scrolling.USUAL_REACH)),
        columns(seconds),
        THEME,
    )


def _picture(video: Video, area: QRectF, files: ExitStack) -> Panel:
    reader = files.enter_context(closing(video.reader()))
    place = fitted(video.width, video.height, area).toRect()
    size = max(2, place.width()), max(2, place.height())

    @lru_cache(1)
    def image(frame: int) -> QImage:
        return to_image(reader.read(frame, size))

    def draw(painter: QPainter, seconds: float) -> None:
        painter.drawImage(place.topLeft(), image(video.frame_at(seconds)))

    return draw


def _body(motion: Motion, area: QRectF, colour: QColor | None) -> Panel:
    figure = Figure.of(motion.positions, motion.parents, motion.up_axis)

    def draw(painter: QPainter, seconds: float) -> None:
        pose = motion.positions[motion.frame_at(seconds)]
        draw_pose(painter, area, pose, figure, Camera(), THEME, colour=colour, floor=colour is None)

    return draw
