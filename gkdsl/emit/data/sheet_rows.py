"""Records as tidy rows, which `gkdsl import` reads back, and the army lists' units as rows."""

from collections.abc import Iterator
from itertools import groupby, zip_longest
from typing import Any

from gkdsl.emit.data.json_data import as_data
from gkdsl.emit.data.rosters import rosters
from gkdsl.emit.job import Job
from gkdsl.model.record import Record
from gkdsl.model.shape import Key, ListShape, Shape
from gkdsl.model.unit import Unit
from gkdsl.schema import spreadsheet
from gkdsl.schema.source_text import value_source, values_source
from gkdsl.schema.spreadsheet import figure_names, game_figures, real_figure
from gkdsl.workspace.catalog import Catalog

Cell = str | int | float | None
ROSTER_HEADER = ("force", "formation", "label", "id", "name", "kind", "count")
_WITH_POINTS = ("quality", "options", "attached_to", "tv", "tv_basis")


def sheets(job: Job) -> Iterator[tuple[str, list[list[Cell]]]]:
    """Each sheet's name, and its rows under a header: one for each kind, and then `rosters`."""
    has_packs = any(unit.pack for unit in job.included)
    for kind, units in groupby(job.included, key=lambda unit: unit.record.kind):
        rows = []
        for unit in units:
            row = record_row(unit)
            checksums = {
                spreadsheet.AS_INHERITED: _inherited(unit.record, row),
                spreadsheet.BASELINE: _baseline(row, job.catalog, unit.record.key),
            }
            rows.append(row | (_pack(unit) if has_packs else {}) | checksums)
        yield kind.plural, [list(rows[0]), *(list(row.values()) for row in rows)]
    if job.armies:
        yield "rosters", _roster_rows(job)


def record_row(unit: Unit) -> dict[str, Cell]:
    record = unit.record
    row: dict[str, Cell] = {"id": unit.id, "name": unit.name, "extends": unit.extends}
    derived = []
    for name, shape in record.kind.fields.items():
        is_derived = name not in record and shape.derived and getattr(unit, name) is not None
        derived += [name] if is_derived else []
        if parts := figure_names(shape):
            cells = figure_cells(unit, name, game_figures(shape))
            if (real := real_figure(shape)) and (figure := record.values.get(name, {}) or {}).get(
                real
            ):
                cells = [*[None] * len(cells), as_data(figure[real])]
            row |= {f"{name}_{part}": cell for part, cell in zip_longest(parts, cells)}
        else:
            row[name] = getattr(unit, name) if is_derived else _cell(record, name, shape)
    if any(shape.derived for shape in record.kind.fields.values()):
        row[spreadsheet.DERIVED] = ", ".join(derived) or None
    if cost := unit.cost:
        house_design = "yes" if unit.house_design else "no"
        figures = cost.value, cost.basis, cost.computed, house_design
        row |= zip(spreadsheet.CALCULATED, figures, strict=True)
    if spreadsheet.DERIVED in row:
        figures_again = (f"{name} {derived_source(unit, name)}" for name in derived)
        row[spreadsheet.AS_DERIVED] = ", ".join(figures_again) or None
    return row


def derived_source(unit: Unit, name: str) -> str:
    """A figure that the unit has worked out, as source text."""
    value, shape = getattr(unit, name), unit.record.kind.fields[name]
    return value_source(value, shape) if isinstance(value, int) else str(value)


def _baseline(row: dict[str, Cell], catalog: Catalog, key: Key) -> str:
    """A row's checksums. They cover the cost too, so that whoever types over it can be told."""
    cost, labels = spreadsheet.CALCULATED[0], label_checksums(catalog, key)[-1]
    cells = {name: row[name] for name in row if name not in spreadsheet.NOT_DATA or name == cost}
    cells |= {spreadsheet.GAME: catalog.game.id, spreadsheet.KIND: key[0]}
    return str(spreadsheet.Baseline.of(cells | {spreadsheet.LABELS: labels}))


def label_checksums(catalog: Catalog, key: Key) -> list[str]:
    """Checksums of a record's logs. The last is today's, and the rest lack later purchases."""
    logs = catalog.game.logs(catalog) if key[0] in catalog.game.event_kinds else ()
    meanings = (one for log in logs if log.includes(key) for one in log.meanings())
    return spreadsheet.running_checksums(meanings)


def _inherited(record: Record, row: dict[str, Cell]) -> str | None:
    marks = []
    for name, shape in record.kind.fields.items() if record.parent else ():
        if shape.inherited and name not in record.given and name in record:
            cells = [row[f"{name}_{part}"] for part in figure_names(shape)] or [row[name]]
            marks.append(spreadsheet.field_checksum(name, cells))
    return " ".join(marks) or None


def _pack(unit: Unit) -> dict[str, Cell]:
    cells = (unit.pack.name, unit.pack.revision) if unit.pack else (None, None)
    return dict(zip(spreadsheet.PACK, cells, strict=True))


def _unset_cell(record: Record, name: str) -> str | None:
    """The cell for a field with no value: `none` if an empty cell would inherit the parent's."""
    inherits = record.kind.fields[name].inherited
    return "none" if inherits and record.parent and name in record.parent else None


def _cell(record: Record, name: str, shape: Shape) -> Cell:
    if name not in record and shape.default is None:
        return _unset_cell(record, name)
    value = record.value(name)
    if value is None or isinstance(value, bool) or isinstance(shape, ListShape):
        return ", ".join(values_source(value, shape))
    cell: Cell = as_data(value)
    return cell


def figure_cells(unit: Unit, name: str, parts: list[str]) -> list[Cell]:
    given = unit.record.values.get(name, {})
    if given is None:
        return ["?"] * len(parts)
    # The unit has the figures that follow from those given, such as every range band.
    derived: Any = as_data(getattr(unit, name, None))
    if not given and not (derived and unit.record.kind.fields[name].derived):
        first = "none" if name in unit.record else _unset_cell(unit.record, name)
        return [first, *[None] * (len(parts) - 1)]
    pairs = derived.items() if isinstance(derived, dict) else ()
    figures = as_data(given) | {part: figure for part, figure in pairs if figure is not None}
    if not figures.keys() & set(parts):
        figures = dict.fromkeys(parts)
    return ["?" if figures.get(part, "") is None else figures.get(part) for part in parts]


def _roster_rows(job: Job) -> list[list[Cell]]:
    header = [*ROSTER_HEADER, *(_WITH_POINTS if job.game.points else ())]
    found = rosters(job.armies, job.catalog)
    job.warn_of_no_roster(army for army, rows in found.items() if rows is None)
    each = (_roster_cells(army, row) for army, rows in found.items() for row in rows or ())
    return [[*header], *([cells[name] for name in header] for cells in each)]


def _roster_cells(army: Unit, row: dict[str, Any]) -> dict[str, Cell]:
    """A sheet tells an unknown, which is `?`, from a cell that does not apply."""
    unknown = ("id", "kind", "tv") if row["count"] else ()
    marked = {name: "?" for name in unknown if row.get(name) is None}
    return row | marked | {"force": army.id, "count": row["count"] or None}
