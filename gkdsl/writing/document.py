"""One source as its workspace sees it: its records, the ids that it names, and its tokens."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from gkdsl.model.declaration import Declaration
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.record import Mention
from gkdsl.model.shape import Key
from gkdsl.model.span import Source, Span
from gkdsl.model.unit import Unit
from gkdsl.resolve.declared import Declared
from gkdsl.syntax import scanning
from gkdsl.syntax.parser import Tree
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.sources import SourceFile
from gkdsl.workspace.workspace import Workspace


class Document(NamedTuple):
    workspace: Workspace
    file: SourceFile
    tree: Tree

    @property
    def source(self) -> Source:
        return self.tree.source

    @property
    def catalog(self) -> Catalog:
        return self.workspace.catalog(self.file.game)

    @property
    def records(self) -> list[Declared]:
        return [one for one in self.file.declared.get(self.file.game, ()) if one.kind]

    def record_at(self, offset: int) -> Declared | None:
        """The last to start at or before it."""
        above = self._above(offset)
        return next((one for one in self.records if one.declaration is above), None)

    def counts(self, record: Declared) -> bool:
        """Whether no other declaration of its id wins over it."""
        return self.catalog.names.find(record.key) is record

    def unit(self, record: Declared) -> Unit | None:
        return unit_of(self.catalog, record.key) if self.counts(record) else None

    def mentions(self, record: Declared) -> list[Mention]:
        return self.catalog.mentions(record.key) if self.counts(record) else []

    def tokens(self) -> Iterator[scanning.Token]:
        starts = (one.span.start for one in self.tree.declarations)
        for start, end in pairwise([0, *starts, len(self.source.text)]):
            yield from scanning.tokens(Span(self.source, start, end))

    def tokens_around(self, offset: int) -> list[scanning.Token]:
        """From the start of the record above it, to the end of that or of its own line."""
        above = self._above(offset)
        start, end = (above.span.start, above.span.end) if above else (0, 0)
        line_end = self.source.text.find("\n", max(end, offset)) + 1 or len(self.source.text)
        return list(scanning.tokens(Span(self.source, start, line_end)))

    def _above(self, offset: int) -> Declaration | None:
        found = self.tree.declarations
        number = bisect_right(found, offset, key=lambda one: one.span.start)
        return found[number - 1] if number else None


def is_sound(catalog: Catalog, unit: Unit) -> bool:
    """A line that cannot be read is left out, and a cost without it would mislead."""
    return not any(one.record.faulty for one in catalog.with_references([unit]))


def unit_of(catalog: Catalog, key: Key) -> Unit | None:
    """None if it has a mistake that stops it being worked out."""
    try:
        return catalog.unit(key, Unit)
    except Refusal:
        return None
