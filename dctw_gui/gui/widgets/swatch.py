"""A dot in a run's colour."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel

SIZE = 12


class Swatch(QLabel):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(SIZE, SIZE)

    def set_colour(self, colour: QColor) -> None:
        look = f"background: {colour.name()}; border-radius: {SIZE // 2}px"
        if self.styleSheet() != look:
            self.setStyleSheet(look)
