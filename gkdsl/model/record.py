"""A declaration with its names looked up, its parent's fields merged in, and its shape checked."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from gkdsl.model.span import Span

Schema = dict[str, Any]
Key = tuple[str, str]  # kind and id


@dataclass(eq=False)
class Kind:
    """One kind of record, as its JSON Schema describes it."""

    name: str
    schema: Schema

    @cached_property
    def fields(self) -> dict[str, Schema]:
        return dict(self.schema["properties"])

    @property
    def plural(self) -> str:
        return str(self.schema["x-plural"])

    @property
    def required(self) -> list[str]:
        return list(self.schema.get("required", ()))


@dataclass(eq=False, slots=True)
class Record:
    """In `values`, None is a `?`. So is a field with a reported mistake, to stop echoes of it."""

    kind: Kind
    id: str
    name: str
    span: Span
    parent: "Record | None" = None
    bundled: bool = False
    amended: bool = False
    values: dict[str, Any] = field(default_factory=dict)
    spans: dict[str, Span] = field(default_factory=dict)
    item_spans: dict[str, list[Span]] = field(default_factory=dict)
    faulty: set[str] = field(default_factory=set)
    _unknown: tuple[str, ...] | None = field(default=None, init=False)

    @property
    def key(self) -> Key:
        return self.kind.name, self.id

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def __getitem__(self, name: str) -> Any:
        """A field's value, else its default, else None."""
        if name in self.values:
            return self.values[name]
        return self.kind.fields[name].get("default")

    def at(self, name: str) -> Span:
        return self.spans.get(name, self.span)

    def lines(self, name: str) -> Iterator[tuple[Any, Span]]:
        """Each entry of a list field, with its place."""
        return zip(self.values.get(name, ()), self.item_spans.get(name, ()), strict=True)

    def ancestors(self) -> Iterator["Record"]:
        parent = self.parent
        while parent:
            yield parent
            parent = parent.parent

    def unknown(self) -> tuple[str, ...]:
        """The path of every `?`, such as `weapons[0].ammo`. Ask only once it is filled."""
        if self._unknown is None:
            found: list[str] = []
            for name in self.kind.fields if _has_unknown(self.values) else ():
                _find_unknown(self.values.get(name, ""), name, found)
            self._unknown = tuple(found)
        return self._unknown


def _has_unknown(value: Any) -> bool:
    """Far quicker than building every path, and most records have no `?` at all."""
    if isinstance(value, (str, int)):
        return False
    if isinstance(value, dict):
        return any(map(_has_unknown, value.values()))
    return any(map(_has_unknown, value)) if isinstance(value, list) else value is None


def _find_unknown(value: Any, path: str, found: list[str]) -> None:
    if value is None:
        found.append(path)
    elif isinstance(value, dict):
        for name, inner in value.items():
            _find_unknown(inner, f"{path}.{name}", found)
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            _find_unknown(inner, f"{path}[{index}]", found)
