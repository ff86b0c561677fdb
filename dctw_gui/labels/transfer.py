"""Carrying labels from one recording to another through a time map."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dctw_gui.core.labels import Tier
from dctw_gui.core.timemap import TimeMap


def transfer(tier: Tier, time_map: TimeMap, source: int, target: int) -> Tier:
    """The tier's labels and proposals on the target's clock, all as proposals.

    A label is cut back to its matched part. One that has no such part, or that the map squeezes to
    nothing, is left out. `source` and `target` are columns of the map.
    """
    labels = sorted((*tier.segments, *tier.proposals), key=lambda label: (label.start, label.end))
    spans = time_map.matched_spans(source, target)
    carried = Tier(tier.name, vocabulary=tier.vocabulary, gap_label=tier.gap_label)
    if not labels or not len(spans):
        return carried
    starts, ends = np.array([(label.start, label.end) for label in labels], dtype=float).T
    first = np.searchsorted(spans[:, 1], starts)  # the matched spans that each label touches
    last = np.searchsorted(spans[:, 0], ends, side="right") - 1
    cut = np.maximum(starts, spans[first.clip(max=len(spans) - 1), 0]), np.minimum(ends, spans[last, 1])
    new_starts, new_ends = time_map.convert(cut, source, target, hold=True)
    kept = (first <= last) & ((new_starts < new_ends) | (starts == ends))
    proposals = (
        replace(labels[k], start=float(new_starts[k]), end=float(new_ends[k])) for k in np.flatnonzero(kept)
    )
    return replace(carried, proposals=tuple(proposals))


def losses(originals: Sequence[Tier], carried: Sequence[Tier]) -> str | None:
    """A sentence for the user if labels were left out."""
    total = sum(len(tier.segments) + len(tier.proposals) for tier in originals)
    lost = total - sum(len(tier.proposals) for tier in carried)
    return (
        f"{lost} of the {total} labels have no matching time in the other recording, and were left out."
        if lost
        else None
    )
