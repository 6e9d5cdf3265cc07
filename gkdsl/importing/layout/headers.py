"""What a header means: by our field names, by the labels printed on a card, or by `--map`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

from gkdsl.importing.cells.text import UNIT, unit_named, without_marks
from gkdsl.importing.files.csv_files import HEADER_ROWS
from gkdsl.importing.files.worksheet import Raw, Worksheet, one_line
from gkdsl.model.numbers import alike
from gkdsl.model.shape import (
    FiguresShape,
    ItemShape,
    Kind,
    ListShape,
    OwnSheet,
    QuantityShape,
    ReferenceShape,
    Shape,
)
from gkdsl.model.wording import american
from gkdsl.schema.shapes import FREE
from gkdsl.schema.spreadsheet import NOT_DATA, parts_of

# Units that no field takes. They are known so that their figures are not taken for ours.
_FOREIGN = r"inch(?:es)?|ins?|ft|feet|yds?|yards|knots|kn|m/s|hp|kw|cwt|rm|usd|[$£€¥%]"
_UNIT = re.compile(rf"(?<![\w/])(?:in (?=\S))?({UNIT}|{_FOREIGN})\.?(?![\w/])")
_AFTER = re.compile(rf"(.+?)[ ,/]+((?:in )?(?:{UNIT}|{_FOREIGN})\.?)")
_GARBLED_BOM = "ï»¿"  # where a program has opened a UTF-8 file as Latin-1
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
OWNER = "owner"


class Meaning(NamedTuple):
    """Most columns hold one field. `Movement` holds two, and `armor_light` a part of one."""

    fields: tuple[str, ...]  # none, for a column that the user does not want
    part: str | None = None
    entry: str | None = None  # `ROF` holds the rating of one entry of a list
    shape: Shape = FREE
    unit: str = ""
    remark: str = ""
    rank: int = 0  # of two columns for one field, the higher is read

    @property
    def bare(self) -> "Meaning":
        """The same for all the headers of one thing."""
        return Meaning(self.fields, self.part, self.entry)

    @property
    def units(self) -> list[str]:
        """Those that its cells can be in."""
        shape = self.shape
        parts = shape.parts.values() if isinstance(shape, FiguresShape) else [shape]
        return [unit for p in parts if isinstance(p, QuantityShape) for unit in alike(p.unit)]


LOOSE, MAPPED = -1, 1
Meanings = dict[str, Meaning]


def plain(header: object) -> str:
    text = (
        str(header).casefold().removeprefix(_GARBLED_BOM).replace("&", "and").replace("#", "count")
    )
    return american(re.sub(r"[^\w$£€¥%]|_", "", text))


def meanings(fields: Mapping[str, Shape], own: Iterable[str] = ()) -> Meanings:
    found = {plain(name): Meaning((name,)) for name in own}
    found |= {plain(name): Meaning((name,), shape=shape) for name, shape in fields.items()}
    shared = defaultdict(list)
    for name, shape in fields.items():
        whole = Meaning((name,), shape=shape)
        for label in (name, *shape.sheet.labels):
            found.setdefault(plain(label), whole)
            found |= {plain(label + part): whole._replace(part=part) for part in parts_of(shape)}
        for label, part in shape.sheet.part_labels.items():
            found.setdefault(plain(label), whole._replace(part=part))
            found.setdefault(plain(name + label), whole._replace(part=part))
        for label, id_ in shape.sheet.rating_columns.items():
            found.setdefault(plain(label), whole._replace(entry=id_))
        if label := shape.sheet.shared_column:
            shared[label].append(name)
    for label, names in shared.items():
        both = Meaning(tuple(names), shape=fields[names[-1]])
        found |= dict.fromkeys([plain(label), plain("".join(names))], both)
    for name, shape in fields.items():
        column = found[plain(shape.sheet.shared_column if shape.sheet.shared_default else name)]
        for label in shape.sheet.loose_labels:
            found.setdefault(plain(label), column._replace(rank=LOOSE))
        for part in parts_of(shape) if shape.sheet.shared_default else ():
            for label in (shape.sheet.shared_column, *shape.sheet.loose_labels):
                for words in (label + part, part + label):
                    found.setdefault(plain(words), Meaning((name,), part, shape=shape))
    return found


def same_row(kind: Kind, kinds: Callable[[str], Kind]) -> tuple[str, Mapping[str, Shape]]:
    """A field whose record may be given in the same row, and that record's fields."""
    for name, shape in kind.fields.items():
        if shape.sheet.same_row and isinstance(shape, ReferenceShape):
            inner = kinds(shape.kinds[0]).fields
            return name, {key: field for key, field in inner.items() if key not in kind.fields}
    return "", {}


@cache
def parent_shape(kind: Kind) -> Shape:
    """Of the column `extends`."""
    return ReferenceShape(checks={}, sheet=FREE.sheet, kinds=(kind.name,), spellings={})


def of_kind(kind: Kind, kinds: Callable[[str], Kind]) -> Meanings:
    own = ("id", "name", "extends", *NOT_DATA)
    found = meanings(same_row(kind, kinds)[1]) | meanings(kind.fields, own)
    for alias in (kind.name, f"{kind.name} name", "unit", "unit name"):
        found.setdefault(plain(alias), Meaning(("name",)))
    for alias in ("designation", "model"):
        found.setdefault(alias, Meaning(("name",), rank=LOOSE))
    return found


def mapped(known: Meanings, pairs: Mapping[str, str]) -> Meanings:
    """With the user's own headers, where this sort of sheet has their fields."""
    found = dict(known)
    for header, field in pairs.items():
        if meaning := meaning_of(field, known) if field else Meaning(()):
            unit = meaning.unit or next(iter(units_in(header.lower())), "")
            fits = unit_named(unit.rpartition(" ")[2]) in meaning.units
            found[plain(header)] = meaning._replace(unit=unit if fits else "", rank=MAPPED)
    return found


def units_in(text: str) -> list[str]:
    return [unit for unit in _UNIT.findall(text.replace("_", " ")) if unit != "in" or text == "in"]


def meaning_of(header: Raw, known: Meanings) -> Meaning | None:
    """`Mass (kg)`, `Mass in kg` and `mass_kg` have a unit, and `Mass (loaded)` has a remark."""
    text = one_line(header)[:100]
    label, marks = without_marks(text)
    if found := known.get(plain(text)) or known.get(plain(label)):
        return found._replace(remark=" ".join(marks)) if marks and found.rank != MAPPED else found
    label = normalize("NFKC", label).lower().replace("_", " ").rstrip(":")
    inside, label = _BRACKETS.findall(label), _BRACKETS.sub("", label).strip()
    if plain(label) not in known and (after := _AFTER.fullmatch(label)):
        label, inside = after[1], [after[2], *inside]
    if not (found := known.get(plain(label))):
        return None
    units = [unit for words in inside for unit in units_in(words)]
    words = (_UNIT.sub("", one) if units_in(one) else one for one in inside)
    parts = found.shape.parts if isinstance(found.shape, FiguresShape) else {}
    filler = {word for shape in (found.shape, *parts.values()) for word in shape.sheet.filler}
    left = [word for one in words if (word := one.strip(" ,;/")) not in (*filler, "")]
    if [plain(word) for word in left] == [plain("".join(parts_of(found.shape)))]:
        left = []  # `Ground (combat/top)`
    elif left and (part := known.get(plain(label + left[0]))):
        found, left = part, left[1:]
    return found._replace(unit=" or ".join(units), remark=", ".join([*left, *marks]))


def headers_in(row: Sequence[Raw], known: Meanings) -> set[Meaning]:
    found = (meaning_of(cell, known) for cell in row[:200] if cell != "")
    return {meaning.bare for meaning in found if meaning}


def recognised(row: Sequence[Raw], known: Meanings) -> int:
    return len(headers_in(row, known))


def header_row(sheet: Worksheet, known: Meanings) -> int | None:
    counts = [recognised(row, known) for row in sheet.rows[:HEADER_ROWS]]
    return counts.index(max(counts)) if max(counts, default=0) >= 2 else None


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
        found = meanings({**self.part.fields, **self.line_fields}, ["name"])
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
