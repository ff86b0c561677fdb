"""A moving face: eyes, brows and lips drawn on a portrait, which is then bent to sway and to drop its jaw."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, cast

import cv2
import numpy as np

from dctw_gui.core.arrays import Floats, Picture
from dctw_gui.demo.performance import Performance
from dctw_gui.demo.portrait import EYE_Y, MOUTH_Y, Colour, Looks, Portrait

FPS = 25
SIZE = (400, 320)
FINER = 3
"""Eyes and lips are drawn this many times too large and then shrunk, which smooths their edges."""
_ACROSS = np.linspace(-1, 1, 25)
_MIDDLE = len(_ACROSS) // 2
_ARCH = 1 - _ACROSS**2
_CIRCLE = np.column_stack([np.cos(np.pi * _ACROSS), np.sin(np.pi * _ACROSS)])
_INSIDE_MOUTH, _TONGUE, _TEETH = (62, 22, 26), (168, 74, 80), (238, 232, 222)


class Expression(NamedTuple):
    jaw: float
    spread: float
    smile: float
    stress: float
    blink: float
    shift: float
    tilt: float
    nod: float


def face(performance: Performance, moments: Floats, looks: Looks, size: tuple[int, int]) -> Iterator[Picture]:
    """An RGB picture of `size` (width, height) for each moment of the performance."""
    tracks = (performance.smile, performance.stress, performance.blink, performance.sway)
    controls = np.concatenate([performance.speech.at(moments)[:2], *(track.at(moments) for track in tracks)])
    puppet = Puppet(looks, size)
    for row in controls.T:
        yield puppet.picture(Expression(*row.tolist()))


class Puppet:
    def __init__(self, looks: Looks, size: tuple[int, int]) -> None:
        self._looks = looks
        self._portrait = portrait = Portrait(looks, size)
        self._neutral, self._smiling = portrait.paint(0), portrait.paint(1)
        self._head = np.clip((1.55 - portrait.y) / 0.55, 0, 1)
        self._chin = np.clip((portrait.y - MOUTH_Y - 0.1) / 0.3, 0, 1) * portrait.bump(0, 0.95, 0.7, 0.35)

    def picture(self, now: Expression) -> Picture:
        picture = cast(Picture, cv2.addWeighted(self._neutral, 1 - now.smile, self._smiling, now.smile, 0))
        light = self._looks.brightness
        with Patch(picture, self._portrait, (-0.58, -0.46, 0.58, 0.0), light) as patch:
            for side in (-1, 1):
                self._draw_eye(patch, side, now)
        with Patch(picture, self._portrait, (-0.42, 0.36, 0.42, 0.86), light) as patch:
            self._draw_mouth(patch, now)
        return self._moved(picture, now)

    def _moved(self, picture: Picture, now: Expression) -> Picture:
        portrait, roll = self._portrait, 0.035 * now.tilt
        across = self._head * (0.04 * now.shift - roll * (portrait.y - 0.9))
        down = self._head * (0.015 * now.nod + 0.022 * now.stress + roll * portrait.x) + self._chin * (
            0.09 * now.jaw
        )
        columns, rows = portrait.columns - across * portrait.scale, portrait.rows - down * portrait.scale
        return cast(
            Picture, cv2.remap(picture, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        )

    def _draw_eye(self, patch: "Patch", side: int, now: Expression) -> None:
        looks, centre = self._looks, side * self._looks.eye_distance
        x, line = centre + side * 0.145 * _ACROSS, EYE_Y + 0.012 - 0.012 * _ACROSS
        lower = line + (0.048 - 0.03 * now.smile) * _ARCH
        upper = lower + (line - 0.075 * _ARCH**0.8 - lower) * (1 - now.blink)
        opening = _between(x, upper, lower)
        crease = line - 0.025 - 0.085 * _ARCH**0.8
        patch.fill(_between(x, crease - 0.008 * _ARCH, crease), _shaded(looks.skin, 0.58))
        pupil = np.array([centre - 0.015 * now.shift, EYE_Y - 0.008])
        with patch.within(opening):
            patch.fill(opening, (226, 218, 212))
            patch.fill(pupil + 0.066 * _CIRCLE, _shaded(looks.iris, 0.5))
            patch.fill(pupil + 0.055 * _CIRCLE, looks.iris)
            patch.fill(pupil + 0.028 * _CIRCLE, (14, 10, 10))
            patch.fill(pupil + np.array([0.045 * looks.light_side, -0.02]) + 0.011 * _CIRCLE, (255, 255, 255))
        patch.fill(_between(x, upper - 0.02 * _ARCH**0.4 * (1 + 0.3 * _ACROSS), upper), (40, 26, 24))
        brow = EYE_Y - 0.17 - 0.045 * now.stress - 0.05 * (1 - (_ACROSS - 0.15) ** 2)
        thickness = 0.05 * _ARCH**0.35 * (1 - 0.4 * _ACROSS)
        patch.fill(
            _between(centre + side * (0.015 + 0.19 * _ACROSS), brow - thickness, brow),
            _shaded(looks.hair, 0.8),
        )

    def _draw_mouth(self, patch: "Patch", now: Expression) -> None:
        looks = self._looks
        x = _ACROSS * looks.mouth_width * (1 + 0.2 * now.spread * (1 - 0.6 * now.smile) + 0.33 * now.smile)
        line = MOUTH_Y + 0.005 * _ARCH - now.smile * (0.085 - 0.08 * _ARCH)
        gap = _ARCH**0.75 * (0.17 * now.jaw + 0.075 * now.smile * (1 - 0.6 * now.jaw))
        upper, lower = line - 0.2 * gap, line + 0.8 * gap
        full = looks.lip_thickness * (1 - 0.2 * now.spread - 0.22 * now.smile) * _ARCH**0.7
        bow = 1 - 0.28 * np.exp(-((_ACROSS / 0.14) ** 2))
        lip = (looks.skin[0] * 0.84, looks.skin[1] * 0.56, looks.skin[2] * 0.64)
        patch.fill(_between(x, lower, lower + 1.42 * full), _shaded(looks.skin, 0.8))
        patch.fill(_between(x, upper - 0.9 * full * bow, line), _shaded(lip, 0.86))
        patch.fill(_between(x, line, lower + 1.2 * full), lip)
        gloss, height = lower[_MIDDLE] + full[_MIDDLE] / 2, 0.16 * full[_MIDDLE] * _ARCH
        patch.fill(_between(0.45 * x, gloss - height, gloss + height), _shaded(lip, 1.12))
        patch.fill(_between(1.02 * x, upper - 0.003, lower + 0.003), _INSIDE_MOUTH)
        if gap[_MIDDLE] > 0.012:
            tongue = np.array([0, lower[_MIDDLE] + 0.01]) + np.array([0.13, 0.045]) * _CIRCLE
            teeth = _between(x, upper - 0.02, upper + (0.03 + 0.025 * now.smile) * _ARCH**0.5)
            with patch.within(_between(0.86 * x, upper, lower)):
                patch.fill(tongue, _TONGUE)
                patch.fill(teeth, _TEETH)


class Patch:
    """A part of the picture, enlarged while shapes are drawn on it in head units."""

    def __init__(self, picture: Picture, portrait: Portrait, box: tuple[float, ...], light: float) -> None:
        self._portrait, self._light = portrait, light
        (left, top), (right, bottom) = (np.reshape(box, (2, 2)) * portrait.scale + portrait.centre).astype(
            int
        )
        self._corner, self._part = np.array([left, top]), picture[top:bottom, left:right]
        self._canvas = cv2.resize(self._part, None, fx=FINER, fy=FINER, interpolation=cv2.INTER_NEAREST)

    def __enter__(self) -> "Patch":
        return self

    def __exit__(self, *error: object) -> None:
        self._part[:] = cv2.resize(self._canvas, self._part.shape[1::-1], interpolation=cv2.INTER_AREA)

    def fill(self, outline: Floats, colour: Colour) -> None:
        cv2.fillPoly(self._canvas, [self._pixels(outline)], _shaded(colour, self._light))

    @contextmanager
    def within(self, outline: Floats) -> Iterator[None]:
        """Keep only what is drawn inside the outline."""
        before, mask = self._canvas.copy(), np.zeros(self._canvas.shape[:2], np.uint8)
        cv2.fillPoly(mask, [self._pixels(outline)], (255,))
        yield
        self._canvas = cv2.copyTo(self._canvas, mask, before)

    def _pixels(self, outline: Floats) -> np.ndarray:
        points = outline * self._portrait.scale + self._portrait.centre - self._corner
        return np.round(points * FINER + (FINER - 1) / 2).astype(np.int32)


def _between(x: Floats, top: Floats, bottom: Floats) -> Floats:
    """The outline of the area between two curves."""
    return np.array([np.concatenate([x, x[::-1]]), np.concatenate([top, bottom[::-1]])]).T


def _shaded(colour: Colour, gain: float) -> Colour:
    return colour[0] * gain, colour[1] * gain, colour[2] * gain
