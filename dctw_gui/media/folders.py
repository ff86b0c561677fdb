"""Where the program keeps its own files."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

import platformdirs


def own_folder(purpose: Literal["cache", "state"]) -> Path:
    """The system's usual folder for that purpose, or one under DCTW_HOME where that is set."""
    if home := os.environ.get("DCTW_HOME"):
        folder = Path(home) / purpose
    else:
        locate = platformdirs.user_cache_path if purpose == "cache" else platformdirs.user_state_path
        folder = locate("dctw_gui", appauthor=False)
    with suppress(OSError):  # whoever writes there will report it; the rest of the program still works
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
