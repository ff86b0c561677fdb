import subprocess
import sys

from dctw_gui.gui.players.picture import PicturePlayer
from dctw_gui.project.document import Document

SCRIPT = """
import gc, weakref
from dctw_gui.gui.responsive import favour_the_window
favour_the_window()
import torch
gc.collect()

class Knot: ...
knot = Knot()
knot.itself, left = knot, weakref.ref(knot)
gc.collect()
del knot
gc.collect()
print(int(torch.ones(3).sum()), gc.get_freeze_count() > len(gc.get_objects()), left())
"""


def test_libraries_load_and_are_set_aside_while_later_garbage_is_collected():
    output = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True).stdout
    assert output.split() == ["3", "True", "None"]


def test_a_closed_video_lets_go_of_its_decoder(user, videos, monkeypatch):
    user.drop(videos[0])
    reader = user.find(PicturePlayer)[0].feed._decoder._reader
    closed, close = [], reader.close
    monkeypatch.setattr(reader, "close", lambda: closed.append(close()))
    user.session.project.reset(Document())
    user.wait(lambda: closed)
    assert len(closed) == 1
