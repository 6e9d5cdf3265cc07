"""Writes an SVG again with only what draws it: no comments, titles or editors' notes."""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable
from html import escape
from urllib.parse import unquote_to_bytes
from xml.parsers import expat

from gkdsl.model import limits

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


def stripped(content: bytes, strip_embedded: Callable[[bytes], bytes]) -> bytes:
    """Raises ValueError if it is not an SVG."""
    writer, parser = _Writer(strip_embedded), expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = writer.start, writer.end
    parser.CharacterDataHandler = writer.text
    try:
        parser.Parse(content, True)
    except (expat.ExpatError, LookupError) as error:
        raise ValueError(error) from None
    return bytes(writer.written)


def linked_file(stripped_svg: bytes) -> str | None:
    """The name of a file that it needs and does not hold."""
    found = _LINKED_FILE.search(stripped_svg)
    return found[1].decode() if found else None


class _Writer:
    def __init__(self, strip_embedded: Callable[[bytes], bytes]) -> None:
        self._strip_embedded = strip_embedded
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
            content = self._strip_embedded(content)
        except ValueError:  # nor could it be drawn
            return ""
        return f"data:image/{_MEDIA_TYPES[content[:1]]};base64,{b64encode(content).decode()}"
