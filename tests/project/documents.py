"""A generated document that uses every part of the model, and a way to compare two."""

from dataclasses import fields, is_dataclass

import numpy as np

from dctw_gui.core.alignment import Alignment, Round
from dctw_gui.core.features import Features
from dctw_gui.core.labels import PHASES, Segment, Tier
from dctw_gui.core.model import Model
from dctw_gui.core.timemap import TimeMap
from dctw_gui.features.recipe import FeatureChoice, Region
from dctw_gui.media.source import Source
from dctw_gui.project.document import Document, Entry, Pin, Request, Run


def full_document(folder, rows=6):
    times = np.arange(rows) / 4
    time_map = TimeMap(np.column_stack([times, np.where(times > 0, 2 * times, np.nan)]))
    time_map.convert([0.5], 0, 1)
    tier = Tier(
        "ŋä",
        (Segment(0, np.float64(0.5), "onset"),),
        (Segment(0.5, 1, "apex", 0.75),),
        PHASES,
        "neutral",
        True,
    )
    face = Entry(
        Source(folder / "face 100%.mp4", "video", trim=(0.0, 1.5)),
        FeatureChoice("mouth", Region(0.25, 0.5, 0.5, 0.25), 0.5),
        (tier,),
        id="face",
    )
    table = Entry(
        Source(folder / "tables" / "tongue.csv", rate=4.0, channels=("tip",)), included=False, id="table"
    )
    latent = Features(np.float32(times[:, None]), times, "face", "shared", ("one",), (1, 1), ("a note",))
    alignment = Alignment(
        time_map,
        confidence=np.float32(0.75),
        evidence=0.25,
        certainty=times / rows,
        latents=(latent, latent),
        history=(Round(time_map, 1.5, 0.5), Round()),
        model=Model(
            "ddatw", {"layers": [3, 2], "classes": ["onset"]}, {"0/weight": np.eye(2, dtype=np.float32)}
        ),
        corrected_tiers=(tier, None),
        notes=("Another note.",),
    )
    request = Request("ddatw", {"start": "line", "rounds": 3, "ridge": 1.0, "tied": True}, 7, "cpu", "ŋä")
    run = Run(
        "first", request, ("face", "table"), alignment, 0.5, ("mouth", "columns"), (tier, None), 2, "run"
    )
    truth = Run("truth", Request(), ("face", "table"), Alignment(time_map), 0.0, id="truth")
    return Document((face, table), (run,), (Pin("face", 0.5, "table", 1.0),), truth, request)


def write_media(document):
    for entry in document.entries:
        entry.source.path.parent.mkdir(parents=True, exist_ok=True)
        entry.source.path.write_text(f"stands for {entry.id}")
    return document


def plain(value):
    """Nested lists and dicts that are equal exactly when the values have the same content."""
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, dict):
        return {key: (type(item), plain(item)) for key, item in value.items()}
    return tuple(map(plain, value)) if isinstance(value, tuple) else value
