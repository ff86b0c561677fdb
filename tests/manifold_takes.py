"""Generated takes: a few kinds of movement, each performed several times with its own timing."""

import numpy as np

from dctw_gui.core.arrays import sample_rows
from dctw_gui.core.features import Features
from tests.media_files import bvh_text, wandering

RATE = 30


def timing(frames, rng):
    """From 0 to 1, at a speed that wanders."""
    speeds = np.exp(np.interp(np.linspace(0, 3, frames - 1), range(4), rng.uniform(-0.5, 0.5, 4)))
    return np.append(0, np.cumsum(speeds)) / speeds.sum()


def performances(kinds, copies, channels, seed=0):
    """Each take's values and true timing, and the groups."""
    rng, groups = np.random.default_rng(seed), np.repeat(range(kinds), copies)
    timings = [timing(rng.integers(60, 90), rng) for _ in groups]
    shapes = [wandering(80, channels, 100 * seed + kind) for kind in range(kinds)]
    return [sample_rows(shapes[g], 79 * own) for g, own in zip(groups, timings, strict=True)], timings, groups


def as_features(takes, channels=()):
    return [Features(v, np.arange(len(v)) / RATE, f"take {k}", "same", channels) for k, v in enumerate(takes)]


def write_takes(folder, kinds=3, copies=3, t_pose=()):
    """BVH files that walk off in different directions. Those numbered in `t_pose` open with an added pose."""
    takes, _, groups = performances(kinds, copies, 18)
    paths = [folder / f"take{k}.bvh" for k in range(len(takes))]
    for k, (path, take) in enumerate(zip(paths, takes, strict=True)):
        values, heading = 40 * take, 0.7 * k
        travel = np.linspace(0, 100, len(take))[:, None] * [np.sin(heading), 0, np.cos(heading)]
        values[:, :6] = 0
        values[:, :3], values[:, 4] = travel + np.array([50 * k, 90, 0]), np.degrees(heading)
        added = [[0, 90, 0, 0, 0, 0, 120, 0, 0, 0, 120, 0, 90, 0, 0, -90, 0, 0]] * (k in t_pose)
        path.write_text(bvh_text([*added, *values], RATE))
    return paths, groups


def write_tables(folder, kinds=2, copies=3):
    """CSV files with a knee angle in degrees and a force in newtons."""
    takes, _, groups = performances(kinds, copies, 3)
    paths = [folder / f"trial{k}.csv" for k in range(len(takes))]
    for path, take in zip(paths, takes, strict=True):
        table = np.column_stack([np.arange(len(take)) / RATE, take * [30, 500, 1] + [40, 800, 0]])
        np.savetxt(path, table, "%.5f", ",", header="time,knee,force,=sum", comments="")
    return paths, groups
