import miniaudio
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from dctw_gui.gui.players import speaker
from dctw_gui.gui.window import Window
from tests.gui.driving import User
from tests.media_files import make_video


@pytest.fixture
def user(qtbot, monkeypatch, caplog):
    """Someone at a fresh window, whose sound goes nowhere. An error in the background fails the test."""
    monkeypatch.setattr(speaker, "sound_systems", lambda: [miniaudio.Backend.NULL])
    window = Window()
    window.resize(1366, 740)
    with qtbot.waitExposed(window):
        window.show()
    yield User(window, qtbot)
    window.session.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [record for record in caplog.get_records("call") if record.exc_info]


@pytest.fixture(scope="session")
def videos(tmp_path_factory):
    """Two videos at 25 fps, of 4 and 6 seconds, whose frames show their own numbers."""
    folder = tmp_path_factory.mktemp("videos")
    return make_video(folder / "short.mp4", 100), make_video(folder / "long.mp4", 150)
