"""Saving the plots that are in view."""

from pathlib import Path

import pyqtgraph as pg
from PySide6.QtWidgets import QWidget

from dctw_gui.core.errors import InputError
from dctw_gui.drawing.palette import LIGHT
from dctw_gui.export.figures import FIGURE_FORMATS, Still, as_shown, save_drawing
from dctw_gui.gui.widgets.asking import ask_where_to_write
from dctw_gui.gui.window import Window


def export_plots(window: Window) -> None:
    """As they are zoomed, but on white. Plots are widgets, so this cannot be a job."""
    session, tab = window.session, window.tabs.tabText(window.tabs.currentIndex())

    def in_view() -> list[QWidget]:
        widgets = window.tabs.currentWidget().findChildren(QWidget)
        return [each for each in widgets if isinstance(each, pg.PlotWidget | Still) and each.isVisible()]

    def write(path: Path) -> None:
        theme, session.last_folder = session.theme, path.parent
        session.set_theme(LIGHT)
        try:
            save_drawing(path, as_shown(in_view()), session.files)
            session.told.emit(f"Wrote {path}")
        except InputError as error:
            session.warned.emit(str(error))
        finally:
            session.set_theme(theme)

    if in_view():
        ask_where_to_write(
            window, "Export the plot", session.usual_folder / tab.lower(), FIGURE_FORMATS, write
        )
    else:
        session.warned.emit(f"The {tab} tab has no plot to export at the moment.")
