"""Interpreter settings that keep background work from holding up the window."""

import gc
import sys
from functools import cache

SWITCH_SECONDS = 0.0005
"""One repaint takes the interpreter's lock many times, and waits this long for a busy thread each time."""
MANY_MODULES = 100


@cache
def favour_the_window() -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    modules = 0

    def set_libraries_aside(phase: str, info: dict[str, int]) -> None:
        """A full collection stops every thread, and spends its time on libraries, which never go away.

        They are frozen only while imports go on, so the program's own garbage is still collected.
        """
        nonlocal modules
        if phase == "stop" and info["generation"] > 0 and len(sys.modules) > modules + MANY_MODULES:
            modules = len(sys.modules)
            gc.freeze()

    gc.callbacks.append(set_libraries_aside)
