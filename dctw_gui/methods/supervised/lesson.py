"""Training the classifier of one kind of recording: DDA steps, in turn with warping the labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dctw_gui.core.alignment import Round
from dctw_gui.core.arrays import Bools, Floats, Ints
from dctw_gui.core.features import Features
from dctw_gui.core.progress import Progress
from dctw_gui.methods.deep.chance import Chance
from dctw_gui.methods.deep.inputs import Inputs, fingerprint
from dctw_gui.methods.deep.network import Network
from dctw_gui.methods.deep.options import layer_sizes
from dctw_gui.methods.supervised import lag
from dctw_gui.methods.supervised.classifier import COPIES, Copies
from dctw_gui.methods.supervised.options import ClassifierOptions, DatwOptions, DdaOptions
from dctw_gui.methods.supervised.sequence import posteriors, transitions_of
from dctw_gui.methods.supervised.targets import UNKNOWN, Targets
from dctw_gui.methods.supervised.trained import (
    STEP_RATE,
    Classifier,
    Labeller,
    Score,
    evidence_of,
    frames_per_step,
)

Q = dict(components=32, floor=0.5, steps=1.0)
ROUNDS = 3
BY_STRETCHES = -1
LONGEST_STRETCH = 50  # steps
LEAST_WARM_SHARE = 0.04
MOST_WARM_CHANGE = 0.5


@dataclass(frozen=True, eq=False)
class Example:
    """A labelled recording."""

    features: Features
    targets: Targets
    trusted: bool


@dataclass(frozen=True, eq=False)
class Learned:
    classifier: Classifier
    targets: list[Targets]
    """Each example's, with their lag removed."""
    history: list[Round]
    notes: list[str]


def learn(
    examples: Sequence[Example],
    names: tuple[str, ...],
    options: ClassifierOptions,
    earlier: Labeller | None,
    chance: Chance,
    progress: Progress,
) -> Learned:
    group = [example.features for example in examples]
    rate = min(2 * STEP_RATE, *(own.rate for own in group))
    context = _context(options.context, rate)
    sizes = layer_sizes(options.hidden, "hidden") if isinstance(options, DdaOptions) else ()
    warm, change = _warm_start(examples, names, context, sizes, earlier)
    if warm:
        inputs, hidden = warm.encoder.inputs, Network.of(warm.encoder, chance.device).layers[:-1]
    else:
        inputs = Inputs.fitted(group, rate, Q["components"], context, Q["floor"])
        hidden = Network.dense([inputs.width, *sizes], "leaky", chance, (COPIES,)).layers
    frames = [inputs.frames(own) for own in group]
    cuts = np.cumsum([len(own) for own in frames])[:-1]
    folds = _folds(group, warm)
    frame_folds = [_frame_folds(own, folds[fingerprint(f)]) for own, f in zip(frames, group, strict=True)]
    copies = Copies(
        hidden, np.vstack([own.values for own in frames]), np.concatenate(frame_folds), len(names), chance
    )

    shifts = [_shifts(example, options, inputs.rate) for example in examples]
    steady, notes = _without_steady_lag(examples, inputs, shifts)

    def classes_of(targets: Sequence[Targets]) -> Ints:
        return np.concatenate([own.at(f.times) for own, f in zip(targets, frames, strict=True)])

    given = classes_of(steady)
    counts = np.bincount(given[given != UNKNOWN], minlength=len(names))
    steps = _steps(options, counts, inputs.rate) if isinstance(options, DdaOptions) else 0
    rounds, first_rate = (1, 0.3) if warm else (ROUNDS, 1.0)
    steps = steps and max(1, round(steps * max(change, LEAST_WARM_SHARE) / rounds))
    rates, targets, history = np.linspace(first_rate, 0.05, rounds + 1), steady, []
    log_odds, held_out = copies.read_out(given, progress)
    for number in range(rounds):
        part, classes = progress.part(number / rounds, (number + 1) / rounds), classes_of(targets)
        loss = copies.train(classes, steps, (rates[number], rates[number + 1]), part) if steps else None
        log_odds, held_out = copies.read_out(classes, part)
        evidence = np.split(evidence_of(log_odds[:, None], counts, inputs.rate), cuts)
        targets = [
            lag.warped_onto(own, f.times, found, moves)
            for own, f, found, moves in zip(steady, frames, evidence, shifts, strict=True)
        ]
        history.append(Round(loss=loss, correlation=loss and -loss / (np.count_nonzero(counts) - 1)))
        part.report(1, "Warping the labels", history[-1])

    transitions = transitions_of(np.split(given, cuts), len(names))
    confusion = _confusion(evidence, given, held_out, np.concatenate(frame_folds), cuts)
    score = Score(tuple(own.name for own in group), names, confusion)
    classifier = Classifier(copies.network.encoder(inputs), counts, transitions, score, folds)
    return Learned(classifier, targets, history, notes)


def _context(reach: int, rate: float) -> tuple[int, ...]:
    """Up to four frames on each side, closest together near the middle."""
    ahead = np.unique(np.ceil(reach * np.array([0.125, 0.25, 0.55, 1]))) * frames_per_step(rate)
    return tuple(np.unique([*-ahead, 0, *ahead]).astype(int).tolist())


def _steps(options: DdaOptions, counts: Ints, rate: float) -> int:
    return options.training or int(
        Q["steps"] * np.clip(6 * np.sqrt(counts.sum() / frames_per_step(rate)), 150, 1500)
    )


def _warm_start(
    examples: Sequence[Example],
    names: Sequence[str],
    context: tuple[int, ...],
    sizes: tuple[int, ...],
    earlier: Labeller | None,
) -> tuple[Classifier | None, float]:
    """The earlier classifier to go on from, if one fits, and the share of the labels that is new to it."""
    recordings = {fingerprint(example.features) for example in examples}
    for old in earlier.classifiers if earlier and sizes else ():
        inputs = old.encoder.inputs
        shape = tuple(weight.shape[-1] for weight, _ in old.encoder.layers[:-1]), inputs.context
        if shape == (sizes, context) and inputs.suits(examples[0].features) and set(old.folds) <= recordings:
            times = [np.arange(e.features.times[0], e.features.times[-1], 1 / inputs.rate) for e in examples]
            classes = np.concatenate([e.targets.at(own) for e, own in zip(examples, times, strict=True)])
            now = Counter(names[k] for k in classes[classes != UNKNOWN])
            new = now - Counter(dict(zip(old.score.classes, old.counts.tolist(), strict=True)))
            if new.total() <= MOST_WARM_CHANGE * now.total():
                return old, new.total() / max(1, now.total())
    return None, 1.0


def _folds(group: Sequence[Features], warm: Classifier | None) -> dict[str, int]:
    """With enough recordings, whole ones are held out. What a warm network has seen stays seen."""
    keys = sorted({fingerprint(own) for own in group})
    folds = {key: k % COPIES if len(keys) >= COPIES else BY_STRETCHES for k, key in enumerate(keys)}
    return folds | dict(warm.folds if warm else {})


def _frame_folds(frames: Features, fold: int) -> Ints:
    length = np.clip(len(frames) // (3 * COPIES), 1, LONGEST_STRETCH * frames_per_step(frames.rate))
    stretches = np.arange(len(frames)) // length + len(frames)
    return (stretches if fold == BY_STRETCHES else np.full(len(frames), fold)) % COPIES


def _shifts(example: Example, options: ClassifierOptions, rate: float) -> Floats:
    if example.trusted or not isinstance(options, DatwOptions):
        return np.zeros(1)
    return lag.shifts_within(options.lag or max(0.5, 10 / rate), rate)


def _without_steady_lag(
    examples: Sequence[Example], inputs: Inputs, shifts: Sequence[Floats]
) -> tuple[list[Targets], list[str]]:
    targets, notes = [], []
    for example, moves in zip(examples, shifts, strict=True):
        frames = replace(inputs, context=(0,)).frames(example.features)
        shift = lag.steady_lag(frames, example.targets, moves)
        targets.append(lag.shifted(example.targets, shift, frames.times))
        if shift:
            when = "late" if shift < 0 else "early"
            notes.append(
                f"{frames.name}: its labels came about {abs(shift):.2f} s {when}, and were moved for training."
            )
    return targets, notes


def _confusion(evidence: Sequence[Floats], classes: Ints, held_out: Bools, folds: Ints, cuts: Ints) -> Ints:
    """Held-out frames are decoded with the order of labels that the other frames show."""
    count = evidence[0].shape[1]
    confusion = np.zeros((count, count), int)
    for copy in range(COPIES):
        transitions = transitions_of(np.split(np.where(folds == copy, UNKNOWN, classes), cuts), count)
        found = np.concatenate([posteriors(own, transitions).argmax(1) for own in evidence])
        rows = held_out & (folds == copy)
        np.add.at(confusion, (classes[rows], found[rows]), 1)
    return confusion
