"""Writing a file so that it is either whole or untouched."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from dctw_gui.core.errors import InputError


def refuse_overwriting(path: Path, inputs: Iterable[Path]) -> None:
    if path.exists() and any(given.exists() and path.samefile(given) for given in inputs):
        raise InputError(f"{path}: this is one of the inputs, and is not overwritten. Choose another name.")


@contextmanager
def replacing(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a scratch file with the same name, which becomes `path` only if the block succeeds."""
    refuse_overwriting(path, inputs)
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):
            yield path  # a pipe or a device cannot be replaced, only written to
            return
        target = path.resolve()
        with tempfile.TemporaryDirectory(prefix=".dctw-", dir=target.parent) as folder:
            scratch = Path(folder) / path.name
            yield scratch
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            if target.is_file():
                shutil.copymode(target, scratch)
            scratch.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}.") from error
