"""From recordings to a finished run: the one path that the window, the command line and the API share."""

import time
from collections.abc import Sequence

from dctw_gui.core.features import Features
from dctw_gui.core.labels import Tier
from dctw_gui.core.model import Model
from dctw_gui.core.options import Options
from dctw_gui.core.problem import Anchor, Problem
from dctw_gui.core.progress import Progress
from dctw_gui.features.extract import choose_recipes, extract
from dctw_gui.features.recipe import FeatureChoice
from dctw_gui.media.opening import open_recording
from dctw_gui.methods.registry import find_method, run_method
from dctw_gui.project.document import Document, Entry, Request, Run

FEATURE_SHARE = 0.4


def execute(document: Document, request: Request, progress: Progress, model: Model | None = None) -> Run:
    """Align the document's included entries."""
    entries = [entry for entry in document.entries if entry.included]
    method = find_method(request.method)
    options = method.options.from_values(request.options)
    choices, features = features_of(entries, method.wanted_features(options), progress.part(0, FEATURE_SHARE))
    ids = tuple(entry.id for entry in entries)
    anchors = tuple(
        Anchor(pin.first_seconds, pin.second_seconds, ids.index(pin.first), ids.index(pin.second))
        for pin in document.pins
        if pin.first in ids and pin.second in ids
    )
    tiers = tuple(tier_of(entry, request.tier) for entry in entries) if method.needs_labels else ()
    problem = Problem(features, anchors, tiers, model, request.seed, request.device)
    started = time.perf_counter()
    alignment = run_method(method.name, problem, request.options, progress.part(FEATURE_SHARE, 1))
    seconds = time.perf_counter() - started
    recipes = tuple(choice.recipe for choice in choices)
    return Run(run_name(method.name, options), request, ids, alignment, seconds, recipes, tiers)


def features_of(
    entries: Sequence[Entry], wanted: str | None, progress: Progress
) -> tuple[list[FeatureChoice], tuple[Features, ...]]:
    """Each entry's features, with the choices that "auto" came to."""
    recordings = [open_recording(entry.source) for entry in entries]
    choices = choose_recipes(recordings, [entry.features for entry in entries], wanted, progress.part(0, 0.1))
    rest, count = progress.part(0.1, 1), len(entries)
    features = tuple(
        extract(recording, choice, rest.part(k / count, (k + 1) / count))
        for k, (recording, choice) in enumerate(zip(recordings, choices, strict=True))
    )
    return choices, features


def tier_of(entry: Entry, name: str | None) -> Tier | None:
    return next((tier for tier in entry.tiers if name in (None, tier.name)), None)


def run_name(method: str, options: Options) -> str:
    """The method's name, with its start and whatever options were changed."""
    changed = [f"{name}={value}" for name, value in options.changed().items() if name != "start"]
    start = [f"from {options.start}"] if hasattr(options, "start") else []
    return " ".join([method, *start, *changed])
