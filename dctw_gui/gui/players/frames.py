"""A video's frames, decoded in the background."""

from functools import partial
from threading import Lock

from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QImage

from dctw_gui.drawing.pictures import to_image
from dctw_gui.gui.state.library import Media
from dctw_gui.gui.state.session import Session
from dctw_gui.gui.state.workers import Latest
from dctw_gui.media.recording import PictureReader, Video

NEAR_FRAMES = 5
"""Within this many frames, a sharp picture that is late beats a thumbnail."""


class _Decoder:
    def __init__(self, video: Video) -> None:
        self._video, self._in_use = video, Lock()
        self._reader: PictureReader | None = None

    def decode(self, frame: int, size: tuple[int, int]) -> tuple[int, QImage]:
        with self._in_use:
            self._reader = self._reader or self._video.reader()
            return frame, to_image(self._reader.read(frame, size))

    def close(self) -> None:
        with self._in_use:
            if self._reader:
                self._reader.close()
            self._reader = None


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
        self._decoder = decoder = _Decoder(self.video)
        self._latest = Latest(workers := session.workers, self)
        # Left to the garbage collector, the file, the decoder's threads and their frames would pile up.
        self.destroyed.connect(lambda: workers.submit(workers, decoder.close, lambda _: None))

    def picture(self, seconds: float, area: QRectF, pixel_ratio: float) -> QImage | None:
        """The best picture at hand for that moment. `arrived` tells when there is a better one."""
        frame = self.video.frame_at(seconds)
        scale = min(1, area.width() * pixel_ratio / self.video.width)
        size = max(2, round(self.video.width * scale)), max(2, round(self.video.height * scale))
        if (frame, size) != self._asked:
            self._asked = frame, size
            self._latest.request(partial(self._decoder.decode, frame, size), self._accept)
        lag = self.video.frames if self.frame is None else abs(self.frame - frame)
        if self._image is None or (lag > NEAR_FRAMES and not self._clock.playing):
            nearest = self._thumbnails.nearest(frame)
            if nearest and abs(nearest[0] - frame) < lag:
                return nearest[1]
        return self._image

    def _accept(self, decoded: tuple[int, QImage]) -> None:
        self.frame, self._image = decoded
        self.arrived.emit()
