"""What the Path tab shows."""

from dataclasses import dataclass

from dctw_gui.core.arrays import Floats
from dctw_gui.core.timemap import TimeMap
from dctw_gui.drawing.plots import path_points
from dctw_gui.project.document import Run


@dataclass(frozen=True)
class Shown:
    """A map, and the two of its entries that are plotted. It has no `run` while it is still forming."""

    time_map: TimeMap
    entries: tuple[str, ...]
    across: str
    up: str
    offset: bool
    run: Run | None

    @property
    def columns(self) -> tuple[int, int]:
        return self.entries.index(self.across), self.entries.index(self.up)

    @property
    def points(self) -> tuple[Floats, Floats]:
        return path_points(self.time_map, *self.columns, offset=self.offset)

    @property
    def heat(self) -> object:
        """All that the heat map depends on; a pin changes none of it."""
        return self.run and self.run.id, self.across, self.up, self.offset
