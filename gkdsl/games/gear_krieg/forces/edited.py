"""A force inside another, whose units the outer one may have edited."""

from dataclasses import replace
from typing import NamedTuple

from gkdsl.games.interface import Scope
from gkdsl.model.record import Parts, Record, places_inside


class Where(NamedTuple):
    """A force as it is declared or, with a `path` of its lines, an edited one inside it."""

    force: str
    path: tuple[int, ...] = ()

    def inside(self, number: int, line: Parts) -> "Where":
        return Where(self.force, (*self.path, number)) if "units" in line else Where(line["id"])

    def record(self, scope: Scope) -> Record:
        return scope.once(_edited, self) if self.path else scope.record(("force", self.force))


def _edited(scope: Scope, where: Where) -> Record:
    """As a variant, so it keeps a printed TV only if nothing priced is changed."""
    outer, number = Where(where.force, where.path[:-1]).record(scope), where.path[-1]
    line, at = outer.entries("units")[number], outer.places("units")[number]
    plain = scope.record(("force", line["id"]))
    values = {name: value for name, value in plain.values.items() if name != "printed_tv"}
    return replace(
        plain,
        parent=plain,
        values=values | {"units": line["units"]},
        edited=plain.edited | {"units": places_inside(line["units"], at)},
    )
