"""A sheet's rows, and drafts: records as source text, with the cell that each field came from."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache

from gkdsl.importing import cells
from gkdsl.importing.cells import CellReader, Fields
from gkdsl.importing.headers import SheetColumn, plain
from gkdsl.importing.vocabulary import Vocabulary
from gkdsl.importing.worksheet import BadCell, Raw, Worksheet
from gkdsl.model.diagnostic import Hint, Reporter
from gkdsl.model.shape import ListShape, Shape


class Row:
    """A sheet may have tens of thousands, so places are put into words only for a message."""

    __slots__ = ("columns", "has_failed", "number", "problems", "sheet")

    def __init__(
        self, sheet: Worksheet, number: int, columns: list[SheetColumn], problems: Reporter
    ):
        self.sheet, self.number, self.columns, self.problems = sheet, number, columns, problems
        self.has_failed = False

    def cells(self, columns: list[SheetColumn] | None = None) -> Iterator[tuple[SheetColumn, Raw]]:
        """Those that are not empty."""
        raw = self.sheet.rows[self.number]
        for column in self.columns if columns is None else columns:
            if (
                column.number < len(raw)
                and (cell := cells.cleaned(raw[column.number], self.sheet.is_text)) != ""
            ):
                yield column, cell

    def place(self, of: str | SheetColumn | None = None) -> str:
        """Of a column's cell, or a field's if it has one, and otherwise of the row."""
        if isinstance(of, str):
            of = next((c for c in self.columns if c.meaning and of in c.meaning.fields), None)
        if of is None:
            return self.sheet.place(self.number)
        return self.sheet.place(self.number, of.number, of.header[:60])

    @contextmanager
    def reporting(self, of: str | SheetColumn) -> Iterator[None]:
        try:
            yield
        except BadCell as bad:
            self.has_failed = True
            self.problems.error("bad-cell", str(bad), self.place(of), bad.hint)

    def text(self, name: str) -> str:
        for column, cell in self.cells(
            [c for c in self.columns if c.meaning and c.meaning.fields == (name,)]
        ):
            with self.reporting(column):
                return " ".join(cells.as_text(cell).split())
            return "?"
        return ""

    def comments(self) -> list[str]:
        unknown = self.cells([column for column in self.columns if not column.meaning])
        return [" ".join(f"{column.header or 'Also'}: {cell}".split()) for column, cell in unknown]

    def fields(
        self, shapes: Mapping[str, Shape], words: Vocabulary, is_legal: Callable[[str, str], bool]
    ) -> tuple[Fields, dict[str, SheetColumn]]:
        """The values of the cells that are for these fields, and their columns."""
        found: Fields = {}
        origins: dict[str, SheetColumn] = {}
        split: dict[str, dict[SheetColumn, Raw]] = defaultdict(dict)
        here = self.columns[0]

        def warn(code: str, message: str, hint: Hint) -> None:
            self.problems.warn(code, message, self.place(here), hint)

        def take(name: str, values: list[str]) -> None:
            if name in found and not isinstance(shapes[name], ListShape):
                raise BadCell(f"`{name}` is in another column of this row too.", "Keep one.")
            both = [value for value in (*found.get(name, ()), *values) if value != "none"]
            found[name], origins[name] = _shared_list(*both or ["none"]), here

        reader = CellReader(shapes, words, self.sheet.decimal_comma, is_legal, warn)
        wanted = [c for c in self.columns if c.meaning and c.meaning.fields[0] in shapes]
        for here, cell in self.cells(wanted):
            assert here.meaning
            if here.meaning.part:
                split[here.meaning.fields[0]][here] = cell
                continue
            with self.reporting(here):
                origins[here.meaning.fields[-1]] = here
                for name, values in reader.read(cell, here.meaning).items():
                    take(name, values)
        for name, by_column in split.items():
            origins[name] = here = next(iter(by_column))
            parts = {c.meaning.part or "": cell for c, cell in by_column.items() if c.meaning}
            units = {c.meaning.part or "": c.meaning.unit for c in by_column if c.meaning}
            with self.reporting(here):
                take(name, [reader.parts(name, parts, units)])
        return found, _shared_columns(*origins.items())


# Rows repeat the same few cells, so their drafts share them. Nobody may change one.
@lru_cache(maxsize=4096)
def _shared_list(*values: str) -> list[str]:
    return list(values)


@lru_cache(maxsize=64)
def _shared_columns(*pairs: tuple[str, SheetColumn]) -> dict[str, SheetColumn]:
    return dict(pairs)


@dataclass(eq=False, slots=True)
class Draft:
    kind: str
    id: str
    name: str | None
    row: Row | None = None
    parent: str | None = None
    fields: Fields = field(default_factory=dict)
    columns: dict[str, SheetColumn] = field(default_factory=dict)
    # The entries of a list that each had a row of their own, by field and number.
    own_rows: dict[tuple[str, int], Row] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)
    # Figures that an export worked out. They are written only if they have been changed since.
    derived: Fields = field(default_factory=dict)

    def place(self, name: str, entry: int = 0) -> str:
        if own := self.own_rows.get((name, max(0, entry))):
            return own.place()
        return self.row.place(self.columns.get(name, name)) if self.row else ""


def rows(
    sheet: Worksheet, header: int, columns: list[SheetColumn], problems: Reporter
) -> Iterator[Row]:
    """Those that have anything in them, and are not the header again."""
    beyond = [column for column in columns if column.number >= len(sheet.rows[header])]
    for number in range(header + 1, len(sheet.rows)):
        row = Row(sheet, number, columns, problems)
        if sheet.is_text and any(row.cells(beyond)):
            hint = "A cell that has a comma in it needs quotes around it."
            problems.error(
                "bad-sheet", "This row has more cells than the header.", row.place(), hint
            )
        elif any(plain(str(cell)[:100]) != plain(c.header) for c, cell in row.cells()):
            yield row
