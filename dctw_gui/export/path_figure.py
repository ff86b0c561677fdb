"""The warping path as a figure, with no window."""

from pathlib import Path

from dctw_gui.drawing.palette import LIGHT, series_colour
from dctw_gui.drawing.plots import (
    PathCurve,
    UnmatchedBand,
    new_plot,
    path_points,
    style_plot,
    unmatched_spans,
)
from dctw_gui.export.aligned import Aligned
from dctw_gui.export.figures import ensure_application, save_plots
from dctw_gui.project.following import EDGE_SECONDS

SIZE = 420, 360


def write_path_figure(path: Path, aligned: Aligned, clock: int, *, offset: bool = False) -> None:
    """A plot for each other recording: its seconds, or how far they are ahead, against the clock's."""
    ensure_application()
    time_map, names, span = aligned.alignment.time_map, aligned.names, aligned.recording(clock).span
    plots = []
    for number, column in enumerate(k for k in range(time_map.count) if k != clock):
        plot, curve = new_plot(), PathCurve()
        measure = f"Offset of {names[column]}" if offset else names[column]
        style_plot(plot, LIGHT, f"{names[clock]} (s)", f"{measure} (s)")
        curve.show_path(path_points(time_map, clock, column, offset=offset), series_colour(number))
        plot.addItem(curve)
        for start, end in unmatched_spans(time_map, clock, column, span, 2 * EDGE_SECONDS):
            plot.addItem(UnmatchedBand((start, end), LIGHT, upright=True))
        plot.setXRange(*span, padding=0)
        plots.append(plot)
    save_plots(path, plots, SIZE, aligned.inputs)
