"""TypeScript's types for an export, read off its JSON Schema."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from gkdsl.emit.data.exported_types import ROOT

_INDENT = "  "


def declarations(schema: Mapping[str, Any]) -> str:
    """They use no global name, such as `Record`, since a game's own shape may hide it."""
    named = {ROOT: schema, **schema["$defs"]}
    parts = [f"// {schema['title']}. Edit the sources, not this file.\n"]
    parts += [
        f"{_comment(one, '')}export interface {name} {_object(one, '')}\n"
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
                yield _object(schema, indent)
            elif name == "array":
                entry = list(_options(schema["items"], indent))
                yield f"({' | '.join(entry)})[]" if len(entry) > 1 else f"{entry[0]}[]"
            else:
                yield "number" if name == "integer" else name


def _object(schema: Mapping[str, Any], indent: str) -> str:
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
