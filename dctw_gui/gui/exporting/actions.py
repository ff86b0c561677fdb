"""What each item of the Export menu asks, and the export that it then starts."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from dctw_gui.core.progress import Progress
from dctw_gui.export import tables
from dctw_gui.export.aligned import Aligned, Notes
from dctw_gui.export.labels import write_carried_labels
from dctw_gui.export.rendering import Plan, render, usual_plan
from dctw_gui.export.retiming import TABLE_FORMATS, VIDEO_FORMATS, retimed_formats, write_retimed
from dctw_gui.gui.exporting.form import Form, recording_choices
from dctw_gui.gui.state.session import Session
from dctw_gui.gui.widgets.choices import Choice
from dctw_gui.gui.widgets.saving import Export, ask_and_export
from dctw_gui.labels.formats import WRITTEN_FORMATS
from dctw_gui.media.recording import Video

CSV = {".csv": "Table"}
CLOCK = "Keep the timing of"
LAYOUTS = (
    Choice(
        "dub",
        "One picture, with the sound in sync",
        "The picture keeps its size. It is black, or the sound is silent, where there is no match.",
    ),
    Choice("side", "Side by side", "Every recording, with its name and time. Time with no match is hatched."),
    Choice("overlay", "Overlaid", "Videos are blended, with bodies over them and sounds and curves below."),
)


class Exports:
    """Of the current run, as it is played: bent through the anchors, and on the clock that sets the pace."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        assert session.run
        self._session, self._parent, self._ids = session, parent, session.run.entries
        self._aligned = Aligned.of(session.document, session.run)
        self._clock = self._ids.index(session.sync.pace) if session.sync.pace in self._ids else 0
        self._all = recording_choices(session, self._ids)

    def video(self) -> None:
        session, aligned = self._session, self._aligned
        media = [session.media(entry_id) for entry_id in self._ids]
        videos = [k for k, each in enumerate(media) if isinstance(each.recording, Video)]
        sounds = [k for k, each in enumerate(media) if each.has_sound]

        def ask(usual: Plan) -> None:
            form = Form(self._parent, "Export a video", "")
            layout = form.add("Layout", LAYOUTS if videos and sounds else LAYOUTS[1:], usual.layout)
            picture = form.add("Picture", recording_choices(session, self._ids, videos), usual.picture)
            heard = [*recording_choices(session, self._ids, sounds), Choice(None, "None")]
            sound, clock = form.add("Sound", heard, usual.sound), form.add(CLOCK, self._all, usual.clock)

            def follow_layout() -> None:
                form.rows.setRowVisible(picture, layout.value == "dub")
                form.explanation.setText(next(each.help for each in LAYOUTS if each.value == layout.value))
                if layout.value == "dub" and sound.value == picture.value:
                    sound.offer(heard, next((k for k in sounds if k != picture.value), sound.value))

            def export() -> None:
                plan = replace(
                    usual, layout=layout.value, clock=clock.value, sound=sound.value, picture=picture.value
                )
                name = f"{self._stem(picture.value)}-in-sync" if plan.layout == "dub" else "aligned"
                self._export(
                    name, VIDEO_FORMATS, lambda path, progress: render(path, aligned, plan, progress)
                )

            layout.currentIndexChanged.connect(follow_layout)
            follow_layout()
            form.ask(export)

        session.workers.submit(self._parent, lambda: usual_plan(aligned, self._clock), ask)

    def retimed(self) -> None:
        form = Form(self._parent, "Export a re-timed recording", "It then plays in step with the other one.")
        first = 1 if self._clock == 0 else 0
        subject = form.add("Re-time", self._all, first)
        clock = form.add_other("To the clock of", self._all, self._clock, subject)

        def export() -> None:
            column, leader = subject.value, clock.value

            def write(path: Path, progress: Progress) -> Notes:
                return write_retimed(path, self._aligned, column, leader, progress)

            self._session.workers.submit(
                self._parent,
                lambda: retimed_formats(self._aligned.recording(column)),
                lambda formats: self._export(f"{self._stem(column)}-retimed", formats, write),
            )

        form.ask(export)

    def time_map(self) -> None:
        self._export("map", CSV, lambda path, _: tables.write_time_map(path, self._aligned))

    def frames(self) -> None:
        explanation = "Each row gives the matching frame, and its seconds, in every recording."
        form = Form(self._parent, "Export a frame-to-frame table", explanation)
        clock = form.add("A row for each frame of", self._all, self._clock)

        def export(leader: int) -> None:
            self._export(
                "frames",
                CSV,
                lambda path, progress: tables.write_frames(path, self._aligned, leader, progress),
            )

        form.ask(lambda: export(clock.value))

    def features(self) -> None:
        explanation = "One table with the features that each recording was aligned by."
        form = Form(self._parent, "Export aligned features", explanation)
        clock = form.add("On the clock of", self._all, self._clock)

        def export(leader: int) -> None:
            self._export(
                "features",
                TABLE_FORMATS,
                lambda path, progress: tables.write_features(path, self._aligned, leader, progress),
            )

        form.ask(lambda: export(clock.value))

    def durations(self) -> None:
        self._export("durations", CSV, lambda path, _: tables.write_durations(path, self._aligned))

    def carried_labels(self) -> None:
        labelled = [k for k, entry in enumerate(self._aligned.entries) if entry.tiers]
        explanation = "Every tier is carried through the map, and is marked as model-labelled."
        form = Form(self._parent, "Export labels for another recording", explanation)
        origin = form.add("Labels of", recording_choices(self._session, self._ids, labelled), None)
        destination = form.add_other("Carried to", self._all, None, origin)

        def export(source: int, target: int) -> None:
            self._export(
                f"{self._stem(target)}-carried",
                WRITTEN_FORMATS,
                lambda path, _: write_carried_labels(path, self._aligned, source, target),
            )

        form.ask(lambda: export(origin.value, destination.value))

    def _stem(self, column: int) -> str:
        return self._aligned.entries[column].source.path.stem

    def _export(self, name: str, formats: dict[str, str], export: Export) -> None:
        ask_and_export(self._session, self._parent, name, formats, export)
