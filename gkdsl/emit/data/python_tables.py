"""`<game>.py`: the same facts as the JSON, as frozen and typed dataclasses."""

import dataclasses
import keyword
from collections.abc import Mapping
from typing import Any, get_args, get_origin

from gkdsl.emit.data import exported_types, json_data
from gkdsl.emit.jinja import template
from gkdsl.emit.job import Job
from gkdsl.rules.table import Table

_CELLS = {"integer": "int", "modifier": "int", "number": "float", "text": "str", "flag": "bool"}
_TAKEN = {*keyword.kwlist, *_CELLS.values(), "tuple", "self"}


def emit(job: Job) -> dict[str, bytes]:
    data = json_data.export(job)
    classes = [
        {
            "name": shape.__name__,
            "about": exported_types.about(shape),
            "fields": {
                n: _annotation(hint, shape) for n, hint in exported_types.keys(shape).items()
            },
        }
        for shape in exported_types.every_shape(job.game)
    ]
    kinds = [
        {
            "constant": job.kinds[kind].plural.upper(),
            "type": shape.__name__,
            "records": {
                id_: _arguments(record, shape)
                for id_, record in data[job.kinds[kind].plural].items()
            },
        }
        for kind, shape in exported_types.of_kinds(job.game).items()
    ]
    taken = {shape.__name__ for shape in exported_types.every_shape(job.game)}
    tables = [_table(t, data["tables"][t.id], taken) for t in job.scope.rules.tables()]
    text = template("tables.py").render(
        game=job.game, data=data, classes=classes, kinds=kinds, tables=tables, repr=repr
    )
    return {f"{job.game.id}.py": text.encode()}


def _annotation(hint: Any, owner: type) -> str:
    """In quotation marks if it names its own class, which does not exist yet."""
    text = exported_types.python_type(hint)
    return repr(text) if f"[{owner.__name__}," in text else text


def _arguments(data: Mapping[str, Any], shape: type) -> list[str]:
    return [
        f"{name}={_literal(data[name], hint)}" for name, hint in exported_types.keys(shape).items()
    ]


def _literal(data: Any, hint: Any) -> str:
    if not isinstance(data, (dict, list)):
        return repr(data)
    hint = next(
        m for m in exported_types.options(hint) if get_origin(m) or dataclasses.is_dataclass(m)
    )
    if isinstance(data, list):
        entries = [_literal(entry, get_args(hint)[0]) for entry in data]
        return f"({', '.join(entries)}{',' if len(entries) == 1 else ''})"
    if get_origin(hint) is Mapping:
        return f"MappingProxyType({data!r})"
    return f"{hint.__name__}({', '.join(_arguments(data, hint))})"


def _name(name: str, others: list[str]) -> str:
    """A name that Python can take, and that no sibling has."""
    if name not in _TAKEN:
        return name
    while name in _TAKEN or name in others:
        name += "_"
    return name


def _table(table: Table, data: dict[str, Any], taken: set[str]) -> dict[str, Any]:
    stem = table.id.title().replace("_", "")
    while f"{stem}Row" in taken:
        stem += "_"
    taken.add(f"{stem}Row")
    given = [column.name for column in table.columns]
    names = {name: _name(name, given) for name in given}
    fields = {}
    for column in table.columns:
        has_gaps = any(row[column.name] is None for row in table.rows)
        fields[names[column.name]] = _CELLS[column.type] + (" | None" if has_gaps else "")
    band = table.band
    return {
        **data,
        "attribute": _name(table.id, []),
        "stem": stem,
        "fields": fields,
        "rows": [
            ", ".join([*(repr(row[name]) for name in given), repr(tuple(row["unknown"]))])
            for row in data["rows"]
        ],
        "band": band
        and {
            "low": band.low and names[band.low],
            "high": names[band.high],
            "per": {names[name]: fields[names[name]] for name in band.per},
        },
    }
