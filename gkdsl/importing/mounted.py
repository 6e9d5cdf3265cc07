"""A second sheet with a row for each line of a list, as a card's table has them."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from gkdsl.importing import headers
from gkdsl.importing.cells import Fields
from gkdsl.importing.drafts import Draft, Row
from gkdsl.importing.headers import Meaning, Meanings, plain
from gkdsl.importing.vocabulary import Vocabulary
from gkdsl.importing.worksheet import BadCell
from gkdsl.model.diagnostic import Later, did_you_mean
from gkdsl.model.shape import (
    ItemShape,
    Kind,
    ListShape,
    OwnSheet,
    Shape,
)
from gkdsl.model.wording import quoted
from gkdsl.syntax import writer

OWNER = "owner"


class Mounting(NamedTuple):
    """`field` is a list of `owner`, whose entries are a `line` and name a `part`."""

    owner: Kind
    field: str
    part: Kind
    line: ItemShape
    options: OwnSheet

    @property
    def line_fields(self) -> Mapping[str, Shape]:
        taken = (self.line.head, "name", *self.part.fields)
        return {name: shape for name, shape in self.line.parts.items() if name not in taken}

    def meanings(self) -> Meanings:
        found = headers.meanings({**self.part.fields, **self.line_fields}, ["name"])
        found |= {plain(self.part.name + end): Meaning(("name",)) for end in ("", "name", "id")}
        owners = (plain(self.owner.name + end) for end in ("", "name", "id"))
        return found | dict.fromkeys([*owners, "unit"], Meaning((OWNER,)))


def mountings(kind: Callable[[str], Kind], names: Iterable[str]) -> list[Mounting]:
    return [
        Mounting(owner, name, kind(shape.reference.kinds[0]), shape.entry, shape.sheet.own_sheet)
        for owner in map(kind, names)
        for name, shape in owner.fields.items()
        if isinstance(shape, ListShape) and isinstance(shape.entry, ItemShape)
        if shape.reference and shape.sheet.own_sheet
    ]


class Mounter:
    """Adds each row to its owner. Rows with the same name and figures share one new record."""

    def __init__(
        self,
        mounting: Mounting,
        drafts: list[Draft],
        words: Vocabulary,
        is_legal: Callable[[str, str, str], bool],
    ) -> None:
        self.parts: dict[str, Draft] = {}
        self._mounting, self._words = mounting, words
        self._is_legal = partial(is_legal, mounting.part.name)
        self._options = mounting.options
        self._pool_label = re.compile(rf"\b{re.escape(self._options.pool_label)}\b", re.IGNORECASE)
        self._owners: dict[str, list[Draft]] = {}
        owners = [draft for draft in drafts if draft.kind == mounting.owner.name]
        for draft in owners:
            self._owners.setdefault(plain(draft.name or draft.id), []).append(draft)
        self._by_id = {draft.id: draft for draft in owners}

    def add(self, rows: Iterable[Row]) -> None:
        name = ""
        pools = []
        for row in rows:
            # An empty cell is under a merged one.
            name = row.text(OWNER) or name
            with row.reporting(OWNER):
                owner = self._owner(name)
                owner.comments += row.comments()
                if self._pool_label.search(row.text("name")):
                    pools.append((row, owner))
                    continue
                with row.reporting("name"):
                    self._append(owner, self._mounting.field, self._line(row), row)
        for row, owner in pools:
            with row.reporting("name"):
                self._append(owner, self._options.pool, self._pool(row, owner), row)

    def _owner(self, name: str) -> Draft:
        found = self._owners.get(plain(name), [])
        exactly = [draft for draft in found if draft.name == name]
        if len(exactly) != 1 and name in self._by_id:
            return self._by_id[name]
        if len(found := exactly or found) == 1:
            return found[0]
        kind = self._mounting.owner
        if found:
            hint = "Give them an `id` column, and use the id here."
            raise BadCell(f"Several {kind.plural} are called {quoted(name)}.", hint)

        def names() -> list[str]:
            return [draft.name or draft.id for draft in self._by_id.values()]

        message = f"No {kind.name} in this import is called {quoted(name)}."
        raise BadCell(message, Later(lambda: did_you_mean(name, names())))

    def _append(self, owner: Draft, field: str, line: str, row: Row) -> None:
        lines = [other for other in owner.fields.get(field, ()) if other != "none"]
        owner.fields[field] = [*lines, line]
        owner.own_rows[field, len(lines)] = row

    def _line(self, row: Row) -> str:
        given, _ = row.fields(self._mounting.line_fields, self._words, self._is_legal)
        arguments = {name: value for name, [value] in given.items() if value != "none"}
        count = arguments.pop("count", "1")
        if not count.isdigit() or count == "0":
            message = f"The count must be a whole number from 1, not `{count}`."
            row.problems.error("bad-cell", message, row.place("count"))
            count = "1"
        figures, columns = row.fields(self._mounting.part.fields, self._words, self._is_legal)
        rest = self._mounting.line.rest or ""
        extras = [extra for extra in figures.pop(rest, []) if extra != "none"]
        if not (id_ := self._known_part(row, figures)):
            own = [extra for extra in extras if extra not in self._options.line_only]
            figures |= {rest: own} if own else {}
            draft = Draft(self._mounting.part.name, "", None, row, None, figures, columns)
            id_, extras = self._new_part(row, draft), [e for e in extras if e not in own]
        named = (f"{name}: {value}" for name, value in arguments.items())
        return writer.item(id_, int(count), [*named, *extras])

    def _known_part(self, row: Row, figures: Fields) -> str | None:
        """A row with no figures means the record of that name."""
        name, mounting = row.text("name"), self._mounting
        if not name:
            hint = "Write `?` if its name is not known."
            raise BadCell(f"This row names no {mounting.part.name}.", hint)
        if any(values != ["none"] for values in figures.values()):
            return None
        assert mounting.line.reference
        key = self._words.find(name, [mounting.line.reference])
        return name if name == "?" else key and key[1]

    def _new_part(self, row: Row, draft: Draft) -> str:
        name = row.text("name")
        same = repr((name, sorted(draft.fields.items())))
        if same not in self.parts:
            draft.id = self._words.new_id(draft.kind, name, self._words.catalog.names.__contains__)
            draft.name = name
            self.parts[same] = draft
        return self.parts[same].id

    def _pool(self, row: Row, owner: Draft) -> str:
        given, _ = row.fields(self._mounting.line_fields, self._words, self._is_legal)
        lines = owner.fields.get(self._mounting.field, ())
        amount, part, options = self._options.amount, self._mounting.part.name, self._options
        dry = {re.sub(r"^\d+ x |\(.*", "", line) for line in lines if f"{amount}:" not in line}
        if len(dry) != 1:
            hint = f"Leave the {amount.title()} of just that {part} empty"
            hint += f", or use an `{options.pool}` column."
            raise BadCell(f"It is not clear which {part} this {options.pool_label} is for.", hint)
        return writer.item(dry.pop(), None, given.get(amount, ["?"]))
