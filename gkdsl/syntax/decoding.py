"""Bytes to text, as people's editors really save it."""

import codecs
import unicodedata

from gkdsl.model.diagnostic import Refusal
from gkdsl.model.span import Source, Span

# UTF-32 goes first, because its mark starts like UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_SAVE_AS = "Save it again as plain text with the encoding UTF-8 (in Notepad: Save As, Encoding)."


def marked_encoding(content: bytes) -> str | None:
    return next((name for mark, name in _MARKS if content.startswith(mark)), None)


def tidy(text: str) -> str:
    """One kind of line end, and accents composed."""
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))


def decode(name: str, content: bytes) -> Source:
    encoding = marked_encoding(content) or "utf-8"
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        codec = "utf-8" if encoding == "utf-8-sig" else encoding
        start = len(tidy(error.object[: error.start].decode(codec, "replace")))
        source = Source(name, tidy(content.decode(encoding, "replace")))
        raise Refusal(
            "encoding",
            "This file is not saved as UTF-8, so this character cannot be read.",
            Span(source, start, start + 1),
            _SAVE_AS,
        ) from None
    if "\0" in text or text.startswith("{\\rtf"):
        raise Refusal("encoding", "This file is not plain UTF-8 text.", f"{name}:1:1", _SAVE_AS)
    return Source(name, tidy(text))


def salvage(name: str, content: bytes) -> Source:
    """A guess at a file that `decode` refused, so that the ids in it still count as declared."""
    text = content.decode(marked_encoding(content) or "cp1252", "replace")
    return Source(name, tidy(text.replace("\0", "")))
