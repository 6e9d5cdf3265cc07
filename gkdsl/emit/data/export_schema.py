"""JSON Schemas from Python's types: that of a game's export, and TypeScript's types for it."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Annotated, Any, Literal, NotRequired, get_args, get_origin

from gkdsl.emit.data import exported_types
from gkdsl.emit.data.json_data import FORMAT
from gkdsl.games.interface import Game
from gkdsl.schema import shapes

Schema = dict[str, Any]
DIALECT = "https://json-schema.org/draft/2020-12/schema"
# What the type of the whole file is called.
ROOT = "GameData"
_INDENT = "  "
_PLAIN = {str: "string", int: "integer", bool: "boolean", type(None): "null"}
_PLAIN |= {Fraction: "number", float: "number"}


def export_schema(game: Game) -> Schema:
    sections = {
        shapes.kind(game.id, kind).plural: by_id(json_schema(cls))
        for kind, cls in exported_types.classes_by_kind(game).items()
    }
    top: dict[str, Schema] = {
        "format": {"const": FORMAT},
        "game": {"const": game.id},
        "name": {"description": "The project's.", "type": ["string", "null"]},
        "revision": {"description": "The project's.", "type": "integer"},
        **sections,
        "tables": by_id({"$ref": "#/$defs/Table"}),
        "coefficients": by_id(by_id({"$ref": "#/$defs/Coefficient"})),
    }
    return {
        "$schema": DIALECT,
        "title": f"{game.title}, as gkdsl exports it",
        **_object(top),
        "$defs": _definitions(exported_types.game_classes(game)) | _rules_definitions(),
    }


def definitions(classes: Iterable[type]) -> dict[str, Schema]:
    """The schemas of these dataclasses or `TypedDict`s, and of all that they are made of."""
    return _definitions(exported_types.classes_in(tuple(classes)))


def _definitions(classes: Mapping[type, exported_types.Keys]) -> dict[str, Schema]:
    found = {}
    for cls, keys in classes.items():
        assert cls.__name__ not in found, cls
        text = exported_types.description(cls)
        found[cls.__name__] = ({"description": text} if text else {}) | _object_of(keys)
    return found


def json_schema(hint: Any) -> Schema:
    """A type's schema. The text of an `Annotated` one is its description."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is NotRequired:
        return json_schema(arguments[0])
    if origin is Annotated:
        return {"description": arguments[-1]} | json_schema(hint.__origin__)
    if (members := exported_types.union_members(hint)) != [hint]:
        schemas = [json_schema(member) for member in members]
        if all(set(schema) == {"type"} for schema in schemas):
            return {"type": [schema["type"] for schema in schemas]}
        return {"anyOf": schemas}
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin in (tuple, list):
        return _list(json_schema(arguments[0]))
    if origin in (Mapping, dict):
        return by_id(json_schema(arguments[1]))
    if exported_types.is_class(hint):
        return {"$ref": f"#/$defs/{hint.__name__}"}
    return {} if hint is Any else {"type": _PLAIN[hint]}


def by_id(schema: Schema) -> Schema:
    return {"type": "object", "additionalProperties": schema}


def with_key(schema: Schema, key: str, value: Schema) -> Schema:
    """An object's schema, with one more key that it must have."""
    assert key not in schema["properties"], key
    properties = {**schema["properties"], key: value}
    return schema | {"properties": properties, "required": [*schema["required"], key]}


def _object(properties: Mapping[str, Schema], optional: Collection[str] = ()) -> Schema:
    required = [key for key in properties if key not in optional]
    closed = {"required": required, "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


def _object_of(hints: Mapping[str, Any]) -> Schema:
    optional = [key for key, hint in hints.items() if get_origin(hint) is NotRequired]
    return _object({key: json_schema(hint) for key, hint in hints.items()}, optional)


def _list(schema: Schema) -> Schema:
    return {"type": "array", "items": schema}


def _rules_definitions() -> dict[str, Schema]:
    """The schemas of what `json_data` writes for a table and a coefficient."""
    or_null = {"type": ["object", "null"]}
    band = {"from": str | None, "to": str, "per": list[str], "die": int | None}
    cells = {"additionalProperties": json_schema(str | Fraction | bool | None)}
    table = {
        **dict.fromkeys(["id", "title", "section", "source"], json_schema(str)),
        "bundled": json_schema(bool),
        "alternative": _object_of({"name": str, "replaces": str}) | or_null,
        "columns": _list(_object_of({"name": str, "label": str, "type": str})),
        "band": _object_of(band) | or_null,
        "rows": _list(_object_of({"unknown": list[str]}) | cells),
        "notes": json_schema(list[str]),
    }
    mark = Literal["rule", "fitted", "assumed", "calibrated"]
    coefficient = {"value": Fraction, "mark": mark, "overridden": bool}
    return {"Table": _object(table), "Coefficient": _object_of(coefficient)}


def declarations(schema: Schema) -> str:
    """A `.d.ts` file. It uses no global name, such as `Record`, since a game's type may hide it."""
    named = {ROOT: schema, **schema["$defs"]}
    parts = [f"// {schema['title']}. Edit the sources, not this file.\n"]
    parts += [
        f"{_comment(one, '')}export interface {name} {_object_type(one, '')}\n"
        for name, one in named.items()
    ]
    return "\n".join(parts)


def _comment(schema: Schema, indent: str) -> str:
    description = " ".join(schema.get("description", "").split())
    return f"{indent}/** {description} */\n" if description else ""


def _union_members(schema: Schema, indent: str) -> Iterator[str]:
    if "$ref" in schema:
        yield schema["$ref"].rpartition("/")[2]
    elif "const" in schema or "enum" in schema:
        yield from map(json.dumps, schema.get("enum") or [schema["const"]])
    elif "anyOf" in schema:
        yield from (option for one in schema["anyOf"] for option in _union_members(one, indent))
    else:
        for name in schema["type"] if isinstance(schema["type"], list) else [schema["type"]]:
            if name == "object":
                yield _object_type(schema, indent)
            elif name == "array":
                entry = list(_union_members(schema["items"], indent))
                yield f"({' | '.join(entry)})[]" if len(entry) > 1 else f"{entry[0]}[]"
            else:
                yield "number" if name == "integer" else name


def _object_type(schema: Schema, indent: str) -> str:
    inner, properties = indent + _INDENT, schema.get("properties", {})
    lines = []
    for key, one in properties.items():
        name = key if key in schema["required"] else f"{key}?"
        types = " | ".join(_union_members(one, inner))
        lines.append(f"{_comment(one, inner)}{inner}{name}: {types};")
    if others := schema["additionalProperties"]:
        # An index signature has to cover the named keys too.
        values = " | ".join(_union_members({"anyOf": [others, *properties.values()]}, inner))
        if not lines:
            return f"{{ [key: string]: {values} }}"
        lines.append(f"{inner}[key: string]: {values};")
    return "\n".join(["{", *lines, indent + "}"])
