"""What a column's heading says about time."""

import re
from pathlib import Path

import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.core.errors import InputError
from dctw_gui.media.source import SettingNeeded, Source

UNIT_CHOICES = ("s", "ms", "us")
COUNTING_UNITS = ("frame", "frames", "sample", "samples", "tick", "ticks")
_LONGEST_PLAIN_STEP = 1.0
"""Seconds. Frames that seem further apart are more likely timed in a smaller unit."""

_SPELLINGS = {
    1.0: "s sec secs second seconds",
    1e-3: "ms msec msecs millis millisecond milliseconds",
    1e-6: "us μs usec micros microsecond microseconds",
    1e-9: "ns nsec nanos nanosecond nanoseconds",
    60.0: "min mins minute minutes",
    3600.0: "h hour hours",
}
_SECONDS = {word: seconds for seconds, words in _SPELLINGS.items() for word in words.split()}


def heading_words(heading: str) -> list[str]:
    """
    >>> heading_words("startTime (ms)")
    ['start', 'time', 'ms']
    """
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", heading).casefold())


def unit_among(words: list[str]) -> str | None:
    """The unit that these words name: "" if there are none, None if they say something else."""
    words = [word for word in words if word not in ("in", "time", "stamp", "elapsed")]
    if not words or words[:2] in (["hh", "mm"], ["mm", "ss"]) or words == ["ss", "msec"]:
        return "s" if words else ""
    return words[0] if len(words) == 1 and (words[0] in _SECONDS or words[0] in COUNTING_UNITS) else None


def time_column_unit(heading: str) -> str | None:
    """None unless this heads a column of times; then the unit that it names, or ""."""
    words = heading_words(heading)
    if len(words) == 1 and words[0] in _SECONDS and words[0].startswith(("sec", "ms", "milli", "microsec")):
        return words[0]
    for name in ("time", "times", "timestamp", "timestamps", "t"):
        if name in words[:1] or words[:2] == ["elapsed", name]:
            return unit_among([word for word in words if word != name])
    return None


def in_seconds(source: Source, times: Floats, stated: str) -> Floats:
    """Times with no stated unit are seconds, where that is plausible."""
    if not stated and source.time_unit is None and len(times) > 3:
        step = float(np.median(np.diff(times)))
        if step > _LONGEST_PLAIN_STEP:
            message = f"{source.path}: its times are {step:g} apart, but in what unit is not stated."
            raise SettingNeeded(message, "time_unit", UNIT_CHOICES)
    return times * seconds_per(source.path, stated, source.time_unit)


def seconds_per(path: Path, stated: str, given: str | None = None) -> float:
    """The length of the unit that the file states, or else that the user gives, or else of a second."""
    if stated in _SECONDS:
        return _SECONDS[stated]
    if given is None and stated:
        message = (
            f"{path}: its times are in {stated}, whose length it does not state. Convert them to seconds."
        )
        raise InputError(message)
    if (given or "s").casefold() not in _SECONDS:
        raise SettingNeeded(f"{path}: {given!r} is not a unit of time.", "time_unit", UNIT_CHOICES)
    return _SECONDS[(given or "s").casefold()]
