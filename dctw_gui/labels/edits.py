"""Edits to a tier. Each returns a new tier, in order, and makes no overlap that was not there.

Proposals only ever lie where the user has no label. One that the user corrects loses its certainty.
"""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from dctw_gui.core.labels import Segment, Tier
from dctw_gui.labels.layers import in_order

Side = Literal["start", "end"]
SIDES: tuple[Side, ...] = ("start", "end")
Stretches = Iterable[Sequence[float]]
"""Pairs of start and end, in any order."""
SHORTEST = 0.001
"""Moving an edge leaves a label at least this many seconds."""


def labelled(tier: Tier, stretches: Stretches, text: str) -> Tier:
    """Lay one text on the stretches, in place of what was under them."""
    spans = _united(stretches)
    tier = cleared(tier, spans)
    return replace(tier, segments=in_order((*tier.segments, *(Segment(*span, text) for span in spans))))


def cleared(tier: Tier, stretches: Stretches) -> Tier:
    spans = _united(stretches)
    return replace(tier, segments=_outside(tier.segments, spans), proposals=_outside(tier.proposals, spans))


def marked(tier: Tier, seconds: float, text: str | None, last: float) -> Tier:
    """From this moment to the next edge, or else to `last`, the label is `text`; with None, there is none.

    It joins the labels that it touches if they have the same text.
    """
    end = min((edge for edge in edges(tier) if edge > seconds), default=last)
    if end <= seconds:
        return tier
    if text is None:
        return cleared(tier, [(seconds, end)])
    alike = [
        (s.start, s.end) for s in tier.segments if s.text == text and s.start <= end and s.end >= seconds
    ]
    return labelled(tier, [(seconds, end), *alike], text)


def edges(tier: Tier) -> list[float]:
    """Where a label or a proposal starts or ends, in order."""
    return sorted({edge for label in every_label(tier) for edge in (label.start, label.end)})


def every_label(tier: Tier) -> tuple[Segment, ...]:
    """Labels and proposals together, in order."""
    return in_order((*tier.segments, *tier.proposals)) if tier.proposals else tier.segments


def label_at(tier: Tier, seconds: float) -> Segment | None:
    """The label or proposal that holds a moment; of several, the shortest."""
    holding = (
        s for s in (*tier.segments, *tier.proposals) if s.start <= seconds < s.end or s.start == seconds
    )
    return min(holding, key=lambda label: label.end - label.start, default=None)


def with_edge_moved(
    tier: Tier, label: Segment, side: Side, seconds: float, *, alone: bool = False, least: float = SHORTEST
) -> Tier:
    """Move an edge as near to `seconds` as the other labels allow, leaving each `least` seconds.

    Unless `alone`, the edge of a neighbour that touches it goes with it. A point moves as a whole.
    """
    if label.start == label.end:
        return _swapped(tier, {label: (Segment(seconds, seconds, label.text),)})
    old, others = getattr(label, side), [s for s in every_label(tier) if s.start < s.end]
    ending = [s for s in others if s.end == old and (s == label or not alone)]
    starting = [s for s in others if s.start == old and (s == label or not alone)]
    lowest = [min(old, s.start + least) for s in ending]
    highest = [max(old, s.end - least) for s in starting]
    lowest += [s.end for s in others if s.end <= old and s not in ending]
    highest += [s.start for s in others if s.start >= old and s not in starting]
    new = min([max([seconds, *lowest]), *highest])
    moved: dict[Segment, tuple[Segment, ...]] = {s: (Segment(s.start, new, s.text),) for s in ending}
    moved |= {s: (Segment(new, s.end, s.text),) for s in starting}
    return tier if new == old else _swapped(tier, moved)


def with_edges_moved(tier: Tier, moves: Mapping[float, float]) -> Tier:
    """Move edges of the user's labels, from each key to its value. None passes another."""
    olds = edges(replace(tier, proposals=()))
    news = [moves.get(old, old) for old in olds]
    for k in reversed(range(len(olds) - 1)):
        news[k] = min(news[k], max(olds[k], news[k + 1] - SHORTEST)) if news[k] >= news[k + 1] else news[k]
    for k in range(1, len(olds)):
        news[k] = min(olds[k], news[k - 1] + SHORTEST) if news[k] <= news[k - 1] else news[k]
    place = dict(zip(olds, news, strict=True))
    segments = tuple(Segment(place[s.start], place[s.end], s.text) for s in tier.segments)
    return proposed(replace(tier, segments=segments), tier.proposals)


def split(tier: Tier, seconds: float) -> Tier:
    crossing = (label for label in every_label(tier) if label.start < seconds < label.end)
    return _swapped(
        tier, {s: (Segment(s.start, seconds, s.text), Segment(seconds, s.end, s.text)) for s in crossing}
    )


def merged(tier: Tier, labels: Sequence[Segment]) -> Tier:
    """One label, with the first one's text, from the first start to the last end."""
    span = min(label.start for label in labels), max(label.end for label in labels)
    return labelled(tier, [span], labels[0].text)


def relabelled(tier: Tier, label: Segment, text: str) -> Tier:
    """A proposal that is given a text becomes the user's label."""
    tier = removed(tier, [label])
    return replace(tier, segments=in_order((*tier.segments, Segment(label.start, label.end, text))))


def removed(tier: Tier, labels: Iterable[Segment]) -> Tier:
    """Delete labels, or reject proposals."""
    return _swapped(tier, dict.fromkeys(labels, ()))


def proposed(tier: Tier, proposals: Iterable[Segment]) -> Tier:
    """New proposals in place of the old, cut back to the time that has no label."""
    taken, own = _united((s.start, s.end) for s in tier.segments), {_plain(s) for s in tier.segments}
    return replace(tier, proposals=_outside((p for p in proposals if _plain(p) not in own), taken))


def accepted(tier: Tier, proposals: Collection[Segment]) -> Tier:
    """Those of the tier's proposals become the user's labels."""
    chosen = set(proposals)
    taken = tuple(proposal for proposal in tier.proposals if proposal in chosen)
    rest = tuple(proposal for proposal in tier.proposals if proposal not in chosen)
    return replace(tier, segments=in_order((*tier.segments, *map(_plain, taken))), proposals=rest)


def _plain(label: Segment) -> Segment:
    return Segment(label.start, label.end, label.text)


def _swapped(tier: Tier, changes: dict[Segment, tuple[Segment, ...]]) -> Tier:
    starts = {label.start for label in changes}  # far quicker to look up than a whole label

    def changed(labels: Iterable[Segment]) -> tuple[Segment, ...]:
        return in_order(new for s in labels for new in (changes.get(s, (s,)) if s.start in starts else (s,)))

    return replace(tier, segments=changed(tier.segments), proposals=changed(tier.proposals))


def _united(stretches: Stretches) -> list[tuple[float, float]]:
    """In order, with those that touch or overlap made one."""
    spans: list[tuple[float, float]] = []
    for start, end in sorted((float(start), float(end)) for start, end in stretches if start < end):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(spans[-1][1], end)
        else:
            spans.append((start, end))
    return spans


def _outside(labels: Iterable[Segment], spans: Sequence[tuple[float, float]]) -> tuple[Segment, ...]:
    """What is left of the labels when spans, as `_united` gives them, are cut out."""
    ends, kept = [end for _, end in spans], []
    for label in labels:
        start, k = label.start, bisect_right(ends, label.start)
        if k == len(spans) or spans[k][0] >= label.end:
            kept.append(label)
            continue
        while k < len(spans) and spans[k][0] < label.end:
            if start < spans[k][0]:
                kept.append(replace(label, start=start, end=spans[k][0]))
            start, k = spans[k][1], k + 1
        if start < label.end:
            kept.append(replace(label, start=start))
    return in_order(kept)
