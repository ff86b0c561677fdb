"""Arrays as pictures that a painter can draw."""

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QImage

from dctw_gui.core.arrays import Floats, Picture
from dctw_gui.drawing.palette import Theme, colour_table


def to_image(picture: Picture) -> QImage:
    """An RGB array as an image with its own memory, in the format that draws fastest."""
    pixels = np.ascontiguousarray(picture)
    height, width, _ = pixels.shape
    image = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def heat_image(levels: Floats, theme: Theme) -> QImage:
    """Levels from 0 to 1 in the theme's scale, first row on top. NaN is drawn as 0."""
    pixels = np.ascontiguousarray(np.nan_to_num(levels).clip(0, 1) * 255, dtype=np.uint8)
    height, width = pixels.shape
    image = QImage(pixels.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(colour_table(theme.heat))
    return image.convertToFormat(QImage.Format.Format_RGB32)


def fitted(width: float, height: float, area: QRectF) -> QRectF:
    """The largest rectangle of that shape in the middle of `area`."""
    result = QRectF()
    result.setSize(QSizeF(width, height).scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
    result.moveCenter(area.center())
    return result
