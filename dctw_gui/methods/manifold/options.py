"""The options of the manifold methods."""

from dataclasses import dataclass

from dctw_gui.core.errors import InputError
from dctw_gui.core.options import Options, option


@dataclass(frozen=True)
class WarpOptions(Options):
    bases: int = option(
        17, "How many smooth curves a warp is mixed from. More follow finer changes.", minimum=1, maximum=500
    )
    frames: int = option(
        100,
        "How many moments of each take are compared. Raise it for takes of more than about 15 cycles.",
        minimum=10,
        maximum=2000,
    )
    steps: int = option(400, "How many gradient steps the fit takes.", minimum=20, maximum=100_000)


@dataclass(frozen=True)
class GplvmOptions(WarpOptions):
    align: bool = option(True, "Fit the warps. Without, takes are only stretched evenly: a plain GP-LVM.")
    start: str = option(
        "search",
        "Where to begin. With 'search', two of the starts come from our own DTW search among similar takes. "
        "With 'line', all are random, as published.",
        choices=("search", "line"),
    )
    restarts: int = option(
        4, "How many starts are fitted side by side; the best is kept.", minimum=1, maximum=32
    )
    refine: bool = option(
        True,
        "Lay the map out again with our additions, which keep like takes together even if they have "
        "different numbers of cycles. Without, the map is as published. The warps stay the same.",
    )
    group_count: int = option(0, "How many groups to report. With 0, the data decides.", minimum=0)


@dataclass(frozen=True)
class EnergyOptions(WarpOptions):
    groups: str = option(
        "", "The group of each recording, in order, such as walk,walk,run,run. Without, all are one group."
    )

    def group_of_each(self, takes: int) -> list[str]:
        if not self.groups.strip():
            return ["1"] * takes
        names = [name.strip() for name in self.groups.split(",")]
        if len(names) != takes or not all(names):
            raise InputError(
                f"Option 'groups' must name a group for each of the {takes} recordings, with commas "
                f"between, but it names {sum(map(bool, names))}."
            )
        return names
