"""Finds a sheet's table, whether its records run across, down, or in blocks like cards."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from gkdsl.importing.cells.text import is_a_footnote
from gkdsl.importing.files.csv_files import HEADER_ROWS
from gkdsl.importing.files.worksheet import Raw, Spot, Worksheet, filled, one_line
from gkdsl.importing.layout.headers import (
    Meaning,
    Meanings,
    headers_in,
    meaning_of,
    plain,
    recognised,
    units_in,
)
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.wording import quoted

_NAME = "Name"
_UNITS = re.compile(r"(?i)units?")


class Lines(NamedTuple):
    """The table that a card may have in it."""

    known: Meanings
    owner: str  # the header for whose it is

    def is_header(self, row: Sequence[Raw]) -> bool:
        cells = filled(row)
        return len(cells) >= 3 and recognised(row, self.known) > 0.6 * len(cells)


class _Table:
    """Cells that are gathered under their labels, each with where it came from."""

    def __init__(self, known: Meanings) -> None:
        self.rows: list[dict[int, Raw]] = [{}]
        self._known, self._columns = known, dict[str, int]()
        self._origins: dict[Spot, Spot] = {}

    def start(self, row: int) -> None:
        self._origins[len(self.rows), None] = row, None
        self.rows.append({})

    def column(self, label: str, at: Spot = (None, None)) -> int:
        number = self._columns.setdefault(self._key(label), len(self._columns))
        self.rows[0].setdefault(number, label)
        self._origins.setdefault((0, number), at)
        return number

    def has(self, label: str) -> bool:
        return len(self.rows) > 1 and self._columns.get(self._key(label)) in self.rows[-1]

    def _key(self, label: str) -> str:
        meaning = meaning_of(label, self._known)
        return "name" if meaning and meaning.fields == ("name",) else plain(label)

    def put(self, label: str, label_at: Spot, value: Raw, at: Spot) -> None:
        cells, number = self.rows[-1], self.column(label, label_at)
        cells[number] = f"{cells[number]}\n{value}".strip() if number in cells else value
        self._origins.setdefault((len(self.rows) - 1, number), at)

    def sheet(self, like: Worksheet) -> Worksheet:
        def origin(spot: Spot) -> Spot:
            return self._origins.get(spot) or self._origins.get((spot[0], None), (None, None))

        rows = [[row.get(n, "") for n in range(len(self._columns))] for row in self.rows]
        return like._replace(rows=rows, origin=origin)


class _Pair(NamedTuple):
    label: str
    label_at: int
    value: Raw
    at: int


def _pairs(row: Sequence[Raw], known: Meanings) -> Iterator[_Pair]:
    """A cell that is neither a label nor its value is given an empty label."""
    cells = filled(row)
    while cells:
        number, text = cells.pop(0)
        label, _, value = text.partition(":")
        if value and meaning_of(label, known):
            yield _Pair(label.strip(), number, value.strip(), number)
        elif text.endswith(":") or meaning_of(text, known):
            has_one = cells and not cells[0][1].endswith(":")
            at = cells.pop(0)[0] if has_one else number
            yield _Pair(text.rstrip(": "), number, row[at] if has_one else "", at)
        elif cells and cells[0][0] == number + 1 and not _is_a_label(cells[0][1], known):
            yield _Pair(text, number, row[cells.pop(0)[0]], number + 1)
        else:
            yield _Pair("", number, row[number], number)


def _is_a_label(text: str, known: Meanings) -> bool:
    return text.endswith(":") or bool(meaning_of(text.partition(":")[0], known))


def gathered(sheet: Worksheet, known: Meanings, of_lines: Lines | None) -> list[Worksheet]:
    """A row for each card, and another sheet with a row for each of their lines."""
    cards, lines = _Table(known), _Table(of_lines.known if of_lines else {})
    name_at = cards.column(_NAME)
    header: int | None = None
    waiting = ""  # a label on a row of its own, whose value is below it
    for number, row in enumerate(sheet.rows):
        cells = filled(row)
        is_text = len(cells) == 1 and not _is_a_label(cells[0][1], known)
        if not cells:
            header, waiting = None, ""
        elif of_lines and len(cards.rows) > 1 and of_lines.is_header(row):
            header, waiting = number, ""
        elif of_lines and header and cells[1:] and not _is_a_label(cells[0][1], known):
            lines.start(number)
            lines.put(of_lines.owner, (None, None), cards.rows[-1].get(name_at, ""), (number, None))
            labels = dict(filled(sheet.rows[header]))
            for at, _ in cells:
                lines.put(labels.get(at, ""), (header, at), row[at], (number, at))
        elif waiting and is_text and not _is_over_a_card(sheet.rows, number, cards, known):
            cards.put(waiting, (None, None), row[cells[0][0]], (number, cells[0][0]))
        else:
            header, pairs = None, list(_pairs(row, known))
            _add(sheet, cards, number, pairs)
            waiting = pairs[0].label if len(pairs) == 1 and pairs[0].value == "" else ""
    return [cards.sheet(sheet), *([lines.sheet(sheet)] if len(lines.rows) > 1 else [])]


def _is_over_a_card(
    rows: Sequence[Sequence[Raw]], number: int, cards: _Table, known: Meanings
) -> bool:
    """Whether the next row starts with a label that the card in hand has had."""
    first = next(_pairs(rows[number + 1], known), None) if number + 1 < len(rows) else None
    return bool(first and first.label and cards.has(first.label))


def _add(sheet: Worksheet, cards: _Table, number: int, pairs: Sequence[_Pair]) -> None:
    labels = [plain(pair.label) for pair in pairs if pair.label]
    if len(set(labels)) < len(labels) or (len(pairs) > 1 and not labels):
        message = (
            f"{quoted(str(pairs[-1].label or pairs[-1].value))} is of a second card in this row."
        )
        raise DiagnosticError(
            "bad-sheet", message, sheet.place(number), "Put one card under another."
        )
    for index, (label, label_at, value, at) in enumerate(pairs):
        is_title = not (label or index or (len(cards.rows) > 1 and is_a_footnote(str(value))))
        if is_title or len(cards.rows) == 1 or (label and cards.has(label)):
            cards.start(number)
        cards.put(_NAME if is_title else label, (number, label_at), value, (number, at))


def _down(rows: Sequence[Sequence[Raw]], known: Meanings) -> dict[int, set[Meaning]]:
    """The labels in each column that has several. One alone may be chance."""
    found: dict[int, set[Meaning]] = defaultdict(set)
    for row in rows[:HEADER_ROWS]:
        for number, text in filled(row[:200]):
            if meaning := meaning_of(text.partition(": ")[0], known):
                found[number].add(meaning.bare)
    return {number: found[number] for number in found if len(found[number]) > 1}


def _across(rows: Sequence[Sequence[Raw]], known: Meanings) -> set[Meaning]:
    return max((headers_in(row, known) for row in rows[:HEADER_ROWS]), key=len, default=set())


def labels(rows: Sequence[Sequence[Raw]], known: Meanings) -> set[Meaning]:
    """Whichever way they run."""
    return max(_across(rows, known), set().union(*_down(rows, known).values()), key=len)


def as_tables(sheet: Worksheet, known: Meanings, of_lines: Lines | None) -> list[Worksheet]:
    """With a record to a row. Cards that have a table of their own give a second sheet."""
    down = {number: len(found) for number, found in _down(sheet.rows, known).items()}
    if sum(down.values()) <= len(_across(sheet.rows, known)):
        return [sheet]
    column = max(down, key=down.__getitem__)
    rows = [row[column:] for row in sheet.rows]
    labelled = [n for n, row in enumerate(rows) if row and meaning_of(row[0], known)]
    values = [[text for _, text in filled(rows[number][1:])] for number in labelled]
    has_more_labels = sum(down.values()) > 1.5 * down[column] or any(
        text.endswith(":") for texts in values for text in texts
    )
    has_lines = of_lines and any(map(of_lines.is_header, sheet.rows))
    if has_more_labels or has_lines or all(len(texts) < 2 for texts in values):
        return gathered(sheet, known, of_lines)
    return [_turned(sheet, column, labelled[0], known)]


def _turned(sheet: Worksheet, column: int, first: int, known: Meanings) -> Worksheet:
    rows = [list(row) for row in zip_longest(*sheet.rows, fillvalue="")]
    meanings = (meaning_of(label, known) for label in rows[column])
    # The names are over their columns, and the corner beside them may have anything in it.
    if not any(meaning and meaning.fields in (("name",), ("id",)) for meaning in meanings):
        above = (n for n in reversed(range(first)) if filled(sheet.rows[n][column + 1 :]))
        if (top := next(above, None)) is not None:
            rows[column][top] = "Name"
    if any(_UNITS.fullmatch(text) for _, text in filled([*rows, []][column + 1])):
        pairs = zip(rows[column], map(one_line, rows[column + 1]), strict=True)
        rows[column] = [
            f"{label} ({unit})" if unit.strip("-–—") and not _UNITS.fullmatch(unit) else label
            for label, unit in pairs
        ]
        rows[column + 1] = []
    return sheet._replace(rows=rows, origin=lambda spot: (spot[1], spot[0]))


def with_one_header(sheet: Worksheet, row: int, known: Meanings) -> tuple[Worksheet, int]:
    """Joins a header of two rows, such as `Armor` over `Light`, or `Mass` over `(kg)`."""
    count = recognised(sheet.rows[row], known)
    for top in (row, row - 1):
        if top < 0 or top + 1 >= len(sheet.rows) or not filled(lower := sheet.rows[top + 1]):
            continue
        joined = _joined(sheet.rows[top], lower, known)
        has_figures = any(re.search(r"[0-9]", text) for _, text in filled(lower))
        is_better = recognised(joined, known) - count >= (top < row)
        if top == row:
            is_better = is_better and _all_known(lower, joined, known)
            is_better = not has_figures and (is_better or _is_nameless(sheet, row, known))
        if is_better:
            return sheet._replace(
                rows=[*sheet.rows[:top], [], joined, *sheet.rows[top + 2 :]]
            ), top + 1
    return sheet, row


def _is_nameless(sheet: Worksheet, header: int, known: Meanings) -> bool:
    """Whether the row below a header has several words, and none where a record's name goes."""
    below = dict(filled(sheet.rows[header + 1]))
    naming = _naming(sheet.rows[header], known)
    is_split = bool(below.keys() - dict(filled(sheet.rows[header])).keys())
    return bool(naming) and len(below) > 1 and is_split and not naming & below.keys()


def _naming(header: Sequence[Raw], known: Meanings) -> set[int]:
    meanings = ((number, meaning_of(text, known)) for number, text in filled(header[:200]))
    return {number for number, one in meanings if one and one.fields in (("name",), ("id",))}


def one_by_one(sheet: Worksheet, header: int, known: Meanings) -> Iterator[tuple[Worksheet, int]]:
    """Each table of a sheet that has several, one under another, with the row of its header."""
    start, rows = 0, sheet.rows
    for number in range(header + 1, len(rows)):
        if _is_a_header(rows[number], known) and filled(rows[number]) != filled(rows[header]):
            yield sheet._replace(rows=[*[()] * start, *rows[start:number]]), header
            start = header = number
    yield sheet._replace(rows=[*[()] * start, *rows[start:]]) if start else sheet, header


def _is_a_header(row: Sequence[Raw], known: Meanings) -> bool:
    if any(str(cell)[:1].isdigit() for cell in row):
        return False
    return recognised(row, known) > max(2, len(filled(row)) / 2) and bool(_naming(row, known))


def _all_known(lower: Sequence[Raw], joined: Sequence[Raw], known: Meanings) -> bool:
    """Most of it, that is: a row of records has a name at least, which is no header."""
    cells = filled(lower)
    return 2 * sum(bool(meaning_of(joined[number], known)) for number, _ in cells) > len(cells)


def _joined(upper: Sequence[Raw], lower: Sequence[Raw], known: Meanings) -> list[Raw]:
    found: list[Raw] = []
    group = ""
    for above, below in (map(one_line, pair) for pair in zip_longest(upper, lower, fillvalue="")):
        # A header that is merged across stands only in its first column.
        group = above or group
        both = f"{group} {below}".strip()
        if below in ("", above):
            found.append(above)
        elif meaning_of(both, known) or (above and not meaning_of(below, known)):
            found.append(both)
        else:
            unit = "" if units_in(below.lower()) else " or ".join(units_in(group.lower()))
            is_shared = unit and (above or not meaning_of(below, known))
            found.append(f"{below} ({unit})" if is_shared else below)
    return found
