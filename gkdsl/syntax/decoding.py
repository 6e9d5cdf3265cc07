"""Bytes to text and back: UTF-8, or UTF-16 with a byte order mark."""

import webencodings

from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import Action
from gkdsl.model.span import Source, Span

_SAVE_AS = "Save it again as plain text with the encoding UTF-8 (in Notepad: Save As, Encoding)."


def decode(name: str, content: bytes) -> Source:
    if content.startswith(b"PK\3\4"):
        hint = "If it is a pack, unzip it or name it in `uses`.", Action("import_workbook")
        message = "This is a zip or an office document, not text."
        raise DiagnosticError("encoding", message, name, hint)
    try:
        text = webencodings.decode(content, webencodings.UTF8, "strict")[0]
    except UnicodeDecodeError as error:
        start = len(error.object[: error.start].decode(error.encoding))
        message = "This file is not saved as UTF-8, so this character cannot be read."
        at = Span(decode_lossy(name, content), start, start + 1)
        raise DiagnosticError("encoding", message, at, _SAVE_AS) from None
    if "\0" in text or text.startswith("{\\rtf"):
        message = "This file is not plain UTF-8 text."
        raise DiagnosticError("encoding", message, f"{name}:1:1", _SAVE_AS)
    return Source(name, text)


def decode_lossy(name: str, content: bytes) -> Source:
    """What can be read of a file that `decode` rejects."""
    return Source(name, webencodings.decode(content, webencodings.UTF8)[0])


def encode_like(content: bytes, text: str) -> bytes:
    """New text for a file, with the file's own encoding and byte order mark."""
    old, encoding = webencodings.decode(content, webencodings.UTF8)
    bom = content[: len(content) - len(old.encode(encoding.name))]
    return bom + text.encode(encoding.name)
