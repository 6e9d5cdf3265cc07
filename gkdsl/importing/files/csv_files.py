"""Reads CSV and TSV, in the encodings and dialects that spreadsheets save them in."""

import codecs
import csv
import io
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

import chardet
import webencodings

from gkdsl.importing.files.worksheet import HEADER_ROWS, Worksheet, normalized
from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError, Reporter
from gkdsl.model.hints import Action

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_DELIMITER_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_MARKDOWN = re.compile(r"(?m)^ *(```\w* *|(?=.*\|)(?=.*---)[-|: ]+)$")
_ENCODING_HINT = Action("choose_encoding"), "Or save it again as CSV UTF-8."


def read_csv(
    file: str,
    name: str,
    content: bytes,
    encoding: str | None,
    count_headers: Callable[[Sequence[Sequence[str]]], int],
    problems: Reporter,
) -> Worksheet:
    """Reads a file as one sheet. The delimiter is the one with which `count_headers` finds most."""
    text = normalized(_decode(file, content, encoding, problems))
    text = text.removeprefix("\ufeff").rstrip("\x1a")
    # A table that is copied from a chat or a forum keeps its Markdown.
    text = _MARKDOWN.sub("", text) if "```" in text or "|" in text else text
    if "\0" in text:
        message = "This is not a CSV, TSV, XLSX or ODS file."
        raise DiagnosticError("encoding", message, file, _ENCODING_HINT)
    csv.field_size_limit(limits.FILE_BYTES)
    if declared := _DELIMITER_LINE.match(text):
        delimiter, text = declared[1], "\n" + text[declared.end() :]
    else:
        delimiter = max(",;\t|", key=lambda candidate: count_headers(_first_rows(text, candidate)))
    sheet = Worksheet(file, name, [], is_text=True, decimal_comma=delimiter == ";")
    if delimiter in '" ':
        message = f"Columns cannot be separated by `{delimiter}`."
        raise DiagnosticError("bad-sheet", message, sheet.place(0))
    return sheet._replace(rows=list(_rows(text, delimiter, sheet)))


def _decode(file: str, content: bytes, encoding: str | None, problems: Reporter) -> str:
    detect = partial(chardet.detect, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)
    codec = codecs.lookup(encoding or detect(content)["encoding"] or "utf-8")
    fallback = webencodings.Encoding(codec.name, codec)  # for a file with no byte order mark
    try:
        text, used = webencodings.decode(content, fallback, "strict")
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        message = f"This file cannot be read as {codec.name}."
        raise DiagnosticError("encoding", message, f"{file}, row {line}", _ENCODING_HINT) from None
    if used.name == "cp1252" and not encoding and not text.isascii():
        hint = "Check that its accented letters are correct.", Action("choose_encoding")
        message = "This file is not UTF-8, so it is read as Windows-1252."
        problems.note("encoding", message, file, hint)
    return text


def _first_rows(text: str, delimiter: str) -> list[list[str]]:
    """The rows at the top that this delimiter splits into several cells."""
    rows = csv.reader(io.StringIO(text[:100_000]), delimiter=delimiter, skipinitialspace=True)
    return [row for row in islice(rows, HEADER_ROWS) if row[1:]]


def _rows(text: str, delimiter: str, sheet: Worksheet) -> Iterator[list[str]]:
    # The extra line ends up inside the last cell if a quote is never closed.
    end = "\ue000"
    rows = csv.reader(io.StringIO(f"{text}\n{end}"), delimiter=delimiter, skipinitialspace=True)
    for number, row in enumerate(rows):
        if row == [end]:
            return
        if row and row[-1].endswith(end):
            message = "A quote opens here and is never closed."
            hint = 'To have a quote inside a cell, type it twice: "".'
            raise DiagnosticError("bad-sheet", message, sheet.place(number, len(row) - 1), hint)
        yield list(map(sys.intern, row))
