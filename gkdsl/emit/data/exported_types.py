"""The types of the exported data, read from the games' dataclasses."""

import dataclasses
import inspect
import types
import typing
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import Any, Literal, get_args, get_origin

from gkdsl.games.interface import Game
from gkdsl.model.cost import Cost

# The key that a unit with a cost gains. It is no field, so that only an export pays for it.
BY_QUALITY = "tv_by_quality"


@cache
def exported_fields(cls: type) -> dict[str, Any]:
    """The type of each exported field."""
    hints = typing.get_type_hints(cls)
    names = (field.name for field in dataclasses.fields(cls) if not field.metadata.get("internal"))
    return {name: hints[name] for name in names}


@cache
def keys(cls: type) -> dict[str, Any]:
    """The type of each key in the export: its fields, and what is worked out only for that."""
    has_a_cost = Cost in exported_fields(cls).values()
    by_quality = {BY_QUALITY: Mapping[str, int | None] | None} if has_a_cost else {}
    return exported_fields(cls) | by_quality


def description(cls: type) -> str:
    """A class's own docstring, unless `dataclass` generated it."""
    text = inspect.cleandoc(vars(cls).get("__doc__") or "")
    return "" if text.startswith(f"{cls.__name__}(") else text


def classes_by_kind(game: Game) -> dict[str, type]:
    return {kind: typing.get_type_hints(game.builder(kind))["return"] for kind in game.kinds}


def all_classes(game: Game) -> list[type]:
    """Every exported class, each after the ones that it is made of."""
    found: list[type] = []
    seen: set[type] = set()

    def visit(hint: Any) -> None:
        if isinstance(hint, type) and dataclasses.is_dataclass(hint) and hint not in seen:
            seen.add(hint)
            for inner in exported_fields(hint).values():
                visit(inner)
            found.append(hint)
        for inner in get_args(hint):
            visit(inner)

    for cls in classes_by_kind(game).values():
        visit(cls)
    return found


def union_members(hint: Any) -> list[Any]:
    """A union's types. A `Fraction` is exported as a plain number, which covers `int`."""
    is_union = get_origin(hint) in (types.UnionType, typing.Union)
    members = get_args(hint) if is_union else (hint,)
    return [member for member in members if not (member is int and Fraction in members)]


def python_type(hint: Any) -> str:
    if (members := union_members(hint)) != [hint]:
        return " | ".join(map(python_type, members))
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Literal:
        return f"Literal[{', '.join(map(repr, arguments))}]"
    if origin in (tuple, list):
        return f"tuple[{python_type(arguments[0])}, ...]"
    if origin is Mapping:
        return f"Mapping[str, {python_type(arguments[1])}]"
    return {Fraction: "float", type(None): "None"}.get(hint) or str(hint.__name__)
