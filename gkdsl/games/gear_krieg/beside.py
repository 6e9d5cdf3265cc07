"""Derived figures in a few words, each to stand beside what it comes from."""

from collections.abc import Iterator

from gkdsl.games.gear_krieg.forces.force import Force
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.weapons import Range
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.model.cost import shown
from gkdsl.model.span import Span
from gkdsl.model.unit import Unit
from gkdsl.model.wording import counted


def beside(unit: Unit) -> Iterator[tuple[str | Span, str]]:
    if isinstance(unit, Vehicle):
        yield from _of_a_vehicle(unit)
    elif isinstance(unit, Squad):
        yield from _of_a_squad(unit)
    elif isinstance(unit, Force):
        for line, at in unit.roster.lines_at:
            each = f" ({shown(line.each, line.basis)} each)" * (line.count > 1)
            yield at, f"TV {shown(line.total, line.basis)}{each * (line.total is not None)}"
        if unit.budget is not None and unit.tv.value is not None:
            spare = unit.budget - unit.tv.value
            yield "budget", f"{abs(spare)} {'over' if spare < 0 else 'left'}"
    bands, given = getattr(unit, "range", None), unit.record.values.get("range")
    if isinstance(bands, Range) and bands.short is not None and len(given or ()) == 1:
        artillery = f", Artillery {bands.artillery}" * (bands.artillery is not None)
        yield "range", f"{bands.short}/{bands.medium}/{bands.long}/{bands.extreme}{artillery}"


def _starred(text: str, name: str, assumed: tuple[str, ...]) -> str:
    return text + "*" * (name in assumed)


def _of_a_vehicle(unit: Vehicle) -> Iterator[tuple[str, str]]:
    record = unit.record
    if "size" not in record and unit.size:
        yield "mass", _starred(f"Size {unit.size}", "size", unit.assumed)
    if "actions" not in record and unit.actions:
        yield "crew", _starred(counted(unit.actions, "Action"), "actions", unit.assumed)
    if unit.armor and len(record.parts("armor") or ()) == 1:
        yield "armor", f"{unit.armor.light}/{unit.armor.heavy}/{unit.armor.overkill}"
    for name, speed in (("walk", unit.walk), ("ground", unit.ground)):
        if speed and "kph" in (record.parts(name) or ()):
            yield name, f"{speed.combat}/{speed.top} MP"


def _of_a_squad(unit: Squad) -> Iterator[tuple[str, str]]:
    if unit.men:
        yield "troopers", f"{counted(unit.men, 'man', 'men')}, Size {unit.size}"
    if unit.skill is not None:
        said = [_starred(f"Skill {unit.skill}", "skill", unit.assumed)]
        said += [f"Stamina {unit.stamina}*"] * ("stamina" in unit.assumed)
        yield "quality", ", ".join(said)
