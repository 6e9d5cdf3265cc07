"""Settles which of a table's columns are read, and tells of the rest."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gkdsl.importing.cells.text import unit_named
from gkdsl.importing.files.worksheet import Worksheet, letters, one_line
from gkdsl.importing.layout.headers import LOOSE, MAPPED, Meaning, Meanings, meaning_of, plain
from gkdsl.model.diagnostic import Reporter
from gkdsl.model.hints import closest
from gkdsl.model.numbers import UNITS
from gkdsl.model.shape import ListShape
from gkdsl.model.wording import choices, listed, quoted
from gkdsl.schema.spreadsheet import parts_of

_MOST_NAMED, _MOST_HINTED = 12, 200


class SheetColumn(NamedTuple):
    number: int
    header: str
    meaning: Meaning | None


def columns(
    sheet: Worksheet, row: int, known: Meanings, elsewhere: Meanings, problems: Reporter
) -> list[SheetColumn]:
    """Every column that has a header or any cell. One with no meaning is kept as comments.

    `elsewhere` are the headers of every sort of sheet.
    """
    top, body = sheet.rows[row], sheet.rows[row + 1 :]
    used = {n for cells in body for n, cell in enumerate(cells) if str(cell).strip()}
    named = {number: one_line(cell) for number, cell in enumerate(top) if one_line(cell)}
    found = [SheetColumn(n, named.get(n, ""), None) for n in sorted(used | named.keys())]
    meant = {column: meaning_of(column.header, known) for column in found}
    meant |= dict(_as_parts(meant))
    read: dict[int, SheetColumn] = {}
    unknown: list[SheetColumn] = []
    for column in sorted(found, key=lambda one: _weakness(meant[one])):
        meaning, place = meant[column], sheet.place(row, column.number, column.header[:60])
        what = f"The column {quoted(column.header)}" if column.header else "This has no header"
        if meaning and not meaning.fields:
            continue
        if not meaning:
            unknown.append(column)
        elif hint := _wrong_unit(meaning):
            message = f"{what} is in `{meaning.unit}`, so it is kept only as comments."
            problems.warn("other-unit", message, place, hint)
        elif rival := next(_rivals(meaning, read), None):
            message = f"{what} says the same thing as {quoted(rival.header)}"
            if rival.meaning == meaning:
                problems.error("duplicate-field", f"{message}.", place, "Delete or rename one.")
            else:
                problems.warn("duplicate-field", f"{message}, so it is kept as comments.", place)
        else:
            read[column.number] = column._replace(meaning=meaning)
            if meaning.remark:
                message = f"{what} is read as if it had no {quoted(meaning.remark)}."
                hint = "If that makes its figures wrong, rename it, to keep it only as comments."
                problems.warn("remark", message, place, hint)
            elif meaning.rank == LOOSE:
                message = f"{what} is read as `{meaning.fields[-1]}`."
                problems.note("assumed-reading", message, place)
    if unknown:
        taken = {name for one in meant.values() if one for name in one.fields}
        hints = (_hint(one.header, known, taken, elsewhere) for one in unknown[:_MOST_HINTED])
        place = sheet.place(row, unknown[0].number, unknown[0].header[:60])
        problems.warn("unknown-column", _unknown(unknown), place, _joined(list(hints)))
    return [read.get(column.number, column) for column in found]


def _unknown(found: list[SheetColumn]) -> str:
    """One message for them all."""
    if len(found) == 1:
        header = found[0].header
        what = f"The column {quoted(header)} is not known" if header else "This has no header"
        return f"{what}, so it is kept only as comments."
    names = [
        quoted(one.header) if one.header else f"one with no header ({letters(one.number)})"
        for one in found[:_MOST_NAMED]
    ]
    if len(found) > _MOST_NAMED:
        names.append(f"{len(found) - _MOST_NAMED} more")
    return (
        f"{len(found)} columns are not known, so they are kept only as comments: {listed(names)}."
    )


def _joined(hints: list[str]) -> str:
    """Each guess at a slip, or else the first advice."""
    guesses = [hint for hint in hints if hint.startswith("Did you mean")]
    return " ".join(guesses[:_MOST_NAMED]) or next(filter(None, hints), "")


def _as_parts(meant: dict[SheetColumn, Meaning | None]) -> Iterator[tuple[SheetColumn, Meaning]]:
    """`Top Speed` is a whole speed, but beside `Combat Speed` it is one figure of two."""
    split = {one.fields[-1]: one for one in meant.values() if one and one.part}
    for column, one in meant.items():
        if one and one.rank == LOOSE and (other := split.get(one.fields[-1])):
            for part in parts_of(other.shape):
                if part != other.part and plain(column.header).startswith(part):
                    yield column, other._replace(part=part, unit=one.unit, remark=one.remark)


def _weakness(meaning: Meaning | None) -> tuple[int, bool]:
    return (-meaning.rank, bool(meaning.remark)) if meaning else (0, False)


def _rivals(meaning: Meaning, read: dict[int, SheetColumn]) -> Iterator[SheetColumn]:
    """A loose label, or any beside a mapped one, gives way even to a column for part of it."""
    for other in read.values():
        assert other.meaning
        gives_way = meaning.rank == LOOSE or other.meaning.rank == MAPPED > meaning.rank
        if other.meaning.bare == meaning.bare:
            # `Weapon 1` and `Weapon 2` make one list.
            are_mapped = other.meaning.rank == meaning.rank == MAPPED
            yield from [other] * (not (are_mapped and isinstance(meaning.shape, ListShape)))
        elif gives_way and other.meaning.fields[-1] == meaning.fields[-1]:
            yield from [other] * (not (meaning.part and other.meaning.part) and not meaning.entry)


def _wrong_unit(meaning: Meaning) -> str:
    """Why its figures cannot be converted, if they cannot."""
    unit = unit_named(re.sub(r"^\w+ (?=tons?$)", "", meaning.unit))
    if not unit or unit in meaning.units:
        return ""
    name = meaning.fields[-1]
    if meaning.units:
        return f"`{name}` is in one of {choices(meaning.units)}."
    real = "a measurement" if unit in UNITS else "this"
    return f"`{name}` is a figure of the game's own, and {real} does not convert to it."


def _hint(header: str, known: Meanings, taken: set[str], elsewhere: Meanings) -> str:
    """It names a field only if the header is very like it, and no other column has it."""
    free = {word: one for word, one in known.items() if one.fields and taken.isdisjoint(one.fields)}
    words = {word: one.fields[-1] for word, one in free.items() if not (one.part or one.entry)}
    for meaning in free.values():
        words |= dict.fromkeys(map(plain, meaning.shape.sheet.near), meaning.fields[-1])
    typed = plain(re.sub(r"\(.*\)", "", header))
    # A header that means something on another sheet is no slip.
    near = closest(typed, words) if typed in words or (typed and typed not in elsewhere) else None
    # `Armor thickness` is not armor, and `Power` is not short for anything.
    if near and abs(len(near) - len(typed)) <= 2:
        return f'Did you mean `{words[near]}`? Then add `--map "{header}={words[near]}"`.'
    return f'If it is a field, say which: `--map "{header}=FIELD"`.' if header else ""
