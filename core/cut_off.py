"""Telling whether a video file has been cut off. FFmpeg takes the end of what is there for the end."""

from pathlib import Path
from typing import BinaryIO

_TS_PACKET_BYTES = (188, 192)
_SEGMENT = bytes.fromhex("18538067")  # Matroska's outer element
_MOST_FRAMING_BYTES = 64


def is_cut_off(path: Path, format: str, last_packet_end: int) -> bool:
    """By the lengths that its container states. `format` is FFmpeg's first name for that."""
    size = path.stat().st_size
    with path.open("rb") as file:
        if format == "mov":
            return _ends_within_a_box(file, size)
        head = file.read(256)
    if format == "mpegts":
        return all(size % length for length in _TS_PACKET_BYTES)
    if format == "avi":
        return not 0 < int.from_bytes(head[4:8], "little") <= size - 8
    if format == "matroska" and (start := head.find(_SEGMENT) + len(_SEGMENT)) > len(_SEGMENT):
        # The size's leading zeros tell how many bytes it takes. With all its bits set, it is unknown.
        width = 9 - int.from_bytes(head[start : start + 1]).bit_length()
        unknown = 2 ** (7 * width) - 1
        if (stated := int.from_bytes(head[start : start + width]) & unknown) != unknown:
            return start + width + stated > size
        # A live recording states no length. But if it has no index either, it ends with a whole packet.
        return size - last_packet_end > _MOST_FRAMING_BYTES and not _has_cues(path, last_packet_end)
    return False


def _has_cues(path: Path, last_packet_end: int) -> bool:
    with path.open("rb") as file:
        file.seek(last_packet_end)
        return bytes.fromhex("1c53bb6b") in file.read(_MOST_FRAMING_BYTES)


def _ends_within_a_box(file: BinaryIO, size: int) -> bool:
    start = 0
    while start + 8 <= size:
        file.seek(start)
        header = file.read(16)
        length = int.from_bytes(header[8:] if header[:4] == b"\0\0\0\1" else header[:4])
        # Phones append their own trailers, which are no boxes.
        if length < 8 or start + length > size:
            return length >= 8 and header[4:8] in (b"mdat", b"moof", b"moov")
        start += length
    return False
