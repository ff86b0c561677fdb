"""Small generated recordings with a known warp, and a way to run a method on them alone."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from dctw_gui.core.arrays import sample_rows, standardise
from dctw_gui.core.features import Features
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress
from dctw_gui.core.timemap import TimeMap
from dctw_gui.methods.registry import find_method

RATE = 25


def recording(values, name="take", space="same", start=0.0):
    values = np.asarray(values, float).reshape(len(values), -1)
    return Features(values, start + np.arange(len(values)) / RATE, name, space)


def wandering(frames, channels=3, seed=0, smoothness=3):
    noise = np.random.default_rng(seed).normal(size=(frames, channels))
    return standardise(gaussian_filter1d(noise, smoothness, axis=0))


def takes(powers, frames=120, widths=None, noise=0.01):
    """Three sines read at t ** power, mixed into `widths` channels if given; and the true map."""
    random, even = np.random.default_rng(0), np.linspace(0, 1, frames)
    features = []
    for number, power in enumerate(powers):
        values = np.sin(2 * np.pi * np.outer(even**power, [1, 2, 3]))
        if widths:
            values = values @ random.normal(size=(3, widths[number]))
        values = values + noise * random.normal(size=values.shape)
        features.append(recording(values, f"take {number}", "" if widths else "same"))
    truth = np.column_stack([even ** (powers[0] / power) for power in powers]) * (frames - 1) / RATE
    return features, TimeMap(truth)


def retimed(values, positions):
    return sample_rows(values, np.asarray(positions, float))


def run(name, features, anchors=(), progress=None, **options):
    """From the published start unless another is asked for, and without the registry's held-out judging."""
    method = find_method(name)
    if hasattr(method.options, "start"):
        options.setdefault("start", "line")
    problem = Problem(tuple(features), tuple(anchors))
    return method.run(problem, method.options.from_values(options), progress or Progress())
