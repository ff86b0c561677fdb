import errno
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dctw_gui.core.errors import Cancelled, InputError
from dctw_gui.core.files import SCRATCH_PREFIX, replacing


@given(st.binary(), st.sampled_from([None, Cancelled(), KeyboardInterrupt(), OSError(errno.ENOSPC, "full")]))
def test_a_file_is_whole_or_untouched(tmp_path, content, failure):
    path = tmp_path / "result"
    path.write_bytes(b"before")
    try:
        with replacing(path) as scratch:
            scratch.write_bytes(content)
            if failure:
                raise failure
    except (Cancelled, KeyboardInterrupt, InputError):
        assert path.read_bytes() == b"before"
    else:
        assert failure is None
        assert path.read_bytes() == content
    assert list(tmp_path.iterdir()) == [path]


def test_an_input_is_not_overwritten_under_another_name(tmp_path):
    given, link = tmp_path / "input", tmp_path / "link"
    given.write_text("kept")
    link.symlink_to(given)
    with pytest.raises(InputError, match="one of the inputs"), replacing(link, [given]) as scratch:
        scratch.write_text("lost")
    assert given.read_text() == "kept"


def test_links_and_permissions_survive(tmp_path):
    path, link = tmp_path / "result", tmp_path / "link"
    path.write_text("old")
    path.chmod(0o640)
    link.symlink_to(path)
    with replacing(link) as scratch:
        scratch.write_text("new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (True, "new", 0o640)


def test_a_missing_folder_is_a_message(tmp_path):
    with pytest.raises(InputError, match="cannot be written"), replacing(tmp_path / "no" / "result"):
        pass


def test_what_a_kill_left_is_cleared_but_not_what_is_being_written(tmp_path):
    folders = [tmp_path / name for name in (f"{SCRATCH_PREFIX}killed", f"{SCRATCH_PREFIX}busy", ".dctw-own")]
    for folder in folders:
        folder.mkdir()
        (folder / "film.mp4").touch()
        for path in (folder, folder / "film.mp4"):
            os.utime(path, (0, 0))
    (folders[1] / "film.mp4").write_text("more")
    with replacing(tmp_path / "result") as scratch:
        scratch.touch()
    assert [folder.exists() for folder in folders] == [False, True, True]
