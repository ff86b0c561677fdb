"""A dot or a bar in a run's colour."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel

DOT, BAR = 12, 4


class Swatch(QLabel):
    def __init__(self, *, bar: bool = False) -> None:
        super().__init__()
        if bar:
            self.setFixedHeight(BAR)
        else:
            self.setFixedSize(DOT, DOT)

    def set_colour(self, colour: QColor) -> None:
        look = f"background: {colour.name()}; border-radius: {self.height() // 2}px"
        if self.styleSheet() != look:
            self.setStyleSheet(look)
