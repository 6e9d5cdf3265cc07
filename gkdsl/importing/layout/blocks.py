"""Cards laid out as the book has them: a name, labels with their values, and a table of lines."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gkdsl.importing.cells.remarks import is_a_footnote
from gkdsl.importing.files.worksheet import Raw, Spot, Worksheet, filled
from gkdsl.importing.layout.headers import Meanings, meaning_of, plain, recognised
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.wording import quoted

_NAME = "Name"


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
        raise Refusal("bad-sheet", message, sheet.place(number), "Put one card under another.")
    for index, (label, label_at, value, at) in enumerate(pairs):
        is_title = not (label or index or (len(cards.rows) > 1 and is_a_footnote(str(value))))
        if is_title or len(cards.rows) == 1 or (label and cards.has(label)):
            cards.start(number)
        cards.put(_NAME if is_title else label, (number, label_at), value, (number, at))
