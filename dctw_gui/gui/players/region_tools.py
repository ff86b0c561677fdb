"""The buttons over a video that draw a region and show the tracked crop."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from dctw_gui.core.arrays import Floats
from dctw_gui.core.progress import Progress
from dctw_gui.features.recipe import FeatureChoice, Region
from dctw_gui.gui.players.picture import PicturePlayer
from dctw_gui.gui.state.session import Session
from dctw_gui.gui.widgets.basics import row, tool_button
from dctw_gui.project.document import Document


class RegionTools(QWidget):
    def __init__(self, session: Session, entry_id: str, player: PicturePlayer) -> None:
        super().__init__()
        self._session, self._id, self._player = session, entry_id, player
        self._choice: FeatureChoice | None = None
        self._draw = tool_button("selection-drag", "Draw the region to align by", checkable=True)
        self._crop = tool_button("crop-free", "Show the tracked crop", self._track, checkable=True)
        self._draw.toggled.connect(player.set_drawing)
        player.region_drawn.connect(self._keep_region)
        self.setLayout(row(self._draw, self._crop, spacing=0))

    def refresh(self) -> None:
        choice = self._session.document.entry(self._id).features
        if choice != self._choice:
            self._choice, self._player.region = choice, choice.region
            self._track()

    def _keep_region(self, region: Region) -> None:
        assert self._choice
        self._draw.setChecked(False)
        choice = replace(self._choice, region=region, region_seconds=self._player.seconds)
        self._session.change_entry("Draw region", self._id, features=choice)

    def _track(self) -> None:
        self._player.crops = None
        self._player.update()
        if self._crop.isChecked():
            document, entry_id, choice = self._session.document, self._id, self._choice
            self._session.jobs.start(
                "Tracking the crop",
                lambda progress: _crops(document, entry_id, progress),
                lambda crops: self._show(crops) if isValid(self) and choice == self._choice else None,
            )

    def _show(self, crops: Floats | None) -> None:
        if crops is None:
            self._crop.setChecked(False)
            self._session.told.emit("These features use the whole picture, so there is no crop to show.")
        self._player.crops = crops if self._crop.isChecked() else None
        self._player.update()


def _crops(document: Document, entry_id: str, progress: Progress) -> Floats | None:
    """What "auto" comes to depends on the other recordings, so the choice is made as a run would make it."""
    from dctw_gui.features.extract import choose_recipes, tracked_regions
    from dctw_gui.media.opening import open_recording

    entries = [entry for entry in document.entries if entry.included or entry.id == entry_id]
    recordings = [open_recording(entry.source) for entry in entries]
    choices = choose_recipes(recordings, [entry.features for entry in entries], None, progress.part(0, 0.1))
    own = [entry.id for entry in entries].index(entry_id)
    return tracked_regions(recordings[own], choices[own], progress.part(0.1, 1))
