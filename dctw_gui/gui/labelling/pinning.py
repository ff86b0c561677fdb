"""Placing and removing pins, and going to where a run is least sure."""

import math
from dataclasses import replace

from dctw_gui.core.anchors import check_anchors
from dctw_gui.core.errors import InputError
from dctw_gui.gui.labelling.annotator import Annotator
from dctw_gui.gui.state.session import Session
from dctw_gui.gui.widgets.basics import clock_text
from dctw_gui.media.recording import Framed
from dctw_gui.project.certainty import doubtful_places
from dctw_gui.project.document import Pin
from dctw_gui.project.pins import anchors_among
from dctw_gui.project.tiers import snapped


def frame_start(session: Session, entry_id: str, seconds: float) -> float:
    """The nearest moment of the recording that a pin can hold."""
    recording = session.media(entry_id).recording
    return float(
        snapped(recording, min(seconds, recording.times[-1]) if isinstance(recording, Framed) else seconds)
    )


def pins_with(session: Session, pin: Pin, old: Pin | None = None) -> tuple[Pin, ...]:
    """The document's pins, with `pin` added or in the place of `old`. InputError if they cannot all hold."""
    pins = (*(other for other in session.document.pins if other not in (old, pin)), pin)
    ids = [entry.id for entry in session.document.entries]
    names = [session.title(key).replace("  ", " ", 1) for key in ids]
    check_anchors(anchors_among(pins, ids), names, [(-math.inf, math.inf)] * len(ids))
    return pins


def place_pin(session: Session, pin: Pin, old: Pin | None = None) -> None:
    try:
        pins = pins_with(session, pin, old)
    except InputError as error:
        session.warned.emit(f"The pin was not {'moved' if old else 'added'}. {error}")
        return
    if pin not in session.document.pins:
        session.project.edit("Move pin" if old else "Add pin", replace(session.document, pins=pins))
        session.seek(pin.first, pin.first_seconds)
        ends = (f"{session.letter(key)} {clock_text(seconds)}" for key, seconds in ends_of(pin))
        session.told.emit(f"Pinned {' to '.join(ends)}. Press Enter to align again with it.")


def remove_pins(session: Session, *pins: Pin) -> None:
    kept = tuple(pin for pin in session.document.pins if pin not in pins)
    session.project.edit(
        "Delete pins" if len(pins) > 1 else "Delete pin", replace(session.document, pins=kept)
    )


def ends_of(pin: Pin) -> tuple[tuple[str, float], tuple[str, float]]:
    return (pin.first, pin.first_seconds), (pin.second, pin.second_seconds)


def remove_nearest_pin(session: Session) -> None:
    def distance(pin: Pin) -> float:
        places = (session.sync.to_clock(key, seconds, hold=True) for key, seconds in ends_of(pin))
        return min(float(abs(place - session.clock.seconds)) for place in places)

    remove_pins(session, min(session.document.pins, key=distance))


class KeyPinning:
    """The first press holds the moment of the recording at hand; a press on another recording pins them."""

    def __init__(self, at: Annotator) -> None:
        self._at = at
        self._held: tuple[str, float] | None = None

    def press(self) -> None:
        at, session, held = self._at, self._at.session, self._held
        if math.isnan(at.moment):
            return
        here = at.entry_id, frame_start(session, at.entry_id, at.moment)
        if held and held[0] != at.entry_id and session.has(held[0]):
            self._held = None
            place_pin(session, Pin(*held, *here))
        else:
            self._held = here
            session.told.emit(
                f"Holding {session.letter(here[0])} {clock_text(here[1])}. "
                "Go to another recording (Up, Down), find the same moment, and press K again."
            )


def go_to_least_certain(session: Session) -> None:
    """From one doubtful place, to the next."""
    run = session.run
    assert run
    entry_id = str(session.sync.pace) if session.sync.pace in run.entries else run.entries[0]
    places, now = doubtful_places(run, entry_id, session.document.pins), session.moment(entry_id)
    if places:
        k = next((k + 1 for k, (seconds, _) in enumerate(places) if abs(seconds - now) < 1e-6), 0) % len(
            places
        )
        session.seek(entry_id, places[k][0])
        session.told.emit(
            f"Doubtful place {k + 1} of {len(places)}: the confidence here is {places[k][1]:.2f}. "
            "If it is wrong, Ctrl+drag pins the right moments together."
        )
    else:
        session.told.emit("No matched place is left that is not beside a pin.")
