"""A second sheet with a row for each line of a list: a vehicle's weapons, as its card has them."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from gkdsl.importing import headers
from gkdsl.importing.cells import Fields
from gkdsl.importing.drafts import Draft, Row
from gkdsl.importing.headers import Meaning, Meanings, plain
from gkdsl.importing.vocabulary import Vocabulary
from gkdsl.importing.worksheet import BadCell
from gkdsl.model.diagnostic import did_you_mean
from gkdsl.model.record import Kind, Schema
from gkdsl.model.wording import quoted
from gkdsl.syntax import writer

OWNER = "owner"
_BIN = re.compile(r"\s*\bammo bin\b", re.IGNORECASE)


class Mounting(NamedTuple):
    """For Gear Krieg, `owner` is the vehicle, `field` its `weapons`, and `part` the weapon."""

    owner: Kind
    field: str
    part: Kind

    @property
    def line_fields(self) -> dict[str, Schema]:
        line = self.owner.fields[self.field]["items"]["properties"]
        return {k: v for k, v in line.items() if k not in ("id", "name", *self.part.fields)}

    def meanings(self) -> Meanings:
        found = headers.meanings(self.part.fields | self.line_fields, ["name"])
        found |= {plain(self.part.name + end): Meaning(("name",)) for end in ("", "name", "id")}
        owners = (plain(self.owner.name + end) for end in ("", "name", "id"))
        return found | dict.fromkeys([*owners, "unit"], Meaning((OWNER,)))


def mountings(kind: Callable[[str], Kind], names: Iterable[str]) -> list[Mounting]:
    return [
        Mounting(owner, name, kind(schema["items"]["properties"]["id"]["x-ref"][0]))
        for owner in map(kind, names)
        for name, schema in owner.fields.items()
        if "x-own-sheet" in schema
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
        self._options = mounting.owner.fields[mounting.field]["x-own-sheet"]
        self._owners: dict[str, list[Draft]] = {}
        owners = [draft for draft in drafts if draft.kind == mounting.owner.name]
        for draft in owners:
            self._owners.setdefault(plain(draft.name or draft.id), []).append(draft)
        self._by_id = {draft.id: draft for draft in owners}

    def add(self, rows: Iterable[Row]) -> None:
        name = ""
        bins = []
        for row in rows:
            # An empty cell is under a merged one.
            name = row.text(OWNER) or name
            with row.reporting(row.place(OWNER)):
                owner = self._owner(name)
                owner.comments += row.comments()
                if _BIN.search(row.text("name")):
                    bins.append((row, owner))
                    continue
                with row.reporting(row.place("name")):
                    self._append(owner, self._mounting.field, self._line(row), row)
        for row, owner in bins:
            with row.reporting(row.place("name")):
                self._append(owner, self._options["bins"], self._bin(row, owner), row)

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
        names = (draft.name or draft.id for draft in list(self._by_id.values())[:1000])
        message = f"No {kind.name} in this import is called {quoted(name)}."
        raise BadCell(message, did_you_mean(name, names))

    def _append(self, owner: Draft, field: str, line: str, row: Row) -> None:
        lines = [other for other in owner.fields.get(field, ()) if other != "none"]
        owner.fields[field] = [*lines, line]
        owner.places[field] = owner.places[field] if lines else row.place()
        owner.places[f"{field}[{len(lines)}]"] = row.place()

    def _line(self, row: Row) -> str:
        given, _ = row.fields(self._mounting.line_fields, self._words, self._is_legal)
        arguments = {name: value for name, [value] in given.items() if value != "none"}
        count = arguments.pop("count", "1")
        if not count.isdigit() or count == "0":
            message = f"The count must be a whole number from 1, not `{count}`."
            row.problems.error("bad-cell", message, row.place("count"))
            count = "1"
        figures, places = row.fields(self._mounting.part.fields, self._words, self._is_legal)
        traits = [trait for trait in figures.pop("traits", []) if trait != "none"]
        if not (id_ := self._known_part(row, figures)):
            own = [trait for trait in traits if trait not in self._options["line-traits"]]
            figures |= {"traits": own} if own else {}
            draft = Draft(self._mounting.part.name, "", None, row.place(), None, figures, places)
            id_, traits = self._new_part(row, draft), [t for t in traits if t not in own]
        named = (f"{name}: {value}" for name, value in arguments.items())
        return writer.item(id_, int(count), [*named, *traits])

    def _known_part(self, row: Row, figures: Fields) -> str | None:
        """A row with no figures means the record of that name."""
        name, mounting = row.text("name"), self._mounting
        if not name:
            hint = "Write `?` if its name is not known."
            raise BadCell(f"This row names no {mounting.part.name}.", hint)
        if any(values != ["none"] for values in figures.values()):
            return None
        head = mounting.owner.fields[mounting.field]["items"]["properties"]["id"]
        key = self._words.find(name, [head])
        return name if name == "?" else key and key[1]

    def _new_part(self, row: Row, draft: Draft) -> str:
        name = row.text("name")
        same = repr((name, sorted(draft.fields.items())))
        if same not in self.parts:
            draft.id = self._words.new_id(draft.kind, name, self._words.catalog.names.__contains__)
            draft.name = name
            draft.places = {n: row.place(n) for n in self._mounting.part.required} | draft.places
            self.parts[same] = draft
        return self.parts[same].id

    def _bin(self, row: Row, owner: Draft) -> str:
        given, _ = row.fields(self._mounting.line_fields, self._words, self._is_legal)
        lines = owner.fields.get(self._mounting.field, ())
        dry = {re.sub(r"^\d+ x |\(.*", "", line) for line in lines if "ammo:" not in line}
        if len(dry) != 1:
            hint = "Leave the Ammo of just that weapon empty, or use an `ammo_bins` column."
            raise BadCell("It is not clear which weapon this ammo bin is for.", hint)
        return writer.item(dry.pop(), None, given.get("ammo", ["?"]))
