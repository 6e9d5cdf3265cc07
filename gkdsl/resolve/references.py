"""Which other records a record refers to."""

from collections.abc import Iterator
from typing import Any

from gkdsl.model.record import Key, Record, Schema


def references(record: Record) -> Iterator[Key]:
    if record.parent:
        yield record.parent.key
    fields = record.kind.fields
    defaults = {name: schema["default"] for name, schema in fields.items() if "default" in schema}
    yield from _within(defaults | record.values, record.kind.schema, None)


def _within(value: Any, schema: Schema, kind: str | None) -> Iterator[Key]:
    if value and "x-uses" in schema:
        yield schema["x-uses"][0], schema["x-uses"][1]
    elif value and "x-ref" in schema:
        yield kind or schema["x-ref"][0], value
    elif isinstance(value, list):
        for entry in value:
            yield from _within(entry, schema["items"], None)
    elif isinstance(value, dict):
        for name, inner in value.items():
            kind = value.get("kind") if name == "id" else None
            yield from _within(inner, schema["properties"].get(name, {}), kind)
