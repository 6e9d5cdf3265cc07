"""One game's typed units, derived from their records as they are asked for."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property, partial
from typing import Any, cast

from gkdsl.games.interface import Game, Scope, T, U
from gkdsl.model.diagnostic import Problems
from gkdsl.model.record import Key, Kind, Record
from gkdsl.model.unit import Unit
from gkdsl.resolve.names import Names
from gkdsl.resolve.records import Records
from gkdsl.resolve.references import references
from gkdsl.rules.rulebook import ProjectRules
from gkdsl.schema import schemas


class Catalog:
    def __init__(self, game: Game, house_rules: Mapping[str, Any], problems: Problems) -> None:
        self.game, self.problems = game, problems
        self.rules = ProjectRules(game.id, house_rules)
        self.names = Names(game.id, list(game.kinds), problems)
        self.kind: Callable[[str], Kind] = partial(schemas.kind, game.id)
        self.record = Records(self.names, self.kind).get
        self._builder = cache(game.builder)
        self._units: dict[Key, Unit] = {}
        self._shared: dict[object, object] = {}

    def ids(self, kind: str) -> list[str]:
        return sorted(set(self.names.ids([kind])))

    def is_own(self, key: Key) -> bool:
        return key in self.names.project

    def unit(self, key: Key, of: type[U]) -> U:
        if key not in self._units:
            # Parents first, so that a long line of variants needs no deep recursion.
            line: list[Record] = [self.record(key)]
            while line[-1].parent and line[-1].parent.key not in self._units:
                line.append(line[-1].parent)
            for record in reversed(line):
                self._units[record.key] = self._builder(record.kind.name)(record, self)
        unit = self._units[key]
        assert isinstance(unit, of)
        return unit

    def once(self, make: Callable[[Scope], T]) -> T:
        if make not in self._shared:
            self._shared[make] = make(self)
        return cast(T, self._shared[make])

    def units(self, keys: Iterable[Key]) -> list[Unit]:
        """In the order of every output: by kind, then by id."""
        rank = {kind: place for place, kind in enumerate(self.game.kinds)}
        return [self.unit(key, Unit) for key in sorted(keys, key=lambda k: (rank[k[0]], k[1]))]

    @cached_property
    def own(self) -> list[Unit]:
        return self.units(self.names.project)

    def under_review(self, whole_library: bool) -> list[Unit]:
        """What an audit or a diff looks at. A project of prices alone is about the library."""
        if not whole_library and (any(unit.cost for unit in self.own) or not self.game.points):
            return self.with_references(self.own)
        return self.everything()

    def everything(self) -> list[Unit]:
        return self.units({*self.names.project, *self.names.library})

    def with_references(self, units: Iterable[Unit]) -> list[Unit]:
        """The units and everything that they refer to, however far down."""
        found = {unit.record.key for unit in units}
        waiting = list(found)
        while waiting:
            fresh = set(references(self.record(waiting.pop()))) - found
            found |= fresh
            waiting += fresh
        return self.units(found)
