"""The lists whose entries may be the rows of a second sheet, as a card's table has them."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from gkdsl.importing.layout import headers
from gkdsl.importing.layout.headers import Meaning, Meanings, plain
from gkdsl.model.shape import ItemShape, Kind, ListShape, OwnSheet, Shape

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
        found.setdefault(plain(self.field), Meaning(("name",)))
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
