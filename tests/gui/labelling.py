"""What the tests of labelling share."""

import numpy as np
from PySide6.QtTest import QTest

from dctw_gui.core.labels import PHASES, Segment, Tier
from dctw_gui.gui.timeline.label_rows import TierRow
from tests.gui.driving import LEFT, NO_KEYS

RATE = 25


def write_openface(path, edges, seconds=6, seed=0):
    """A smile whose onset, apex, offset and second neutral start at `edges`."""
    times = np.arange(seconds * RATE) / RATE
    smile = np.interp(times, edges, [0, 3, 3, 0])
    units = smile[:, None] * [0.6, 1, 0.3] + np.random.default_rng(seed).normal(0, 0.03, (len(times), 3))
    rows = np.column_stack([np.arange(len(times)), times, np.ones((len(times), 2)), units])
    header = "frame, timestamp, confidence, success, AU06_r, AU12_r, AU25_r"
    np.savetxt(path, rows, "%.3f", ", ", header=header, comments="")
    return path


def give_tier(user, k, *labels, name="AU12", vocabulary=PHASES):
    tier = Tier(name, tuple(Segment(*label) for label in labels), vocabulary=vocabulary)
    user.session.change_entry("Label", user.ids[k], tiers=(tier,))


def tier(user, k):
    return user.session.document.entries[k].tiers[0]


def labels(user, k, kind="segments"):
    return [(round(s.start, 2), round(s.end, 2), s.text) for s in getattr(tier(user, k), kind)]


def drag_on_tier(user, k, start, end, keys=NO_KEYS):
    canvas, point = user.on_timeline(k, start, TierRow)
    user.drag(canvas, point, user.on_timeline(k, end, TierRow)[1], keys)


def click_tier(user, k, seconds):
    canvas, point = user.on_timeline(k, seconds, TierRow)
    QTest.mouseClick(canvas, LEFT, pos=point)
