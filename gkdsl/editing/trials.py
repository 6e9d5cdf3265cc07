"""Reads and replaces the whole text of one record."""

import re
from difflib import SequenceMatcher
from operator import add

from gkdsl.model.record import Record
from gkdsl.syntax.replacements import Replacement, as_saved, smallest


def plain_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def text_of(record: Record) -> str:
    return plain_lines(as_saved(record.declaration.span))


def rewritten(record: Record, text: str) -> list[Replacement]:
    """Replaces a record's text. Each line keeps its old line end, since a file may mix them."""
    span, lines = record.declaration.span, text.split("\n")
    old_ends, ends = re.findall(r"\r\n?|\n", as_saved(span)), [span.source.line_end] * len(lines)
    matcher = SequenceMatcher(None, text_of(record).split("\n"), lines)
    for _, old_start, old_stop, start, stop in matcher.get_opcodes():
        kept = old_ends[old_start:old_stop][: stop - start]
        ends[start : start + len(kept)] = kept
    return smallest(span, "".join(map(add, lines, [*ends[:-1], ""])))
