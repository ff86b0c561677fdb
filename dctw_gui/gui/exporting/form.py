"""A dialog of a few choices, which comes before the file's name is asked for."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from dctw_gui.gui.state.session import Session
from dctw_gui.gui.widgets.basics import column, label
from dctw_gui.gui.widgets.choices import Choice, Dropdown


class Form(QDialog):
    def __init__(self, parent: QWidget, title: str, explanation: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setFixedWidth(480)
        self.finished.connect(self.deleteLater)
        self.explanation = label(explanation, "muted", wrap=True)
        self.rows = QFormLayout(horizontalSpacing=14)
        buttons = QDialogButtonBox()
        export = buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(self.rows, self.explanation, None, buttons, margin=16, spacing=12))
        export.setDefault(True)
        export.setFocus()

    def add(self, name: str, choices: Sequence[Choice], current: object) -> Dropdown:
        box = Dropdown(name)
        box.offer(choices, current)
        self.rows.addRow(label(name), box)
        return box

    def add_other(self, name: str, choices: Sequence[Choice], current: object, first: Dropdown) -> Dropdown:
        """A choice that is never the same as that of `first`."""
        box = self.add(name, choices, current)

        def offer() -> None:
            box.offer([choice for choice in choices if choice.value != first.value], box.value)

        first.currentIndexChanged.connect(offer)
        offer()
        return box

    def ask(self, then: Callable[[], object]) -> None:
        self.accepted.connect(then)
        self.open()


def recording_choices(
    session: Session, ids: Sequence[str], columns: Iterable[int] | None = None
) -> list[Choice]:
    """A run's recordings, or some of them; the values are their columns."""
    return [Choice(k, session.title(ids[k])) for k in (range(len(ids)) if columns is None else columns)]
