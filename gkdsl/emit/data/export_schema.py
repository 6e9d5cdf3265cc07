"""The JSON Schema of a game's export, and TypeScript's types for it."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from gkdsl.emit.data import exported_types
from gkdsl.emit.data.exported_types import ROOT
from gkdsl.emit.data.json_data import FORMAT
from gkdsl.games.interface import Game
from gkdsl.schema import shapes

Schema = dict[str, Any]
_TEXT, _FLAG = {"type": "string"}, {"type": "boolean"}
_INDENT = "  "


def export_schema(game: Game, optional: Collection[str] = ()) -> Schema:
    """`optional` has the keys that a file may lack, each as `key`, or as `Shape.key`."""
    sections = {
        shapes.kind(game.id, kind).plural: by_id(exported_types.json_schema(shape))
        for kind, shape in exported_types.of_kinds(game).items()
    }
    top = {
        "format": {"const": FORMAT},
        "game": {"const": game.id},
        "name": {"description": "The project's.", "type": ["string", "null"]},
        "revision": {"description": "The project's.", "type": "integer"},
        **sections,
        "tables": by_id({"$ref": "#/$defs/Table"}),
        "coefficients": by_id(by_id({"$ref": "#/$defs/Coefficient"})),
    }
    described = definitions(exported_types.every_shape(game)) | _rules()
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"{game.title}, as gkdsl exports it",
        **_without(optional, exported_types.ROOT, _object(top)),
        "$defs": {name: _without(optional, name, one) for name, one in described.items()},
    }


def definitions(classes: Iterable[type]) -> dict[str, Schema]:
    found = {}
    for shape in classes:
        keys, about = exported_types.keys(shape), exported_types.about(shape)
        whole = _object({key: exported_types.json_schema(hint) for key, hint in keys.items()})
        found[shape.__name__] = ({"description": about} if about else {}) | whole
    return found


def by_id(schema: Schema) -> Schema:
    return {"type": "object", "additionalProperties": schema}


def with_key(schema: Schema, key: str, value: Schema) -> Schema:
    """An object's schema, with one more key that it must have."""
    assert key not in schema["properties"], key
    properties = {**schema["properties"], key: value}
    return schema | {"properties": properties, "required": [*schema["required"], key]}


def _without(optional: Collection[str], name: str, schema: Schema) -> Schema:
    needed = [k for k in schema["required"] if k not in optional and f"{name}.{k}" not in optional]
    return schema | {"required": needed}


def _object(properties: Mapping[str, Any]) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _list(schema: Schema) -> Schema:
    return {"type": "array", "items": schema}


def _rules() -> dict[str, Schema]:
    """What `table_data` and `coefficient_data` give."""
    or_null = {"type": ["object", "null"]}
    band = {
        "from": {"type": ["string", "null"]},
        "to": _TEXT,
        "per": _list(_TEXT),
        "die": {"type": ["integer", "null"]},
    }
    cells = {"additionalProperties": {"type": ["string", "number", "boolean", "null"]}}
    table = {
        **dict.fromkeys(["id", "title", "section", "source"], _TEXT),
        "bundled": _FLAG,
        "alternative": _object({"name": _TEXT, "replaces": _TEXT}) | or_null,
        "columns": _list(_object({"name": _TEXT, "label": _TEXT, "type": _TEXT})),
        "band": _object(band) | or_null,
        "rows": _list(_object({"unknown": _list(_TEXT)}) | cells),
        "notes": _list(_TEXT),
    }
    mark = {"enum": ["rule", "fitted", "assumed", "calibrated"]}
    coefficient = {"value": {"type": "number"}, "mark": mark, "overridden": _FLAG}
    return {"Table": _object(table), "Coefficient": _object(coefficient)}


def typescript_types(schema: Mapping[str, Any]) -> str:
    """They use no global name, such as `Record`, since a game's own shape may hide it."""
    named = {ROOT: schema, **schema["$defs"]}
    parts = [f"// {schema['title']}. Edit the sources, not this file.\n"]
    parts += [
        f"{_comment(one, '')}export interface {name} {_typescript_object(one, '')}\n"
        for name, one in named.items()
    ]
    return "\n".join(parts)


def _comment(schema: Mapping[str, Any], indent: str) -> str:
    about = " ".join(schema.get("description", "").split())
    return f"{indent}/** {about} */\n" if about else ""


def _options(schema: Mapping[str, Any], indent: str) -> Iterator[str]:
    """The members of its union."""
    if "$ref" in schema:
        yield schema["$ref"].rpartition("/")[2]
    elif "const" in schema or "enum" in schema:
        yield from map(json.dumps, schema.get("enum") or [schema["const"]])
    elif "anyOf" in schema:
        yield from (option for one in schema["anyOf"] for option in _options(one, indent))
    else:
        for name in schema["type"] if isinstance(schema["type"], list) else [schema["type"]]:
            if name == "object":
                yield _typescript_object(schema, indent)
            elif name == "array":
                entry = list(_options(schema["items"], indent))
                yield f"({' | '.join(entry)})[]" if len(entry) > 1 else f"{entry[0]}[]"
            else:
                yield "number" if name == "integer" else name


def _typescript_object(schema: Mapping[str, Any], indent: str) -> str:
    inner, properties = indent + _INDENT, schema.get("properties", {})
    lines = [
        f"{_comment(one, inner)}{inner}{key}{'?' * (key not in schema['required'])}: "
        f"{' | '.join(_options(one, inner))};"
        for key, one in properties.items()
    ]
    if others := schema["additionalProperties"]:
        # An index signature has to cover the named keys too.
        values = " | ".join(_options({"anyOf": [others, *properties.values()]}, inner))
        if not lines:
            return f"{{ [key: string]: {values} }}"
        lines.append(f"{inner}[key: string]: {values};")
    return "\n".join(["{", *lines, indent + "}"])
