"""Perks and flaws."""

from dataclasses import dataclass

from gkdsl.games.interface import Scope
from gkdsl.games.units import unit_fields
from gkdsl.model.numbers import Exact
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Feature(Unit):
    """A perk or a flaw."""

    points: Exact | None
    points_per_rating: Exact | None
    aux: bool
    effect: str | None
    takes: tuple[str, ...]


def build_feature(record: Record, _scope: Scope) -> Feature:
    takes = [name for name in record["takes"] or () if name]
    implied = ["rating"] if "points_per_rating" in record and "rating" not in takes else []
    return Feature(
        **unit_fields(record),
        points=record["points"],
        points_per_rating=record["points_per_rating"],
        aux=bool(record["aux"]),
        effect=record["effect"],
        takes=(*implied, *takes),
    )
