"""How well `gplvm` and `energy` align and group real takes.

DCTW_DATA=... python -m benchmarks.manifold warps|classes|tables|scale [--seeds 101-110]
"""

import argparse
import csv
import os
import resource
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from dctw_gui.core.arrays import Floats, Ints, sample_rows
from dctw_gui.core.options import Value
from dctw_gui.core.progress import Progress
from dctw_gui.features.posture import posture_of
from dctw_gui.features.recipe import FeatureChoice
from dctw_gui.media import skeleton
from dctw_gui.media.motion_writing import write_bvh
from dctw_gui.media.opening import open_recording
from dctw_gui.media.recording import Motion
from dctw_gui.media.source import Source
from dctw_gui.methods.manifold.fitted import Manifold
from dctw_gui.project.document import Document, Entry, Request
from dctw_gui.project.running import execute
from dctw_gui.warping.metrics import within_group_error

COLLECTIONS = {"Bandai": "other-mocap/bandai/", "CMU": "cmu-mocap/bvh/"}
COPIES = 5


def collection(name: str) -> tuple[list[Path], np.ndarray]:
    """Its files, and their classes."""
    data = Path(os.environ["DCTW_DATA"])
    with (data / "mocap-classes.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["file"].startswith(COLLECTIONS[name])]
    return [data / row["file"] for row in rows], np.array([row["class"] for row in rows])


def fit(
    paths: Sequence[Path], method: str = "gplvm", seed: int = 0, recipe: str = "auto", **options: Value
) -> Manifold:
    entries = tuple(Entry(Source(path), FeatureChoice(recipe)) for path in paths)
    run = execute(Document(entries), Request(method, options, seed, "cpu"), Progress())
    manifold = Manifold.from_model(run.alignment.model)
    assert manifold
    return manifold


def write_warped(original: Path, path: Path, rng: np.random.Generator) -> Floats:
    """Write a copy whose speed wanders between 0.6 and 1.65 at 3 to 7 knots, and whose length changes too.

    These warps are not made from the model's bases. An added T-pose stays in front. Returns the
    original's seconds for each frame of the copy.
    """
    motion = open_recording(Source(original))
    assert isinstance(motion, Motion) and motion.parents and motion.rotations is not None
    first = posture_of(motion).first
    frames, knots = round((motion.frames - first) * rng.uniform(0.8, 1.25)), rng.integers(3, 8)
    speeds = np.exp(
        np.interp(np.linspace(0, knots - 1, frames - 1), range(knots), rng.uniform(-0.5, 0.5, knots))
    )
    warp = np.append(0, np.cumsum(speeds)) / speeds.sum()
    rows = np.append(np.arange(first), first + warp * (motion.frames - 1 - first))
    offsets = sample_rows(skeleton.local_offsets(motion.parents, motion.positions, motion.rotations), rows)
    rotations = sample_rows(motion.rotations, rows)
    rotations /= np.linalg.norm(rotations, axis=2, keepdims=True)
    positions = skeleton.forward_kinematics(motion.parents, offsets, rotations)
    write_bvh(
        path,
        replace(motion, times=np.arange(len(rows)) * motion.step, positions=positions, rotations=rotations),
    )
    return rows * motion.step


def warped_copies(
    name: str, takes: int, count: int, seed: int, folder: Path
) -> tuple[list[Path], Ints, list[Floats]]:
    """`count` copies of `takes` takes drawn by the seed, shuffled: their files, groups and true times."""
    rng = np.random.default_rng(seed)
    originals = rng.permutation(np.array(collection(name)[0]))[:takes]
    groups = rng.permutation(np.arange(count) % takes)
    paths = [folder / f"{name}-{seed}-{k}.bvh" for k in range(count)]
    return (
        paths,
        groups,
        [write_warped(originals[g], path, rng) for g, path in zip(groups, paths, strict=True)],
    )


def same_groups(found: Ints, true: Ints) -> bool:
    return bool(((found[:, None] == found) == (true[:, None] == true)).all())


def error_ratio(manifold: Manifold, groups: Ints) -> float:
    before, after = (within_group_error(manifold.sequences(aligned=a), groups) for a in (False, True))
    return after / before


def timing_error(
    manifold: Manifold, groups: Ints, truth: Sequence[Floats], steps: Sequence[float], aligned: bool
) -> float:
    """The mean distance between the original moments that the map pairs within a group, in milliseconds."""
    seconds = manifold.seconds(aligned=aligned)
    moments = np.stack([sample_rows(t, s / step) for t, s, step in zip(truth, seconds, steps, strict=True)])
    mates = np.triu(groups[:, None] == groups, 1)
    return float(1000 * np.abs(moments[:, None] - moments)[mates].mean())


def warps(seeds: range, folder: Path) -> None:
    print("Five takes with five random warps each. Errors are against the straight line's.")
    print("takes   start   exact groups   error: median, worst   timing in ms: line, gplvm, worst")
    for name in COLLECTIONS:
        cases = [warped_copies(name, COPIES, COPIES**2, seed, folder) for seed in seeds]
        for start in ("search", "line"):
            rows = []
            for seed, (paths, groups, truth) in zip(seeds, cases, strict=True):
                manifold = fit(paths, seed=seed, start=start)
                steps = [open_recording(Source(paths[0])).duration / len(truth[0])] * len(paths)
                timing = [timing_error(manifold, groups, truth, steps, aligned) for aligned in (False, True)]
                rows.append([same_groups(manifold.groups, groups), error_ratio(manifold, groups), *timing])
            exact, ratio, line, ours = np.transpose(rows)
            print(
                f"{name:7} {start:7} {exact.sum():2.0f} of {len(seeds):<8} "
                f"{np.median(ratio):.3f}, {ratio.max():<15.3f} "
                f"{np.median(line):.0f}, {np.median(ours):.1f}, {ours.max():.1f}"
            )


def classes(seeds: range, folder: Path) -> None:
    print("Takes whose nearest neighbour on the map is a classmate, for each seed and order of the files.")
    for name in COLLECTIONS:
        paths, kinds = collection(name)
        has_mate = (kinds[:, None] == kinds).sum(1) > 1
        shuffles = [np.random.default_rng(seed).permutation(len(paths)) for seed in seeds]
        for title, options in (
            ("default", {}),
            ("--no-refine", {"refine": False}),
            ("--no-align", {"align": False}),
        ):
            counts, groups = [], []
            for seed, order in zip(seeds, shuffles, strict=True):
                manifold, own = fit([paths[k] for k in order], "gplvm", seed, "auto", **options), kinds[order]
                counts.append(int((own[manifold.space().nearest_neighbours()] == own)[has_mate[order]].sum()))
                groups.append([own[members] for members in manifold.members])
            mixed = [sum(len(set(group)) > 1 for group in found) for found in groups]
            print(f"{name:7} {title:12} of {has_mate.sum()}: {counts}")
            print(f"{'':20} groups: {[len(found) for found in groups]}, of mixed classes: {mixed}")


def tables(seeds: range, folder: Path) -> None:
    print("Error of the quaternions within each class and within gplvm's groups, times 1000; and the warps'")
    print("mean distance from the straight line, in percent. Means over the seeds.")
    for name in COLLECTIONS:
        paths, kinds = collection(name)
        found = fit(paths, seed=seeds[0]).groups
        shown = [kind for kind in dict.fromkeys(kinds) if (kinds == kind).sum() > 1]
        runs: dict[str, list[Manifold]] = {
            "straight line": [fit(paths, recipe="quaternions", align=False)],
            "energy, no groups": [fit(paths, "energy")],
            "energy, classes": [fit(paths, "energy", groups=",".join(kinds))],
            "energy, gplvm's groups": [fit(paths, "energy", groups=",".join(map(str, found)))],
        }
        for bases in (9, 11, 17, 40):
            runs[f"gplvm, {bases} bases"] = [
                fit(paths, seed=s, recipe="quaternions", bases=bases) for s in seeds
            ]
        print(f"{name:22}", *(f"{title:>7}" for title in [*shown, "total", "groups", "warp"]))
        for title, manifolds in runs.items():
            rows = []
            for manifold in manifolds:
                aligned = manifold.sequences()
                errors = [1000 * within_group_error(aligned[kinds == k], kinds[kinds == k]) for k in shown]
                bend = 100 * np.abs(manifold.warps() - manifold.warps(aligned=False)).mean()
                rows.append([*errors, sum(errors), 1000 * within_group_error(aligned, found), bend])
            print(f"{title:22}", *(f"{figure:7.1f}" for figure in np.mean(rows, 0)))


def measured_fit(paths: Sequence[Path]) -> tuple[Manifold, float, float]:
    """For a process of its own: the result, CPU seconds from reading the files on, and peak gigabytes."""
    fit(paths[:2], steps=20)  # imports and compiling
    started = time.process_time()
    manifold = fit(paths)
    return manifold, time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def scale(seeds: range, folder: Path) -> None:
    print("Warped copies of ten CMU takes.\ntakes   CPU s   against 20   peak GB   groups found   error")
    base = 0.0
    for count in (20, 50, 100, 200):
        paths, groups, _ = warped_copies("CMU", 10, count, seeds[0], folder)
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            manifold, seconds, peak = process.submit(measured_fit, paths).result()
        base = base or seconds
        found, error = len(manifold.members), error_ratio(manifold, groups)
        print(f"{count:5} {seconds:7.1f} {seconds / base:12.1f} {peak:9.2f} {found:14} {error:7.3f}")


def main() -> None:
    parts = {part.__name__: part for part in (warps, classes, tables, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seeds", default="101-110", help="a range; 1-5 were used in development")
    arguments = parser.parse_args()
    first, last = map(int, arguments.seeds.split("-"))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DCTW_HOME"] = folder
        parts[arguments.part](range(first, last + 1), Path(folder))


if __name__ == "__main__":
    main()
