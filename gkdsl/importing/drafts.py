"""A table's row read into fields, and a draft: a record as source text that knows its cells."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial

from gkdsl.importing.cells import contents
from gkdsl.importing.cells.reader import CellReader, Fields
from gkdsl.importing.cells.text import is_part_of_a_name
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.files.worksheet import BadCell, Place, Raw, Worksheet, one_line
from gkdsl.importing.layout.columns import SheetColumn
from gkdsl.model.diagnostic import Reporter
from gkdsl.model.hints import Hint
from gkdsl.model.shape import Key, ListShape, Shape

# After these messages, the source alone does not say all that the cell did.
_LOSING = ("remark", "assumed-reading", "bad-cell")


class Row:
    """A sheet may have tens of thousands, so places are put into words only for a message."""

    __slots__ = ("above", "columns", "failed", "id", "kept", "number", "problems", "raw", "sheet")

    def __init__(
        self,
        sheet: Worksheet,
        number: int,
        columns: list[SheetColumn],
        problems: Reporter,
        raw: Sequence[Raw] | None = None,
    ):
        self.sheet, self.number, self.columns, self.problems = sheet, number, columns, problems
        self.raw = sheet.rows[number] if raw is None else raw
        self.id = ""  # of its record, where a merge has found that
        self.above: tuple[str, ...] = ()  # the headings just over it
        self.kept: tuple[SheetColumn, ...] = ()  # those whose cells are also comments
        self.failed: tuple[str, ...] = ()  # the fields whose cells cannot be read

    def cells(self, columns: list[SheetColumn] | None = None) -> Iterator[tuple[SheetColumn, Raw]]:
        """Those that are not empty."""
        raw = self.raw
        for column in self.columns if columns is None else columns:
            if (
                column.number < len(raw)
                and (cell := contents.cleaned(raw[column.number], self.sheet.is_text)) != ""
            ):
                yield column, cell

    def columns_for(self, name: str) -> list[SheetColumn]:
        return [c for c in self.columns if c.meaning and name in c.meaning.fields]

    def place(self, of: str | SheetColumn | None = None) -> Place:
        """Of a column's cell, or a field's if it has one, and otherwise of the row."""
        if isinstance(of, str):
            of = next(iter(self.columns_for(of)), None)
        if of is None:
            return self.sheet.place(self.number)
        return self.sheet.place(self.number, of.number, of.header[:60])

    def tell(self, of: str | SheetColumn, code: str, message: str, hint: Hint = "") -> None:
        columns = self.columns_for(of) if isinstance(of, str) else [of]
        self.kept += tuple(columns) if code in _LOSING else ()
        if code == "bad-cell":
            self.failed += tuple(name for c in columns if c.meaning for name in c.meaning.fields)
        say = self.problems.error if code == "bad-cell" else self.problems.warn
        say(code, message, self.place(of), hint)

    @contextmanager
    def reporting(self, of: str | SheetColumn) -> Iterator[None]:
        try:
            yield
        except BadCell as bad:
            self.tell(of, "bad-cell", str(bad), bad.hint)

    def text(self, name: str) -> str:
        for column, cell in self.cells(self.columns_for(name)):
            with self.reporting(column):
                return one_line(contents.as_text(cell))
            return "?"
        return ""

    def name(self, field: str = "name") -> str:
        """Without footnote marks. A row that has an id means its name as it is."""
        text = self.text(field)
        if self.id or self.text("id"):
            return text
        text = re.sub(r"^(\*+)([^*]+)\1$", r"\2", text)  # Markdown's bold
        keep = partial(is_part_of_a_name, footnotes=self.sheet.footnotes)
        return contents.unmarked(text, lambda *said: self.tell(field, *said), keep)

    def comments(self) -> list[str]:
        kept = [column for column in self.columns if not column.meaning or column in self.kept]
        return [*self.above, *self.as_comments(kept)]

    def as_comments(self, columns: list[SheetColumn] | None = None) -> list[str]:
        return [one_line(f"{c.header or 'Also'}: {cell}") for c, cell in self.cells(columns)]

    def fields(
        self, shapes: Mapping[str, Shape], words: Vocabulary, is_legal: Callable[[str, str], bool]
    ) -> tuple[Fields, dict[str, SheetColumn]]:
        """The values of the cells that are for these fields, and their columns."""
        found: Fields = {}
        origins: dict[str, SheetColumn] = {}
        split: dict[str, dict[SheetColumn, Raw]] = defaultdict(dict)
        here = self.columns[0]

        def tell(code: str, message: str, hint: Hint) -> None:
            self.tell(here, code, message, hint)

        def take(name: str, values: list[str]) -> None:
            if name in found and not isinstance(shapes[name], ListShape):
                raise BadCell(f"`{name}` is in another column of this row too.", "Keep one.")
            both = [value for value in (*found.get(name, ()), *values) if value != "none"]
            found[name], origins[name] = _shared_list(*both or ["none"]), here

        reader = CellReader(shapes, words, self.sheet.decimal_comma, is_legal, tell)
        wanted = [c for c in self.columns if c.meaning and c.meaning.fields[0] in shapes]
        for here, cell in self.cells(wanted):
            assert here.meaning
            name = here.meaning.fields[-1]
            origins[name] = here
            with self.reporting(here):
                if here.meaning.part:
                    split[name][here] = contents.bare(cell, shapes[name], tell)
                else:
                    for name, values in reader.read(cell, here.meaning).items():
                        take(name, values)
        for name, by_column in split.items():
            origins[name] = here = next(iter(by_column))
            parts = {c.meaning.part or "": cell for c, cell in by_column.items() if c.meaning}
            units = {c.meaning.part or "": c.meaning.unit for c in by_column if c.meaning}
            with self.reporting(name):
                take(name, [reader.parts(name, parts, units)])
        # A cell that has had its message is not empty as well.
        for name in origins.keys() & self.failed:
            if name in split or "?" not in found.get(name, ()):
                is_a_list = isinstance(shapes[name], ListShape)
                found[name] = [*(v for v in found.get(name, ()) if is_a_list and v != "none"), "?"]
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
    # The figures that an export worked out. None is one that has not been edited since.
    derived: dict[str, list[str] | None] = field(default_factory=dict)
    is_a_part: bool = False  # its figures are in another record's row

    @property
    def key(self) -> Key:
        return self.kind, self.id

    def place(self, name: str, entry: int = 0) -> str:
        if own := self.own_rows.get((name, max(0, entry))):
            return own.place()
        return self.row.place(self.columns.get(name, name)) if self.row else ""

    def cells_of(self, name: str, entry: int = 0) -> list[str]:
        """As comments."""
        if own := self.own_rows.get((name, max(0, entry))):
            return [", ".join(own.as_comments())]
        columns = [self.columns[name]] if name in self.columns else []
        return self.row.as_comments(self.row.columns_for(name) or columns) if self.row else []

    def as_comment(self) -> str:
        return ", ".join(self.row.as_comments()) if self.row else f"{self.kind} {self.id}"
