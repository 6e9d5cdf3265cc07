"""Finds the bundled library and JSON Schemas, and loads a schema with its `$ref`s inlined."""

import json
import os
from functools import cache
from pathlib import Path
from typing import Any

from gkdsl.model.numbers import exact
from gkdsl.model.shape import Schema

_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

CARDS = _ROOT / "cards"
SCHEMAS = _ROOT / "schemas"


def is_bundled(path: Path) -> bool:
    """Whether a path is the library's folder, or is inside it."""
    return Path(os.path.realpath(path)).is_relative_to(CARDS)


@cache
def _file(path: Path) -> Schema:
    return dict(json.loads(path.read_bytes(), parse_float=exact))


@cache
def load(name: str) -> Schema:
    """The schema at `schemas/<name>.schema.json`, ready to walk."""
    path = SCHEMAS / f"{name}.schema.json"
    return dict(_inline(_file(path), path))


@cache
def _definition(path: Path, name: str) -> Schema:
    return dict(_inline(_file(path)["$defs"][name], path))


def _inline(node: Any, path: Path) -> Any:
    if isinstance(node, list):
        return [_inline(inner, path) for inner in node]
    if not isinstance(node, dict):
        return node
    schema = {key: _inline(inner, path) for key, inner in node.items() if key != "$defs"}
    if reference := schema.pop("$ref", None):
        file, _, name = reference.partition("#/$defs/")
        target = path.parent.parent / file[3:] if file.startswith("../") else path.parent / file
        schema = {**_definition(target if file else path, name), **schema}
    for part in schema.get("allOf", ()):
        own, shared = schema.get("properties", {}), part.get("properties", {})
        schema["properties"] = shared | own if part.get("x-first") else own | shared
    if rules := [part for part in schema.pop("allOf", ()) if "properties" not in part]:
        schema["allOf"] = rules
    return schema
