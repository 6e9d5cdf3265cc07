"""Rows to drafts: records as source text, with the cell that each field came from."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from gkdsl.importing import cells
from gkdsl.importing.cells import CellReader, Fields
from gkdsl.importing.headers import SheetColumn, plain
from gkdsl.importing.vocabulary import Vocabulary
from gkdsl.importing.worksheet import BadCell, Raw, Worksheet
from gkdsl.model.diagnostic import Problems
from gkdsl.model.record import Schema


@dataclass(eq=False)
class Draft:
    kind: str
    id: str
    name: str | None
    place: str
    parent: str | None = None
    fields: Fields = field(default_factory=dict)
    places: dict[str, str] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)
    # Figures that an export worked out. They are written only if they have been changed since.
    derived: Fields = field(default_factory=dict)


class Row:
    def __init__(
        self, sheet: Worksheet, number: int, columns: list[SheetColumn], problems: Problems
    ):
        self.sheet, self.number, self.columns, self.problems = sheet, number, columns, problems
        raw = sheet.rows[number]
        given = (
            (c, cells.cleaned(raw[c.number], sheet.is_text)) for c in columns if c.number < len(raw)
        )
        self.cells: dict[SheetColumn, Raw] = {column: cell for column, cell in given if cell != ""}

    def place(self, name: str | None = None) -> str:
        """Of the field's cell if it has a column, and otherwise of the row."""
        found = [c for c in self.columns if c.meaning and name in c.meaning.fields]
        return self._place(found[0]) if found else self.sheet.place(self.number)

    def _place(self, column: SheetColumn) -> str:
        return self.sheet.place(self.number, column.number, column.header[:60])

    @contextmanager
    def reporting(self, place: str) -> Iterator[None]:
        try:
            yield
        except BadCell as bad:
            self.problems.error("bad-cell", str(bad), place, bad.hint)

    def text(self, name: str) -> str:
        for column, cell in self.cells.items():
            if column.meaning and column.meaning.fields == (name,):
                with self.reporting(self._place(column)):
                    return " ".join(cells.as_text(cell).split())
                return "?"
        return ""

    def comments(self) -> list[str]:
        unknown = ((c.header, cell) for c, cell in self.cells.items() if not c.meaning)
        return [" ".join(f"{header or 'Also'}: {cell}".split()) for header, cell in unknown]

    def fields(
        self, schemas: dict[str, Schema], words: Vocabulary, is_legal: Callable[[str, str], bool]
    ) -> tuple[Fields, dict[str, str]]:
        """The values of the cells that are for these fields, and their places."""
        found: Fields = {}
        places: dict[str, str] = {}
        split: dict[str, dict[SheetColumn, Raw]] = defaultdict(dict)
        here = [""]

        def warn(code: str, message: str, hint: str) -> None:
            self.problems.warn(code, message, here[0], hint)

        def take(name: str, values: list[str]) -> None:
            if name in found and schemas[name].get("type") != "array":
                raise BadCell(f"`{name}` is in another column of this row too.", "Keep one.")
            both = [value for value in (*found.get(name, ()), *values) if value != "none"]
            found[name], places[name] = both or ["none"], here[0]

        reader = CellReader(schemas, words, self.sheet.decimal_comma, is_legal, warn)
        for column, cell in self.cells.items():
            if not (meaning := column.meaning) or meaning.fields[0] not in schemas:
                continue
            if meaning.part:
                split[meaning.fields[0]][column] = cell
                continue
            here[0] = self._place(column)
            with self.reporting(here[0]):
                places |= dict.fromkeys(meaning.fields[-1:], here[0])
                for name, values in reader.read(cell, meaning).items():
                    take(name, values)
        for name, by_column in split.items():
            places[name] = here[0] = self._place(next(iter(by_column)))
            parts = {c.meaning.part or "": cell for c, cell in by_column.items() if c.meaning}
            units = {c.meaning.part or "": c.meaning.unit for c in by_column if c.meaning}
            with self.reporting(here[0]):
                take(name, [reader.parts(name, parts, units)])
        return found, places


def rows(
    sheet: Worksheet, header: int, columns: list[SheetColumn], problems: Problems
) -> Iterator[Row]:
    """Those that have anything in them, and are not the header again."""
    for number in range(header + 1, len(sheet.rows)):
        if not any(cell != "" for cell in sheet.rows[number]):
            continue
        row = Row(sheet, number, columns, problems)
        if sheet.is_text and any(c.number >= len(sheet.rows[header]) for c in row.cells):
            hint = "A cell that has a comma in it needs quotes around it."
            problems.error(
                "bad-sheet", "This row has more cells than the header.", row.place(), hint
            )
        elif any(plain(str(cell)[:100]) != plain(c.header) for c, cell in row.cells.items()):
            yield row
