"""Perks and flaws."""

from gkdsl.games.interface import Scope
from gkdsl.games.units import unit_fields
from gkdsl.model.numbers import Exact
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit
from gkdsl.resolve.arguments import Signature


class Feature(Unit):
    """A perk or a flaw."""

    points: Exact | None
    points_per_rating: Exact | None
    aux: bool
    effect: str | None
    takes: tuple[str, ...]


def build_feature(record: Record, scope: Scope) -> Feature:
    takes = scope.takes(record.kind.name)
    assert takes
    return Feature(
        **unit_fields(record),
        points=record.number("points"),
        points_per_rating=record.number("points_per_rating"),
        aux=record.switch("aux"),
        effect=record.text("effect"),
        takes=Signature.declared_by(record, takes).in_order,
    )
