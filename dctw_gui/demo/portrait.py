"""The still parts of a generated face: a relief of a head and shoulders, coloured and lit.

Positions are in head units: the origin is the middle of the head, y points down and the chin is at 1.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from dctw_gui.core.arrays import Floats, Picture

Colour = tuple[float, float, float]

EYE_Y, NOSE_Y, MOUTH_Y = -0.12, 0.25, 0.54
_SKINS = np.array([(246, 208, 184), (226, 176, 142), (190, 136, 100), (146, 100, 72)])
_HAIRS = ((44, 32, 28), (78, 50, 34), (122, 66, 36), (150, 112, 62), (96, 92, 92))
_IRISES = ((84, 54, 32), (62, 98, 128), (74, 100, 66), (48, 34, 26))
_CLOTHES = ((38, 104, 134), (150, 62, 66), (62, 112, 84), (196, 146, 62), (84, 78, 134))
_WALLS = ((188, 206, 220), (214, 204, 190), (186, 206, 196), (150, 162, 184))


@dataclass(frozen=True)
class Looks:
    """Who is filmed, and in what light."""

    skin: Colour = (232, 184, 152)
    hair: Colour = (70, 44, 32)
    iris: Colour = (70, 98, 84)
    clothes: Colour = (38, 104, 134)
    wall: Colour = (196, 210, 222)
    hair_length: float = 0.75
    parting: float = -0.25
    head_width: float = 0.77
    eye_distance: float = 0.32
    mouth_width: float = 0.25
    lip_thickness: float = 0.062
    light_side: float = -0.35
    """From -1, the left of the picture, to 1."""
    brightness: float = 1.0
    zoom: float = 0.335
    """One head unit, as a fraction of the picture's height."""

    @classmethod
    def random(cls, rng: np.random.Generator) -> Looks:
        tone = rng.uniform(0, len(_SKINS) - 1)
        red, green, blue = (float(np.interp(tone, range(len(_SKINS)), shade)) for shade in _SKINS.T)
        hair, iris, clothes, wall = (c[rng.integers(len(c))] for c in (_HAIRS, _IRISES, _CLOTHES, _WALLS))
        return cls(
            (red, green, blue),
            hair,
            iris,
            clothes,
            wall,
            hair_length=rng.uniform(-0.1, 1.0),
            parting=rng.uniform(-0.4, 0.4),
            head_width=rng.uniform(0.73, 0.82),
            eye_distance=rng.uniform(0.3, 0.345),
            mouth_width=rng.uniform(0.22, 0.28),
            lip_thickness=rng.uniform(0.048, 0.076),
            light_side=rng.uniform(-0.7, 0.7),
            brightness=rng.uniform(0.78, 1.08),
            zoom=rng.uniform(0.29, 0.35),
        )


class Portrait:
    """Paints one person at one picture size."""

    def __init__(self, looks: Looks, size: tuple[int, int]) -> None:
        self.looks = looks
        self.scale = looks.zoom * size[1]
        self.centre = np.array([size[0] / 2, 0.46 * size[1]])
        self.columns, self.rows = np.meshgrid(*(np.arange(n, dtype=np.float32) for n in size))
        self.x = (self.columns - float(self.centre[0])) / self.scale
        self.y = (self.rows - float(self.centre[1])) / self.scale

    def bump(self, x: float, y: float, width: float, height: float) -> Floats:
        """A Gaussian at (x, y), with its mirror image on the other side of the face."""
        across = np.exp(-(((self.x - x) / width) ** 2)) + np.exp(-(((self.x + x) / width) ** 2))
        return across / (2 if x == 0 else 1) * np.exp(-(((self.y - y) / height) ** 2))

    def paint(self, smile: float) -> Picture:
        """Everything but the eyes, brows and lips."""
        looks, x, y = self.looks, self.x, self.y
        picture = (
            np.array(looks.wall) * (1.04 - 0.05 * ((x - looks.light_side) ** 2 + (y + 0.3) ** 2))[..., None]
        )
        narrowing = 1 - 0.2 * np.clip(y, 0, 1.3) ** 2
        head = np.hypot(x / (looks.head_width * narrowing), y / 1.02)
        mane = np.hypot(x / (looks.head_width + 0.15), np.minimum(y + 0.15, 0) / 1.04)
        mane = (mane**5 + (np.maximum(y + 0.3, 0) / (looks.hair_length + 0.35)) ** 5) ** 0.2
        hair = self._hair(mane)
        self._cover(picture, hair * (1 - 0.45 * self.bump(0, 0.7, 0.9, 0.7))[..., None], 1 - mane)
        self._paint_body(picture, head)
        ears = np.hypot((np.abs(x) - looks.head_width) / 0.09, (y - 0.04) / 0.19)
        if looks.hair_length < 0.4:
            self._cover(picture, np.array(looks.skin) * (0.62 + 0.25 * ears)[..., None], (1 - ears) * 0.1)
        side = x - looks.parting
        hairline = -0.76 + 0.16 * np.abs(side) + 0.62 * (x / looks.head_width) ** 4 + 0.1 * side**2 - y
        face = self._face(head, smile) * (1 - 0.3 * np.exp(np.minimum(hairline, 0) / 0.07))[..., None]
        self._cover(picture, face, (1 - head) * 0.8)
        self._cover(picture, hair, np.minimum(np.minimum(hairline * 0.4, 1 - mane), 0.05 - y))
        return (picture * looks.brightness).clip(0, 255).astype(np.uint8)

    def _face(self, head: Floats, smile: float) -> Floats:
        looks, bump = self.looks, self.bump
        relief = 0.55 * np.sqrt(np.maximum(1.08 - head**2, 0.02))
        relief += 0.075 * bump(0, 0.1, 0.075, 0.22) + 0.075 * bump(0, NOSE_Y - 0.03, 0.085, 0.08)
        relief += 0.035 * bump(0.105, NOSE_Y + 0.01, 0.05, 0.05) + 0.035 * bump(0, 0.86, 0.2, 0.11)
        relief += 0.03 * bump(0, MOUTH_Y, 0.27, 0.13) - 0.05 * bump(looks.eye_distance, EYE_Y, 0.2, 0.13)
        relief += (0.025 + 0.05 * smile) * bump(0.42, 0.25 - 0.04 * smile, 0.2, 0.17)
        shade = self._lit(relief) * (1 - 0.26 * bump(looks.eye_distance - 0.02, EYE_Y - 0.04, 0.2, 0.115))
        shade *= (
            1 - 0.55 * bump(0.072, NOSE_Y + 0.05, 0.036, 0.019) - 0.13 * bump(0, NOSE_Y + 0.08, 0.13, 0.04)
        )
        fold = np.abs(self.x) - 0.17 - (0.17 + 0.1 * smile) * np.sin(np.clip(4.2 * (self.y - NOSE_Y), 0, 2.4))
        shade *= 1 - (0.025 + 0.15 * smile) * np.exp(-((fold / 0.03) ** 2) - ((self.y - 0.44) / 0.17) ** 4)
        blush = (0.6 + 0.5 * smile) * bump(0.45, 0.24, 0.22, 0.17) + 0.4 * bump(0, NOSE_Y - 0.03, 0.1, 0.08)
        colour = np.array(looks.skin) * (1 - blush[..., None] * np.array([0, 0.11, 0.09]))
        return colour * shade.clip(0.05)[..., None] ** np.array([0.85, 1.05, 1.12])  # skin's shadows are warm

    def _paint_body(self, picture: Floats, head: Floats) -> None:
        looks, x, y = self.looks, self.x, self.y
        neck = 0.34 + 0.9 * np.maximum(y - 1.0, 0) ** 2 - np.abs(x)
        shadow = (0.62 + 0.26 * np.clip((head - 1) / 0.3, 0, 1)) * (
            1 - 0.45 * x**2 + 0.2 * looks.light_side * x
        )
        self._cover(picture, np.array(looks.skin) * shadow[..., None], np.minimum(neck, y - 0.5))
        shoulders = y - 1.1 - 0.2 * np.abs(x) - 0.07 * x**6
        collar = (np.hypot(x / 0.46, (y - 1.08) / 0.36) - 1) * 0.4
        cloth = self._lit(0.4 * np.sqrt(shoulders.clip(0) + 0.03)) * (1 - 0.2 * (collar < 0.05))
        cloth = cv2.GaussianBlur(cloth, (0, 0), 0.01 * self.scale)
        self._cover(picture, np.array(looks.clothes) * cloth[..., None], np.minimum(shoulders, collar))

    def _hair(self, mane: Floats) -> Floats:
        side = np.abs(self.x - self.looks.parting) + 0.02
        flow = (self.y + 1.0) / side**0.5 - 1.5 * side**2
        knots = np.linspace(0, np.pi, 90)
        strands = np.interp(np.arctan(flow) + np.pi / 2, knots, np.sin(knots**2 * 977))
        sheen = np.exp(
            -(((mane - 0.8) / 0.09) ** 2) - (self.x - self.looks.light_side) ** 2 - (self.y + 0.8) ** 2
        )
        shade = (
            self._lit(0.6 * np.sqrt(np.maximum(1.1 - mane**2, 0.02))) * (1 + 0.11 * strands) + 0.55 * sheen
        )
        return np.array(self.looks.hair) * shade[..., None]

    def _lit(self, relief: Floats) -> Floats:
        down, across = np.gradient(relief * self.scale)
        light = np.array([self.looks.light_side, -0.35, 1.0])
        facing = (light[2] - light[0] * across - light[1] * down) / np.sqrt(1 + across**2 + down**2)
        return 0.52 + 0.52 * (facing / np.linalg.norm(light)).clip(0)

    def _cover(self, picture: Floats, colours: Floats, depth: Floats) -> None:
        """Paint where `depth`, a distance inside an outline, is positive; the edge is a pixel and a half."""
        picture += (colours - picture) * (depth * self.scale / 1.5 + 0.5).clip(0, 1)[..., None]
