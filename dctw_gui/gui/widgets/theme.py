"""Light and dark: the palette, the style sheet and the icons."""

from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from string import Template

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from dctw_gui.drawing.palette import DARK, LIGHT, Theme

RESOURCES = Path(str(files("dctw_gui.resources")))


def system_theme() -> Theme:
    return DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT


def apply_theme(window: QWidget, theme: Theme) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.panel), QColor(theme.window))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.text),
        ((role.Base, role.ToolTipBase), theme.panel),
        ((role.AlternateBase,), theme.well),
        ((role.Highlight, role.Link, role.Accent), theme.accent),
        ((role.HighlightedText,), "white"),
        ((role.PlaceholderText,), theme.muted),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.muted))
    QApplication.setPalette(palette)
    sheet = Template((RESOURCES / "theme.qss").read_text(encoding="utf-8"))
    window.setStyleSheet(sheet.substitute(asdict(theme), folder=RESOURCES.as_posix()))
    for button in window.findChildren(QAbstractButton):
        if glyph := button.property("glyph"):
            set_glyph(button, glyph)


def set_glyph(button: QAbstractButton, glyph: str) -> None:
    """Give a button a Material Design icon, which follows the theme."""
    button.setProperty("glyph", glyph)
    button.setIcon(glyph_icon(glyph, QApplication.palette().text().color()))


def glyph_icon(glyph: str, colour: QColor | str) -> QIcon:
    return qtawesome.icon(f"mdi6.{glyph}", color=colour, color_disabled=QColor(128, 134, 146, 130))


def set_role(widget: QWidget, role: str) -> None:
    """Choose one of the looks in the style sheet."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)
