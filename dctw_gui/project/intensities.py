"""The action-unit intensities that OpenFace measured for a recording."""

from dataclasses import dataclass
from pathlib import Path

from dctw_gui.core.arrays import Floats
from dctw_gui.core.errors import InputError
from dctw_gui.features.catalogue import ACTION_UNIT
from dctw_gui.media.recording import Table
from dctw_gui.media.source import Source
from dctw_gui.project.document import Entry


@dataclass(frozen=True, eq=False)
class Intensities:
    times: Floats
    units: dict[str, Floats]
    """By names such as AU12; NaN where the face was lost."""


def unit_of(name: str) -> str | None:
    """The action unit that a tier or a column is named after."""
    return name[:4].upper() if ACTION_UNIT.fullmatch(name) else None


def intensity_source(entry: Entry) -> Source:
    """The file that the user chose. Failing that, OpenFace names its table after the video."""
    source, path = entry.source, entry.source.path
    if entry.intensities:
        return Source(entry.intensities)
    return (
        Source(path, None, source.rate, source.time_unit)
        if _is_table(path)
        else Source(path.with_suffix(".csv"))
    )


def read_intensities(source: Source) -> Intensities:
    from dctw_gui.media.opening import open_recording

    table = open_recording(source)
    if isinstance(table, Table):
        units = {unit: table.values[:, k] for k, name in enumerate(table.columns) if (unit := unit_of(name))}
        if units:
            return Intensities(table.times, units)
    raise InputError(f"{source.path}: has no intensities of action units, such as OpenFace's column AU12_r.")


def _is_table(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv", ".txt")
