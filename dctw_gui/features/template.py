"""Finding a remembered patch again, to a fraction of a pixel.

The fine step is inverse compositional Lucas-Kanade (Baker and Matthews, 2004).
"""

import math

import cv2
import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.features.crops import Pose, Pyramid, Window

PIXELS = 1200
LEARNED_FRAMES = 32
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
    """The look of a window. With `turns` off, only its position is followed."""

    def __init__(self, frame: Pyramid, pose: Pose, window: Window, *, turns: bool = True) -> None:
        self.window, self._turns = window, turns
        self._pixel = math.sqrt(window.width * window.height / PIXELS)
        self._shape = (max(8, round(window.height / self._pixel)), max(8, round(window.width / self._pixel)))
        self._total, self._count = np.zeros(self._shape, np.float32), 0
        self.learn(frame, pose)

    def learn(self, frame: Pyramid, pose: Pose) -> None:
        """Average in the first few sightings, so that noise or a blink in one of them does not last."""
        if self._count < LEARNED_FRAMES:
            self._total += frame.cut(pose, self.window, self._shape)
            self._count += 1
            if self._count.bit_count() == 1:
                self._prepare(self._total / self._count)

    def _prepare(self, picture: Floats) -> None:
        rows, columns = self._shape
        self._coarse = cv2.resize(picture, (columns // 2, rows // 2), interpolation=cv2.INTER_AREA)
        look = detail(picture)
        self._look = look.ravel()
        step_down, step_across = self.window.height / rows, self.window.width / columns
        down, across = np.gradient(look, step_down, step_across)
        y = (np.arange(rows)[:, None] - (rows - 1) / 2) * step_down
        x = (np.arange(columns) - (columns - 1) / 2) * step_across
        changes = np.stack([across, down, across * x + down * y, down * x - across * y]).reshape(4, -1)
        changes[2:] *= self._turns
        changes -= np.outer(changes @ self._look, self._look)
        self._solver = np.linalg.solve(changes @ changes.T + 1e-3 * np.eye(4), changes).astype(np.float32)

    def find(self, frame: Pyramid, guess: Pose) -> tuple[Pose, float]:
        """The best pose near `guess`, and how well it matches: a correlation, up to 1."""
        near = self.refine(frame, guess)
        if near[1] >= CLOSE_MATCH:
            return near
        return max(near, self.refine(frame, self._search(frame, guess)), key=lambda found: found[1])

    def refine(self, frame: Pyramid, guess: Pose) -> tuple[Pose, float]:
        """As `find`, for a guess that is already within a few pixels."""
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
        around = frame.cut(guess, area, (rows + 2 * spare, columns + 2 * spare)).astype(np.float32)
        _, _, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(around, self._coarse, cv2.TM_CCOEFF_NORMED))
        return guess.moved(complex((x - spare) * across, (y - spare) * down))
