"""Edits to the tiers of a document. Tiers of one name, on different recordings, belong together."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from dctw_gui.core.arrays import Floats
from dctw_gui.core.labels import Segment, Tier
from dctw_gui.labels.edits import every_label, proposed
from dctw_gui.labels.transfer import transfer
from dctw_gui.media.reading import distinct
from dctw_gui.media.recording import Framed, Recording
from dctw_gui.project.document import Document, Entry, Run


def own_tier(entry: Entry, name: str | None) -> Tier | None:
    return next((tier for tier in entry.tiers if tier.name == name), None)


def namesakes(document: Document, name: str) -> list[Tier]:
    return [tier for entry in document.entries if (tier := own_tier(entry, name))]


def tier_named(document: Document, entry_id: str, name: str, vocabulary: tuple[str, ...] = ()) -> Tier:
    """The entry's own, or else an empty one with the labels on offer that the other entries have."""
    offered = next((tier.vocabulary for tier in namesakes(document, name)), vocabulary)
    return own_tier(document.entry(entry_id), name) or Tier(name, vocabulary=offered)


def with_tier(document: Document, entry_id: str, tier: Tier, in_place_of: str | None = None) -> Document:
    """Replace the entry's tier of that name, or add it."""
    tiers = list(document.entry(entry_id).tiers)
    place = next((k for k, own in enumerate(tiers) if own.name == (in_place_of or tier.name)), len(tiers))
    tiers[place : place + 1] = [tier]
    return document.with_entry_changed(entry_id, tiers=tuple(tiers))


def without_tier(document: Document, entry_id: str, name: str) -> Document:
    tiers = tuple(tier for tier in document.entry(entry_id).tiers if tier.name != name)
    return document.with_entry_changed(entry_id, tiers=tiers)


def with_imported(document: Document, entry_id: str, tiers: Sequence[Tier]) -> Document:
    """An imported tier fills an empty one of its name. Beside one that has labels, it takes another name."""
    for tier in tiers:
        filled = [own.name for own in document.entry(entry_id).tiers if every_label(own)]
        name = distinct([*filled, tier.name])[-1]
        vocabulary = tier.vocabulary or tier_named(document, entry_id, name).vocabulary
        document = with_tier(document, entry_id, replace(tier, name=name, vocabulary=vocabulary))
    return document


def snapped(recording: Recording | None, seconds: ArrayLike) -> Floats:
    """The nearest start of a frame, or the recording's end; in a sound, the nearest millisecond."""
    moments = np.asarray(seconds, dtype=float)
    if not isinstance(recording, Framed):
        return moments.round(3).clip(*recording.span) if recording else moments
    edges = np.append(recording.times, recording.span[1])
    # A moment halfway between two frames belongs to the later one, whatever the rounding.
    return edges[(np.interp(moments, edges, np.arange(len(edges))) + 0.501).astype(np.intp)]


def with_snapped_proposals(tier: Tier, proposals: Sequence[Segment], recording: Recording | None) -> Tier:
    """Proposals that lie on the recording's frames. Those that hold no frame are left out."""
    pieces = proposed(tier, proposals).proposals
    ends = snapped(recording, [(piece.start, piece.end) for piece in pieces]).tolist()
    kept = (
        replace(piece, start=start, end=end)
        for piece, (start, end) in zip(pieces, ends, strict=True)
        if start < end or piece.start == piece.end
    )
    return proposed(tier, kept)


def with_predicted(tier: Tier, predicted: Sequence[Segment], recording: Recording | None) -> Tier:
    """A new model's labels take the place of an older one's, but of no proposal that has another origin."""
    if tier.gap_label and tier.segments:
        return tier
    kept = [proposal for proposal in tier.proposals if proposal.certainty is None]
    fresh = with_snapped_proposals(Tier(tier.name, (*tier.segments, *kept)), predicted, recording).proposals
    return proposed(tier, (*kept, *fresh))


def carried(
    document: Document, run: Run, source: str, tier: Tier, targets: Iterable[tuple[str, Recording | None]]
) -> Document:
    """Propose the tier's labels to other entries of the run, through its map."""
    for target, recording in targets:
        moved = transfer(tier, run.alignment.time_map, *map(run.entries.index, (source, target)))
        own = tier_named(document, target, tier.name)
        proposals = [replace(proposal, certainty=None) for proposal in moved.proposals]
        document = with_tier(document, target, with_snapped_proposals(own, proposals, recording))
    return document
