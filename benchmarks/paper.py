"""Rerun the DCTW paper's experiments with every method that applies, and print Markdown tables.

DCTW_DATA=... python -m benchmarks.paper [weizmann] [lips] [--triplets 10] [--seeds 101 102 103 104 105]
"""

import argparse
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import io, ndimage

from benchmarks.altered import CASES, cases_tool, data_folder
from dctw_gui.core.arrays import Bools
from dctw_gui.core.errors import InputError
from dctw_gui.core.features import Features
from dctw_gui.core.options import Value
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress
from dctw_gui.core.timemap import TimeMap
from dctw_gui.features.extract import choose_recipes, extract
from dctw_gui.features.paper import SILHOUETTE_COMPONENTS, SILHOUETTE_SHAPE, outline_distance, poisson_field
from dctw_gui.features.recipe import FeatureChoice
from dctw_gui.features.shaping import unit_spread
from dctw_gui.media.map_file import read_map
from dctw_gui.media.opening import open_recording
from dctw_gui.media.source import Source
from dctw_gui.methods.registry import all_methods
from dctw_gui.methods.search import find
from dctw_gui.warping.cca import pca
from dctw_gui.warping.metrics import alignment_error, error_ms
from dctw_gui.warping.paths import whole_frames

FPS = 25
XRMB_ERRORS = {"dtw": 63.52, "mw": 94.42, "imw": 83.23, "ctw": 58.92, "gtw": 64.06, "dctw": 7.19}
"""Table 1 of the paper, in frames."""
PUBLISHED_BASELINES = ("dtw", "imw", "mw", "ctw", "gtw")
PAPERS_DCTW = "dctw, paper preset"
ONE_KIND_ONLY = ("gplvm", "energy")  # they group takes that have the same channels


@dataclass(frozen=True)
class Case:
    features: tuple[Features, ...]
    truth: TimeMap
    masks: tuple[Bools, ...] = ()


@dataclass(frozen=True)
class Errors:
    """One for each case."""

    frames: list[float]
    ms: list[float]
    overlaps: list[float]

    def cells(self) -> str:
        second = f"{np.mean(self.overlaps):.1%}" if self.overlaps else f"{np.mean(self.ms):,.0f}"
        return f"{np.mean(self.frames):.2f} ± {np.std(self.frames):.2f} | {second}"


Scores = dict[str, dict[str, Errors]]
"""By row of the table, then by start. A method with no start counts as starting from the line."""


def aligned(name: str, features: tuple[Features, ...], options: Mapping[str, Value]) -> TimeMap:
    method = all_methods()[name]
    return method.run(Problem(features), method.options.from_values(options), Progress()).time_map


def search_once_per_case() -> None:
    """The search repeats exactly, so all the methods that start from it can share one run."""
    search = find.search
    remembered = cache(lambda features, deep: search(Problem(features), Progress(), deep))
    find.search = lambda problem, progress, deep=None: remembered(problem.features, deep)


def weizmann_triplets(count: int) -> list[Case]:
    """Three people do one action; one is seen as masks, one as distances and one as Poisson fields."""
    file = data_folder() / "weizmann" / "classification_masks.mat"
    clips = io.loadmat(file, simplify_cells=True)["aligned_masks"]
    by_action: dict[str, dict[str, str]] = {}
    for name in sorted(clips):
        person, action = name.split("_")
        action = action if action.startswith("wave") else action.rstrip("12")  # some did it twice
        by_action.setdefault(action, {}).setdefault(person, name)
    random = np.random.default_rng(0)
    actions = np.resize(random.permutation(sorted(by_action)), count)
    triplets = [random.choice(list(by_action[action].values()), 3, replace=False) for action in actions]
    masks = {name: silhouettes(clips[name]) for triplet in triplets for name in triplet}
    views = []
    for names, field in zip(
        np.transpose(triplets), (np.float64, outline_distance, poisson_field), strict=True
    ):
        pictures = [np.array([field(mask).ravel() for mask in masks[name]]) for name in names]
        axes = pca(np.vstack(pictures), SILHOUETTE_COMPONENTS)
        views.append([at_video_rate(unit_spread(axes(own)), "") for own in pictures])
    cases = []
    for triplet, features in zip(triplets, zip(*views, strict=True), strict=True):
        shapes = tuple(masks[name] for name in triplet)
        truth = aligned("dtw", tuple(at_video_rate(own, "mask") for own in shapes), {})
        cases.append(Case(features, truth, shapes))
    return cases


def silhouettes(clip: np.ndarray) -> Bools:
    scale = (*np.divide(SILHOUETTE_SHAPE, clip.shape[:2]), 1)
    return ndimage.zoom(clip, scale, order=0).transpose(2, 0, 1) > 0


def at_video_rate(frames: np.ndarray, space: str) -> Features:
    return Features(
        frames.reshape(len(frames), -1).astype(float), np.arange(len(frames)) / FPS, "clip", space
    )


def lips_case(seed: int) -> Case:
    """A talking face, re-timed by the paper's power warp, against its own sound."""
    folder = cases_tool().make("lips-power", seed, data_folder(), CASES)
    sources = [Source(folder / name) for name in ("face.mp4", "voice.wav")]
    recordings = [open_recording(source) for source in sources]
    choices = choose_recipes(recordings, [FeatureChoice()] * 2, None, Progress())
    features = tuple(extract(*pair, Progress()) for pair in zip(recordings, choices, strict=True))
    return Case(features, read_map(folder / "truth.csv", sources))


def rows(only: Sequence[str], papers_layers: str) -> Iterator[tuple[str, str, dict[str, Value]]]:
    for name, method in all_methods().items():
        if not method.needs_labels and name not in ONE_KIND_ONLY and (not only or name in only):
            yield name, name, {}
            if name == "dctw":
                yield PAPERS_DCTW, name, {"preset": "paper", "layers": papers_layers}


def scored(cases: Sequence[Case], only: Sequence[str], papers_layers: str) -> Scores:
    scores: Scores = {}
    for row, name, options in rows(only, papers_layers):
        began = time.process_time()
        if hasattr(all_methods()[name].options, "start"):
            runs = {start: {**options, "start": start} for start in ("line", "search")}
        else:
            runs = {"search" if name in ("auto", "offset") else "line": options}
        scores[row] = {start: errors_of(name, own, cases) for start, own in runs.items()}
        print(f"{row}: {time.process_time() - began:.0f} s", file=sys.stderr)
    return scores


def errors_of(name: str, options: Mapping[str, Value], cases: Sequence[Case]) -> Errors:
    """A case that a method refuses, or leaves wholly unmatched, scores NaN, and so does its mean."""
    errors = Errors([], [], [])
    for case in cases:
        try:
            found = aligned(name, case.features, options)
        except InputError as error:
            print(f"{name}: {error}", file=sys.stderr)
            found = TimeMap(np.full((1, len(case.features)), np.nan))
        errors.frames.append(alignment_error(FPS * found.seconds, FPS * case.truth.seconds))
        errors.ms.append(error_ms(found, case.truth))
        if case.masks:
            errors.overlaps.append(silhouette_overlap(found, case))
    return errors


def silhouette_overlap(time_map: TimeMap, case: Case) -> float:
    """Intersection over union of the masks paired with the first clip's frames. Any cycle may score well."""
    first, *others = case.masks
    overlaps = []
    for column, other in enumerate(others, 1):
        frames = FPS * time_map.convert(case.features[0].times, 0, column)
        own, paired = first[np.isfinite(frames)], other[whole_frames(frames[np.isfinite(frames)])]
        overlaps.append((own & paired).sum() / (own | paired).sum())
    return float(np.mean(overlaps))


def print_table(scores: Scores, second: str, papers: Mapping[str, float] | None = None) -> None:
    head = ["Method", "Published start: frames", second, "From the search: frames", second]
    head += ["Paper, XRMB: frames"] if papers else []
    print(f"| {' | '.join(head)} |\n|:--{'|--:' * (len(head) - 1)}|")
    for row, by_start in scores.items():
        cells = [by_start[start].cells() if start in by_start else " | " for start in ("line", "search")]
        cells += [str(papers.get(row, ""))] if papers else []
        print(f"| {row} | {' | '.join(cells)} |", flush=True)


def print_margin(scores: Scores) -> None:
    if not {"dctw", *PUBLISHED_BASELINES} <= set(scores):
        return
    for unit in ("frames", "ms"):
        ours = np.mean(getattr(scores["dctw"]["search"], unit))
        best, name = min((np.mean(getattr(scores[name]["line"], unit)), name) for name in PUBLISHED_BASELINES)
        print(
            f"\nIn {unit}, dctw with its defaults has 1/{best / ours:.1f} of the error of the best published "
            f"baseline, {name} ({ours:.2f} against {best:.2f}). The paper's margin on XRMB is 1/8."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiments", nargs="*", default=["weizmann", "lips"], metavar="weizmann|lips")
    parser.add_argument("--triplets", type=int, default=10)
    parser.add_argument("--seeds", nargs="+", type=int, default=range(101, 106))
    parser.add_argument("--methods", nargs="+", choices=list(all_methods()), default=[])
    args = parser.parse_args()
    search_once_per_case()
    if "weizmann" in args.experiments:
        print(f"\nWeizmann, {args.triplets} triplets\n")
        cases = weizmann_triplets(args.triplets)
        print_table(scored(cases, args.methods, "50-50"), "overlap")
        print(f"\nThe truth's own overlap: {np.mean([silhouette_overlap(c.truth, c) for c in cases]):.1%}.")
    if "lips" in args.experiments:
        print(f"\nSound against mouth video, seeds {', '.join(map(str, args.seeds))}\n")
        scores = scored([lips_case(seed) for seed in args.seeds], args.methods, "200-100-100")
        print_table(scores, "ms", XRMB_ERRORS)
        print_margin(scores)


if __name__ == "__main__":
    main()
