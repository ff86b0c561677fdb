"""Recordings with a known map."""

import numpy as np

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.timemap import TimeMap
from dctw_gui.export.aligned import Aligned
from dctw_gui.media.opening import open_recording
from dctw_gui.media.source import Source
from dctw_gui.project.document import Entry


def aligned(rows, *files):
    entries = (file if isinstance(file, Entry) else Entry(Source.parse(file)) for file in files)
    return Aligned(tuple(entries), Alignment(TimeMap(np.array(rows, dtype=float))))


def reopened(path, stream=None):
    return open_recording(Source(path, stream))
