"""What the window remembers from one start to the next."""

from pathlib import Path

from PySide6.QtCore import QSettings

from dctw_gui.media.folders import own_folder

MOST_RECENT = 10


def settings() -> QSettings:
    return QSettings(str(own_folder("state") / "window.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    """Projects and recordings, the latest first."""
    names = settings().value("recent", [], list)
    return [Path(name) for name in names if isinstance(name, str)] if isinstance(names, list) else []


def remember_files(*paths: Path) -> None:
    latest = dict.fromkeys([*(path.absolute() for path in paths), *recent_files()])
    settings().setValue("recent", [str(path) for path in latest][:MOST_RECENT])


def forget_files() -> None:
    settings().remove("recent")
