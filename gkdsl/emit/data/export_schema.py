"""The JSON Schema of a game's export."""

from collections.abc import Iterable, Mapping
from typing import Any

from gkdsl.emit.data import exported_types
from gkdsl.emit.data.json_data import FORMAT
from gkdsl.games.interface import Game
from gkdsl.schema import shapes

Schema = dict[str, Any]
_TEXT, _FLAG = {"type": "string"}, {"type": "boolean"}


def export_schema(game: Game) -> Schema:
    sections = {
        shapes.kind(game.id, kind).plural: by_id(exported_types.json_schema(cls))
        for kind, cls in exported_types.classes_by_kind(game).items()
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
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"{game.title}, as gkdsl exports it",
        **_object(top),
        "$defs": definitions(exported_types.all_classes(game)) | _rules_definitions(),
    }


def definitions(classes: Iterable[type]) -> dict[str, Schema]:
    found = {}
    for cls in classes:
        keys, text = exported_types.keys(cls), exported_types.description(cls)
        schema = _object({key: exported_types.json_schema(hint) for key, hint in keys.items()})
        found[cls.__name__] = ({"description": text} if text else {}) | schema
    return found


def by_id(schema: Schema) -> Schema:
    return {"type": "object", "additionalProperties": schema}


def with_key(schema: Schema, key: str, value: Schema) -> Schema:
    """An object's schema, with one more key that it must have."""
    assert key not in schema["properties"], key
    properties = {**schema["properties"], key: value}
    return schema | {"properties": properties, "required": [*schema["required"], key]}


def _object(properties: Mapping[str, Any]) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _list(schema: Schema) -> Schema:
    return {"type": "array", "items": schema}


def _rules_definitions() -> dict[str, Schema]:
    """The schemas of what `json_data` writes for a table and a coefficient."""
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
