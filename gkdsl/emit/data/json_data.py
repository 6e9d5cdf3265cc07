"""`<game>.json`: every record fully resolved, with the game's tables."""

import io
import json
import re
from collections.abc import Callable
from dataclasses import is_dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from gkdsl.emit.data.added_keys import added_keys
from gkdsl.emit.data.exported_types import exported_fields
from gkdsl.emit.job import Job
from gkdsl.model.numbers import Exact, json_number
from gkdsl.model.unit import Unit
from gkdsl.rules.rulebook import Rulebook
from gkdsl.rules.table import Table
from gkdsl.workspace.catalog import Catalog

FORMAT = 1
# None of these is an object, since programs take each object at the top for entries by their ids.
HEADER_KEYS = ("format", "game", "name", "revision")
_STEP = re.compile(r"\.?(\w+)|\[(\d+)\]")


def emit(job: Job) -> dict[str, bytes]:
    return {f"{job.game.id}.json": encode(job, partial(job_record, job))}


def encode(job: Job, convert: Callable[[Unit], Any], **extra_keys: Any) -> bytes:
    """The export as JSON, converting one unit at a time: all at once takes far more memory."""
    saved, encoder = io.BytesIO(), json.JSONEncoder(ensure_ascii=False, indent=2)

    def write(value: Any, depth: int) -> None:
        line = "\n" + "  " * depth
        # The encoder passes every token up through each level, so the outer two are written here.
        if depth < 2 and isinstance(value, dict) and value:
            for number, (key, inner) in enumerate(value.items()):
                saved.write(f"{',' if number else '{'}{line}  {encoder.encode(key)}: ".encode())
                write(inner, depth + 1)
            saved.write(f"{line}}}".encode())
        else:
            text = encoder.encode(convert(value) if isinstance(value, Unit) else value)
            saved.write(text.replace("\n", line).encode())

    write(export(job, lambda unit: unit) | extra_keys, 0)
    saved.write(b"\n")
    return saved.getvalue()


def export(job: Job, convert: Callable[[Unit], Any] | None = None) -> dict[str, Any]:
    """The whole file's data. `convert` gives what stands for a unit, by default `job_record`."""
    heading = FORMAT, job.game.id, job.project, job.revision
    data: dict[str, Any] = dict(zip(HEADER_KEYS, heading, strict=True))
    data |= {kind.plural: {} for kind in job.kinds.values()}
    for unit in job.included:
        record = convert(unit) if convert else job_record(job, unit)
        data[unit.record.kind.plural][unit.id] = record
    rules = job.catalog.rules
    data["tables"] = {table.id: _table_data(table) for table in rules.tables()}
    return data | {"coefficients": _coefficient_data(rules)}


def as_data(value: Any) -> Any:
    # Abstract classes are slow to test for, so they come last.
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, (tuple, list)):
        return [as_data(inner) for inner in value]
    if is_dataclass(value):
        return {name: as_data(getattr(value, name)) for name in exported_fields(value.__class__)}
    if isinstance(value, Fraction):
        return json_number(value)
    return {key: as_data(inner) for key, inner in value.items()}


def job_record(job: Job, unit: Unit) -> dict[str, Any]:
    """One of a job's records, as its export has it."""
    return unit_data(unit) | job.added_keys[unit]


def record_data(unit: Unit, scope: Catalog) -> dict[str, Any]:
    """One record by itself, as an export would have it."""
    return unit_data(unit) | added_keys([unit], scope)[unit]


def unit_data(unit: Unit) -> dict[str, Any]:
    """A unit's own fields, without what only an export works out."""
    data: dict[str, Any] = as_data(unit)
    data["unknown"] = list(dict.fromkeys(_exported_path(data, path) for path in unit.unknown))
    return data


def _exported_path(data: Any, path: str) -> str:
    """A source's path, cut short where the export has a null in place of the rest."""
    for step in _STEP.finditer(path):
        if isinstance(data, list):
            if int(step[2]) >= len(data):
                return path[: step.start()]  # a list of words has only those that are known
            data = data[int(step[2])]
        elif isinstance(data, dict) and step[1] in data:
            data = data[step[1]]
        else:
            return path
        if data is None:
            return path[: step.end()]
    return path


def _table_data(table: Table) -> dict[str, Any]:
    band, other = table.band, table.alternative
    return {
        "id": table.id,
        "title": table.title,
        "section": table.section,
        "source": table.source,
        "bundled": not table.place,
        "alternative": other and {"name": other[0], "replaces": other[1]},
        "columns": [{"name": c.name, "label": c.label, "type": c.type} for c in table.columns],
        "band": band and {"from": band.low, "to": band.high, "per": [*band.per], "die": band.die},
        "rows": as_data(table.rows),
        "notes": list(table.notes),
    }


def _coefficient_data(rules: Rulebook) -> dict[str, Any]:
    def entry(value: Exact, mark: str, overridden: bool = False) -> dict[str, Any]:
        return {"value": json_number(value), "mark": mark, "overridden": overridden}

    data = {}
    for group in rules.coefficient_groups():
        members = rules.coefficients(group).items()
        data[group] = {name: entry(c.value, c.mark, c.replaces is not None) for name, c in members}
    for group, prices in rules.calibrated_prices().items():
        data[group] = {id_: entry(price, "calibrated") for id_, price in prices.items()}
    return data
