"""What training on labels leaves in a `Model`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from dctw_gui.core.arrays import Floats, Ints
from dctw_gui.core.model import Model
from dctw_gui.methods.deep.encoder import Encoder, encoders_of, model_with
from dctw_gui.methods.supervised.familiar import Familiar

STEP_RATE = 25.0
IMPOSSIBLE = -30.0
DOUBT = 1e-3  # the chance that a frame says nothing about its class


@dataclass(frozen=True, eq=False)
class Score:
    """How well one network labels frames that it was not trained on."""

    recordings: tuple[str, ...]
    classes: tuple[str, ...]
    confusion: Ints
    """How many frames of each true class (row) were given each class (column)."""

    @property
    def accuracy(self) -> float:
        """NaN where there were too few labels to hold any out."""
        return float(self.confusion.trace() / self.confusion.sum()) if self.confusion.any() else float("nan")


@dataclass(frozen=True, eq=False)
class Classifier:
    """Copies of a network for one kind of recording, each trained without another part of the labels."""

    encoder: Encoder
    """Its outputs are the log-odds of the classes."""
    counts: Ints
    """The training frames of each class."""
    transitions: Floats
    score: Score
    folds: Mapping[str, int]
    """By fingerprint, the copy that did not see a recording; -1 where each went without stretches of it."""
    familiar: Familiar

    @property
    def trust(self) -> float:
        """From 0 to 1: about the chance that four labels in a row are right."""
        return float(np.nan_to_num(self.score.accuracy, nan=0.5) ** 4)

    def doubted(self, probabilities: Floats, likeness: Floats) -> Floats:
        """Each frame's first choice stays, but no surer than that class proved to be on held-out frames,
        and less so with little `likeness` to the labelled ones.
        """
        confusion = self.score.confusion
        precisions = (confusion.diagonal() + 1) / (confusion.sum(0) + 2)
        kept = (precisions[probabilities.argmax(1)] * likeness.clip(DOUBT)).astype(np.float32)[:, None]
        return kept * probabilities + (1 - kept) / len(precisions)


@dataclass(frozen=True, eq=False)
class Labeller:
    classes: tuple[str, ...]
    classifiers: Sequence[Classifier]
    tier: str
    gap_label: str | None
    """The class that the training tiers only ever left blank."""

    def model(self, method: str) -> Model:
        labelled = [
            {"recordings": list(c.score.recordings), "folds": dict(c.folds)} for c in self.classifiers
        ]
        settings = {"classes": list(self.classes), "tier": self.tier, "gap_label": self.gap_label}
        model = model_with(method, [c.encoder for c in self.classifiers], labelled=labelled, **settings)
        arrays = dict(model.arrays)
        for k, own in enumerate(self.classifiers):
            named = {"counts": own.counts, "transitions": own.transitions, "confusion": own.score.confusion}
            named |= {"familiar_centre": own.familiar.centre, "familiar_axes": own.familiar.axes}
            arrays |= {f"{k}.{name}": array for name, array in named.items()}
        return replace(model, arrays=arrays)

    @classmethod
    def of(cls, model: Model) -> Labeller:
        """Raises ValueError, TypeError or LookupError where the model's parts do not fit together."""
        classes, classifiers = tuple(map(str, model.settings["classes"])), []
        for k, (encoder, own) in enumerate(zip(encoders_of(model), model.settings["labelled"], strict=True)):
            counts, transitions, confusion = (
                model.arrays[f"{k}.{n}"] for n in ("counts", "transitions", "confusion")
            )
            shapes = (encoder.outputs, *counts.shape, *transitions.shape, *confusion.shape)
            positive = transitions.min() > 0 and counts.min() >= 0 and counts.any()
            if shapes != (len(classes),) * 6 or encoder.layers[-1][0].ndim != 3 or not positive:
                raise ValueError(f"network {k} does not fit the classes")
            familiar = Familiar(model.arrays[f"{k}.familiar_centre"], model.arrays[f"{k}.familiar_axes"])
            if (*familiar.centre.shape, *familiar.axes.shape) != encoder.inputs.axes.shape[1:] * 3:
                raise ValueError(f"network {k} does not fit its labelled frames")
            score = Score(tuple(map(str, own["recordings"])), classes, confusion)
            folds = {key: int(fold) for key, fold in dict(own["folds"]).items()}
            classifiers.append(Classifier(encoder, counts, transitions, score, folds, familiar))
        gap = model.settings["gap_label"]
        return cls(classes, classifiers, str(model.settings["tier"]), None if gap is None else str(gap))


def knows_labels(model: Model | None) -> bool:
    return model is not None and "classes" in model.settings


def frames_per_step(rate: float) -> int:
    return max(1, round(rate / STEP_RATE))


def evidence_of(log_odds: Floats, counts: Ints, rate: float) -> Floats:
    """Each frame's log-likelihood of each class, from the (frames, copies, classes) outputs of a network.

    The frames of one step say much the same, so together they count as one.
    """
    shares = counts / counts.sum()
    ratios = softmax(log_odds, axis=-1).mean(1) / np.where(counts > 0, shares, 1)
    return np.where(counts > 0, np.log(ratios + DOUBT) / frames_per_step(rate), IMPOSSIBLE)


def frame_probabilities(evidence: Floats, counts: Ints, rate: float) -> Floats:
    """What each frame's evidence says by itself."""
    return softmax(evidence * frames_per_step(rate) + np.log(counts + 1e-9), axis=1)
