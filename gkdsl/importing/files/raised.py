"""Keeps raised or struck-out text apart from its figure. The reader would make 4¹ into 41."""

import re
from collections.abc import Callable
from xml.parsers import expat

Rewrite = Callable[[str], str]
_STRUCK = ("style:text-line-through-style", "style:text-line-through-type")
_RAISED_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def with_marks_apart(part: bytes) -> bytes:
    """A part of an XLSX or ODS file, with each such piece in characters that say so."""
    if not re.search(rb"superscript|text-position|strike|line-through", part):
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


def _as_struck_out(text: str) -> str:
    return f" [struck out: {text.strip()}] " if text.strip() else text


class _Marker:
    def __init__(self, part: bytes) -> None:
        self.pieces: list[bytes] = []
        self.reached, self._part = 0, part
        self._styles: dict[str, Rewrite] = {}
        self._style = ""
        self._rewrite: Rewrite | None = None
        self.parser = safe_parser()
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = self._text

    def _start(self, tag: str, given: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "vertAlign" if given.get("val") == "superscript":
                self._rewrite = _as_a_mark
            case "strike" if given.get("val") not in ("0", "false"):
                self._rewrite = _as_struck_out
            case "style":
                self._style = given.get("style:name", "")
            case "text-properties" if re.match("super|[1-9]", given.get("style:text-position", "")):
                self._styles[self._style] = _as_a_mark
            case "text-properties" if any(given.get(name, "none") != "none" for name in _STRUCK):
                self._styles[self._style] = _as_struck_out
            case "span":
                self._rewrite = self._styles.get(given.get("text:style-name", ""))

    def _end(self, tag: str) -> None:
        if tag.rpartition(":")[2] in ("r", "span", "font"):
            self._rewrite = None

    def _text(self, text: str) -> None:
        start = self.parser.CurrentByteIndex
        if self._rewrite and self._part.startswith(old := text.encode(), start):
            self.pieces += [self._part[self.reached : start], self._rewrite(text).encode()]
            self.reached = start + len(old)
