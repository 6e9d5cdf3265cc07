"""Rearranges a sheet as tables, whether its records run across, down, or in blocks like cards."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from gkdsl.importing.files import worksheet
from gkdsl.importing.files.worksheet import Cells, Grid, Position, Worksheet, filled_cells, one_line
from gkdsl.importing.tables import headers
from gkdsl.importing.tables.headers import ColumnMeaning, KnownHeaders, meaning_of, units_in
from gkdsl.importing.tables.notation import is_a_footnote
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.wording import quoted

_NAME = "Name"
_UNITS = re.compile(r"(?i)units?")


class CardTable(NamedTuple):
    """The table that a card may have inside it, such as its weapons."""

    known: KnownHeaders
    owner: str  # the header of the column that names each row's card

    def is_header(self, row: Cells) -> bool:
        cells = filled_cells(row)
        return len(cells) >= 3 and headers.header_count(row, self.known) > 0.6 * len(cells)


def as_tables(
    sheet: Worksheet, known: KnownHeaders, card_table: CardTable | None
) -> list[Worksheet]:
    """The sheet rearranged with a record in each row. Cards' own tables give a second sheet."""
    down = {number: len(found) for number, found in _labels_down(sheet.rows, known).items()}
    if sum(down.values()) <= len(_labels_across(sheet.rows, known)):
        return [sheet]
    column = max(down, key=down.__getitem__)
    rows = [row[column:] for row in sheet.rows]
    labelled = [n for n, row in enumerate(rows) if row and meaning_of(row[0], known)]
    values = [[text for _, text in filled_cells(rows[number][1:])] for number in labelled]
    has_colons = any(text.endswith(":") for texts in values for text in texts)
    has_more_labels = has_colons or sum(down.values()) > 1.5 * down[column]
    has_lines = card_table and any(map(card_table.is_header, sheet.rows))
    if has_more_labels or has_lines or all(len(texts) < 2 for texts in values):
        return _from_cards(sheet, known, card_table)
    return [_transposed(sheet, column, labelled[0], known)]


def known_labels(rows: Grid, known: KnownHeaders) -> set[ColumnMeaning]:
    """The known headers in these rows, whether they run across or down."""
    down = {meaning for column in _labels_down(rows, known).values() for meaning in column}
    return max(_labels_across(rows, known), down, key=len)


def _labels_down(rows: Grid, known: KnownHeaders) -> dict[int, set[ColumnMeaning]]:
    """The labels in each column that has several. One alone may be chance."""
    found: dict[int, set[ColumnMeaning]] = defaultdict(set)
    for row in rows[: worksheet.HEADER_ROWS]:
        for number, text in filled_cells(row[:200]):
            if meaning := meaning_of(text.partition(": ")[0], known):
                found[number].add(meaning.target)
    return {number: found[number] for number in found if len(found[number]) > 1}


def _labels_across(rows: Grid, known: KnownHeaders) -> set[ColumnMeaning]:
    found = (headers.headers_in(row, known) for row in rows[: worksheet.HEADER_ROWS])
    return max(found, key=len, default=set())


def _transposed(sheet: Worksheet, column: int, first: int, known: KnownHeaders) -> Worksheet:
    """Transposes a sheet that has a record in each column."""
    rows = [list(row) for row in zip_longest(*sheet.rows, fillvalue="")]
    meanings = (meaning_of(label, known) for label in rows[column])
    # The names are over their columns, and the corner cell may have anything in it.
    if not any(meaning and meaning.is_name_or_id for meaning in meanings):
        above = (n for n in reversed(range(first)) if filled_cells(sheet.rows[n][column + 1 :]))
        if (top := next(above, None)) is not None:
            rows[column][top] = _NAME
    if any(_UNITS.fullmatch(text) for _, text in filled_cells([*rows, []][column + 1])):
        pairs = zip(rows[column], map(one_line, rows[column + 1]), strict=True)
        rows[column] = [
            f"{label} ({unit})" if unit.strip("-–—") and not _UNITS.fullmatch(unit) else label
            for label, unit in pairs
        ]
        rows[column + 1] = []
    return sheet._replace(rows=rows, origin=lambda position: (position[1], position[0]))


class _LabelledCell(NamedTuple):
    label: str
    label_at: int
    value: worksheet.CellValue
    at: int


class _TableBuilder:
    """Builds a table from labelled cells, and remembers where each came from."""

    def __init__(self, known: KnownHeaders) -> None:
        self.rows: list[dict[int, worksheet.CellValue]] = [{}]
        self._known, self._columns = known, dict[str, int]()
        self._origins: dict[Position, Position] = {}

    def start(self, row: int) -> None:
        self._origins[len(self.rows), None] = row, None
        self.rows.append({})

    def column(self, label: str, at: Position = (None, None)) -> int:
        number = self._columns.setdefault(self._key(label), len(self._columns))
        self.rows[0].setdefault(number, label)
        self._origins.setdefault((0, number), at)
        return number

    def has(self, label: str) -> bool:
        return len(self.rows) > 1 and self._columns.get(self._key(label)) in self.rows[-1]

    def _key(self, label: str) -> str:
        meaning = meaning_of(label, self._known)
        return "name" if meaning and meaning.fields == ("name",) else headers.match_key(label)

    def put(self, label: str, label_at: Position, value: worksheet.CellValue, at: Position) -> None:
        cells, number = self.rows[-1], self.column(label, label_at)
        cells[number] = f"{cells[number]}\n{value}".strip() if number in cells else value
        self._origins.setdefault((len(self.rows) - 1, number), at)

    def sheet(self, original: Worksheet) -> Worksheet:
        def origin(position: Position) -> Position:
            of_its_row = self._origins.get((position[0], None), (None, None))
            return self._origins.get(position, of_its_row)

        rows = [[row.get(n, "") for n in range(len(self._columns))] for row in self.rows]
        return original._replace(rows=rows, origin=origin)


def _from_cards(
    sheet: Worksheet, known: KnownHeaders, card_table: CardTable | None
) -> list[Worksheet]:
    """Reads cards: a sheet with a row for each, and another with the rows of their tables."""
    cards, lines = _TableBuilder(known), _TableBuilder(card_table.known if card_table else {})
    name_at = cards.column(_NAME)
    header: int | None = None
    pending_label = ""  # a label on a row of its own, whose value is below it
    for number, row in enumerate(sheet.rows):
        cells = filled_cells(row)
        is_text = len(cells) == 1 and not _is_a_label(cells[0][1], known)
        if not cells:
            header, pending_label = None, ""
        elif card_table and len(cards.rows) > 1 and card_table.is_header(row):
            header, pending_label = number, ""
        elif card_table and header and cells[1:] and not _is_a_label(cells[0][1], known):
            lines.start(number)
            card_name = cards.rows[-1].get(name_at, "")
            lines.put(card_table.owner, (None, None), card_name, (number, None))
            labels = dict(filled_cells(sheet.rows[header]))
            for at, _ in cells:
                lines.put(labels.get(at, ""), (header, at), row[at], (number, at))
        elif pending_label and is_text and not _is_card_title(sheet.rows, number, cards, known):
            cards.put(pending_label, (None, None), row[cells[0][0]], (number, cells[0][0]))
        else:
            header, pairs = None, list(_pairs(row, known))
            _add_to_card(sheet, cards, number, pairs)
            pending_label = pairs[0].label if len(pairs) == 1 and pairs[0].value == "" else ""
    return [cards.sheet(sheet), *([lines.sheet(sheet)] if len(lines.rows) > 1 else [])]


def _add_to_card(
    sheet: Worksheet, cards: _TableBuilder, number: int, pairs: Sequence[_LabelledCell]
) -> None:
    """Adds a row's pairs to the current card. A title or a repeated label starts a new one."""
    labels = [headers.match_key(pair.label) for pair in pairs if pair.label]
    if len(set(labels)) < len(labels) or (len(pairs) > 1 and not labels):
        last = str(pairs[-1].label or pairs[-1].value)
        message = f"{quoted(last)} belongs to a second card in this row."
        hint = "Put one card under another."
        raise DiagnosticError("bad-sheet", message, sheet.place(number), hint)
    for index, (label, label_at, value, at) in enumerate(pairs):
        is_title = not (label or index or (len(cards.rows) > 1 and is_a_footnote(str(value))))
        if is_title or len(cards.rows) == 1 or (label and cards.has(label)):
            cards.start(number)
        cards.put(_NAME if is_title else label, (number, label_at), value, (number, at))


def _pairs(row: Cells, known: KnownHeaders) -> Iterator[_LabelledCell]:
    """A row's labels with their values. Any other cell is given an empty label."""
    cells = filled_cells(row)
    while cells:
        number, text = cells.pop(0)
        label, _, value = text.partition(":")
        if value and meaning_of(label, known):
            yield _LabelledCell(label.strip(), number, value.strip(), number)
        elif text.endswith(":") or meaning_of(text, known):
            has_one = cells and not cells[0][1].endswith(":")
            at = cells.pop(0)[0] if has_one else number
            yield _LabelledCell(text.rstrip(": "), number, row[at] if has_one else "", at)
        elif cells and cells[0][0] == number + 1 and not _is_a_label(cells[0][1], known):
            yield _LabelledCell(text, number, row[cells.pop(0)[0]], number + 1)
        else:
            yield _LabelledCell("", number, row[number], number)


def _is_a_label(text: str, known: KnownHeaders) -> bool:
    return text.endswith(":") or bool(meaning_of(text.partition(":")[0], known))


def _is_card_title(rows: Grid, number: int, cards: _TableBuilder, known: KnownHeaders) -> bool:
    """Whether the next row starts with a label that the current card already has."""
    first = next(_pairs(rows[number + 1], known), None) if number + 1 < len(rows) else None
    return bool(first and first.label and cards.has(first.label))


def stacked_tables(
    sheet: Worksheet, header: int, known: KnownHeaders
) -> Iterator[tuple[Worksheet, int]]:
    """Each table of a sheet that has several, one under another, with the row of its header."""
    start, rows = 0, sheet.rows
    for number in range(header + 1, len(rows)):
        row = rows[number]
        if _is_a_header(row, known) and filled_cells(row) != filled_cells(rows[header]):
            yield sheet._replace(rows=[*[()] * start, *rows[start:number]]), header
            start = header = number
    yield sheet._replace(rows=[*[()] * start, *rows[start:]]) if start else sheet, header


def _is_a_header(row: Cells, known: KnownHeaders) -> bool:
    if any(str(cell)[:1].isdigit() for cell in row):
        return False
    is_mostly_known = headers.header_count(row, known) > max(2, len(filled_cells(row)) / 2)
    return is_mostly_known and bool(_name_columns(row, known))


def with_one_header(sheet: Worksheet, row: int, known: KnownHeaders) -> tuple[Worksheet, int]:
    """Joins a header of two rows, such as `Armor` over `Light`, or `Mass` over `(kg)`."""
    count = headers.header_count(sheet.rows[row], known)
    for top in (row, row - 1):
        if top < 0 or top + 1 >= len(sheet.rows) or not filled_cells(lower := sheet.rows[top + 1]):
            continue
        joined = _joined_headers(sheet.rows[top], lower, known)
        has_figures = any(re.search(r"[0-9]", text) for _, text in filled_cells(lower))
        gain = headers.header_count(joined, known) - count
        is_better = gain > 0
        if top == row:
            is_better = gain >= 0 and _is_mostly_headers(lower, joined, known)
            is_better = not has_figures and (is_better or _is_nameless(sheet, row, known))
        if is_better:
            rows = [*sheet.rows[:top], [], joined, *sheet.rows[top + 2 :]]
            return sheet._replace(rows=rows), top + 1
    return sheet, row


def _is_nameless(sheet: Worksheet, header: int, known: KnownHeaders) -> bool:
    """Whether the row below a header has several words, and none where a record's name goes."""
    below = dict(filled_cells(sheet.rows[header + 1]))
    name_columns = _name_columns(sheet.rows[header], known)
    is_split = bool(below.keys() - dict(filled_cells(sheet.rows[header])).keys())
    return bool(name_columns) and len(below) > 1 and is_split and not name_columns & below.keys()


def _name_columns(header: Cells, known: KnownHeaders) -> set[int]:
    """The numbers of the columns that have a record's name or id."""
    meanings = ((number, meaning_of(text, known)) for number, text in filled_cells(header[:200]))
    return {number for number, one in meanings if one and one.is_name_or_id}


def _is_mostly_headers(lower: Cells, joined: Cells, known: KnownHeaders) -> bool:
    """Whether most of the lower row is known headers. In a row of records, few cells are."""
    cells = filled_cells(lower)
    return 2 * sum(bool(meaning_of(joined[number], known)) for number, _ in cells) > len(cells)


def _joined_headers(upper: Cells, lower: Cells, known: KnownHeaders) -> list[worksheet.CellValue]:
    found: list[worksheet.CellValue] = []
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
