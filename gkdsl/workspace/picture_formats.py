"""Reads the structure of picture files: to remove their metadata, and to see if they are intact.

Each format keeps only the parts that are listed here. No pixel is decoded, so no quality is lost,
and it works in a browser, which has no Pillow.
"""

import re
import struct
import zlib
from base64 import b64decode, b64encode
from contextlib import suppress
from html import escape
from urllib.parse import unquote_to_bytes
from xml.parsers import expat

from gkdsl.model import limits
from gkdsl.model.card import picture_format

_SVG, _XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
_PREFIXED = {
    f"{_XLINK} href": "xlink:href",
    "http://www.w3.org/XML/1998/namespace space": "xml:space",
}
_NOT_DRAWN = {"metadata", "title", "desc", "script", "foreignObject", "color-profile"}
_DRAWS_ITS_LINK = re.compile("image|feImage|use")
_ATTRIBUTE = re.compile(
    r"""
    id | class | style | type | version | href | viewBox | preserveAspectRatio | systemLanguage
    | [cdfr]?[xy] | [xy][12] | [dkrz] | fr | width | height | points | path | pathLength | rotate
    | (fill|stroke|font|text|marker|clip|mask|stop|flood|color|transform|overflow)(-[a-z-]+)?
    | (shape|image)-rendering | (letter|word)-spacing | (alignment|dominant)-baseline
    | baseline-shift | background-color | enable-background | lighting-color | mix-blend-mode
    | glyph-orientation-[a-z]+ | paint-order | unicode-bidi | vector-effect | writing-mode
    | white-space | direction | display | filter | isolation | kerning | opacity | visibility
    | [a-zA-Z]+Units | (gradient|pattern)Transform | spreadMethod | offset | orient | ref[XYxy]
    | marker(Width|Height) | startOffset | textLength | lengthAdjust | method | side | spacing
    | required(Extensions|Features) | in2? | result | mode | operator | k[1-4] | values | order
    | stdDeviation | tableValues | slope | intercept | amplitude | exponent | divisor | bias
    | kernel(Matrix|UnitLength) | target[XY] | edgeMode | preserveAlpha | radius | scale | seed
    | [xy]ChannelSelector | baseFrequency | numOctaves | stitchTiles | surfaceScale | azimuth
    | elevation | (diffuse|specular)Constant | specularExponent | pointsAt[XYZ] | limitingConeAngle
    """,
    re.VERBOSE,
)
# In CSS: a comment, an import, and any address but that of an element here.
_CSS_EXTRAS = re.compile(r"""(?is)/\*.*?(?:\*/|\Z)|@import[^;]*;?|url\((?![\s"']*#)[^)]*\)?""")
_MEDIA_TYPES = {b"\x89": "png", b"\xff": "jpeg", b"G": "gif", b"R": "webp", b"<": "svg+xml"}
_LINKED_FILE = re.compile(rb'href="(?!#|data:)([^"]+)"')
_ORIENTATION = 0x0112
_EXIF, _ICC = b"Exif\0\0", b"ICC_PROFILE\0"
_ICC_PART = 65_000  # bytes, which fit in a JPEG's segment
_ICC_COLOR_TAG = re.compile(
    rb"[rgb]XYZ|[rgbk]TRC|wtpt|bkpt|chad|chrm|cicp|lumi|gamt|[AD]2B\d|B2[AD]\d"
)
# Any marker but those that can occur within a scan.
_JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
# A picture within both limits is printed without scaling.
SMALL_PIXELS, SMALL_BYTES = 1_000_000, 300_000
_JPEG_FRAMES = (0xC0, 0xC1, 0xC2)
_JPEG_END, _JPEG_SCAN = 0xD9, 0xDA
_APP0, _APP1, _APP2, _APP14 = 0xE0, 0xE1, 0xE2, 0xEE
_PNG_CHUNKS = re.compile(rb"IHDR|PLTE|IDAT|IEND|tRNS|gAMA|cHRM|sRGB|sBIT|cICP|pHYs")
_WEBP_CHUNKS = (b"VP8 ", b"VP8L", b"ALPH", b"ANIM", b"ANMF")
_MAX_SVG_DEPTH = 4


def strip_metadata(content: bytes, depth: int = 0) -> bytes:
    """The picture without metadata, such as where it was taken.

    Raises ValueError if its format is not known. A truncated picture stays truncated.
    """
    if content.startswith(b"\x89PNG"):
        return _strip_png(content)
    if content.startswith(b"\xff\xd8"):
        return _strip_jpeg(content)
    # These two can be drawn only inside an SVG.
    if content.startswith(b"GIF8"):
        return _strip_gif(content)
    if content.startswith(b"RIFF") and content[8:12] == b"WEBP":
        return _strip_webp(content)
    if depth == 0 and content.startswith(b"\x1f\x8b"):
        content = _decompress(content)
    if depth > _MAX_SVG_DEPTH:
        raise ValueError("pictures are nested too deeply")
    return _strip_svg(content, depth)


def linked_file(stripped_svg: bytes) -> str | None:
    """The name of another file that the SVG needs, if any."""
    found = _LINKED_FILE.search(stripped_svg)
    return found[1].decode() if found else None


def _strip_svg(content: bytes, depth: int) -> bytes:
    writer, parser = _SvgWriter(depth), expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = writer.start, writer.end
    parser.CharacterDataHandler = writer.text
    try:
        parser.Parse(content, True)
    except (expat.ExpatError, LookupError) as error:
        raise ValueError(error) from None
    return bytes(writer.written)


class _SvgWriter:
    """Expat's handlers, which write out only the elements and attributes that are drawn."""

    def __init__(self, depth: int) -> None:
        self._depth = depth  # the number of pictures that it is embedded in
        self.written = bytearray()
        self._open: list[str] = []
        self._skipped = 0  # the depth inside an element that is left out
        self._texts = 0  # the depth inside `text`
        self._css: list[str] = []

    def start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.removeprefix(f"{_SVG} ")
        if not self._open and tag != "svg":
            raise ValueError("it is not an SVG")
        if self._skipped or " " in tag or tag in _NOT_DRAWN:
            self._skipped += 1
            return
        kept = {} if self._open else {"xmlns": _SVG, "xmlns:xlink": _XLINK}
        for key, value in attributes.items():
            if key in _PREFIXED or _ATTRIBUTE.fullmatch(key):
                is_link = key.endswith("href")
                kept[key] = self._link(tag, value) if is_link else _CSS_EXTRAS.sub("", value)
        pairs = "".join(f' {_PREFIXED.get(k, k)}="{escape(value)}"' for k, value in kept.items())
        self._write(f"<{tag}{pairs}>")
        self._open.append(tag)
        if tag == "text":
            self._texts += 1

    def end(self, _name: str) -> None:
        if self._skipped:
            self._skipped -= 1
            return
        tag = self._open.pop()
        if tag == "text":
            self._texts -= 1
        css, self._css = _CSS_EXTRAS.sub("", "".join(self._css)), []
        self._write(f"{escape(css)}</{tag}>")

    def text(self, text: str) -> None:
        if self._skipped:
            return
        if self._open[-1] == "style":
            self._css.append(text)
        elif self._texts or text.isspace():
            self._write(escape(text))

    def _write(self, text: str) -> None:
        self.written += text.encode()
        if len(self.written) > 2 * limits.FILE_BYTES:
            raise ValueError("its entities make it too large")

    def _link(self, tag: str, address: str) -> str:
        address = address.strip()
        if address.startswith("#"):
            return address
        if not _DRAWS_ITS_LINK.fullmatch(tag):
            return ""
        if not address.lower().startswith("data:"):
            return re.split(r"[/\\]", address)[-1]  # its folders may name its author
        header, _, data = address.partition(",")
        try:
            content = unquote_to_bytes(data)
            if header.lower().endswith("base64"):
                content = b64decode(content + b"==")
            content = strip_metadata(content, self._depth + 1)
        except ValueError:  # it could not be drawn either
            return ""
        return f"data:image/{_MEDIA_TYPES[content[:1]]};base64,{b64encode(content).decode()}"


def _strip_jpeg(content: bytes) -> bytes:
    kept, at = [], 2
    headers: dict[int, bytes] = {}
    profile_parts: dict[bytes, bytes] = {}
    while found := _JPEG_MARKER.search(content, at):
        marker, start = found[0][1], found.end()
        if marker == _JPEG_END:
            kept.append(found[0])
            break
        at = start + int.from_bytes(content[start : start + 2])
        data = content[start + 2 : at]
        if marker == _JPEG_SCAN:
            following = _JPEG_MARKER.search(content, at)
            at = following.start() if following else len(content)
        if 0xC0 <= marker < _APP0:
            kept.append(content[found.start() : at])
        elif marker == _APP0 and data.startswith(b"JFIF\0"):
            headers[marker] = data[:12] + b"\0\0"  # the resolution, and no thumbnail
        elif marker == _APP1 and data.startswith(_EXIF) and (exif := _orientation_only(data)):
            headers.setdefault(marker, _EXIF + exif)
        elif marker == _APP2 and data.startswith(_ICC):
            profile_parts[data[12:13]] = data[14:]
        elif marker == _APP14 and data.startswith(b"Adobe"):
            headers[marker] = data[:12]  # how its colours are encoded
    profile = _colors_only(b"".join(part for _, part in sorted(profile_parts.items())))
    parts = [profile[start : start + _ICC_PART] for start in range(0, len(profile), _ICC_PART)]
    segments = sorted(headers.items())
    segments += [(_APP2, _ICC + bytes([n, len(parts)]) + part) for n, part in enumerate(parts, 1)]
    top = (struct.pack(">BBH", 0xFF, marker, len(data) + 2) + data for marker, data in segments)
    return b"".join([content[:2], *top, *kept])


def _strip_png(content: bytes) -> bytes:
    kept, at, kind = bytearray(content[:8]), 8, b""
    while kind != b"IEND" and at + 8 <= len(content):
        length, kind = struct.unpack_from(">I4s", content, at)
        data = content[at + 8 : at + 8 + length]
        if _PNG_CHUNKS.fullmatch(kind):
            kept += content[at : at + length + 12]
        elif kind == b"eXIf" and (exif := _orientation_only(data)):
            kept += _png_chunk(kind, exif)
        elif kind == b"iCCP" and b"iCCP" not in kept:
            with suppress(ValueError):
                if profile := _colors_only(_decompress(data.partition(b"\0")[2][1:])):
                    kept += _png_chunk(kind, b"ICC\0\0" + zlib.compress(profile))
        at += length + 12
    return bytes(kept)


def _png_chunk(kind: bytes, data: bytes) -> bytes:
    return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)


def _strip_gif(content: bytes) -> bytes:
    def palette_size(flags_at: int) -> int:
        flags = int.from_bytes(content[flags_at : flags_at + 1])
        return 3 * 2 ** ((flags & 7) + 1) if flags & 0x80 else 0

    at = 13 + palette_size(10)
    kept = bytearray(content[:at])
    while (is_frame := content.startswith(b",", at)) or content.startswith(b"!", at):
        start = at
        at += 11 + palette_size(at + 9) if is_frame else 2
        while at < len(content) and content[at]:
            at += content[at] + 1
        at += 1
        if is_frame or content.startswith(b"!\xf9", start):  # which says what is transparent
            kept += content[start:at]
    return bytes(kept + b";")


def _strip_webp(content: bytes) -> bytes:
    kept, at = bytearray(b"WEBP"), 12
    end = min(len(content), 8 + int.from_bytes(content[4:8], "little"))
    while at + 8 < end:
        kind, length = struct.unpack_from("<4sI", content, at)
        chunk = content[at : at + 8 + length + length % 2]
        if kind == b"VP8X" and length:
            flags = chunk[8] & 0b10010  # transparency and animation
            kept += chunk[:8] + bytes([flags]) + chunk[9:]
        elif kind in _WEBP_CHUNKS:
            kept += chunk
        at += len(chunk)
    return b"RIFF" + len(kept).to_bytes(4, "little") + kept


def _orientation_only(exif: bytes) -> bytes:
    """EXIF that says only which way is up. It is empty if the picture needs no turning."""
    exif = exif.removeprefix(_EXIF)
    order = "<" if exif.startswith(b"II") else ">"
    with suppress(struct.error):
        [start] = struct.unpack_from(f"{order}I", exif, 4)
        [count] = struct.unpack_from(f"{order}H", exif, start)
        for at in range(start + 2, start + 2 + 12 * count, 12):
            tag, kind = struct.unpack_from(f"{order}HH", exif, at)
            [value] = struct.unpack_from(order + ("I" if kind == 4 else "H"), exif, at + 8)
            if tag == _ORIENTATION and 2 <= value <= 8:
                return struct.pack(">2sHIHHHIH6x", b"MM", 42, 8, 1, tag, 3, 1, value)
    return b""


def _colors_only(profile: bytes) -> bytes:
    """An ICC profile with no names, dates or serial numbers. It is empty for a damaged one."""
    count = int.from_bytes(profile[128:132])
    if profile[36:40] != b"acsp" or len(profile) < 132 + 12 * count:
        return b""
    places = {
        tag: (start, start + size)
        for tag, start, size in struct.iter_unpack(">4sII", profile[132 : 132 + 12 * count])
        if _ICC_COLOR_TAG.fullmatch(tag)
    }
    if sum(end - start for start, end in set(places.values())) > min(len(profile), 250 * _ICC_PART):
        return b""
    # Every profile must have a description and a copyright.
    if profile[8] >= 4:
        name = notice = struct.pack(">4s4xII4sII", b"mluc", 1, 12, b"enUS", 2, 28) + b"\0-"
    else:
        name, notice = struct.pack(">4s4xI2s78x", b"desc", 2, b"-"), b"text\0\0\0\0-\0"
    tags = {b"desc": name, b"cprt": notice}
    tags |= {tag: profile[start:end] for tag, (start, end) in places.items()}
    body, starts = b"", {}
    for data in dict.fromkeys(tags.values()):
        starts[data] = 132 + 12 * len(tags) + len(body)
        body += data + bytes(-len(data) % 4)
    table = b"".join(struct.pack(">4sII", t, starts[data], len(data)) for t, data in tags.items())
    # Of the header: the version and the colour spaces, then the intent and the illuminant.
    header = (132 + len(table) + len(body), profile[8:24], b"acsp", profile[64:80], len(tags))
    return struct.pack(">I4x16s12x4s24x16s48xI", *header) + table + body


def _decompress(packed: bytes) -> bytes:
    """Decompresses zlib or gzip, up to the size limit of a file."""
    try:
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(packed, limits.FILE_BYTES)
    except zlib.error as error:
        raise ValueError(error) from None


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
