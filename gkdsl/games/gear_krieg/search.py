"""What a search can ask of a unit: how it moves, and whether it is in service."""

from gkdsl.games.gear_krieg.forces.checks import check_unit_in_service
from gkdsl.games.gear_krieg.forces.force import Force, check_members
from gkdsl.games.gear_krieg.infantry import kit
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.service import (
    Buyer,
    Costed,
    Offered,
    available,
    check_service,
)
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.diagnostic import DiagnosticList
from gkdsl.model.unit import Unit


def moves(unit: Unit) -> tuple[str, ...]:
    if isinstance(unit, (Squad, Hero)):
        gear = kit.equipment(unit.equipment if isinstance(unit, Squad) else unit.gear)
        return ("mounted",) if any(thing.movement for thing in gear) else ("foot",)
    if isinstance(unit, Vehicle):
        return tuple(mode for mode in ("walk", "ground") if mode in unit.record)
    return {"gun": ("towed",), "aircraft": ("air",)}.get(unit.kind, ())


def in_service(unit: Unit, year: int, nation: str | None) -> bool:
    """Neither its own year nor the availability table may say otherwise."""
    if not isinstance(unit, Offered):
        return False
    record = unit.record
    # With no year, it is for any year. With a `?`, only the table can say.
    usual = unit.year if "year" in record else 0
    entries = (entry for entry in record.entries("nation") if nation in (None, entry["id"]))
    starts = [entry.get("year", usual) for entry in entries] or [usual]
    by_the_table = available(unit.availability, year) if isinstance(unit, (Vehicle, Gun)) else None
    if any(start is not None and start <= year for start in starts):
        return by_the_table is not False
    return None in starts and bool(by_the_table)


def suits(part: Unit, user: Unit, scope: Scope) -> bool:
    """By the checks that would warn of it."""
    if "year" not in user.record.kind.fields:
        return True
    buyer, at = Buyer.of(user.record), user.record.span
    with scope.problems.collecting(found := DiagnosticList()):
        if isinstance(part, Costed):
            check_unit_in_service(part, buyer, at, scope)
        else:
            check_service(part.record, buyer, at, scope)
        if isinstance(part, Force):
            check_members(part, buyer, scope)
    return not any(one.code in ("wrong-year", "wrong-nation") for one in found.all)
