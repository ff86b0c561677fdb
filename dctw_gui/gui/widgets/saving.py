"""Asking where to write a file, and writing it in the background."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from dctw_gui.gui.state.session import Session


def ask_and_write(
    session: Session, parent: QWidget, name: str, formats: Mapping[str, str], write: Callable[[Path], object]
) -> None:
    """`name` is suggested, with the first of `formats`, which give a title for each suffix."""
    entries = session.document.entries
    filters = {f"{title} (*{suffix})": suffix for suffix, title in formats.items()}
    dialog = QFileDialog(parent, "Export", str(entries[0].source.path.parent) if entries else "")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(filters))
    dialog.setDefaultSuffix(next(iter(formats)))
    dialog.selectFile(name + next(iter(formats)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))

    def start(chosen: str) -> None:
        path = Path(chosen)
        session.jobs.start(
            f"Writing {path.name}", lambda _: write(path), lambda _: session.told.emit(f"Wrote {path}")
        )

    dialog.fileSelected.connect(start)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
