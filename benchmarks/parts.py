"""A benchmark's parts, chosen on the command line."""

import argparse
import os
import tempfile
from collections.abc import Callable, Collection
from pathlib import Path


def chosen_parts(description: str | None, names: Collection[str]) -> list[str]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(names)}; all if none is given")
    chosen = parser.parse_args().parts
    if unknown := set(chosen) - set(names):
        parser.error(f"there is no part {', '.join(sorted(unknown))}")
    return chosen or list(names)


def run_parts(description: str | None, *parts: Callable[[Path], None]) -> None:
    """Each part is given an empty folder, which also takes the program's settings and cache."""
    by_name = {part.__name__: part for part in parts}
    for name in chosen_parts(description, by_name):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["DCTW_HOME"] = scratch
            by_name[name](Path(scratch))
