"""A declaration with its names looked up, its parent's fields merged in, and its shape checked."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from gkdsl.model.declaration import Declaration, SourceLine
from gkdsl.model.numbers import Exact
from gkdsl.model.shape import Key, Kind
from gkdsl.model.span import Span

# One entry of a list, or one set of slashed figures, by the names of its parts.
Parts = Mapping[str, Any]
_Choice = TypeVar("_Choice", bound=str)


@dataclass(frozen=True, slots=True)
class Pack:
    """Another project, whose records this one uses."""

    name: str
    revision: int

    def __str__(self) -> str:
        return f"{self.name}, revision {self.revision}"


class Layer(NamedTuple):
    """The library, a pack or the project. A higher rank overrides a lower one."""

    rank: int
    folder: Path
    pack: Pack | None = None
    uses: frozenset[int] = frozenset()  # the ranks of the packs that it builds on
    is_bundled: bool = False  # true of the library's files even when they are the project

    @property
    def is_library(self) -> bool:
        return self.rank == 0

    @property
    def is_project(self) -> bool:
        return self.rank > 0 and self.pack is None


class Mention(NamedTuple):
    """A place where a source names a record."""

    key: Key
    span: Span


class PlacedList(list[Parts]):
    """A list inside an entry, as edits have left it, with the place of each of its entries."""

    def __init__(self, entries: Sequence[Parts], places: list[Span]) -> None:
        super().__init__(entries)
        self.places = places


def places_inside(entries: Sequence[Parts], at: Span) -> list[Span]:
    """The places of an inner list's entries. `at` is that of the entry which holds the list."""
    return list(entries.places) if isinstance(entries, PlacedList) else [at] * len(entries)


@dataclass(eq=False, repr=False, slots=True)
class Record:
    """A resolved record.

    In `values`, None is a `?`. A field with a reported mistake is None too, so it causes no more.
    """

    kind: Kind
    id: str
    name: str
    declaration: Declaration
    layer: Layer
    parent: "Record | None" = None  # what it is a variant of
    base: "Record | None" = None  # what it takes its fields from: the parent, or what it amends
    depth: int = 0
    amended: bool = False
    values: dict[str, Any] = field(default_factory=dict)
    # The fields that it sets itself.
    given: dict[str, SourceLine | Span] = field(default_factory=dict)
    # The places of the entries of any list that is not just as one line gives it.
    edited: dict[str, list[Span]] = field(default_factory=dict)
    faulty: frozenset[str] = frozenset()  # the fields that have a reported mistake
    _unknown: tuple[str, ...] | None = field(default=None, init=False)

    @property
    def key(self) -> Key:
        return self.kind.name, self.id

    @property
    def span(self) -> Span:
        return self.declaration.id.span

    @property
    def pack(self) -> Pack | None:
        """The pack that it is from, even if the project has amended it."""
        return self.layer.pack or (self.base.pack if self.amended and self.base else None)

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def value(self, name: str) -> object:
        """A field's value, else its default, else None. The methods below give it its type."""
        return self.values[name] if name in self.values else self.kind.fields[name].default

    def integer(self, name: str) -> int | None:
        value = self.value(name)
        assert value is None or isinstance(value, int)
        return value

    def number(self, name: str) -> Exact | None:
        value = self.value(name)
        assert value is None or isinstance(value, (int, Fraction))
        return value

    def text(self, name: str) -> str | None:
        """Text, a word or an id."""
        value = self.value(name)
        assert value is None or isinstance(value, str)
        return value

    def choice(self, name: str, among: Sequence[_Choice]) -> _Choice | None:
        value = self.value(name)
        return None if value is None else among[among.index(value)]

    def switch(self, name: str) -> bool:
        return bool(self.value(name))

    def figures(self, name: str) -> Mapping[str, int | None] | None:
        """Slashed figures that are all integers."""
        return self.parts(name)

    def parts(self, name: str) -> Parts | None:
        value = self.value(name)
        assert value is None or isinstance(value, dict)
        return value

    def entries(self, name: str) -> Sequence[Parts]:
        entries: Sequence[Parts] = self.values.get(name, ())
        return entries

    def words(self, name: str) -> tuple[str, ...]:
        """A list of words, without those that are `?`."""
        return tuple(filter(None, self.values.get(name, ())))

    def lines(self, name: str) -> Iterator[tuple[Parts, Span]]:
        """Each entry of a list field, with its place."""
        return zip(self.entries(name), self.places(name), strict=True)

    def places(self, name: str) -> list[Span]:
        """The places of a list's entries. Like `at`, it gives none in a lower layer."""
        count, record = len(self.entries(name)), self
        while count and name not in record.edited:
            if isinstance(line := record.given.get(name), SourceLine):
                return line.value_spans
            if not record.base or record.base.layer.rank < record.layer.rank:
                return [record.span] * count
            record = record.base
        return list(record.edited[name]) if count else []

    def set_by(self, name: str) -> "Record | None":
        """The record whose own source last set or edited a field: this one or an ancestor."""
        record: Record | None = self
        while record and name not in record.given:
            record = record.base if name in record.values else None
        return record

    def at(self, name: str) -> Span:
        """The place of a field's value. It is never in a lower layer, which cannot be edited."""
        record = self
        while name not in record.given:
            if not record.base or name not in record.values:
                return self.span
            if record.base.layer.rank < record.layer.rank:
                return record.span
            record = record.base
        given = record.given[name]
        return given.value_span if isinstance(given, SourceLine) else given

    def ancestors(self) -> Iterator["Record"]:
        parent = self.parent
        while parent:
            yield parent
            parent = parent.parent

    @property
    def original_id(self) -> str:
        """The id of its first ancestor, or its own if it is no variant."""
        return self.parent.original_id if self.parent else self.id

    def with_values(self, values: Mapping[str, object], at: Mapping[str, Span]) -> "Record":
        """A copy with other values, some of which are at other places."""
        merged, given = {**self.values, **values}, {**self.given, **at}
        return replace(self, values=merged, given=given, edited=dict(self.edited))

    def unknown(self) -> tuple[str, ...]:
        """The path of every `?`, such as `weapons[0].ammo`. Ask only once it is filled."""
        if self._unknown is None:
            found: list[str] = []
            for name in self.kind.fields if _has_unknown(self.values) else ():
                _find_unknown(self.values.get(name, ""), name, found)
            self._unknown = tuple(found)
        return self._unknown


def _has_unknown(values: Parts) -> bool:
    """Whether there is any `?`. Most records have none, and this is quicker than listing them."""
    waiting = list(values.values())
    for value in waiting:
        type_ = type(value)
        if type_ is dict:
            waiting += value.values()
        elif type_ is list or type_ is PlacedList:
            waiting += value
        elif value is None:
            return True
    return False


def _find_unknown(value: Any, path: str, found: list[str]) -> None:
    if value is None:
        found.append(path)
    elif isinstance(value, dict):
        for name, inner in value.items():
            _find_unknown(inner, f"{path}.{name}", found)
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            _find_unknown(inner, f"{path}[{index}]", found)
