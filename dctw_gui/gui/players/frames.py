"""A video's frames, decoded in the background."""

from functools import partial

from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QImage

from dctw_gui.drawing.pictures import to_image
from dctw_gui.gui.state.library import Media
from dctw_gui.gui.state.session import Session
from dctw_gui.gui.state.workers import Latest
from dctw_gui.media.recording import PictureReader, Video

NEAR_FRAMES = 5
"""Within this many frames, a sharp picture that is late beats a thumbnail."""


class FrameFeed(QObject):
    """Only the newest request is decoded, so a slow machine drops frames and never falls behind."""

    arrived = Signal()

    def __init__(self, session: Session, media: Media, parent: QObject) -> None:
        super().__init__(parent)
        assert isinstance(media.recording, Video) and media.thumbnails
        self.video, self._thumbnails, self._clock = media.recording, media.thumbnails, session.clock
        self.frame: int | None = None
        """The frame that was last decoded."""
        self._image: QImage | None = None
        self._asked: tuple[int, tuple[int, int]] | None = None
        self._reader: PictureReader | None = None  # closes its file when the last request lets go of it
        self._latest = Latest(session.workers, self)

    def picture(self, seconds: float, area: QRectF, pixel_ratio: float) -> QImage | None:
        """The best picture at hand for that moment. `arrived` tells when there is a better one."""
        frame = self.video.frame_at(seconds)
        scale = min(1, area.width() * pixel_ratio / self.video.width)
        size = max(2, round(self.video.width * scale)), max(2, round(self.video.height * scale))
        if (frame, size) != self._asked:
            self._asked = frame, size
            self._latest.request(partial(self._decode, frame, size), self._accept)
        lag = self.video.frames if self.frame is None else abs(self.frame - frame)
        if self._image is None or (lag > NEAR_FRAMES and not self._clock.playing):
            nearest = self._thumbnails.nearest(frame)
            if nearest and abs(nearest[0] - frame) < lag:
                return nearest[1]
        return self._image

    def _decode(self, frame: int, size: tuple[int, int]) -> tuple[int, QImage]:
        self._reader = self._reader or self.video.reader()
        return frame, to_image(self._reader.read(frame, size))

    def _accept(self, decoded: tuple[int, QImage]) -> None:
        self.frame, self._image = decoded
        self.arrived.emit()
