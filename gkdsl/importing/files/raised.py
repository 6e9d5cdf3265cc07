"""Keeps a raised footnote mark apart from its figure. The reader would make 4¹ into 41."""

import re
from xml.parsers import expat

_RAISED_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def with_marks_apart(part: bytes) -> bytes:
    """A part of an XLSX or ODS file, with each raised mark in characters that say so."""
    if b"superscript" not in part and b"text-position" not in part:
        return part
    marker = _Marker(part)
    marker.parser.Parse(part, True)
    return b"".join([*marker.pieces, part[marker.reached :]])


def safe_parser() -> expat.XMLParserType:
    def refuse(*_: object) -> None:
        raise ValueError("no spreadsheet program declares entities")

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = refuse
    return parser


def _as_a_mark(text: str) -> str:
    """The ending of `1st` is left as it is."""
    if re.fullmatch(r" ?[0-9]+ ?", text):
        return text.translate(_RAISED_DIGITS)
    found = re.fullmatch(r" ?[(\[]?([a-z]|[0-9]+(?:, ?[0-9]+)*)[)\]]? ?", text)
    return f"[{found[1]}]" if found else text


class _Marker:
    def __init__(self, part: bytes) -> None:
        self.pieces: list[bytes] = []
        self.reached, self._part = 0, part
        self._raising_styles: set[str] = set()
        self._style, self._is_raised = "", False
        self.parser = safe_parser()
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = self._text

    def _start(self, tag: str, given: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "vertAlign":
                self._is_raised = given.get("val") == "superscript"
            case "style":
                self._style = given.get("style:name", "")
            case "text-properties" if re.match("super|[1-9]", given.get("style:text-position", "")):
                self._raising_styles.add(self._style)
            case "span":
                self._is_raised = given.get("text:style-name") in self._raising_styles

    def _end(self, tag: str) -> None:
        if tag.rpartition(":")[2] in ("r", "span", "font"):
            self._is_raised = False

    def _text(self, text: str) -> None:
        start = self.parser.CurrentByteIndex
        if self._is_raised and self._part.startswith(old := text.encode(), start):
            self.pieces += [self._part[self.reached : start], _as_a_mark(text).encode()]
            self.reached = start + len(old)
