"""What every reader needs: the file's text, and failures put as messages that name the file."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.core.errors import InputError
from dctw_gui.media import limits


@contextmanager
def accessing(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"{path}: there is no such file.") from error
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}.") from error


@contextmanager
def parsed_by_library(path: Path, format_name: str) -> Iterator[None]:
    """Libraries raise errors of every type on a damaged file. Keep our own logic out of this block."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{path}: is cut short, damaged or not {format_name} ({error}).") from error


def file_size(path: Path) -> int:
    """The size of an ordinary file that is not empty."""
    with accessing(path):
        size = path.stat().st_size
    if not path.is_file():
        raise InputError(f"{path}: is a {'folder' if path.is_dir() else 'pipe or device'}, not a file.")
    if size == 0:
        raise InputError(f"{path}: the file is empty.")
    return size


def read_bytes(path: Path, limit: int) -> bytes:
    limits.require_within(path, file_size(path), limit, "bytes")
    with accessing(path):
        return path.read_bytes()


def read_text(path: Path, limit: int = limits.TEXT_BYTES) -> str:
    """The file's text, with every line ended by a line feed."""
    from bs4.dammit import UnicodeDammit

    encodings = ["utf-8", "windows-1252", "latin-1"]
    text = UnicodeDammit(read_bytes(path, limit), user_encodings=encodings).unicode_markup or ""
    if "\0" in text:
        raise InputError(f"{path}: is not a text file.")
    if not text or text.isspace():
        raise InputError(f"{path}: the file is empty.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    limits.require_within(path, text.count("\n"), limits.LINES, "lines")
    return text


def read_lines(path: Path, limit: int = limits.TEXT_BYTES) -> list[str]:
    lines = read_text(path, limit).split("\n")
    limits.require_within(path, max(map(len, lines)), limits.LINE_LENGTH, "characters in a line")
    return lines


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    """Number the repeats, so that each name picks one thing.

    >>> distinct(["x", "y", "x"])
    ('x', 'y', 'x (2)')
    """
    repeats: Counter[str] = Counter()
    taken: dict[str, None] = {}
    for name in names:
        free = name
        while free in taken:
            repeats[name] += 1
            free = f"{name} ({repeats[name] + 1})"
        taken[free] = None
    return tuple(taken)


def require_rising(path: Path, times: Floats) -> None:
    if not (np.abs(times) < 1e15).all():
        raise InputError(f"{path}: frame {np.argmin(np.abs(times) < 1e15) + 1} has no usable time.")
    if len(back := np.flatnonzero(np.diff(times) <= 0)):
        before, after = times[back[0] : back[0] + 2]
        raise InputError(
            f"{path}: times must rise, but frame {back[0] + 2} is at {after:g} s, after one at {before:g} s."
        )


def version_of(path: Path) -> tuple[int, ...]:
    """Differs whenever the file has been written or replaced."""
    with accessing(path):
        status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
