"""A rules table, and how one is read from YAML's data."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Any, NamedTuple

from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.wording import titled

# Cells by their column's name. `unknown` names the columns whose cell is a `?`.
Row = Mapping[str, Any]
_FLAGS = {"yes": True, "no": False}


class Column(NamedTuple):
    name: str
    label: str
    type: str  # integer, number, modifier, text or flag
    printed: bool = True
    allows: Mapping[str, object] = {}  # its own range or choices, as JSON Schema


class RowLimits(NamedTuple):
    """Which columns hold a row's limits. A row with no upper limit is open-ended."""

    low: str | None  # None for a continuous table, whose rows start where the last one ends
    high: str
    per: tuple[str, ...] = ()  # columns that split the rows into separate tables
    die: int | None = None


class Table(NamedTuple):
    id: str
    title: str
    section: str
    source: str
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    band: RowLimits | None = None
    notes: tuple[str, ...] = ()
    alternative: tuple[str, str] | None = None  # the rule set's name, and the table it replaces
    on_sheet: bool = True
    order: int = 1000  # within its section of the sheet
    key: tuple[str, ...] = ()  # the columns that tell its rows apart
    place: str = ""  # the project's file, for a table that is not the bundled one
    is_procedure: bool = False  # its rows are steps, whose text may quote figures by name

    def lookup(self, value: Exact, **per: object) -> Row | None:
        """The row whose band holds the value."""
        assert self.band, f"{self.id} has no bands"
        low, high = self.band.low, self.band.high
        rows = self.where(**per) if per else self.rows
        # The bands are in order, and only the last may be open.
        place = bisect_left(rows, True, key=lambda row: row[high] is None or value <= row[high])
        is_inside = place < len(rows) and (low is None or value >= rows[place][low])
        return rows[place] if is_inside else None

    def where(self, **wanted: object) -> list[Row]:
        rows = list(self.rows)
        for column, value in wanted.items():
            rows = [row for row in rows if row[column] == value]
        return rows

    def cell(self, column: str, value: Exact | None = None, /, **wanted: object) -> Any:
        """One cell, found by its band or by other cells. It raises if the table lacks it."""
        rows = self.where(**wanted) if value is None else [self.lookup(value, **wanted) or {}]
        if rows and rows[0].get(column) is not None:
            return rows[0][column]
        sought = [str(word) for word in wanted.values()]
        sought += [] if value is None else [decimal(value)]
        message = f"The table `{self.id}` gives no `{column}` for {', '.join(sought)}."
        hint = "A project's own copy of the table can add that row."
        raise DiagnosticError("table-gap", message, self.place, hint)


def read(name: str, data: Any, place: str = "") -> Table:
    """The table in a YAML document that is valid by table.schema.json."""
    columns = tuple(_column(key, about) for key, about in data["columns"].items())
    band, other = data.get("band"), data.get("alternative")
    if band:
        band = RowLimits(band.get("from"), band["to"], tuple(band.get("per", ())), band.get("die"))
    return Table(
        id=name,
        title=data["title"],
        section=data.get("section", "House tables"),
        source=data["source"],
        columns=columns,
        rows=tuple(_row(row, columns) for row in data["rows"]),
        band=band,
        notes=tuple(data.get("notes", ())),
        alternative=other and (other["name"], other["replaces"]),
        on_sheet=_is_on_sheet(data),
        order=data.get("order", 1000),
        key=tuple(data.get("key", ())),
        place=place,
        is_procedure=data.get("procedure") in (True, "yes"),
    )


def _column(name: str, data: Any) -> Column:
    keywords = {"min": "minimum", "max": "maximum", "choices": "enum"}
    allows = {keyword: data[key] for key, keyword in keywords.items() if key in data}
    return Column(name, data.get("label", titled(name)), data["type"], _is_on_sheet(data), allows)


def _is_on_sheet(data: Any) -> bool:
    return data.get("on_sheet", True) in (True, "yes")


def _row(given: Any, columns: tuple[Column, ...]) -> Row:
    if isinstance(given, list):
        given = dict(zip((column.name for column in columns), given, strict=False))
    row = {}
    for column in columns:
        cell = given.get(column.name)
        if column.type == "flag" and isinstance(cell, str):
            cell = _FLAGS.get(cell.lower(), cell)
        row[column.name] = None if cell == "?" else cell
    unknown = tuple(column.name for column in columns if given.get(column.name) == "?")
    return {**row, "unknown": unknown}
