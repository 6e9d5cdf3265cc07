"""A record's values as source text again: the reverse of `values.py`."""

from typing import Any

from gkdsl.model.record import Schema
from gkdsl.schema.schemas import allows, is_number
from gkdsl.syntax import writer


def values_of(data: Any, schema: Schema) -> list[str]:
    if allows(schema, "array"):
        return [_value(entry, schema["items"]) for entry in data] or ["none"]
    return [_value(data, schema)]


def _value(data: Any, schema: Schema) -> str:
    if data is None:
        return "?"
    if "x-item" in schema:
        return _item(data, schema)
    if "x-figures" in schema:
        return "/".join(_value(data[part], schema["properties"][part]) for part in data) or "none"
    if isinstance(data, bool):
        return "yes" if data else "no"
    if is_number(schema) or not isinstance(data, str):
        return writer.number(data, schema.get("x-unit", ""))
    if schema.keys() & {"x-ref", "enum", "x-word"}:
        return data
    return writer.text(data) if schema else writer.word_or_text(data)


def _item(data: dict[str, Any], schema: Schema) -> str:
    form, properties = schema["x-item"], schema["properties"]
    head = _value(data[form["head"]], properties[form["head"]])
    named = {k: v for k, v in data.items() if k not in (form["head"], "count", form.get("rest"))}
    named.pop("kind", None)
    # A lone argument that can only mean one thing needs no name.
    lone = list(named) in (["rating"], form.get("positional")) and head != "?"
    arguments = [
        name if value is True else shown if lone else f"{name}: {shown}"
        for name, value in named.items()
        for shown in [_value(value, properties.get(name, {}))]
    ]
    if data.get(rest := form.get("rest")):
        arguments += values_of(data[rest], properties[rest])
    return writer.item(head, data.get("count"), arguments)
