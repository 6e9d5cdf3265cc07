"""One source as its workspace sees it, and what the schema expects at the cursor."""

from bisect import bisect_right
from contextlib import suppress
from typing import NamedTuple

from gkdsl.editing.item_text import ItemText
from gkdsl.model.declaration import Declaration
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.record import Mention
from gkdsl.model.shape import ItemShape, Key, Kind, ListShape, Shape, SwitchShape
from gkdsl.model.span import Source, Span
from gkdsl.model.unit import Unit
from gkdsl.model.wording import american
from gkdsl.resolve.arguments import WITHIN
from gkdsl.resolve.declarations import Declared
from gkdsl.resolve.list_edits import VERBS
from gkdsl.schema.shapes import ANY_SHAPE
from gkdsl.syntax.parser import SyntaxTree
from gkdsl.syntax.tokens import Brackets, Token, TokenContext, tokenize
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.sources import SourceFile
from gkdsl.workspace.workspace import Workspace


class Document(NamedTuple):
    """A parsed source file, with its workspace."""

    workspace: Workspace
    file: SourceFile
    tree: SyntaxTree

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
        """The last record that starts at or before an offset."""
        above = self._above(offset)
        return next((one for one in self.records if one.declaration is above), None)

    def unit(self, record: Declared) -> Unit | None:
        catalog = self.catalog
        return unit_of(catalog, record.key) if is_in_effect(catalog, record) else None

    def tokens_around(self, offset: int) -> list[Token]:
        """The tokens of the record above an offset, and on to the end of the offset's line."""
        above = self._above(offset)
        start, end = (above.span.start, above.span.end) if above else (0, 0)
        line_end = self.source.text.find("\n", max(end, offset)) + 1 or len(self.source.text)
        return list(tokenize(Span(self.source, start, line_end)))

    def _above(self, offset: int) -> Declaration | None:
        found = self.tree.declarations
        number = bisect_right(found, offset, key=lambda one: one.span.start)
        return found[number - 1] if number else None


def is_in_effect(catalog: Catalog, record: Declared) -> bool:
    """Whether no other declaration of its id wins over it."""
    return catalog.names.find(record.key) is record


def mentions_in(catalog: Catalog, record: Declared) -> list[Mention]:
    return catalog.mentions(record.key) if is_in_effect(catalog, record) else []


def is_fully_readable(catalog: Catalog, unit: Unit) -> bool:
    """Whether every line that a unit depends on can be read. If not, its cost would mislead."""
    return not any(one.record.faulty for one in catalog.with_references([unit]))


def unit_of(catalog: Catalog, key: Key) -> Unit | None:
    """A record's unit, or None if a mistake stops it being worked out."""
    try:
        return catalog.unit(key, Unit)
    except DiagnosticError:
        return None


class ExpectedArguments(NamedTuple):
    """What an item takes, in the brackets that the cursor is in."""

    named: dict[str, Shape]
    required: tuple[str, ...]
    given: set[str]
    positional: str  # the argument that a value with no name would be here, if any

    def shape(self, name: str) -> Shape | None:
        shape = self.named.get(american(name) or self.positional)
        return shape.entry if isinstance(shape, ListShape) else shape


class Cursor(NamedTuple):
    """A place in a document, and what the schema expects there."""

    document: Document
    token: Token  # the one that it touches, or else an empty `word`
    record: Declared | None

    @classmethod
    def at(cls, document: Document, offset: int) -> "Cursor":
        tokens = document.tokens_around(offset)
        # A `?` is waiting to be replaced.
        tokens = [t._replace(kind="word") if t.span.text == "?" else t for t in tokens]
        touched = (t for t in tokens if t.kind != "mark" and t.span.start <= offset <= t.span.end)
        token = next(touched, None) or next(t for t in tokens if t.span.start >= offset)
        if token.kind in ("mark", "end") or token.span.start > offset:
            token = Token("word", Span(document.source, offset, offset), token.context)
        return cls(document, token, document.record_at(offset))

    @property
    def context(self) -> TokenContext:
        return self.token.context

    @property
    def expects_a_value(self) -> bool:
        """Whether something must come next on this very line."""
        part, words, *_ = context = self.context
        if part == "value":
            return context.starts_a_value and context.after != "\n"
        return words[-1:] == ("extends",) or words in (("game",), *((verb,) for verb in VERBS))

    @property
    def kind(self) -> Kind | None:
        return self.document.catalog.kind(self.record.kind) if self.record else None

    @property
    def verb(self) -> str:
        """The verb, such as `add`, of the edit that the cursor is in."""
        return self.context.words[0] if len(self.context.words) > 1 else ""

    @property
    def field(self) -> str:
        """The name of the field that the cursor is in."""
        return american(self.context.words[-1]) if self.context.words else ""

    def expected(self) -> tuple[Shape | None, ExpectedArguments | None]:
        """The shape of one value here, and the arguments of the item that this is inside."""
        shape = self.kind.fields.get(self.field) if self.kind else None
        shape, arguments = shape.entry if isinstance(shape, ListShape) else shape, None
        for brackets in self.context.brackets:
            arguments = self._arguments(shape, brackets) if isinstance(shape, ItemShape) else None
            shape = arguments.shape(brackets.name) if arguments else None
        return shape, arguments

    def _arguments(self, shape: ItemShape, brackets: Brackets) -> ExpectedArguments | None:
        assert self.record
        with suppress(DiagnosticError):
            catalog = self.document.catalog
            reader = catalog.reader(catalog.record(self.record.key))
            item = ItemText.of(brackets.head, shape, reader)
            signature, key = item.signature, item.key
            allowed = shape.named_for(key[0]) if key and not shape.signature_rule else None
            names = [name for name in signature.named if allowed is None or name in allowed]
            named = {name: shape.parts.get(name, ANY_SHAPE) for name in names if name != "kind"}
            if shape.nests and self.verb:
                named[WITHIN] = shape
            words = list(map(american, brackets.words))
            if (own := american(self.token.span.text.lower())) in words:
                words.remove(own)
            given = {*words, *(argument.name for argument in item.arguments)}
            flags = sum(isinstance(named.get(word), SwitchShape) for word in words)
            free = [name for name in signature.in_order if name not in given]
            place = max(0, brackets.unnamed - flags)
            positional = next(iter(free[place:]), shape.rest if shape.rest in named else "")
            given.update(free[:place])
            return ExpectedArguments(named, signature.required, given, positional or "")
        return None
