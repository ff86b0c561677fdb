"""The figures of a comparison, drawn offscreen as in the window."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter

from dctw_gui.core.progress import Progress
from dctw_gui.drawing.comparison import PathsPlot, shortened, traces_of
from dctw_gui.drawing.key_frames import NAME_WIDTH, cell_size, draw_key_row, key_rows, stills_of
from dctw_gui.drawing.palette import LIGHT
from dctw_gui.export.figures import Drawing, encoded, ensure_application, side_by_side
from dctw_gui.project.comparison import Comparison
from dctw_gui.project.comparison_moments import Pair, disputes, key_moments, label_middles

MOST_PAIRS = 4
KEY_FRAMES, KEY_ROW_HEIGHT = 10, 74


@dataclass(frozen=True)
class Figure:
    name: str
    """A file name without its extension."""
    pair: Pair
    caption: str
    files: Mapping[str, bytes]
    """By extension."""


def pairs_of(comparison: Comparison) -> list[Pair]:
    """The first recording with each of the next few, and the runs best first."""
    runs = tuple(comparison.runs[row] for row in comparison.table.order())
    return [Pair(comparison, 0, other, runs) for other in range(1, len(comparison.entries))[:MOST_PAIRS]]


def plot_figures(comparison: Comparison, suffixes: Sequence[str]) -> Iterator[Figure]:
    """For the GUI thread only."""
    ensure_application()
    for pair in pairs_of(comparison):
        base = comparison.truth or pair.runs[0]
        across, up = (shortened(comparison.recordings[k].name) for k in (0, pair.other))
        traces = traces_of(pair, LIGHT)
        difference = (
            f"How much later than {base.name} each run puts {up}. The scale is even near zero, "
            "and logarithmic beyond. Numbers mark where the runs disagree most."
        )
        for name, against, title, caption, height in (
            ("differences", pair.map_of(base), f"Later than {shortened(base.name)}", difference, 340),
            (
                "paths",
                None,
                f"{up} (s)",
                f"The moment of {up} that each run pairs with each of {across}.",
                480,
            ),
        ):
            plot = PathsPlot()
            plot.show(traces, against, pair.span, (f"{across} (s)", title), LIGHT)
            plot.make_figure(traces, LIGHT)
            plot.mark([dispute.seconds for dispute in disputes(pair)], LIGHT)
            yield _figure(name, pair, caption, side_by_side([plot.widget], (960, height)), suffixes)


def key_frame_figures(
    comparison: Comparison, suffixes: Sequence[str], progress: Progress
) -> Iterator[Figure]:
    """For any thread. Where there are many labels, they are taken from round the worst dispute."""
    for pair in pairs_of(comparison):
        near = next((dispute.seconds for dispute in disputes(pair)), pair.span[0])
        first, other = (comparison.recordings[k].name for k in (0, pair.other))
        caption = f"Moments of {first}, over what each run pairs with them in {other}."
        yield _figure("key-frames", pair, caption, key_frame_strip(pair, near, progress), suffixes)


def key_frame_strip(pair: Pair, near: float, progress: Progress) -> Drawing:
    reference, other = (stills_of(pair.comparison, k, progress) for k in (pair.reference, pair.other))
    moments = key_moments(label_middles(pair), pair.span, KEY_FRAMES, near)
    rows = key_rows(pair, (reference, other), moments, LIGHT)
    width = round(NAME_WIDTH + len(rows[0].cells) * cell_size(KEY_ROW_HEIGHT).width())
    size = QSize(width, len(rows) * KEY_ROW_HEIGHT)

    def paint(painter: QPainter) -> None:
        for number, row in enumerate(rows):
            draw_key_row(painter, QRectF(0, number * KEY_ROW_HEIGHT, width, KEY_ROW_HEIGHT), row, LIGHT)

    return Drawing(size, paint)


def _figure(name: str, pair: Pair, caption: str, drawing: Drawing, suffixes: Sequence[str]) -> Figure:
    ending = f"-{pair.other + 1}" if len(pair.comparison.entries) > 2 else ""
    return Figure(name + ending, pair, caption, {suffix: encoded(drawing, suffix) for suffix in suffixes})
