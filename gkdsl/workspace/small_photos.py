"""Knows a small, intact PNG or JPEG by its outline. It needs no Pillow, which a browser lacks."""

import struct
from zlib import crc32

from gkdsl.model.card import picture_format

# A picture within both is printed just as it is.
PIXELS, BYTES = 1_000_000, 300_000
_JPEG_FRAMES, _JPEG_SCAN, _JPEG_END = (0xFFC0, 0xFFC1, 0xFFC2), 0xFFDA, b"\xff\xd9"


def is_small_and_intact(content: bytes) -> bool:
    """If not, `photos` has to look closer."""
    pixels = _png_pixels if picture_format(content) == "png" else _jpeg_pixels
    try:
        return len(content) <= BYTES and 0 < pixels(content) <= PIXELS
    except struct.error:  # it is cut short
        return False


def _png_pixels(content: bytes) -> int:
    """0 unless every chunk has its checksum."""
    first, width, height = struct.unpack_from(">4sII", content, 12)
    at, kind = 8, b""
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", content, at)
        end = at + 8 + length
        if end > len(content) or content[end : end + 4] != crc32(content[at + 4 : end]).to_bytes(4):
            return 0
        at = end + 4
    return int(width * height) if first == b"IHDR" else 0


def _jpeg_pixels(content: bytes) -> int:
    """0 unless its segments lead to a scan, and that to the end."""
    at, marker, pixels = 2, 0, 0
    while marker != _JPEG_SCAN:
        marker, length = struct.unpack_from(">HH", content, at)
        if marker < _JPEG_FRAMES[0]:
            return 0
        if marker in _JPEG_FRAMES:
            height, width = struct.unpack_from(">HH", content, at + 5)
            pixels = max(pixels, width * height)
        at += 2 + length
    return pixels if content.endswith(_JPEG_END, at) else 0
