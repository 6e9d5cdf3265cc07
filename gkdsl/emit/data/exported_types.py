"""The types of the exported data, read from the games' dataclasses."""

import dataclasses
import inspect
import types
import typing
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import Annotated, Any, Literal, NotRequired, get_args, get_origin

from gkdsl.emit.data.rosters import PricedRosterRow, RosterRow
from gkdsl.games.interface import Game
from gkdsl.model.cost import Cost

Keys = dict[str, Any]  # the type of each key of an object
# The keys that a record gains in an export. They are no fields, so only an export pays for them.
ADDED_KEYS = {
    "tv_by_quality": "Its price at each Quality. Null for a kind that has none.",
    "roster": "A row for each unit that it fields, however deeply nested. Null past the limits.",
    "worth": "Its worth in a fight, only with `--worth`. Null if it is unknown or does not apply.",
}
BY_QUALITY, ROSTER, WORTH = ADDED_KEYS


@cache
def exported_fields(cls: type) -> Keys:
    """The type of each exported field."""
    hints = typing.get_type_hints(cls)
    names = (field.name for field in dataclasses.fields(cls) if not field.metadata.get("internal"))
    return {name: hints[name] for name in names}


def keys(cls: type) -> Keys:
    """The keys of a dataclass or a `TypedDict`."""
    if typing.is_typeddict(cls):
        return typing.get_type_hints(cls, include_extras=True)
    return exported_fields(cls)


def description(cls: type) -> str:
    """A class's own docstring, unless `dataclass` generated it."""
    text = inspect.cleandoc(vars(cls).get("__doc__") or "")
    return "" if text.startswith(f"{cls.__name__}(") else text


def classes_by_kind(game: Game) -> dict[str, type]:
    return {kind: typing.get_type_hints(game.builder(kind))["return"] for kind in game.kinds}


def game_classes(game: Game) -> dict[type, Keys]:
    """Every class of a game's export with its keys, each after the ones that it is made of."""
    rows = tuple[PricedRosterRow, ...] if game.points else tuple[RosterRow, ...]
    records = {}
    for kind, cls in classes_by_kind(game).items():
        records[cls] = own = dict(exported_fields(cls))
        has_a_cost = Cost in own.values()
        if has_a_cost:
            own[BY_QUALITY] = Annotated[Mapping[str, int | None] | None, ADDED_KEYS[BY_QUALITY]]
        if kind in game.army_kinds:
            own[ROSTER] = Annotated[rows | None, ADDED_KEYS[ROSTER]]
        if has_a_cost:
            own[WORTH] = NotRequired[Annotated[float | None, ADDED_KEYS[WORTH]]]
    return classes_in(tuple(records), records)


def classes_in(hints: tuple[Any, ...], known: Mapping[type, Keys] = {}) -> dict[type, Keys]:
    """The classes that these types are made of, innermost first. `known` overrides their keys."""
    found: dict[type, Keys] = {}
    seen: set[type] = set()

    def visit(hint: Any) -> None:
        if is_class(hint) and hint not in seen:
            seen.add(hint)
            own = known.get(hint) or keys(hint)
            for inner in own.values():
                visit(inner)
            found[hint] = own
        for inner in get_args(hint):
            visit(inner)

    for hint in hints:
        visit(hint)
    return found


def is_class(hint: Any) -> bool:
    return isinstance(hint, type) and (dataclasses.is_dataclass(hint) or typing.is_typeddict(hint))


def union_members(hint: Any) -> list[Any]:
    """A union's types. A `Fraction` is exported as a plain number, which covers `int`."""
    if get_origin(hint) in (Annotated, NotRequired):
        return union_members(get_args(hint)[0])
    is_union = get_origin(hint) in (types.UnionType, typing.Union)
    members = get_args(hint) if is_union else (hint,)
    has_numbers = Fraction in members or float in members
    return [member for member in members if not (member is int and has_numbers)]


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
