"""An alignment as `map.csv`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from dctw_gui.core.alignment import Alignment
from dctw_gui.media.map_file import write_map
from dctw_gui.media.source import Source


def write_alignment(
    path: Path, alignment: Alignment, sources: Sequence[Source], inputs: Iterable[Path] = ()
) -> None:
    """The time map, followed by each row's confidence where that is known."""
    extra = {} if alignment.certainty is None else {"confidence": alignment.certainty}
    write_map(path, alignment.time_map, sources, extra, inputs)
