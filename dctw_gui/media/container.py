"""Opening a video or sound file with PyAV, safely."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition

from dctw_gui.core.errors import InputError
from dctw_gui.media.source import Stream

# Self-contained formats only: playlists and scripts (hls, concat, sdp) would open other files or hosts.
_FORMATS = (
    "mov,matroska,avi,mpeg,mpegts,mpegvideo,flv,asf,ogg,mxf,dv,nut,gif,apng,yuv4mpegpipe,h264,hevc,ivf,"
    "wav,w64,aiff,flac,mp3,aac,ac3,eac3,caf,au,amr,wv,ape,nistsphere"
)


def open_container(path: Path) -> InputContainer:
    options = {"format_whitelist": _FORMATS, "protocol_whitelist": "file"}
    try:
        return av.open(f"file:{path.absolute()}", container_options=options, metadata_errors="replace")
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    except av.FFmpegError as error:
        raise InputError(f"{path}: is not video, sound, motion capture or a table, or is damaged.") from error


@contextmanager
def decoding(path: Path) -> Iterator[None]:
    try:
        yield
    except av.FFmpegError as error:
        raise InputError(f"{path}: is damaged and cannot be decoded ({error.strerror}).") from error


def usable_streams(container: InputContainer) -> dict[Stream, int]:
    """The index of the picture and of the sound. Cover art is not a picture."""
    found: dict[Stream, int] = {}
    kinds: tuple[Stream, ...] = ("video", "audio")
    for kind in kinds:
        streams = [
            stream
            for stream in container.streams
            if stream.type == kind
            and stream.codec_context
            and not stream.disposition & Disposition.attached_pic
        ]
        if streams:
            found[kind] = max(streams, key=lambda s: bool(s.disposition & Disposition.default)).index
    return found
