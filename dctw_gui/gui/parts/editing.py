"""The Edit menu."""

from PySide6.QtGui import QKeySequence

from dctw_gui.gui.sidebar.recordings import remove_entry
from dctw_gui.gui.window import Window

RANK = 15


def install(window: Window) -> None:
    session, project, keys = window.session, window.session.project, QKeySequence.StandardKey
    undo = window.add_action("Edit", "Undo", project.undo, keys.Undo, enabled=lambda: project.undo_name)
    redo = window.add_action("Edit", "Redo", project.redo, keys.Redo, enabled=lambda: project.redo_name)
    window.menu("Edit").addSeparator()
    window.add_action(
        "Edit",
        "Remove the selected recording",
        lambda: remove_entry(session, str(session.focus)),
        enabled=lambda: session.focus,
    )

    def name_steps() -> None:
        undo.setText(f"Undo {project.undo_name or ''}".strip().capitalize())
        redo.setText(f"Redo {project.redo_name or ''}".strip().capitalize())

    session.document_changed.connect(name_steps)
