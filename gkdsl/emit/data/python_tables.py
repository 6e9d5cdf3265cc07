"""`<game>.py`: the same facts as the JSON, as frozen and typed dataclasses."""

import io
import keyword
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, get_args, get_origin

from gkdsl.emit.data import exported_types, json_data
from gkdsl.emit.data.exported_types import WORTH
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
    # The records are converted as they are written: all at once takes far more memory.
    data = json_data.export(job, lambda unit: unit)
    classes = {
        cls: {name: hint for name, hint in keys.items() if job.with_worth or name != WORTH}
        for cls, keys in exported_types.game_classes(job.game).items()
    }
    kinds = exported_types.classes_by_kind(job.game)
    taken = {cls.__name__ for cls in classes}
    tables = [_table(t, data["tables"][t.id]["rows"], taken) for t in job.catalog.rules.tables()]
    source = _Source(classes)
    text = template("tables.py").stream(
        {"game": job.game, "data": data, "classes": classes, "tables": tables},
        sections={job.kinds[kind].plural: cls for kind, cls in kinds.items()},
        description=exported_types.description,
        annotations=source.annotations,
        arguments=lambda unit, cls: source.arguments(json_data.job_record(job, unit), cls),
        repr=repr,
    )
    text.dump(saved := io.BytesIO(), "utf-8")
    return {f"{job.game.id}.py": saved.getvalue()}


class _Source:
    """Writes exported data as Python, with these classes."""

    def __init__(self, classes: Mapping[type, exported_types.Keys]) -> None:
        self._classes = classes
        self._containers = {
            cls: {name: _container(hint) for name, hint in keys.items()}
            for cls, keys in classes.items()
        }

    def annotations(self, cls: type) -> Iterator[tuple[str, str]]:
        """Each field's type, in quotation marks if it names its own, unfinished class."""
        for name, hint in self._classes[cls].items():
            text = exported_types.python_type(hint)
            yield name, repr(text) if f"[{cls.__name__}," in text else text

    def arguments(self, data: Mapping[str, Any], cls: type) -> list[str]:
        keys = self._containers[cls].items()
        return [f"{name}={self._literal(data[name], container)}" for name, container in keys]

    def _literal(self, data: Any, container: Any) -> str:
        if not isinstance(data, (dict, list)):
            return repr(data)
        if isinstance(data, list):
            entries = [self._literal(entry, container[0]) for entry in data]
            return f"({', '.join(entries)}{',' if len(entries) == 1 else ''})"
        if container is Mapping:
            return f"MappingProxyType({data!r})"
        return f"{container.__name__}({', '.join(self.arguments(data, container))})"


def _container(hint: Any) -> Any:
    """What holds a type's values: a class, `Mapping`, or a list of what holds each entry's."""
    for member in exported_types.union_members(hint):
        if get_origin(member) in (tuple, list):
            return [_container(get_args(member)[0])]
        if exported_types.is_class(member) or get_origin(member) is Mapping:
            return get_origin(member) or member
    return None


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
