"""Interpreter settings that keep background work from holding up the window."""

import ctypes
import gc
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

SWITCH_SECONDS = 0.0005
"""One repaint takes the interpreter's lock many times, and waits this long for a busy thread each time."""
MANY_MODULES = 100


@cache
def favour_the_window() -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.callbacks.append(_LibraryFreezer())
    if sys.platform == "linux":
        sys.meta_path.insert(0, _TorchPreloader())


class _LibraryFreezer:
    """A full collection stops every thread, and spends its time on libraries, which never go away.

    Objects are frozen only while imports go on, so the program's own garbage is still collected.
    """

    modules = 0

    def __call__(self, phase: str, info: dict[str, int]) -> None:
        if phase == "stop" and info["generation"] > 0 and len(sys.modules) > self.modules + MANY_MODULES:
            self.modules = len(sys.modules)
            gc.freeze()


class _TorchPreloader:
    """An import holds the interpreter's lock while it links torch's huge library; a foreign call does not.

    This finds no module itself, so if the call fails the import goes on as usual.
    """

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        if name == "torch._C" and path:
            ctypes.CDLL(None).dlopen(bytes(Path(path[0], "lib", "libtorch_cpu.so")), sys.getdlopenflags())
