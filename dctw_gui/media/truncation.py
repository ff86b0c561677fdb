"""Telling that a video or sound file was cut short, which FFmpeg reads without complaint."""

import re
import struct
from pathlib import Path
from typing import BinaryIO, Literal

from dctw_gui.core.errors import InputError

_LONGEST_OGG_PAGE = 65_307
_PACKET = re.compile(rb"\0\0\x01[\xbb-\xff](..)", re.DOTALL)
_ASF_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_FLV_SIZE = re.compile(rb"filesize\0(.{8})", re.DOTALL)
_TS_PACKET = 188
_LONGEST_PACK = 1 << 17
_MOST_BOXES = 200_000
# Programs that write to a pipe cannot go back to fill in the size, and leave one of these.
_UNKNOWN_SIZES = (range(0x7FFF0000, 0x80010000), range(0xFFFF0000, 0x100000000))


def require_whole(path: Path, size: int) -> None:
    """Compare the file's size with the size that its own structure promises."""
    with path.open("rb") as file:
        head = file.read(512)
        if head[:4] in (b"RIFF", b"FORM"):
            promised = _chunks_end(file, size, "little" if head[:4] == b"RIFF" else "big")
        elif head[4:8] in (b"ftyp", b"moov", b"mdat", b"wide", b"free"):
            promised = _boxes_end(file, size)
        elif head[:4] == b"\x1a\x45\xdf\xa3":
            promised = _segment_end(head)
        elif head[:4] == b"\0\0\1\xba":
            promised = _packs_end(file, size)
        elif head[:4] == b"OggS":
            promised = _ogg_end(file, size)
        elif head[::_TS_PACKET] == b"GGG":
            promised = size + -size % _TS_PACKET
        elif head[4 :: _TS_PACKET + 4] == b"GGG":
            promised = size + -size % (_TS_PACKET + 4)
        elif head[:4] == b"FLV\1" and (stated := _FLV_SIZE.search(head)):
            promised = struct.unpack(">d", stated[1])[0]
        elif (properties := head.find(_ASF_PROPERTIES)) > 0:
            promised = int.from_bytes(head[properties + 40 : properties + 48], "little")
        else:
            return
    if promised > size:
        raise InputError(f"{path}: is cut short: it stops after {size:,} bytes, before its end.")


def _chunks_end(file: BinaryIO, size: int, order: Literal["little", "big"]) -> int:
    """WAV, AIFF and AVI. The outer size is often a little wrong, so the data chunk's own is used."""
    position = 12
    for _ in range(_MOST_BOXES):
        file.seek(position)
        chunk = file.read(12)
        if len(chunk) < 8:
            return size + 1
        length = int.from_bytes(chunk[4:8], order)
        if chunk[:4] in (b"data", b"SSND") or chunk[8:] == b"movi":
            return size if any(length in sizes for sizes in _UNKNOWN_SIZES) else position + 8 + length
        position += 8 + length + length % 2
    return size


def _boxes_end(file: BinaryIO, size: int) -> int:
    """MP4 and MOV. Phones append data of their own after the last box."""
    position = 0
    for _ in range(_MOST_BOXES):
        file.seek(position)
        box = file.read(16)
        length = int.from_bytes(box[8:] if box[:4] == b"\0\0\0\1" else box[:4])
        if length < 8 or (position + length > size and box[4:8] not in (b"mdat", b"moov", b"moof")):
            break
        position += length
        if position >= size:
            break
    return position


def _segment_end(head: bytes) -> int:
    """Matroska and WebM. The leading zeros of a size say how many bytes it has; all ones means unknown."""
    start = head.find(b"\x18\x53\x80\x67") + 4
    if not 4 <= start < len(head) - 8 or head[start] == 0:
        return 0
    width = 9 - head[start].bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(head[start : start + width]) & unknown
    return 0 if length == unknown else start + width + length


def _packs_end(file: BinaryIO, size: int) -> int:
    """MPEG program streams: follow the packets of the last pack."""
    start = file.seek(max(0, size - _LONGEST_PACK))
    tail = file.read()
    end = tail.rfind(b"\0\0\1\xba")
    while end >= 0 and (packet := _PACKET.search(tail, end)):
        end = packet.end() + int.from_bytes(packet[1])
    return start + end


def _ogg_end(file: BinaryIO, size: int) -> int:
    file.seek(max(0, size - _LONGEST_OGG_PAGE))
    tail = file.read()
    page = tail[tail.rfind(b"OggS\0") :]
    if len(page) < 27:
        return size + 1
    return size - len(page) + 27 + page[26] + sum(page[27 : 27 + page[26]])
