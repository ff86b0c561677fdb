"""The project that the demo opens."""

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.progress import Progress
from dctw_gui.demo.make import cached_demo
from dctw_gui.media.source import Source
from dctw_gui.project.document import Document, Entry, Request, Run


def demo_document(progress: Progress) -> Document:
    """A generated face, voice and body with their labels and their true map, not yet aligned."""
    demo = cached_demo(progress)
    entries = tuple(Entry(Source(p), tiers=tiers) for p, tiers in zip(demo.paths, demo.tiers, strict=True))
    ids = tuple(entry.id for entry in entries)
    return Document(entries, truth=Run("truth", Request(), ids, Alignment(demo.truth), seconds=0.0))
