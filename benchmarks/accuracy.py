"""How right the default method is, and whether its confidence says so.

    python -m benchmarks.accuracy [--kinds NAME...] [--seeds N...]
    python -m benchmarks.accuracy --deep-stage

Prints Markdown tables. Errors are those of cases.py: the mean distance from the truth, in milliseconds.
"""

import argparse
from dataclasses import dataclass

import numpy as np

import dctw_gui
from benchmarks.altered import cases_tool
from benchmarks.hard_cases import HARD_KINDS, made
from benchmarks.nonlinear import RELATIONS, nonlinear_pair
from dctw_gui.core.alignment import TRUSTED_CONFIDENCE
from dctw_gui.core.arrays import Floats
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress
from dctw_gui.core.timemap import TimeMap
from dctw_gui.methods.registry import run_method
from dctw_gui.warping.metrics import error_ms

FILMED_BADLY = ("camera", "shaky", "noisy", "12-fps")
COSTLY = ("lips-long", *FILMED_BADLY)  # these get the first three seeds only
RIGHT_MS, WRONG_MS = 80, 200


@dataclass(frozen=True)
class Score:
    error: float
    """NaN for unrelated recordings."""
    p99: float
    line: float
    unmatched: float
    """Of the time that has no partner, the share that the map leaves unmatched."""
    trusted: bool


def score(kind: str, seed: int) -> Score:
    tool, case = cases_tool(), made(kind, seed)
    names, truth = tool.read_table(case / "truth.csv")
    alignment = dctw_gui.align([case / name for name in names])
    trusted = (alignment.confidence or 0) >= TRUSTED_CONFIDENCE
    paired = truth[np.isfinite(truth).all(1)]
    if len(paired) == 0:
        return Score(np.nan, np.nan, np.nan, np.nan, trusted)
    misses = tool.misses_ms(paired, alignment.time_map.seconds)
    line = tool.error_ms(paired, paired[[0, -1]])
    return Score(
        misses.mean(), np.percentile(misses, 99), line, unmatched(alignment.time_map, truth), trusted
    )


def unmatched(time_map: TimeMap, truth: Floats) -> float:
    partners = [time_map.convert(truth[np.isnan(truth[:, 1 - k]), k], k, 1 - k) for k in (0, 1)]
    return float(np.isnan(np.concatenate(partners)).mean()) if sum(map(len, partners)) else np.nan


def accuracy(kinds: list[str], seeds: list[int]) -> None:
    print("| Kind | Median | Worst | p99 | Line | Unmatched time found | Trusted |\n|:--" + "|--:" * 6 + "|")
    scores = {}
    for kind in kinds:
        own = scores[kind] = [score(kind, seed) for seed in seeds[: 3 if kind in COSTLY else None]]
        errors, p99, line, found = np.array([[s.error, s.p99, s.line, s.unmatched] for s in own]).T
        cells = [f"{v:.0f}" for v in (np.median(errors), errors.max(), np.median(p99), np.median(line))]
        cells += [f"{np.median(found):.0%}", f"{sum(s.trusted for s in own)} of {len(own)}"]
        print(f"| {kind} | " + " | ".join("" if "nan" in cell else cell for cell in cells) + " |", flush=True)

    print("\n| Results | Kinds of cases.py | Other kinds |\n|:--|--:|--:|")
    standard = cases_tool().KINDS
    groups = [
        [s for kind, own in scores.items() if (kind in standard) == k for s in own] for k in (True, False)
    ]
    for title, belongs in (
        (f"Within {RIGHT_MS} ms, and trusted", lambda s: s.error <= RIGHT_MS),
        (f"Over {WRONG_MS} ms off, yet trusted", lambda s: s.error > WRONG_MS),
        ("Unrelated, yet trusted", lambda s: np.isnan(s.error)),
    ):
        chosen = [[s.trusted for s in group if belongs(s)] for group in groups]
        print(f"| {title} | " + " | ".join(f"{sum(own)} of {len(own)}" for own in chosen) + " |")


def deep_stage(seeds: list[int]) -> None:
    print("| Relation | Linear only | Default | Networks kept |\n|:--|--:|--:|--:|")
    for relation in RELATIONS:
        errors, kept = [], 0
        for features, truth in (nonlinear_pair(relation, seed) for seed in seeds):
            runs = [run_method("auto", Problem(features), {"deep": d}, Progress()) for d in ("never", "auto")]
            errors.append([error_ms(run.time_map, truth) for run in runs])
            kept += any("networks" in note for note in runs[1].notes)
        linear, default = np.median(errors, axis=0)
        print(f"| {relation} | {linear:.0f} | {default:.0f} | {kept} of {len(seeds)} |", flush=True)


def main() -> None:
    kinds = [*cases_tool().KINDS, *FILMED_BADLY, *HARD_KINDS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kinds", nargs="+", default=kinds)
    parser.add_argument("--seeds", nargs="+", type=int, default=list(range(101, 111)))
    parser.add_argument("--deep-stage", action="store_true")
    args = parser.parse_args()
    if args.deep_stage:
        deep_stage(args.seeds)
    else:
        accuracy(args.kinds, args.seeds)


if __name__ == "__main__":
    main()
