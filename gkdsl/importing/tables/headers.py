"""What a table's headers mean, and which of its columns are read.

A header can be a field's name, a label as a card prints it, or one that the user has mapped.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

from gkdsl.importing.files import worksheet
from gkdsl.importing.files.worksheet import Cells, CellValue, Worksheet, column_letters, one_line
from gkdsl.importing.tables.notation import UNIT, unit_named, without_marks
from gkdsl.model.diagnostic import Reporter
from gkdsl.model.hints import Action, Hint, closest
from gkdsl.model.numbers import UNITS, compatible_units
from gkdsl.model.shape import (
    ChoiceShape,
    FiguresShape,
    ItemShape,
    Kind,
    ListShape,
    OwnSheet,
    QuantityShape,
    ReferenceShape,
    Shape,
)
from gkdsl.model.wording import american, choices, listed, quoted
from gkdsl.schema.shapes import ANY_SHAPE
from gkdsl.schema.spreadsheet import NOT_DATA, figure_names, game_figures, real_figure

# Units that no field takes. They are known so that their figures are not taken for ours.
_OTHER_UNITS = r"ft|feet|yds?|yards|knots|kn|hp|kw|cwt|rm|usd|[$£€¥%]"
_UNIT = re.compile(rf"(?<![\w/])(?:in (?=\S))?({UNIT}|{_OTHER_UNITS})\.?(?![\w/])")
_LABEL_AND_UNIT = re.compile(rf"(.+?)[ ,/]+((?:in )?(?:{UNIT}|{_OTHER_UNITS})\.?)")
_FIGURE_AND_UNIT = re.compile(rf"[0-9]\s?({UNIT})\b")
_GARBLED_BOM = "ï»¿"  # where a program has opened a UTF-8 file as Latin-1
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_SLASHED = re.compile(r"[^\W\d]*[. ]*[0-9]{1,2}/[0-9]{1,2}(?![0-9/])")
OWNER = "owner"  # in a list sheet, the column that says whose list a row is in
LOOSE, MAPPED = -1, 1  # the ranks of a vague label such as `Cost`, and of the user's own mapping
_MOST_NAMED, _MOST_HINTED = 12, 200


class ColumnMeaning(NamedTuple):
    """What a column holds.

    Most hold one field. `Movement` holds two, and `armor_light` a part of one.
    """

    fields: tuple[str, ...]  # none, for a column that the user does not want
    part: str | None = None  # one of the field's slashed figures
    entry: str | None = None  # `ROF` holds the rating of one entry of a list
    shape: Shape = ANY_SHAPE
    unit: str = ""
    remark: str = ""  # the rest of the header, such as the `loaded` of `Mass (loaded)`
    rank: int = 0  # of two columns for one field, the higher is read

    @property
    def target(self) -> "ColumnMeaning":
        """What the column fills. It is the same for all the headers of one thing."""
        return ColumnMeaning(self.fields, self.part, self.entry)

    @property
    def is_name_or_id(self) -> bool:
        return self.fields in (("name",), ("id",))

    @property
    def is_real(self) -> bool:
        """Whether it holds a real figure, from which the game works out its own."""
        return self.shape.sheet.is_real or (self.part or "") == real_figure(self.shape)

    @property
    def units(self) -> list[str]:
        """The units that its cells can be in."""
        shape = self.shape
        parts = shape.parts.values() if isinstance(shape, FiguresShape) else [shape]
        own_units = (part.unit for part in parts if isinstance(part, QuantityShape))
        return [unit for own in own_units for unit in compatible_units(own)]


KnownHeaders = dict[str, ColumnMeaning]  # by each header's `match_key`


def match_key(header: object) -> str:
    """A header or a name without case, spaces, punctuation or British spelling."""
    text = str(header).casefold().removeprefix(_GARBLED_BOM)
    text = text.replace("&", "and").replace("#", "count")
    return american(re.sub(r"[^\w$£€¥%]|_", "", text))


def field_meanings(fields: Mapping[str, Shape], own: Iterable[str] = ()) -> KnownHeaders:
    """The headers that these fields can have. `own` are columns that are not fields."""
    found = {match_key(name): ColumnMeaning((name,)) for name in own}
    for name, shape in fields.items():
        found[match_key(name)] = ColumnMeaning((name,), shape=shape)
    shared = defaultdict(list)
    for name, shape in fields.items():
        meaning = ColumnMeaning((name,), shape=shape)
        for label in (name, *shape.sheet.labels):
            found.setdefault(match_key(label), meaning)
            for part in figure_names(shape):
                found[match_key(label + part)] = meaning._replace(part=part)
        for label, part in shape.sheet.part_labels.items():
            found.setdefault(match_key(label), meaning._replace(part=part))
            found.setdefault(match_key(name + label), meaning._replace(part=part))
        for label, id_ in shape.sheet.rating_columns.items():
            found.setdefault(match_key(label), meaning._replace(entry=id_))
        if label := shape.sheet.shared_column:
            shared[label].append(name)
    for label, names in shared.items():
        both = ColumnMeaning(tuple(names), shape=fields[names[-1]])
        found |= dict.fromkeys([match_key(label), match_key("".join(names))], both)
    for name, shape in fields.items():
        column = found[match_key(shape.sheet.shared_column if shape.sheet.shared_default else name)]
        for label in shape.sheet.loose_labels:
            found.setdefault(match_key(label), column._replace(rank=LOOSE))
        for part in figure_names(shape) if shape.sheet.shared_default else ():
            for label in (shape.sheet.shared_column, *shape.sheet.loose_labels):
                for words in (label + part, part + label):
                    found.setdefault(match_key(words), ColumnMeaning((name,), part, shape=shape))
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
    """The shape of the column `extends`."""
    return ReferenceShape(checks={}, sheet=ANY_SHAPE.sheet, kinds=(kind.name,), spellings={})


def kind_meanings(kind: Kind, kinds: Callable[[str], Kind]) -> KnownHeaders:
    """The headers that a table of this kind's records can have."""
    found = field_meanings(same_row(kind, kinds)[1]) | _own_meanings(kind)
    for alias in (kind.name, f"{kind.name} name", "unit", "unit name"):
        found.setdefault(match_key(alias), ColumnMeaning(("name",)))
    for alias in ("designation", "model"):
        found.setdefault(alias, ColumnMeaning(("name",), rank=LOOSE))
    return found


@cache
def _own_meanings(kind: Kind) -> KnownHeaders:
    return field_meanings(kind.fields, ("id", "name", "extends", *NOT_DATA))


def with_real_figures(kind: Kind, known: KnownHeaders, sheet: Worksheet, row: int) -> KnownHeaders:
    """Adds a reference book's headers, if the table has a real figure. `Speed` is then real too."""
    real: KnownHeaders = {}
    for name, shape in kind.real_figures.items():
        field = kind.fields.get(name, shape)
        is_known = match_key(name) in known
        meaning = ColumnMeaning((name,), real_figure(field), shape=field, rank=LOOSE * is_known)
        labels = (*shape.sheet.labels, *([] if is_known else [name]))
        real |= dict.fromkeys(map(match_key, labels), meaning)
    wider = real | {key: one for key, one in known.items() if key not in real or one.rank != LOOSE}
    is_real = False
    for number, header in enumerate(sheet.rows[row][:200] if real else ()):
        if not (found := meaning_of(header, wider)):
            continue
        below = (str(one[number]).strip() for one in sheet.rows[row + 1 :] if one[number:])
        key = match_key(header)
        if isinstance(found.shape, ChoiceShape) and key in real:
            # `Origin` is a field of ours, but a book's has countries.
            if (words := {cell.lower() for cell in below} - {""}).isdisjoint(found.shape.spellings):
                wider[key] = real[key] if words else found
        elif (part := real_figure(found.shape)) and not found.part:
            if _have_units(below, found.units):
                wider[key], is_real = found._replace(part=part), True
        elif found.is_real:
            cells = list(below)
            usual = meaning_of(header, known)
            if not usual or usual.is_real:
                is_real |= any(cells)
            elif any(map(_SLASHED.match, cells)):  # a speed of `3/6` is the game's own
                wider = {key: one for key, one in wider.items() if one.target != found.target}
                wider |= {key: one for key, one in known.items() if key not in wider}
    return wider if is_real else known


def _have_units(cells: Iterable[str], units: list[str]) -> bool:
    """Whether there are figures, and every cell of them has one of these units."""
    found = (_FIGURE_AND_UNIT.findall(one[:200].lower()) for one in cells if re.search(r"\d", one))
    return {any(unit_named(unit) in units for unit in one) for one in found} == {True}


def with_mapped_headers(known: KnownHeaders, pairs: Mapping[str, str]) -> KnownHeaders:
    """Adds the user's own headers, where this kind of table has their fields."""
    found = dict(known)
    for header, field in pairs.items():
        if meaning := meaning_of(field, known) if field else ColumnMeaning(()):
            unit = meaning.unit or next(iter(units_in(header.lower())), "")
            fits = unit_named(unit.rpartition(" ")[2]) in meaning.units
            found[match_key(header)] = meaning._replace(unit=unit if fits else "", rank=MAPPED)
    return found


def units_in(text: str) -> list[str]:
    return [unit for unit in _UNIT.findall(text.replace("_", " ")) if unit != "in" or text == "in"]


def meaning_of(header: CellValue, known: KnownHeaders) -> ColumnMeaning | None:
    """Looks a header up, with or without its unit and its remark.

    `Mass (kg)`, `Mass in kg` and `mass_kg` have a unit, and `Mass (loaded)` has a remark.
    """
    text = one_line(header)[:100]
    label, marks = without_marks(text)
    if found := known.get(match_key(text)) or known.get(match_key(label)):
        return found._replace(remark=" ".join(marks)) if marks and found.rank != MAPPED else found
    label = normalize("NFKC", label).lower().replace("_", " ").rstrip(":")
    inside, label = _BRACKETS.findall(label), _BRACKETS.sub("", label).strip()
    if match_key(label) not in known and (after := _LABEL_AND_UNIT.fullmatch(label)):
        label, inside = after[1], [after[2], *inside]
    if not (found := known.get(match_key(label))):
        return None
    units = [unit for words in inside for unit in units_in(words)]
    words = (_UNIT.sub("", one) if units_in(one) else one for one in inside)
    parts = found.shape.parts if isinstance(found.shape, FiguresShape) else {}
    filler = {word for shape in (found.shape, *parts.values()) for word in shape.sheet.filler}
    left = [word for one in words if (word := one.strip(" ,;/")) not in (*filler, "")]
    if [match_key(word) for word in left] == [match_key("".join(game_figures(found.shape)))]:
        left = []  # `Ground (combat/top)`
    elif left and (part := known.get(match_key(label + left[0]))):
        found, left = part, left[1:]
    if units and not found.part and unit_named(units[0]) in found.units:
        found = found._replace(part=real_figure(found.shape))
    return found._replace(unit=" or ".join(dict.fromkeys(units)), remark=", ".join([*left, *marks]))


def headers_in(row: Cells, known: KnownHeaders) -> set[ColumnMeaning]:
    found = (meaning_of(cell, known) for cell in row[:200] if cell != "")
    return {meaning.target for meaning in found if meaning}


def header_count(row: Cells, known: KnownHeaders) -> int:
    """How many different known headers the row has."""
    return len(headers_in(row, known))


def header_row(sheet: Worksheet, known: KnownHeaders) -> int | None:
    """The number of the row with the most known headers, if it has at least two."""
    counts = [header_count(row, known) for row in sheet.rows[: worksheet.HEADER_ROWS]]
    return counts.index(max(counts)) if max(counts, default=0) >= 2 else None


class ListSheet(NamedTuple):
    """A sheet whose rows are entries in other records' lists, such as vehicles' weapons.

    `field` is a list of `owner`. Each entry has the shape `line`, and names a record of the kind
    `part`.
    """

    owner: Kind
    field: str
    part: Kind
    line: ItemShape
    options: OwnSheet

    @property
    def line_fields(self) -> Mapping[str, Shape]:
        """The columns that belong to an entry, and not to the record that it names."""
        taken = (self.line.head, "name", *self.part.fields)
        return {name: shape for name, shape in self.line.parts.items() if name not in taken}

    def meanings(self) -> KnownHeaders:
        found = field_meanings({**self.part.fields, **self.line_fields}, ["name"])
        found.setdefault(match_key(self.field), ColumnMeaning(("name",)))
        for kind, column in ((self.part, "name"), (self.owner, OWNER)):
            for end in ("", "name", "id"):
                found[match_key(kind.name + end)] = ColumnMeaning((column,))
        return found | {"unit": ColumnMeaning((OWNER,))}


def list_sheets(kind: Callable[[str], Kind], names: Iterable[str]) -> list[ListSheet]:
    return [
        ListSheet(owner, name, kind(shape.reference.kinds[0]), shape.entry, shape.sheet.own_sheet)
        for owner in map(kind, names)
        for name, shape in owner.fields.items()
        if isinstance(shape, ListShape) and isinstance(shape.entry, ItemShape)
        if shape.reference and shape.sheet.own_sheet
    ]


class SheetColumn(NamedTuple):
    number: int
    header: str
    meaning: ColumnMeaning | None  # None for one that is only kept as comments

    @property
    def field(self) -> str:
        """The field that it holds, or the last of several."""
        return self.meaning.fields[-1] if self.meaning else ""

    @property
    def export_name(self) -> str:
        """Its name in an exported sheet, whatever its header is now."""
        meaning = self.meaning
        assert meaning
        if meaning.part:
            return f"{self.field}_{meaning.part}"
        return match_key(self.header) if meaning.entry or meaning.fields[1:] else self.field


def read_columns(
    sheet: Worksheet, row: int, known: KnownHeaders, all_known: KnownHeaders, problems: Reporter
) -> list[SheetColumn]:
    """Every column that has a header or any cell. One with no meaning is kept as comments.

    `all_known` are the headers of every kind of table.
    """
    top, body = sheet.rows[row], sheet.rows[row + 1 :]
    used = {n for cells in body for n, cell in enumerate(cells) if str(cell).strip()}
    named = {number: one_line(cell) for number, cell in enumerate(top) if one_line(cell)}
    found = [SheetColumn(n, named.get(n, ""), None) for n in sorted(used | named.keys())]
    meanings = {column: meaning_of(column.header, known) for column in found}
    meanings |= dict(_as_parts(meanings))
    read: dict[int, SheetColumn] = {}
    unknown: list[SheetColumn] = []
    for column in sorted(found, key=lambda one: _precedence(meanings[one])):
        meaning, place = meanings[column], sheet.place(row, column.number, column.header[:60])
        what = f"The column {quoted(column.header)}"
        if meaning and not meaning.fields:
            continue
        if not meaning:
            unknown.append(column)
        elif reason := _wrong_unit(meaning):
            message = f"{what} is in `{meaning.unit}`, so it is kept only as comments."
            problems.warn("other-unit", message, place, reason)
        elif duplicate := next(_duplicates(meaning, read), None):
            message = f"{what} is for the same field as {quoted(duplicate.header)}"
            if duplicate.meaning == meaning:
                hint = "Delete or rename one of them."
                problems.error("duplicate-field", f"{message}.", place, hint)
            else:
                problems.warn("duplicate-field", f"{message}, so it is kept as comments.", place)
        else:
            read[column.number] = column._replace(meaning=meaning)
            if meaning.remark:
                message = f"{what} is read, but its {quoted(meaning.remark)} is ignored."
                hint = "If that makes its figures wrong, rename it. It is then kept as comments."
                problems.warn("remark", message, place, hint)
            elif meaning.rank == LOOSE:
                message = f"{what} is read as `{meaning.fields[-1]}`."
                problems.note("assumed-reading", message, place)
    if unknown:
        taken = {name for one in meanings.values() if one for name in one.fields}
        guesses = _unknown_columns_hint(unknown, known, taken, all_known)
        place = sheet.place(row, unknown[0].number, unknown[0].header[:60])
        problems.warn("unknown-column", _unknown_columns_message(unknown), place, guesses)
    return [read.get(column.number, column) for column in found]


def _unknown_columns_message(found: list[SheetColumn]) -> str:
    if len(found) == 1 and (header := found[0].header):
        return f"The column {quoted(header)} is not known, so it is kept only as comments."
    if len(found) == 1:
        return "This column has no header, so it is kept only as comments."
    names = [
        quoted(one.header) if one.header else f"one with no header ({column_letters(one.number)})"
        for one in found[:_MOST_NAMED]
    ]
    if len(found) > _MOST_NAMED:
        names.append(f"{len(found) - _MOST_NAMED} more")
    return f"{len(found)} columns are not known, so they are kept as comments: {listed(names)}."


def _unknown_columns_hint(
    unknown: list[SheetColumn], known: KnownHeaders, taken: set[str], all_known: KnownHeaders
) -> Hint:
    """A guess for each header that looks like a typo, or else how to map the first header."""
    headers = [column.header for column in unknown[:_MOST_HINTED] if column.header]
    guesses = [
        (f"Did you mean `{field}`?", Action("map_column", f"{header}={field}"))
        for header in headers
        if (field := _closest_field(header, known, taken, all_known))
    ]
    if guesses or not headers:
        return tuple(guesses[:_MOST_NAMED])
    question = f"Is {quoted(headers[0])} one of the fields?"
    return question, Action("map_column", f"{headers[0]}=FIELD")


def _as_parts(
    meanings: dict[SheetColumn, ColumnMeaning | None],
) -> Iterator[tuple[SheetColumn, ColumnMeaning]]:
    """The columns that hold one figure of a field, as `Top Speed` does next to `Combat Speed`."""
    split = {one.fields[-1]: one for one in meanings.values() if one and one.part}
    for column, one in meanings.items():
        if one and one.rank == LOOSE and (other := split.get(one.fields[-1])):
            for part in figure_names(other.shape):
                if part != other.part and match_key(column.header).startswith(part):
                    yield column, other._replace(part=part, unit=one.unit, remark=one.remark)


def _precedence(meaning: ColumnMeaning | None) -> tuple[int, bool]:
    """A sort key. Of two columns for one field, the first is read."""
    return (-meaning.rank, bool(meaning.remark)) if meaning else (0, False)


def _duplicates(meaning: ColumnMeaning, read: dict[int, SheetColumn]) -> Iterator[SheetColumn]:
    """The columns that are read already and hold the same field.

    A loose label gives way even to a column for a part of the field, and so does any label to a
    mapped header.
    """
    for other in read.values():
        assert other.meaning
        gives_way = meaning.rank == LOOSE or other.meaning.rank == MAPPED > meaning.rank
        if other.meaning.target == meaning.target:
            # `Weapon 1` and `Weapon 2` make one list.
            are_mapped = other.meaning.rank == meaning.rank == MAPPED
            if not (are_mapped and isinstance(meaning.shape, ListShape)):
                yield other
        elif gives_way and other.meaning.fields[-1] == meaning.fields[-1]:
            are_parts = meaning.part and other.meaning.part
            if not (are_parts or meaning.entry):
                yield other


def _wrong_unit(meaning: ColumnMeaning) -> str:
    """Why the column's unit cannot be converted, or nothing if it can."""
    unit = unit_named(re.sub(r"^\w+ (?=tons?$)", "", meaning.unit))
    if not unit or unit in meaning.units:
        return ""
    name = meaning.fields[-1]
    if meaning.units:
        return f"`{name}` must be in {choices(meaning.units)}."
    what = "a real measurement" if unit in UNITS else "this unit"
    return f"`{name}` is a game value, and {what} cannot be converted to it."


def _closest_field(
    header: str, known: KnownHeaders, taken: set[str], all_known: KnownHeaders
) -> str | None:
    """The field that a header is a typo for, among those that no other column has."""
    free = {word: one for word, one in known.items() if one.fields and taken.isdisjoint(one.fields)}
    words = {word: one.fields[-1] for word, one in free.items() if not (one.part or one.entry)}
    for meaning in free.values():
        words |= dict.fromkeys(map(match_key, meaning.shape.sheet.near), meaning.fields[-1])
    typed = match_key(re.sub(r"\(.*\)", "", header))
    # A header that means something on another sheet is not a typo.
    near = closest(typed, words) if typed in words or (typed and typed not in all_known) else None
    # `Armor thickness` is not armor, and `Power` is not short for anything.
    return words[near] if near and abs(len(near) - len(typed)) <= 2 else None
