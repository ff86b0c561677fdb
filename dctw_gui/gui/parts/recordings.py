"""Opening files, and the list of them."""

from PySide6.QtGui import QKeySequence

from dctw_gui.gui.demo import open_demo
from dctw_gui.gui.sidebar.recordings import RecordingsPanel
from dctw_gui.gui.window import Window

RANK = 10


def install(window: Window) -> None:
    window.files_given.connect(window.opener.open_paths)
    window.add_action("File", "Add recordings…", window.opener.choose_files, QKeySequence.StandardKey.Open)
    window.add_action("File", "Add a folder of pictures…", window.opener.choose_folder)
    window.add_action("File", "Open the demo", lambda: open_demo(window.session))
    window.sidebar.addWidget(RecordingsPanel(window.session, window.opener.choose_files), 3)
