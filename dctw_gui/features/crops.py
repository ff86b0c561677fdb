"""Cutting a steady crop out of a picture in which the subject moves, turns and changes size."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from dctw_gui.features.recipe import Region
from dctw_gui.media.recording import Video

Shape = tuple[int, int]
"""Rows and columns."""


@dataclass(frozen=True)
class Pose:
    """Where the subject is. Points are complex, x + iy, with 0 at the picture's top left corner."""

    centre: complex
    unit: complex
    """One step to the subject's right, in pixels: its size and its tilt."""

    def point(self, local: complex) -> complex:
        return self.centre + self.unit * local

    def moved(self, shift: complex, factor: complex = 1) -> Pose:
        """Shift, then scale and turn, in the subject's own units."""
        return Pose(self.point(shift), self.unit * factor)


@dataclass(frozen=True)
class Window:
    """A rectangle in the units of a pose."""

    width: float
    height: float
    centre: complex = 0

    def grown(self, margin: float) -> Window:
        return Window(self.width + 2 * margin, self.height + 2 * margin, self.centre)

    def bounds(self, pose: Pose, size: tuple[int, int]) -> tuple[float, float, float, float]:
        """Left, top, width and height, as fractions of a picture of `size`, leaving out the tilt."""
        middle, width, height = (
            pose.point(self.centre),
            abs(pose.unit) * self.width,
            abs(pose.unit) * self.height,
        )
        left, top = middle.real - width / 2, middle.imag - height / 2
        return left / size[0], top / size[1], width / size[0], height / size[1]


def placed(region: Region, size: tuple[int, int]) -> tuple[Pose, Window]:
    """A drawn region as a window of area 1, and its pose in a picture of `size`."""
    width, height = region.width * size[0], region.height * size[1]
    centre = complex(region.left * size[0] + width / 2, region.top * size[1] + height / 2)
    unit = math.sqrt(width * height)
    return Pose(centre, unit), Window(width / unit, height / unit)


def fitted_size(video: Video, longest: int) -> tuple[int, int]:
    """The video's width and height, made smaller if either is over `longest`."""
    scale = min(1, longest / max(video.width, video.height))
    return max(1, round(video.width * scale)), max(1, round(video.height * scale))


class Pyramid:
    """A grey picture and its halvings, which are made when a crop needs them."""

    def __init__(self, picture: np.ndarray) -> None:
        self._levels = [picture]

    @property
    def size(self) -> tuple[int, int]:
        return self._levels[0].shape[1], self._levels[0].shape[0]

    def cut(self, pose: Pose, window: Window, shape: Shape) -> np.ndarray:
        """The window's content, upright, without aliasing. Outside the picture, its edge is repeated."""
        rows, columns = shape
        across, down = pose.unit * window.width / columns, 1j * pose.unit * window.height / rows
        first = pose.point(window.centre) - across * (columns - 1) / 2 - down * (rows - 1) / 2 - (0.5 + 0.5j)
        level = max(0, math.floor(math.log2(abs(across * down)) / 2 + 0.3))
        while len(self._levels) <= level:
            self._levels.append(cv2.pyrDown(self._levels[-1]))
        matrix = np.array([[across.real, down.real, first.real], [across.imag, down.imag, first.imag]])
        return cv2.warpAffine(
            self._levels[level],
            matrix / 2**level,
            (columns, rows),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
