"""Declarations to records: follows `extends`, parents first, and only as records are asked for."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from gkdsl.model import limits
from gkdsl.model.declaration import Declaration
from gkdsl.model.diagnostic import Diagnostic, DiagnosticList
from gkdsl.model.hints import source_advice
from gkdsl.model.record import Mention, Record
from gkdsl.model.shape import ItemShape, Key, Kind, ListShape, ReferenceShape, Shape, SwitchShape
from gkdsl.model.wording import titled
from gkdsl.resolve.declarations import Declared
from gkdsl.resolve.fields import FieldResolver
from gkdsl.resolve.memo import Memo
from gkdsl.resolve.names import SymbolTable
from gkdsl.resolve.values import ValueReader


def references(record: Record) -> Iterator[Key]:
    """The records that a record extends or names in its fields."""
    if record.parent:
        yield record.parent.key
    for name, shape in _fields_that_may_refer(record.kind):
        if value := record.value(name):
            yield from _references_in(value, shape)


@cache
def _fields_that_may_refer(kind: Kind) -> list[tuple[str, Shape]]:
    shapes = SwitchShape, ReferenceShape, ListShape, ItemShape
    return [(name, shape) for name, shape in kind.fields.items() if isinstance(shape, shapes)]


def _references_in(value: Any, shape: Shape | None, kind: str | None = None) -> Iterator[Key]:
    match shape if value else None:
        case SwitchShape(uses=uses) if uses:
            yield uses
        case ReferenceShape(kinds=kinds):
            yield kind or kinds[0], value
        case ListShape(entry=entry_shape):
            for entry in value:
                yield from _references_in(entry, entry_shape)
        case ItemShape(head=head, parts=parts):
            for name, inner in value.items():
                head_kind = value.get("kind") if name == head else None
                yield from _references_in(inner, parts.get(name), head_kind)


class RecordResolver:
    """One game's records, each resolved when it is first asked for."""

    def __init__(
        self,
        names: SymbolTable,
        kind: Callable[[str], Kind],
        memo: Memo,
        adjust: Callable[[Record], Record] | None = None,
    ) -> None:
        """`adjust` may change each record before anything uses or extends it."""
        self._names, self._kind, self._memo, self._adjust = names, kind, memo, adjust
        self._fields = FieldResolver(names, self.get, memo)

    def get(self, key: Key) -> Record:
        declared = self._names.find(key)
        assert declared, key
        return self._memo.ask(self._resolve, declared)

    def mentions(self, key: Key) -> list[Mention]:
        """Every place where a record's own source names a record."""
        record, found = self.get(key), []
        if record.base and record.declaration.parent:
            found.append(Mention(record.base.key, record.declaration.parent.span))
        with self._memo.collecting(DiagnosticList()):
            results = self._fields.fill(_blank_copy(record, record.declaration), complete=True)
        return found + [
            Mention(key, line.place(at)) for line, read in results for key, at in read.mentions
        ]

    def read_again(
        self, record: Record, declaration: Declaration
    ) -> tuple[Record, list[Diagnostic]]:
        """The record as it would be with other lines of its own, and what is wrong with those."""
        again, found = _blank_copy(record, declaration), DiagnosticList()
        with self._memo.collecting(found):
            self._fields.fill(again, bool(record.base) == bool(declaration.parent))
        return again, found.all

    def reader(self, record: Record) -> ValueReader:
        """A reader for values that are to go in this record."""
        return ValueReader(self._names, self.get, record.layer.rank)

    def _resolve(self, declared: Declared) -> Record:
        self._memo.depend_on(declared.id)
        declaration, id_ = declared.declaration, declared.id
        title = "" if declaration.name else titled(id_)
        record = Record(self._kind(declared.kind), id_, title, declaration, declared.layer)
        if base := self._base(declared) if declaration.parent else None:
            record.depth = base.depth + 1
            if record.depth <= limits.VARIANT_DEPTH:
                _inherit(record, base)
            elif base.depth == limits.VARIANT_DEPTH:
                message = f"Variants can be at most {base.depth} deep, and `{id_}` is deeper."
                self._memo.error("limit", message, record.span)
        if name := declaration.name:
            record.name = name.text
            if not name.text.strip() or len(name.text) > limits.NAME_LENGTH:
                message = f"A name must have from 1 to {limits.NAME_LENGTH} characters."
                self._memo.error("limit", message, name.span, "Longer text goes in `notes`.")
        complete = not declaration.broken and bool(record.base) == bool(declaration.parent)
        self._fields.fill(record, complete)
        if not declaration.parent and (replaced := self._names.find(declared.key, declared.layer)):
            self._keep(record, replaced)
        return self._adjust(record) if self._adjust else record

    def _keep(self, record: Record, replaced: Declared) -> None:
        """A rule goes with its id, so a record that is only priced or worded anew still has it."""
        for name, shape in record.kind.fields.items():
            if shape.is_kept and name not in record.given:
                old = self._memo.ask(self._resolve, replaced).values
                record.values |= {name: old[name]} if name in old else {}

    def _extended(self, declared: Declared) -> Declared | None:
        """The declaration that this one extends. For its own id, that is in a lower layer."""
        if not (parent := declared.declaration.parent):
            return None
        key = declared.kind, parent.text
        below = self._names.find(key, below=declared.layer) if key == declared.key else None
        may_be_missing = key == declared.key and not self._names.is_complete
        return below or (None if may_be_missing else self._names.find(key))

    def _base(self, declared: Declared) -> Record | None:
        parent, extended = declared.declaration.parent, self._extended(declared)
        assert parent
        if extended is None:
            if not self._names.is_excused(parent.text):
                error = self._names.unknown(parent, (declared.kind,), declared.id)
                self._memo.add(error.diagnostic)
            return None
        chain, cycle = self._unresolved_chain(declared)
        if cycle and cycle[-1] is declared:
            ids = [member.id for member in cycle]
            path = " → ".join([*ids, ids[0]] if len(ids) < 9 else [*ids[:4], "…", ids[-1], ids[0]])
            on_a_form = "One of them must not be a variant."
            hint = source_advice("Remove `extends` from one of them.", on_a_form=on_a_form)
            self._memo.error("cycle", f"`{ids[0]}` extends itself: {path}.", parent.span, hint)
            return None
        # From the top down, so that a long chain of variants needs no deep recursion.
        for ancestor in reversed(chain[2 : chain.index(cycle[-1]) + 1] if cycle else chain[2:]):
            self._memo.ask(self._resolve, ancestor)
        return self._memo.ask(self._resolve, extended)

    def _unresolved_chain(self, start: Declared) -> tuple[list[Declared], list[Declared]]:
        """A record with its unresolved ancestors, and any cycle that they end in.

        A cycle starts at its first declaration, so it is cut at the same place whoever asks.
        """
        seen = {start: None}
        declared = self._extended(start)
        while declared and declared not in seen and not self._memo.knows(self._resolve, declared):
            seen[declared] = None
            declared = self._extended(declared)
        chain = list(seen)
        if declared is None or declared not in seen:
            return chain, []
        cycle = chain[chain.index(declared) :]
        first = cycle.index(self._names.first(cycle))
        return chain, cycle[first:] + cycle[:first]


def _blank_copy(record: Record, declaration: Declaration) -> Record:
    again = Record(record.kind, record.id, record.name, declaration, record.layer)
    if record.base:
        _inherit(again, record.base)
    return again


def _inherit(record: Record, base: Record) -> None:
    fields, amends = record.kind.fields, base.id == record.id
    record.base, record.faulty = base, base.faulty
    record.values = {n: value for n, value in base.values.items() if amends or fields[n].inherited}
    if amends:
        record.name, record.parent, record.amended = base.name, base.parent, True
    else:
        record.parent = base


def reachable(start: Iterable[Key], following: Callable[[Key], Iterable[Key]]) -> Iterator[Key]:
    """Each record of `start`, and each that they lead to however far down, once."""
    waiting = list(dict.fromkeys(start))
    seen = set(waiting)
    for key in waiting:
        yield key
        waiting += (fresh := [one for one in dict.fromkeys(following(key)) if one not in seen])
        seen.update(fresh)
