from contextlib import suppress
from pathlib import Path

import click

from dctw_gui.cli import common
from dctw_gui.core.errors import InputError
from dctw_gui.media.source import Source


@click.command("transfer")
@click.argument("labels", type=common.PATH)
@click.option(
    "--map", "map_file", type=common.PATH, required=True, metavar="MAP.csv", help="From `dctw align`."
)
@click.option("--from", "origin", required=True, metavar="A", help="The recording that the labels belong to.")
@click.option("--to", "destination", required=True, metavar="B", help="The recording to carry them to.")
@common.output_option("OUT", "The extension picks the format: .eaf, .TextGrid, .csv or .txt (Audacity).")
def command(labels: Path, map_file: Path, origin: str, destination: str, output: Path) -> None:
    """Carry labels through a time map onto another recording.

    A and B are named as in the map's header. The new tiers are marked as model-labelled.
    """
    from dctw_gui.labels.formats import read_labels, write_labels
    from dctw_gui.labels.transfer import losses, transfer
    from dctw_gui.media.map_file import read_map
    from dctw_gui.media.opening import open_recording

    source, target = Source.parse(origin), Source.parse(destination)
    inputs = [labels, map_file, source.path, target.path]
    common.check_output(output, inputs)
    time_map, tiers = read_map(map_file, [source, target]), read_labels(labels)
    carried = [transfer(tier, time_map, 0, 1) for tier in tiers]
    span, media = None, None
    with suppress(
        InputError
    ):  # the map is enough; the recording only gives a TextGrid its length and ELAN its link
        span, media = open_recording(target).span, target.path
    write_labels(output, carried, span=span, media=media, inputs=inputs)
    if note := losses(tiers, carried):
        common.say(note)
