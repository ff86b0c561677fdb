"""A row of labels."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from dctw_gui.core.arrays import Floats
from dctw_gui.core.labels import Segment
from dctw_gui.drawing.palette import Theme, faded, label_colour

NARROWEST_TEXT = 16


def draw_segments(
    painter: QPainter,
    area: QRectF,
    segments: Sequence[Segment],
    to_x: Callable[[Floats], Floats],
    theme: Theme,
) -> None:
    """`to_x` places seconds on the canvas. At most one label is drawn in each column of pixels."""
    lefts = to_x(np.array([segment.start for segment in segments]))
    rights = to_x(np.array([segment.end for segment in segments]))
    visible = np.flatnonzero((rights >= area.left()) & (lefts <= area.right()))
    columns = np.column_stack([lefts[visible], rights[visible]]) // 2
    for k in visible[np.unique(columns, axis=0, return_index=True)[1]]:
        left, right = max(lefts[k], area.left()), min(rights[k], area.right())
        box = QRectF(left, area.top(), max(right - left - 1, 1.5), area.height())
        painter.fillRect(box, faded(label_colour(segments[k].text), 0.5))
        if box.width() > NARROWEST_TEXT:
            text = painter.fontMetrics().elidedText(
                segments[k].text, Qt.TextElideMode.ElideRight, int(box.width()) - 4
            )
            painter.setPen(QColor(theme.text))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text.strip("…") and text)
