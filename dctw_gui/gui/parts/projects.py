"""The project's items in the File menu, and its name in the title."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from dctw_gui.gui.state.memory import forget_files, recent_files
from dctw_gui.gui.window import TITLE, Window

RANK = 5


def install(window: Window) -> None:
    session, keeper = window.session, window.keeper
    window.add_action("File", "New project", keeper.new, "Ctrl+N")
    window.add_action("File", "Open a project…", keeper.choose_project, "Ctrl+Shift+O")
    recent = window.menu("File").addMenu("Open recent")
    recent.aboutToShow.connect(partial(_list_recent, recent, window))
    window.add_action("File", "Recover unsaved work…", partial(keeper.offer_recovery, tell_if_none=True))
    window.menu("File").addSeparator()
    window.add_action("File", "Save", keeper.save, "Ctrl+S")
    window.add_action("File", "Save as…", keeper.save_as, "Ctrl+Shift+S")

    def show_title() -> None:
        named = session.storage.path or session.document.entries
        name = keeper.name.replace("[*]", "[*][*]")  # Qt's place for the modified mark
        window.setWindowTitle(f"{name}[*] – {TITLE}" if named else f"{TITLE}[*]")
        window.setWindowModified(keeper.unsaved)

    for signal in (session.document_changed, session.troubles.changed, keeper.changed):
        signal.connect(show_title)
    keeper.changed.connect(window.release_focus)


def _list_recent(menu: QMenu, window: Window) -> None:
    def add(path: Path) -> None:
        text = f"{path.name}    {path.parent}".replace("&", "&&").replace("\t", " ")
        menu.addAction(text, lambda: window.files_given.emit([str(path)]))

    menu.clear()
    for path in recent_files():
        add(path)
    listed = bool(menu.actions())
    menu.addSeparator()
    menu.addAction("Clear the list", forget_files).setEnabled(listed)
