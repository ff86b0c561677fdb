"""Finding a remembered patch again, to a fraction of a pixel.

The fine step is inverse compositional Lucas-Kanade (Baker and Matthews, 2004).
"""

import math

import cv2
import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.features.crops import Pose, Pyramid, Window

PIXELS = 1200
MOST_STEPS = 10
SETTLED = 0.002
"""A step this small, in pose units, is the last."""
REACH = 0.6
"""How far the coarse search looks, in pose units."""
CLOSE_MATCH = 0.85


def detail(crop: np.ndarray) -> Floats:
    """A crop without its noise or its broad shading, with length 1."""
    values = crop.astype(np.float32)
    band = cv2.GaussianBlur(values, (5, 5), 0.9) - cv2.blur(values, (11, 11))
    band -= cv2.mean(band)[0]
    return band / np.float32(cv2.norm(band) + 1e-3)


class Template:
    """The look of a window at one moment. With `turns` off, only its position is followed."""

    def __init__(self, frame: Pyramid, pose: Pose, window: Window, *, turns: bool = True) -> None:
        self.window, self.turns = window, turns
        self._pixel = math.sqrt(window.width * window.height / PIXELS)
        self._shape = (max(8, round(window.height / self._pixel)), max(8, round(window.width / self._pixel)))
        rows, columns = self._shape
        self._coarse = frame.cut(pose, window, (rows // 2, columns // 2))
        look = detail(frame.cut(pose, window, self._shape))
        self._look = look.ravel()

        down, across = np.gradient(look, window.height / rows, window.width / columns)
        y = (np.arange(rows)[:, None] - (rows - 1) / 2) * window.height / rows
        x = (np.arange(columns) - (columns - 1) / 2) * window.width / columns
        changes = np.stack([across, down, across * x + down * y, down * x - across * y]).reshape(4, -1)
        changes[2:] *= turns
        changes -= np.outer(changes @ self._look, self._look)
        self._solver = np.linalg.solve(changes @ changes.T + 1e-3 * np.eye(4), changes).astype(np.float32)

    def find(self, frame: Pyramid, guess: Pose) -> tuple[Pose, float]:
        """The best pose near `guess`, and how well it matches: a correlation, up to 1."""
        near = self._refine(frame, guess)
        if near[1] >= CLOSE_MATCH:
            return near
        return max(near, self._refine(frame, self._search(frame, guess)), key=lambda found: found[1])

    def _refine(self, frame: Pyramid, guess: Pose) -> tuple[Pose, float]:
        pose, pivot = guess, self.window.centre
        for _ in range(MOST_STEPS):
            seen = detail(frame.cut(pose, self.window, self._shape)).ravel()
            match = float(seen @ self._look)
            x, y, growth, turn = (self._solver @ seen / max(match, 0.5)).tolist()
            factor = 1 / complex(1 + growth, turn)
            pose = pose.moved(pivot - factor * (pivot + complex(x, y)), factor)
            if abs(pose.unit / guess.unit - 1) > 0.35:
                return guess, 0.0
            if math.hypot(x, y, growth / 3, turn / 3) < SETTLED:
                break
        return pose, match

    def _search(self, frame: Pyramid, guess: Pose) -> Pose:
        rows, columns = self._coarse.shape
        across, down = self.window.width / columns, self.window.height / rows
        spare = round(REACH / self._pixel / 2)
        area = Window(across * (columns + 2 * spare), down * (rows + 2 * spare), self.window.centre)
        around = frame.cut(guess, area, (rows + 2 * spare, columns + 2 * spare))
        _, _, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(around, self._coarse, cv2.TM_CCOEFF_NORMED))
        return guess.moved(complex((x - spare) * across, (y - spare) * down))
