"""Short clips of different people who smile once, with the true phases."""

from pathlib import Path

import numpy as np

from dctw_gui.core.labels import Tier
from dctw_gui.core.progress import Progress
from dctw_gui.demo.make import write_face
from dctw_gui.demo.performance import single_smile
from dctw_gui.demo.portrait import Looks
from dctw_gui.demo.track import Clock


def make_smile(path: Path, seed: int, size: tuple[int, int] = (240, 192)) -> Tier:
    """Write a video of three to seven seconds. The looks, light, sway and timing all come from `seed`."""
    person, timing = np.random.default_rng(seed).spawn(2)
    performance, seconds = single_smile(timing)
    ends = np.array([0, seconds])
    write_face(path, performance, Clock(ends, ends), Looks.random(person), size, Progress())
    return performance.tiers[0]
