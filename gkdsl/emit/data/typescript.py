"""TypeScript's types for a JSON Schema of the export."""

import json
from collections.abc import Iterator

from gkdsl.emit.data.export_schema import Schema

# What the type of the whole file is called.
ROOT = "GameData"
_INDENT = "  "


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
    lines = [
        f"{_comment(one, inner)}{inner}{key}: {' | '.join(_union_members(one, inner))};"
        for key, one in properties.items()
    ]
    if others := schema["additionalProperties"]:
        # An index signature has to cover the named keys too.
        values = " | ".join(_union_members({"anyOf": [others, *properties.values()]}, inner))
        if not lines:
            return f"{{ [key: string]: {values} }}"
        lines.append(f"{inner}[key: string]: {values};")
    return "\n".join(["{", *lines, indent + "}"])
