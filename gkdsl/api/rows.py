"""A unit as a flat row for a data frame, and back. The columns are those of the exported sheets."""

from collections.abc import Mapping
from typing import Any

from gkdsl.api.values import SourceText
from gkdsl.emit.data.sheet_rows import record_row
from gkdsl.model.record import Record
from gkdsl.model.shape import FiguresShape, Kind, ListShape, SwitchShape
from gkdsl.model.unit import Unit
from gkdsl.schema import spreadsheet

# The columns that no field is read from. A kind may have a field called `tv`, and that is read.
_NOT_FIELDS = (*spreadsheet.CALCULATED, "tv", "worth", "unknown", "removed")


def flat_row(unit: Unit) -> dict[str, Any]:
    """A sheet's row, with None and booleans in place of its words for them."""
    record, row = unit.record, dict[str, Any](record_row(unit))
    for name, shape in record.kind.fields.items():
        if parts := spreadsheet.figure_names(shape):
            columns = (f"{name}_{part}" for part in parts)
            row |= {column: None for column in columns if row[column] in ("?", "none")}
        elif record.value(name) in (None, []):
            row[name] = row[name] if isinstance(row[name], int) else None  # it may be derived
        elif isinstance(shape, SwitchShape):
            row[name] = record.switch(name)
    for column in (spreadsheet.DERIVED, spreadsheet.AS_DERIVED):
        row.pop(column, None)
    if unit.cost:
        row["house_design"] = unit.house_design
        row.setdefault("tv", unit.cost.value)
    lists = {"unknown": record.unknown(), "removed": _removed(record)}
    return row | {column: ", ".join(names) or None for column, names in lists.items()}


def _removed(record: Record) -> list[str]:
    """The fields that a variant would have inherited, and does not have."""

    def has(one: Record | None, name: str) -> bool:
        return one is not None and name in one and one.value(name) not in ([], {})

    inherited = (name for name, shape in record.kind.fields.items() if shape.inherited)
    return [name for name in inherited if has(record.parent, name) and not has(record, name)]


def row_fields(row: Mapping[str, object], kind: Kind) -> dict[str, object]:
    """A row's cells as fields. An empty one is left out, unless it is `unknown` or `removed`."""
    cells = {column: None if _is_empty(cell) else cell for column, cell in row.items()}
    unknown, removed = (str(cells.get(key) or "").split(", ") for key in ("unknown", "removed"))
    if isinstance(number := cells.get("name"), (int, float)):  # pandas reads a name like 222 so
        cells["name"] = str(number).removesuffix(".0")
    fields: dict[str, object] = {}
    for name, shape in kind.fields.items():
        columns = {part: f"{name}_{part}" for part in spreadsheet.figure_names(shape)}
        if not cells.keys() & {name, *columns.values()}:
            continue
        value = cells.pop(name, None)
        figures = {
            part: figure
            for part, column in columns.items()
            if (figure := cells.pop(column, None)) is not None or f"{name}.{part}" in unknown
        }
        if figures:
            fields[name] = figures
        elif value is not None:
            is_source = isinstance(shape, ListShape) and isinstance(value, str)
            fields[name] = SourceText(value) if is_source else value
        elif name in unknown:
            fields[name] = None
        elif name in removed or (
            name in kind.required
            and isinstance(shape, (ListShape, FiguresShape))
            and cells.get("extends") is None
        ):
            fields[name] = []
    return {column: cells[column] for column in cells if column not in _NOT_FIELDS} | fields


def _is_empty(cell: object) -> bool:
    """pandas and NumPy have several types for it, which are known here only by their text."""
    if isinstance(cell, str):
        return not cell.strip()
    return cell is None or (not isinstance(cell, int) and str(cell) in ("nan", "<NA>"))
