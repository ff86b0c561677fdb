from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from dctw_gui.cli.common import json_option, print_json
from dctw_gui.cli.recordings import Settings, entries_of, recording_options
from dctw_gui.media.source import Source

if TYPE_CHECKING:
    from dctw_gui.media.recording import Recording


@click.command("info")
@click.argument("file")
@json_option
@recording_options
def command(file: str, as_json: bool, settings: Settings) -> None:
    """Show what a recording holds, as the program reads it.

    Times are in seconds, and the width and height are as displayed.
    """
    from dctw_gui.media.opening import open_recording

    (entry,) = entries_of([Source.parse(file)], settings)
    facts = _facts(open_recording(entry.source))
    if as_json:
        print_json(facts)
        return
    page = click.get_current_context().make_formatter()
    page.write_dl([(name, _text(value)) for name, value in facts.items() if value not in (None, ())])
    click.echo(page.getvalue(), nl=False)


def _facts(recording: Recording) -> dict[str, Any]:
    from dctw_gui.features.extract import recipes_for
    from dctw_gui.media.opening import streams_of
    from dctw_gui.media.recording import Framed, Sound, Video

    facts: dict[str, Any] = {
        "name": recording.name,
        "kind": recording.kind,
        "frames": recording.frames,
        "duration": recording.duration,
        "start": recording.span[0],
    }
    if isinstance(recording, Sound):
        facts["rate"] = recording.rate
    if isinstance(recording, Framed):
        facts["rate"] = round(recording.frames / recording.duration, 6) if recording.duration else None
    if isinstance(recording, Video):
        facts |= {"width": recording.width, "height": recording.height}
    return facts | {
        "streams": streams_of(recording.source.path),
        "channels": recording.all_channels,
        "features": tuple(recipe.name for recipe in recipes_for(recording)),
        "notes": recording.notes,
    }


def _text(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(value)
    return f"{round(value, 3):.10g}" if isinstance(value, float) else str(value)
