"""A unit as a flat row for a data frame, and back. The columns are those of the exported sheets."""

from collections.abc import Mapping
from math import isnan
from typing import Any

from gkdsl.api.values import SourceText
from gkdsl.emit.data.sheet_rows import record_row
from gkdsl.model.record import Record
from gkdsl.model.shape import FiguresShape, Kind, ListShape, SwitchShape
from gkdsl.model.unit import Unit
from gkdsl.schema import spreadsheet

# The columns that no field is read from. A kind may have a field called `tv`, and that is read.
_NOT_FIELDS = (*spreadsheet.CALCULATED, "tv", "worth", "unknown")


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
    return row | {"unknown": ", ".join(record.unknown()) or None}


def row_fields(row: Mapping[str, object], kind: Kind, parent: Record | None) -> dict[str, object]:
    """A row's cells as a record's fields. An empty cell is a `?` only if the row says so."""
    cells = {column: None if _is_empty(cell) else cell for column, cell in row.items()}
    unknown = str(cells.get("unknown") or "").split(", ")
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
        elif (parent and name in parent and shape.inherited) or (
            name in kind.required and isinstance(shape, (ListShape, FiguresShape))
        ):
            fields[name] = []
    return {column: cells[column] for column in cells if column not in _NOT_FIELDS} | fields


def _is_empty(cell: object) -> bool:
    return cell is None or (isinstance(cell, float) and isnan(cell))
