"""Which column is which: by our field names, or by the labels printed on a card."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from gkdsl.importing.delimited import HEADER_ROWS
from gkdsl.importing.worksheet import Raw, Worksheet
from gkdsl.model.diagnostic import Later, Reporter, did_you_mean
from gkdsl.model.shape import (
    Kind,
    ReferenceShape,
    Shape,
)
from gkdsl.model.wording import quoted
from gkdsl.schema.shapes import FREE
from gkdsl.schema.spreadsheet import CALCULATED, DERIVED, PACK, parts_of
from gkdsl.syntax.spelling import american

_UNIT = re.compile(r"(.+?)[\s_]*[(\[]?\b(km/h|kph|mph|km|mi|kg|m|t)\b[)\]]?", re.IGNORECASE)


class Meaning(NamedTuple):
    """Most columns hold one field. `Movement` holds two, and `armor_light` a part of one."""

    fields: tuple[str, ...]
    part: str | None = None
    entry: str | None = None  # `ROF` holds the rating of one entry of a list
    unit: str = ""


class SheetColumn(NamedTuple):
    number: int
    header: str
    meaning: Meaning | None


Meanings = dict[str, Meaning]


def plain(header: object) -> str:
    text = str(header).casefold().replace("&", "and").replace("#", "count")
    return american(re.sub(r"[\W_]", "", text))


def meanings(fields: Mapping[str, Shape], own: Iterable[str] = ()) -> Meanings:
    found = {plain(name): Meaning((name,)) for name in (*own, *fields)}
    shared = defaultdict(list)
    for name, shape in fields.items():
        labels = [name, *shape.sheet.labels]
        for label in labels:
            found.setdefault(plain(label), Meaning((name,)))
            found |= {plain(label + part): Meaning((name,), part) for part in parts_of(shape)}
        for label, part in shape.sheet.part_labels.items():
            found.setdefault(plain(label), Meaning((name,), part))
        for label, id_ in shape.sheet.rating_columns.items():
            found.setdefault(plain(label), Meaning((name,), entry=id_))
        if label := shape.sheet.shared_column:
            shared[label].append(name)
    for label, names in shared.items():
        found |= dict.fromkeys([plain(label), plain("".join(names))], Meaning(tuple(names)))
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
    found = meanings(same_row(kind, kinds)[1])
    found |= meanings(kind.fields, ("id", "name", "extends", DERIVED, *CALCULATED, *PACK))
    for alias in (kind.name, f"{kind.name} name", "unit", "unit name"):
        found.setdefault(plain(alias), Meaning(("name",)))
    return found


def meaning_of(header: Raw, known: Meanings) -> Meaning | None:
    text = str(header).strip()[:100]
    if found := known.get(plain(text)):
        return found
    measured = _UNIT.fullmatch(text.replace("_", " "))
    found = known.get(plain(measured[1])) if measured else None
    return found._replace(unit=measured[2].lower()) if found and measured else None


def recognised(row: Sequence[Raw], known: Meanings) -> int:
    return len({meaning_of(cell, known) for cell in row[:200] if cell != ""} - {None})


def header_row(sheet: Worksheet, known: Meanings) -> int | None:
    counts = [recognised(row, known) for row in sheet.rows[:HEADER_ROWS]]
    return counts.index(max(counts)) if max(counts, default=0) >= 2 else None


def columns(sheet: Worksheet, row: int, known: Meanings, problems: Reporter) -> list[SheetColumn]:
    """Every column that has a header or any cell. One that is not understood is reported."""
    body, found = sheet.rows[row + 1 :], []
    seen: dict[object, str] = {}
    filled = {n for cells in body for n, cell in enumerate(cells) if str(cell).strip()}
    for number in sorted(filled | set(range(len(sheet.rows[row])))):
        header = (
            " ".join(str(sheet.rows[row][number]).split()) if number < len(sheet.rows[row]) else ""
        )
        meaning = meaning_of(header, known)
        place = sheet.place(row, number, header[:60])
        if meaning and meaning[:3] in seen:
            message = f"This column says the same thing as {quoted(seen[meaning[:3]])}."
            problems.error("duplicate-field", message, place, "Delete or rename one of them.")
        elif meaning:
            seen[meaning[:3]] = header
        elif header or number in filled:
            what = f"The column {quoted(header)} is not known" if header else "This has no header"
            fields = {name for meaning in known.values() for name in meaning.fields}
            hint = Later(partial(did_you_mean, header, fields))
            problems.warn("unknown-column", f"{what}, so it is kept only as comments.", place, hint)
        found.append(SheetColumn(number, header, meaning))
    return found
