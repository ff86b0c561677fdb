"""Generated films for the feature tests, and a short way to get features."""

import cv2
import numpy as np
from skimage import data

from dctw_gui.core.progress import Progress
from dctw_gui.features.extract import choose_recipes, extract, tracked_regions
from dctw_gui.features.recipe import FeatureChoice
from dctw_gui.media.opening import open_recording
from dctw_gui.media.source import Source

MOUTH = (224, 146)
"""Where the mouth is in scikit-image's portrait of an astronaut."""
FINE = {"preset": "ultrafast", "crf": "16"}


def opened(path, **settings):
    return open_recording(Source(path, **settings))


def features(path, recipe="auto", **choice):
    return extract(opened(path), FeatureChoice(recipe, **choice), Progress())


def centres(path, recipe, **choice):
    """The middle of the described part of each frame, in pixels."""
    video = opened(path)
    bounds = tracked_regions(video, FeatureChoice(recipe, **choice), Progress())
    return (bounds[:, :2] + bounds[:, 2:] / 2) * [video.width, video.height]


def chosen(*paths, wanted=None, recipes=None):
    choices = [FeatureChoice(name) for name in recipes or ["auto"] * len(paths)]
    return [c.recipe for c in choose_recipes([opened(p) for p in paths], choices, wanted, Progress())]


def talking(openings, places, size=(320, 240), scales=1.0, angles=0.0):
    """Pictures of a real face with a painted mouth, which is at `places`. A place of NaN shows no face."""
    portrait, pictures = data.astronaut(), []
    scales, angles = np.broadcast_to(scales, len(openings)), np.broadcast_to(angles, len(openings))
    places = np.broadcast_to(places, (len(openings), 2))
    for opening, place, scale, angle in zip(openings, places, scales, angles, strict=True):
        face = portrait[:256, :384].copy()
        axes = (14 * 16, round(16 * (1 + 6 * opening)))
        cv2.ellipse(face, (16 * MOUTH[0], 16 * MOUTH[1]), axes, 0, 0, 360, (50, 20, 20), -1, cv2.LINE_AA, 4)
        matrix = cv2.getRotationMatrix2D(MOUTH, angle, scale)
        matrix[:, 2] += np.nan_to_num(place, nan=-1e4) - MOUTH
        pictures.append(cv2.warpAffine(face, matrix, size, borderValue=(120, 130, 140)))
    return pictures


def walking(phases, places, colour=(20, 20, 60), seed=0):
    """A stick figure in front of a mottled wall. It has one arm, which points the way it goes."""
    tiles = np.random.default_rng(seed).integers(110, 170, (12, 24, 1), np.uint8).repeat(3, 2)
    wall, way, pictures = cv2.resize(tiles, (240, 120)), np.sign(places[-1] - places[0]), []
    for phase, place in zip(phases, places, strict=True):
        picture, stride = wall.copy(), 12 * np.sin(phase)
        for start, end in [
            ((0, 35), (0, 65)),
            ((0, 65), (stride, 90)),
            ((0, 65), (-stride, 90)),
            ((0, 45), (12 * way, 50)),
        ]:
            ends = [(round(16 * (place + x)), 16 * y) for x, y in (start, end)]
            cv2.line(picture, *ends, colour, 5, cv2.LINE_AA, 4)
        pictures.append(picture)
    return pictures


def likeness(first, second):
    """The correlation of two arrays, each less its mean over time."""
    first, second = first - first.mean(0), second - second.mean(0)
    return (first * second).sum() / np.sqrt((first**2).sum() * (second**2).sum())


def leading(values):
    centred = values - values.mean(0)
    return np.linalg.svd(centred, full_matrices=False)[0][:, 0]
