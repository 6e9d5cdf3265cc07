"""Recognises a small, intact PNG or JPEG without Pillow."""

import struct
import zlib

from gkdsl.model.card import picture_format

# A picture within both limits is printed without scaling.
SMALL_PIXELS, SMALL_BYTES = 1_000_000, 300_000
_JPEG_FRAMES = (0xC0, 0xC1, 0xC2)
_JPEG_END, _JPEG_SCAN = 0xD9, 0xDA


def is_small_and_intact(content: bytes) -> bool:
    """Whether a PNG or JPEG can be printed as it is, judged by its structure alone."""
    pixels = _png_pixels if picture_format(content) == "png" else _jpeg_pixels
    try:
        return len(content) <= SMALL_BYTES and 0 < pixels(content) <= SMALL_PIXELS
    except struct.error:  # it is cut short
        return False


def _png_pixels(content: bytes) -> int:
    """The number of pixels, or 0 unless every chunk has the right checksum."""
    first, width, height = struct.unpack_from(">4sII", content, 12)
    at, kind = 8, b""
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", content, at)
        end = at + 8 + length
        if content[end : end + 4] != zlib.crc32(content[at + 4 : end]).to_bytes(4):
            return 0
        at = end + 4
    return int(width * height) if first == b"IHDR" else 0


def _jpeg_pixels(content: bytes) -> int:
    """The number of pixels, or 0 unless the segments lead to a scan and then to the end."""
    at, marker, pixels = 2, 0, 0
    while marker != _JPEG_SCAN:
        prefix, marker, length = struct.unpack_from(">BBH", content, at)
        if prefix != 0xFF or marker < _JPEG_FRAMES[0]:
            return 0
        if marker in _JPEG_FRAMES:
            height, width = struct.unpack_from(">HH", content, at + 5)
            pixels = max(pixels, width * height)
        at += 2 + length
    return pixels if content.endswith(bytes([0xFF, _JPEG_END]), at) else 0
