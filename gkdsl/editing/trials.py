"""A record as it would be after some edits, read on its own. No file and no answer changes."""

import re
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher
from operator import add
from typing import NamedTuple

from gkdsl.model.declaration import Declaration
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError
from gkdsl.model.record import Record
from gkdsl.model.span import Source, Span
from gkdsl.syntax.parser import parse
from gkdsl.syntax.replacements import Replacement, applied, as_saved, smallest
from gkdsl.workspace.catalog import Catalog


def plain_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def text_of(record: Record) -> str:
    return plain_lines(as_saved(record.declaration.span))


def rewritten(record: Record, text: str) -> list[Replacement]:
    """Each line keeps the end that it had, since a file may mix them."""
    span, new = record.declaration.span, text.split("\n")
    had, ends = re.findall(r"\r\n?|\n", as_saved(span)), [span.source.line_end] * len(new)
    matcher = SequenceMatcher(None, text_of(record).split("\n"), new)
    for _, first, last, start, stop in matcher.get_opcodes():
        kept = had[first:last][: stop - start]
        ends[start : start + len(kept)] = kept
    return smallest(span, "".join(map(add, new, [*ends[:-1], ""])))


class Trial(NamedTuple):
    catalog: Catalog
    record: Record
    problems: list[Diagnostic]  # those of reading its own lines

    @classmethod
    def of(cls, catalog: Catalog, record: Record, text: str | None = None) -> "Trial":
        source = Source("", text_of(record) if text is None else text)
        tree = parse(source)
        if tree.mistakes:
            raise DiagnosticError(*tree.mistakes[0][:4])
        again, found = catalog.read_again(record, tree.declarations[0])
        own = [d for d in found if isinstance(d.at, Span) and d.at.source is source]
        return cls(catalog, again, own)

    @property
    def declaration(self) -> Declaration:
        return self.record.declaration

    @property
    def text(self) -> str:
        return self.declaration.span.source.saved

    def after(self, replacements: Iterable[Replacement]) -> "Trial":
        text = applied(self.declaration.span.source, replacements)
        return Trial.of(self.catalog, self.record, text)

    def beyond(self, other: "Trial") -> list[Diagnostic]:
        """The problems that it has and the other has not."""
        new = Counter(d[:2] for d in self.problems) - Counter(d[:2] for d in other.problems)
        return [found for found in self.problems if found[:2] in new]
