"""Which recording to open: a file, one of its streams, and the part of it that is wanted."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from dctw_gui.core.errors import InputError

Stream = Literal["video", "audio"]
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".pbm", ".pgm", ".ppm", ".webp")
"""A folder of such files is a video."""


@dataclass(frozen=True)
class Source:
    path: Path
    stream: Stream | None = None
    """With None, the picture of a file that has one."""
    rate: float | None = None
    """Frames per second, for files that hold no times."""
    time_unit: str | None = None
    """The unit of a table's time column (s, ms or us), where the file does not say."""
    trim: tuple[float, float] | None = None
    """The seconds to keep, on the file's clock; trimming does not shift the clock."""
    channels: tuple[str, ...] = ()
    """The audio channels, joints, markers or columns to use; all if empty."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "path", Path(self.path))  # scripts give text

    @classmethod
    def parse(cls, text: str | Path) -> Source:
        """Read a path as users type it: `clip.mp4`, `clip.mp4#video` or `clip.mp4#audio`."""
        path, _, stream = str(text).rpartition("#")
        if path and not os.path.exists(text):  # noqa: PTH110 - unlike Path's, it takes a name that is too long
            if stream.lower() == "video":
                return cls(Path(path), "video")
            if stream.lower() == "audio":
                return cls(Path(path), "audio")
        return cls(Path(text))

    @property
    def name(self) -> str:
        return self.path.name + (f"#{self.stream}" if self.stream else "")

    def given_rate(self) -> float:
        """The user's frame rate, for a file that holds no times."""
        if self.rate is None:
            raise SettingNeeded(f"{self.path}: holds no times, so its frame rate is needed.", "rate")
        if not 1e-6 <= self.rate <= 1e9:
            raise InputError(f"{self.path}: {self.rate:g} frames per second is not a possible rate.")
        return self.rate

    def chosen(self, names: Sequence[str]) -> list[int]:
        """Where the wanted channels are among `names`, in the file's order. Letter case does not matter."""
        places: set[int] = set()
        for wanted in self.channels:
            found = [k for k, name in enumerate(names) if name == wanted]
            found = found or [k for k, name in enumerate(names) if name.casefold() == wanted.casefold()]
            if not found:
                offer = ", ".join(names[:12]) + (" and more" if len(names) > 12 else "")
                raise InputError(f"{self.path}: has no channel named {wanted!r}. It has: {offer or 'none'}.")
            places.update(found)
        return sorted(places) or list(range(len(names)))


class SettingNeeded(InputError):
    """A file cannot be read until the user gives the `Source` field that `setting` names."""

    def __init__(
        self, message: str, setting: str, choices: tuple[str, ...] = (), or_rate: bool = False
    ) -> None:
        super().__init__(message)
        self.setting = setting
        self.choices = choices
        """The values to offer, where they can be listed."""
        self.or_rate = or_rate
        """Whether a frame rate would do instead."""

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self), self.setting, self.choices, self.or_rate)
