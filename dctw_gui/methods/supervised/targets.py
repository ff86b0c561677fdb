"""A tier as something to train on: a class for each stretch between two edges."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dctw_gui.core.arrays import Floats, Ints
from dctw_gui.core.errors import InputError
from dctw_gui.core.labels import PHASES, Segment, Tier

UNKNOWN = -1
MOST_CLASSES = 500


def class_name(text: str) -> str:
    """Letter case matters in phone sets, but not in the names of phases."""
    text = text.strip()
    return text.lower() if text.lower() in PHASES else text


def stretches(tier: Tier | None) -> list[Segment]:
    """The labels that can be trained on: the user's own, with a text and a length."""
    return [s for s in (tier.segments if tier else ()) if s.end > s.start and s.text.strip()]


def classes_of(tiers: Iterable[Tier | None]) -> tuple[str, ...]:
    """Phases come in their own order, and the rest by alphabet."""
    names = set()
    for tier in tiers:
        if tier and (own := stretches(tier)):
            names |= {class_name(text) for text in (*(s.text for s in own), tier.gap_label or "")} - {""}
    if len(names) > MOST_CLASSES:
        raise InputError(
            f"There are {len(names):,} different labels, and a model can learn at most {MOST_CLASSES}. "
            "Train on a tier whose labels repeat, such as phones."
        )
    return (*(phase for phase in PHASES if phase in names), *sorted(names.difference(PHASES)))


@dataclass(frozen=True, eq=False)
class Targets:
    edges: Floats
    """Rising seconds."""
    classes: Ints
    """The class before each edge, and at last the one after them all."""

    @classmethod
    def of(cls, tier: Tier | None, names: Sequence[str]) -> Targets:
        """Where labels overlap, the one that starts later counts. A tier with no labels is all unknown."""
        own, numbers = stretches(tier), {name: number for number, name in enumerate(names)}
        edges = np.unique([(segment.start, segment.end) for segment in own])
        gap = numbers.get(class_name(tier.gap_label or ""), UNKNOWN) if tier and own else UNKNOWN
        classes = np.full(len(edges) + 1, gap)
        for segment in own:
            first, last = np.searchsorted(edges, [segment.start, segment.end])
            classes[first + 1 : last + 1] = numbers.get(class_name(segment.text), UNKNOWN)
        return cls(edges, classes)

    def at(self, seconds: Floats) -> Ints:
        return self.classes[np.searchsorted(self.edges, seconds + 1e-9, "right")]

    def moved(self, tier: Tier, to: Targets) -> Tier:
        """The tier that these were made of, with the edges of `to`. Unchanged, it is the same object."""
        if np.array_equal(self.edges, to.edges):
            return tier
        ends = np.array([(segment.start, segment.end) for segment in tier.segments], float)
        ends += np.interp(ends, self.edges, to.edges - self.edges, left=0, right=0)
        moved = (replace(s, start=a, end=b) for s, (a, b) in zip(tier.segments, ends.tolist(), strict=True))
        return replace(tier, segments=tuple(moved))
