"""The open document and its undo history."""

from dataclasses import dataclass

from dctw_gui.project.document import Document
from dctw_gui.project.signal import Signal


@dataclass(frozen=True)
class Change:
    """Edits, undo and redo all announce themselves in this form. Parts left alone are the same objects."""

    before: Document
    after: Document


class Project:
    def __init__(self, document: Document | None = None) -> None:
        self.changed: Signal[Change] = Signal()
        self._history = [("", document or Document())]
        self._position = 0

    @property
    def document(self) -> Document:
        return self._history[self._position][1]

    @property
    def undo_name(self) -> str | None:
        return self._history[self._position][0] if self._position > 0 else None

    @property
    def redo_name(self) -> str | None:
        return self._history[self._position + 1][0] if self._position + 1 < len(self._history) else None

    def edit(self, name: str, document: Document) -> None:
        """Make `document` current, as one step that undoes. `name` reads like "Remove recording"."""
        if document != self.document:
            self._history[self._position + 1 :] = [(name, document)]
            self._move(1)

    def undo(self) -> None:
        if self.undo_name is not None:
            self._move(-1)

    def redo(self) -> None:
        if self.redo_name is not None:
            self._move(1)

    def reset(self, document: Document) -> None:
        """Start afresh from another document, with nothing to undo."""
        before = self.document
        self._history, self._position = [("", document)], 0
        self.changed.emit(Change(before, document))

    def _move(self, steps: int) -> None:
        before = self.document
        self._position += steps
        self.changed.emit(Change(before, self.document))
