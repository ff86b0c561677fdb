"""Writing the labels of all recordings at once."""

from functools import partial

from dctw_gui.gui.labelling.files import export_all
from dctw_gui.gui.window import Window

RANK = 910


def install(window: Window) -> None:
    session = window.session
    window.add_action(
        "Export",
        "Labels of all recordings…",
        partial(export_all, session, window),
        enabled=lambda: any(entry.tiers for entry in session.document.entries),
    )
