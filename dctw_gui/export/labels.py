"""Labels carried through the map, as a file for another recording."""

from contextlib import suppress
from pathlib import Path

from dctw_gui.core.errors import InputError
from dctw_gui.export.aligned import Aligned, Notes
from dctw_gui.labels.formats import write_labels
from dctw_gui.labels.transfer import losses, transfer


def write_carried_labels(path: Path, aligned: Aligned, source: int, target: int) -> Notes:
    tiers = aligned.entries[source].tiers
    carried = [transfer(tier, aligned.alignment.time_map, source, target) for tier in tiers]
    span, media = None, None
    # The map is enough: the recording only gives a TextGrid its length, and ELAN its link.
    with suppress(InputError):
        span, media = aligned.recording(target).span, aligned.entries[target].source.path
    write_labels(path, carried, span=span, media=media, inputs=aligned.inputs)
    return [note] if (note := losses(tiers, carried)) else []
