"""From the files and flags on a command line to entries and pins."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Any

import click

from dctw_gui.core.errors import InputError
from dctw_gui.features.recipe import FeatureChoice, Region
from dctw_gui.media.source import SettingNeeded, Source

if TYPE_CHECKING:
    from dctw_gui.project.document import Entry


def _number(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _rate(text: str) -> float:
    if (rate := _number(text)) <= 0:
        raise ValueError(text)
    return rate


def _time_unit(text: str) -> str:
    if text.lower() not in ("s", "ms", "us"):
        raise ValueError(text)
    return text.lower()


def _trim(text: str) -> tuple[float, float]:
    start, end = map(_number, text.split(":"))
    if start >= end:
        raise ValueError(text)
    return start, end


def _channels(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))


def _region(text: str) -> Region:
    left, top, width, height = map(_number, text.split(","))
    if not (0 <= left < left + width <= 1.001 and 0 <= top < top + height <= 1.001):
        raise ValueError(text)
    return Region(left, top, width, height)


@dataclass(frozen=True)
class Setting:
    flag: str
    form: str
    help: str
    read: Callable[[str], Any]


# Keyed by the fields of Source and of FeatureChoice that they set.
SOURCE_SETTINGS = {
    "rate": Setting("--rate", "FPS", "Frames per second, for a file that holds no times.", _rate),
    "time_unit": Setting("--time-unit", "s|ms|us", "The unit of a table's time column.", _time_unit),
    "trim": Setting("--trim", "START:END", "The seconds to keep, on the file's own clock.", _trim),
    "channels": Setting(
        "--channels", "NAME,...", "The channels, joints, markers or columns to use.", _channels
    ),
}
FEATURE_SETTINGS = {
    "recipe": Setting("--features", "NAME", "The features to align by; `dctw info` lists them.", str),
    "region": Setting(
        "--region", "X,Y,W,H", "The part of the first picture to follow, in fractions from 0 to 1.", _region
    ),
}
SETTINGS = FEATURE_SETTINGS | SOURCE_SETTINGS
SETTINGS_HELP = (
    "An option shown with [FILE=] applies to every recording, or with FILE= in front to one, which is "
    "given by its name or its number: --rate markers.csv=100 or --rate 2=100. Repeat it for others."
)

Settings = Mapping[str, Sequence[str]]
Anchors = Sequence[Sequence[float | None]]


def recording_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add the flags that say how to read each recording. The command gets them as `settings`."""

    @functools.wraps(function)
    def gather(**arguments: Any) -> None:
        settings = {name: arguments.pop(f"setting_{name}") for name in SETTINGS}
        function(settings=settings, **arguments)

    command: Callable[..., None] = gather
    for name, setting in reversed(SETTINGS.items()):
        details: dict[str, Any] = {
            "multiple": True,
            "metavar": f"[FILE=]{setting.form}",
            "help": setting.help,
        }
        command = click.option(setting.flag, f"setting_{name}", **details)(command)
    return command


def entries_of(
    sources: Sequence[Source], settings: Settings, numbers: Sequence[int] = ()
) -> tuple[Entry, ...]:
    """Apply the flags. `numbers` are what FILE= may call the sources: by default 1, 2, 3 and so on."""
    from dctw_gui.project.document import Entry

    chosen: list[dict[str, Any]] = [{} for _ in sources]
    for name, texts in settings.items():
        setting = SETTINGS[name]
        for text in sorted(texts, key=lambda text: "=" in text):  # one file's value beats that for all
            target, _, value = text.rpartition("=")
            try:
                parsed = setting.read(value)
            except ValueError:
                raise InputError(
                    f"{setting.flag} takes {setting.form}, not '{value}'. {setting.help}"
                ) from None
            for index in named(target, sources, numbers or range(1, len(sources) + 1), setting.flag):
                chosen[index][name] = parsed
    return tuple(
        Entry(
            replace(source, **{name: values[name] for name in values if name in SOURCE_SETTINGS}),
            FeatureChoice(**{name: values[name] for name in values if name in FEATURE_SETTINGS}),
        )
        for source, values in zip(sources, chosen, strict=True)
    )


def named(target: str, sources: Sequence[Source], numbers: Sequence[int], flag: str) -> list[int]:
    found = [
        index
        for index, source in enumerate(sources)
        if target in ("", str(numbers[index]), source.name, source.path.name)
        or Path(target) in (source.path, source.path.parent / source.name)
    ]
    if not found:
        known = ", ".join(f"{numbers[k]} or {source.name}" for k, source in enumerate(sources[:10]))
        raise InputError(f"{flag}: '{target}' is not one of the recordings, which are: {known}.")
    return found


def _anchors(context: click.Context, flag: click.Parameter, texts: Sequence[str]) -> Anchors:
    try:
        return [[_number(cell) if cell.strip() else None for cell in text.split("=")] for text in texts]
    except ValueError:
        raise click.BadParameter("it takes seconds in each recording, such as 1.20=3.45.") from None


anchor_option = click.option(
    "--anchor",
    "anchors",
    multiple=True,
    callback=_anchors,
    metavar="A=B[=C...]",
    help="Seconds in each recording that belong together, such as 1.20=3.45. Repeat it for more.",
)


def explained(error: InputError) -> str:
    """The error's message, with the flag that would settle it."""
    if isinstance(error, SettingNeeded) and error.setting in SETTINGS:
        names = (error.setting, "rate") if error.or_rate else (error.setting,)
        flags = " or ".join(f"{SETTINGS[name].flag} [FILE=]{SETTINGS[name].form}" for name in names)
        arrays = shorten(", ".join(error.choices), 400, placeholder=" and more")
        return f"{error} Use {flags}." + (f" It has: {arrays}." if error.setting == "channels" else "")
    return str(error)
