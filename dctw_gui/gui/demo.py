"""Opening the demo."""

from dataclasses import replace

from dctw_gui.core.progress import Progress
from dctw_gui.gui.state.session import Session
from dctw_gui.project.document import Document, Request


def open_demo(session: Session) -> None:
    """Make the recordings, add them in place of the ticked ones, and align them."""

    def make(progress: Progress) -> Document:
        from dctw_gui.project.demo_document import demo_document

        return demo_document(progress)

    def align(demo: Document) -> None:
        document = session.document
        others = tuple(replace(entry, included=False) for entry in document.entries)
        session.project.edit(
            "Open the demo",
            replace(document, entries=others + demo.entries, truth=document.truth or demo.truth),
        )
        session.set_run(None)
        session.runner.start(Request())

    session.jobs.start("Making the demo's recordings", make, align)
