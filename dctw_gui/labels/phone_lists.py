"""The word and phone lists of speech corpora: GRID's .align, and .lab in its three usual forms."""

from __future__ import annotations

from pathlib import Path

from dctw_gui.core.labels import Segment, Tier
from dctw_gui.labels.label_table import read_rows
from dctw_gui.labels.layers import DEFAULT_TIER
from dctw_gui.media import limits
from dctw_gui.media.cells import BLANKS, Sheet, find_separator, finite_number
from dctw_gui.media.reading import read_lines

_GRID_UNIT = 1 / 25_000
_HTK_UNIT = 1e-7
# As seconds this is over a day, and in HTK's units a hundredth of a second.
_LEAST_HTK_END = 100_000


def read_align(path: Path) -> list[Tier]:
    return read_rows(_sheet(path, read_lines(path, limits.LABEL_BYTES)), _GRID_UNIT)


def read_lab(path: Path) -> list[Tier]:
    """`start end label` in seconds or in HTK's units of 100 ns, or the `end colour label` of xwaves."""
    lines = read_lines(path, limits.LABEL_BYTES)
    head = [line.strip() for line in lines[:50]]
    if "#" in head:
        return [_xwaves(path, lines[head.index("#") + 1 :])]
    tiers = read_rows(_sheet(path, lines))
    ends = [segment.end for tier in tiers for segment in tier.segments]
    if ends and max(ends) >= _LEAST_HTK_END and all(end % 1 == 0 for end in ends):
        return read_rows(_sheet(path, lines), _HTK_UNIT)
    return tiers


def _sheet(path: Path, lines: list[str]) -> Sheet:
    """In the SAMPA alphabet a quotation mark is a stress mark, not the start of quoted text."""
    if (separator := find_separator(lines)) == BLANKS:
        lines = [" ".join(_quoted(word) for word in line.split()) if '"' in line else line for line in lines]
    return Sheet(path, lines, separator)


def _quoted(word: str) -> str:
    return '"' + word.replace('"', '""') + '"'


def _xwaves(path: Path, lines: list[str]) -> Tier:
    segments: list[Segment] = []
    for words in filter(None, map(str.split, lines)):
        start = segments[-1].end if segments else 0.0
        segments.append(Segment(start, finite_number(path, words[0]), " ".join(words[2:])))
        limits.require_within(path, len(segments), limits.LABELS, "labels")
    return Tier(DEFAULT_TIER, tuple(segments))
