"""A time map from a file, as a run."""

from pathlib import Path

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.errors import InputError
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress
from dctw_gui.media.map_file import mapped_sources, read_map
from dctw_gui.methods.search.assess import assessed
from dctw_gui.project.document import Document, Request, Run
from dctw_gui.project.running import FEATURE_SHARE, features_of

IMPORTED = "imported"


def imported_run(path: Path, document: Document, progress: Progress) -> Run:
    """The map of the included entries that it names, judged against them as any method's map is."""
    included = [entry for entry in document.entries if entry.included]
    sources = mapped_sources(path, [entry.source for entry in included])
    entries = [entry for entry in included if entry.source in sources]
    if len(entries) < 2:
        raise InputError(f"{path}: is a time map. Open and tick its recordings, then open it again.")
    given = Alignment(read_map(path, sources))
    choices, features = features_of(entries, None, progress.part(0, FEATURE_SHARE))
    alignment = assessed(given, Problem(features), progress.part(FEATURE_SHARE, 1))
    ids, recipes = tuple(entry.id for entry in entries), tuple(choice.recipe for choice in choices)
    return Run(path.name, Request(IMPORTED), ids, alignment, 0.0, recipes)
