"""`<game>.py`: the same facts as the JSON, as frozen and typed dataclasses."""

import dataclasses
import keyword
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, get_args, get_origin

from gkdsl.emit.data import exported_types, json_data
from gkdsl.emit.jinja import template
from gkdsl.emit.job import Job
from gkdsl.rules.table import Table

_CELLS = {"integer": "int", "modifier": "int", "number": "float", "text": "str", "flag": "bool"}
_RESERVED = {*keyword.kwlist, *_CELLS.values(), "tuple", "self"}


class _TableCode(NamedTuple):
    table: Table
    attribute: str
    stem: str  # of its classes' names
    names: dict[str, str]  # each column's in Python
    types: dict[str, str]  # by those names
    rows: list[str]  # each row's arguments


def emit(job: Job) -> dict[str, bytes]:
    data = json_data.export(job)
    classes = exported_types.all_classes(job.game)
    kinds = exported_types.classes_by_kind(job.game)
    taken = {cls.__name__ for cls in classes}
    tables = [_table(t, data["tables"][t.id]["rows"], taken) for t in job.catalog.rules.tables()]
    text = template("tables.py").render(
        {"game": job.game, "data": data, "classes": classes, "tables": tables},
        sections={job.kinds[kind].plural: cls for kind, cls in kinds.items()},
        description=exported_types.description,
        annotations=_annotations,
        arguments=_arguments,
        repr=repr,
    )
    return {f"{job.game.id}.py": text.encode()}


def _annotations(cls: type) -> Iterator[tuple[str, str]]:
    """Each field's type, in quotation marks if it names its own class, which does not exist yet."""
    for name, hint in exported_types.keys(cls).items():
        text = exported_types.python_type(hint)
        yield name, repr(text) if f"[{cls.__name__}," in text else text


def _arguments(data: Mapping[str, Any], cls: type) -> list[str]:
    hints = exported_types.keys(cls)
    return [f"{name}={_literal(data[name], hint)}" for name, hint in hints.items()]


def _literal(data: Any, hint: Any) -> str:
    if not isinstance(data, (dict, list)):
        return repr(data)
    members = exported_types.union_members(hint)
    hint = next(one for one in members if get_origin(one) or dataclasses.is_dataclass(one))
    if isinstance(data, list):
        entries = [_literal(entry, get_args(hint)[0]) for entry in data]
        return f"({', '.join(entries)}{',' if len(entries) == 1 else ''})"
    if get_origin(hint) is Mapping:
        return f"MappingProxyType({data!r})"
    return f"{hint.__name__}({', '.join(_arguments(data, hint))})"


def _identifier(name: str, others: list[str]) -> str:
    """A name that Python can take, and that no sibling has."""
    if name not in _RESERVED:
        return name
    while name in _RESERVED or name in others:
        name += "_"
    return name


def _table(table: Table, rows: list[dict[str, Any]], taken: set[str]) -> _TableCode:
    stem = table.id.title().replace("_", "")
    while f"{stem}Row" in taken:
        stem += "_"
    taken.add(f"{stem}Row")
    columns = [column.name for column in table.columns]
    names = {name: _identifier(name, columns) for name in columns}
    types = {}
    for column in table.columns:
        is_optional = any(row[column.name] is None for row in table.rows)
        types[names[column.name]] = _CELLS[column.type] + (" | None" if is_optional else "")
    arguments = [
        ", ".join([*(repr(row[name]) for name in columns), repr(tuple(row["unknown"]))])
        for row in rows
    ]
    return _TableCode(table, _identifier(table.id, []), stem, names, types, arguments)
