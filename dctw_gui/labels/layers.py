"""Between our tiers and those of a file, which hold neither proposals nor, in some formats, overlaps."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from dctw_gui.core.errors import InputError
from dctw_gui.core.labels import Segment, Tier
from dctw_gui.media import limits
from dctw_gui.media.reading import distinct

DEFAULT_TIER = "labels"
MODEL_LABELLED = " (model-labelled)"
_LAYER = re.compile(r" \(layer \d+\)\Z")


def spread(tiers: Sequence[Tier]) -> list[Tier]:
    """Move each tier's proposals to a tier of their own."""
    written = []
    for name, tier in zip(distinct(tier.name or DEFAULT_TIER for tier in tiers), tiers, strict=True):
        if tier.segments or not tier.proposals:
            written.append(Tier(name, tier.segments, vocabulary=tier.vocabulary))
        if tier.proposals:
            written.append(Tier(name + MODEL_LABELLED, tier.proposals, vocabulary=tier.vocabulary))
    return written


def without_overlaps(tier: Tier) -> list[Tier]:
    """Split a tier into layers, each of only points, or only stretches that do not overlap."""
    layers: list[list[Segment]] = []
    for segment in in_order(tier.segments):
        if layer := next((layer for layer in layers if _follows(layer[-1], segment)), None):
            layer.append(segment)
        else:
            layers.append([segment])
    return [
        replace(tier, name=f"{tier.name} (layer {k + 1})" if k else tier.name, segments=tuple(layer))
        for k, layer in enumerate(layers or [[]])
    ]


def _follows(last: Segment, segment: Segment) -> bool:
    if segment.start == segment.end:
        return last.start == last.end < segment.start
    return last.start < last.end <= segment.start


def gathered(path: Path, tiers: Sequence[Tier]) -> tuple[Tier, ...]:
    """Check a file's tiers, and undo `spread` and `without_overlaps`."""
    limits.require_within(path, len(tiers), limits.TIERS, "tiers")
    limits.require_within(path, sum(len(tier.segments) for tier in tiers), limits.LABELS, "labels")
    found: dict[str, tuple[list[Segment], list[Segment], tuple[str, ...]]] = {}
    for own_name, tier in zip(distinct(tier.name or DEFAULT_TIER for tier in tiers), tiers, strict=True):
        for segment in tier.segments:
            if not -1e12 < segment.start <= segment.end < 1e12:
                raise InputError(
                    f"{path}: the label {segment.text[:40]!r} "
                    f"cannot run from {segment.start:g} to {segment.end:g} s."
                )
        name = _LAYER.sub("", normalize("NFC", own_name))
        segments, proposals, _ = found.setdefault(
            name.removesuffix(MODEL_LABELLED), ([], [], tier.vocabulary)
        )
        (proposals if name.endswith(MODEL_LABELLED) else segments).extend(map(_composed, tier.segments))
    return tuple(
        Tier(name, in_order(segments), in_order(proposals), vocabulary)
        for name, (segments, proposals, vocabulary) in found.items()
    )


def _composed(segment: Segment) -> Segment:
    """A letter and its accent can be stored as one character or two; both must be the same label."""
    return segment if segment.text.isascii() else replace(segment, text=normalize("NFC", segment.text))


def in_order(segments: Iterable[Segment]) -> tuple[Segment, ...]:
    return tuple(sorted(segments, key=lambda segment: (segment.start, segment.end)))


def by_tier(labels: Iterable[tuple[str, Segment | None]]) -> list[Tier]:
    """Group labels by the name of their tier. None stands for a tier that has no labels."""
    tiers: dict[str, list[Segment]] = {}
    for name, segment in labels:
        tiers.setdefault(name, []).extend([segment] if segment else [])
    return [Tier(name, tuple(segments)) for name, segments in tiers.items()]
