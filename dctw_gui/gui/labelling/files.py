"""Importing and exporting label files."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QInputDialog, QWidget

from dctw_gui.core.labels import Tier
from dctw_gui.gui.labelling.annotator import Annotator
from dctw_gui.gui.widgets.asking import ask_for_files
from dctw_gui.gui.widgets.saving import ask_and_write
from dctw_gui.labels.formats import READ_SUFFIXES, WRITTEN_FORMATS, write_labels
from dctw_gui.project.document import Document
from dctw_gui.project.intensities import intensity_source
from dctw_gui.project.label_files import imported_tiers, likely_owners
from dctw_gui.project.tiers import with_imported


def choose_and_import(at: Annotator, parent: QWidget) -> None:
    suffixes = dict.fromkeys((*WRITTEN_FORMATS, *READ_SUFFIXES))
    ask_for_files(
        at.session, parent, "Import labels", [*suffixes], partial(import_files, at, parent), several=True
    )


def import_files(at: Annotator, parent: QWidget, paths: Sequence[Path]) -> None:
    """Each goes to the recording that it is named after. Where that does not settle it, the user is asked."""
    for path in paths:
        at.session.workers.submit(at, partial(imported_tiers, path), partial(_place, at, parent, path))


def _place(at: Annotator, parent: QWidget, path: Path, tiers: list[Tier]) -> None:
    session = at.session
    owners = {session.title(entry.id): entry.id for entry in likely_owners(path, session.document.entries)}

    def add(title: str) -> None:
        session.project.edit("Import labels", with_imported(session.document, owners[title], tiers))
        at.choose(owners[title], tiers[0].name)
        gaps = next(
            (f" Gaps mean {t.gap_label}; Labels > Tier settings changes that." for t in tiers if t.gap_label),
            "",
        )
        session.told.emit(f"Put the labels of {path.name} on {title}.{gaps}")

    if not owners:
        session.warned.emit(f"{path}: holds labels. Open the recording that they belong to first.")
    elif len(owners) == 1:
        add(*owners)
    else:
        dialog = QInputDialog(parent)
        dialog.setWindowTitle(path.name)
        dialog.setLabelText("Which recording do these labels belong to?")
        dialog.setComboBoxItems(list(owners))
        dialog.setTextValue(session.title(at.entry_id) if at.ready else "")
        dialog.textValueSelected.connect(add)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()


def export(at: Annotator, parent: QWidget) -> None:
    """All tiers of the recording at hand."""
    session = at.session
    entry = session.document.entry(at.entry_id)
    media, span = entry.source.path, session.media(entry.id).span
    write = partial(
        write_labels, tiers=entry.tiers, span=span, media=media, inputs=files_read(session.document)
    )
    ask_and_write(session, parent, f"{media.stem}-labels", WRITTEN_FORMATS, write)


def files_read(document: Document) -> list[Path]:
    """What an export must not replace."""
    return [path for entry in document.entries for path in (entry.source.path, intensity_source(entry).path)]
