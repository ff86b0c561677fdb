"""Do DCTW's networks add anything to CTW's linear maps? Prints Markdown tables of errors in ms.

DCTW_DATA=... python -m benchmarks.networks [generated] [real] [--seeds 101 102 103]
"""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.altered import CASES, cases_tool, data_folder
from benchmarks.nonlinear import RELATIONS, nonlinear_pair
from benchmarks.paper import Case, aligned
from dctw_gui.core.progress import Progress
from dctw_gui.media.map_file import read_map
from dctw_gui.media.source import Source
from dctw_gui.project.document import Entry
from dctw_gui.project.running import features_of
from dctw_gui.warping.metrics import error_ms

REAL_KINDS = ("lips-power", "lips-bent", "lips-excerpt", "voices", "silhouettes", "walk", "acrobat")
COLUMNS = {
    "ctw": ("ctw", {}),
    "networks alone": ("dctw", {"warping": "dtw", "second_start": False}),
    "dctw": ("dctw", {}),
}
"""With "networks alone", DCTW has CTW's start and CTW's warping step."""
STARTS = {"line": "line", "search": "auto"}


def case_folder(kind: str, seed: int) -> Path:
    return cases_tool().make(kind, seed, data_folder(), CASES)


def real_case(folder: Path) -> Case:
    sources = [Source(folder / name) for name in cases_tool().read_table(folder / "truth.csv")[0]]
    _, features = features_of([Entry(source) for source in sources], None, Progress())
    return Case(features, read_map(folder / "truth.csv", sources))


def print_table(groups: dict[str, Sequence[Case]]) -> None:
    """Medians, and in brackets the worst. The ratio is the highest of any one case."""
    print(f"\n| Case | Start | The start | {' | '.join(COLUMNS)} | Worst dctw / ctw | dctw, CPU s |")
    print("|---" * (len(COLUMNS) + 5) + "|")
    for name, cases in groups.items():
        for start, alone in STARTS.items():
            errors = {"start": [error_ms(aligned(alone, case.features, {}), case.truth) for case in cases]}
            seconds = {}
            for title, (method, options) in COLUMNS.items():
                began = time.process_time()
                maps = [aligned(method, case.features, {"start": start, **options}) for case in cases]
                seconds[title] = (time.process_time() - began) / len(cases)
                errors[title] = [error_ms(own, case.truth) for own, case in zip(maps, cases, strict=True)]
            cells = [f"{np.median(own):,.0f} ({max(own):,.0f})" for own in errors.values()]
            ratio = max(np.divide(errors["dctw"], errors["ctw"]))
            print(
                f"| {name} | {start} | {' | '.join(cells)} | {ratio:.2f} | {seconds['dctw']:.1f} |",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["generated", "real"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[101, 102, 103])
    parser.add_argument("--kinds", nargs="+", default=REAL_KINDS)
    given = parser.parse_args()
    if "generated" in given.parts:
        print_table({name: [Case(*nonlinear_pair(name, seed)) for seed in given.seeds] for name in RELATIONS})
    if "real" in given.parts:
        print_table(
            {kind: [real_case(case_folder(kind, seed)) for seed in given.seeds] for kind in given.kinds}
        )


if __name__ == "__main__":
    main()
