"""How a method describes itself to the registry."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.options import Options
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress

OptionsT = TypeVar("OptionsT", bound=Options)


@dataclass(frozen=True)
class Method(Generic[OptionsT]):
    name: str
    title: str
    summary: str
    """What it does and when to choose it, in plain words."""
    options: type[OptionsT]
    run: Callable[[Problem, OptionsT, Progress], Alignment]
    rank: int
    """Its place in lists of methods: lowest first."""
    learns_space: bool = False
    needs_labels: bool = False
    respects_anchors: bool = False
    wanted_features: Callable[[OptionsT], str | None] = lambda _: None
    """The feature recipe it needs, such as raw crops, from recordings whose features are left on auto."""
    fewest_recordings: int = 2
