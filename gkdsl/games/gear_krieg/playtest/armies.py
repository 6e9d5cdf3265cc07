"""A force, or a number of one unit, as the units that a playtest puts on the table."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat.situation import make_combatant
from gkdsl.games.gear_krieg.combat.worth import Bought, bought_in
from gkdsl.games.gear_krieg.forces.force import Force, each_line
from gkdsl.games.gear_krieg.forces.support import Aircraft, Battery, Purchase
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.playtest.support import SupportType
from gkdsl.games.gear_krieg.playtest.unit_types import Conditions, Troops, UnitType
from gkdsl.games.interface import Scope
from gkdsl.model import limits
from gkdsl.model.cost import MissingFigure, MissingFigures
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.missing import in_one_line
from gkdsl.model.playtest import Contingent, PlaytestArmy
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a, listed

TOO_BIG = "Try a part of it against a part of the enemy."
# How many of the more expensive unit there are, when two units are matched.
_USUAL_NUMBERS = range(6, 13)


class Line(NamedTuple):
    """So many alike. Each is of one contingent, and may ride in so many vehicles of another."""

    number: int
    contingent: int
    carrier: int | None = None
    carriers: int = 0


class Army(NamedTuple):
    summary: PlaytestArmy
    types: Sequence[UnitType | SupportType]  # of each contingent
    lines: Sequence[Line]
    notes: Sequence[str]


_Lines = Counter[tuple[Bought, Bought | None, int]]


def make_armies(sides: Sequence[Unit], conditions: Conditions, scope: Scope) -> list[Army]:
    """A single unit stands for as many of it as cost the same as the other side."""
    prices = [_price(side) for side in sides]
    forces = [price for side, price in zip(sides, prices, strict=True) if isinstance(side, Force)]
    budget = forces[0] if forces else _evenest_budget(prices)
    armies = []
    for side, price in zip(sides, prices, strict=True):
        if isinstance(side, Force):
            name, (lines, notes) = side.name, _lines_of(side)
        else:
            number, notes = max(1, round(budget / price)), []
            lines = _Lines({(Bought(side, price, "rules"), None, 0): number})
            name, price = f"{number} × {side.name}", number * price
        armies.append(_army(PlaytestArmy(side, name, price, ()), lines, notes, conditions, scope))
    return armies


def _price(side: Unit) -> int:
    if not isinstance(side, Force | Troops):
        message = f"`{side.id}` is {a(side.kind)}, and cannot be a side in a playtest."
        hint = "Name two forces, vehicles, guns, squads or heroes, or one scenario."
        raise DiagnosticError("no-playtest", message, hint=hint)
    if side.tv.value is None:
        raise _unplayable(side, side.tv.calculation.missing)
    return max(1, side.tv.value)


def _evenest_budget(prices: Sequence[int]) -> int:
    costly, cheap = max(prices), min(prices)
    most = limits.PLAYTEST_UNITS * cheap // costly // 2
    numbers = [number for number in _USUAL_NUMBERS if number <= most] or [max(1, most)]

    def gap(budget: int) -> float:
        return round(abs(round(budget / cheap) * cheap / budget - 1), 2)

    return min((number * costly for number in numbers), key=gap)


def _lines_of(force: Force) -> tuple[_Lines, list[str]]:
    lines, unused, alike = _Lines(), Counter[str](), dict[tuple[object, ...], Bought]()
    for line, times in each_line(force):
        if not line.unit or line.each is None:
            raise _unplayable(force, line.calculation.missing)
        if not isinstance(line, Purchase):
            (unit, _), *by = [(alike.setdefault(it.identity, it), n) for it, n in bought_in(line)]
            lines[(unit, *by[0]) if by else (unit, None, 0)] += times
        elif isinstance(line.unit, (Battery, Aircraft)) and not _is_special(line):
            mission = Bought(line.unit, line.each, line.basis, quality=line.quality)
            lines[mission, None, 0] += times
        else:
            name = " with ".join(one.name for one in (line.unit, *line.extras))
            unused[name] += times * line.each
    things = listed(f"{name} ({price} TV)" for name, price in sorted(unused.items()))
    note = f"{force.name} pays for what a playtest does not use: {things}."
    return lines, [note] if unused else []


def _is_special(mission: Purchase) -> bool:
    return any(extra.cost_multiplier != 1 or extra.effect for extra in mission.extras)


def _army(
    summary: PlaytestArmy, given: _Lines, notes: list[str], conditions: Conditions, scope: Scope
) -> Army:
    numbers = Counter[Bought]()
    for (unit, carrier, carriers), times in given.items():
        numbers[unit] += times
        numbers.update({carrier: times * carriers} if carrier else {})
    if (total := numbers.total()) > limits.PLAYTEST_UNITS:
        most = limits.PLAYTEST_UNITS
        message = f"{summary.name} has {total} units, and a playtest takes at most {most} a side."
        raise DiagnosticError("limit", message, hint=TOO_BIG)
    # In a fixed order, so that the order of the list changes no roll.
    order = sorted(numbers, key=lambda one: (-(one.price or 0), repr(one.identity)))
    types = [_type_of(one, conditions, scope) for one in order]
    if not any(isinstance(one, UnitType) for one in types):
        raise DiagnosticError("no-playtest", f"{summary.name} has no units to put on the table.")
    has_radio = any(isinstance(one, UnitType) and one.radio is not None for one in types)
    if not has_radio and any(isinstance(one, SupportType) for one in types):
        notes.append(f"{summary.name} has no radio, and so cannot call its support.")
    contingents = [
        Contingent(
            one.unit, _label(one, scope), numbers[one], one.price or 0, isinstance(its, UnitType)
        )
        for one, its in zip(order, types, strict=True)
    ]
    lines = [
        Line(times, order.index(unit), carrier and order.index(carrier), carriers)
        for (unit, carrier, carriers), times in given.items()
    ]
    lines.sort(key=lambda line: (line.contingent, line.carriers, line.carrier or 0))
    return Army(summary._replace(contingents=contingents), types, lines, notes)


def _label(one: Bought, scope: Scope) -> str:
    options = ", ".join(one.options)
    if one.hero:
        options = options.replace(one.hero, scope.record(("hero", one.hero)).name)
    return f"{one.unit.name} ({options})" if options else one.unit.name


def _type_of(one: Bought, conditions: Conditions, scope: Scope) -> UnitType | SupportType:
    need = MissingFigures()
    found: UnitType | SupportType
    hero = scope.unit(("hero", one.hero), Hero) if one.hero else None
    combatant = make_combatant(one.unit, one.quality, hero, need, scope)
    if isinstance(one.unit, Troops):
        found = UnitType(combatant, one.has_ap, one.price or 0, conditions)
    else:
        found = SupportType(combatant, one.price or 0, conditions.rates)
    if missing := need.missing or found.missing:
        raise _unplayable(one.unit, missing)
    return found


def _unplayable(unit: Unit, missing: Sequence[MissingFigure]) -> DiagnosticError:
    own = (it._replace(owner="") if it.owner == unit.id else it for it in missing)
    message = f"{unit.name} cannot be played without {in_one_line(own, unit.record)}."
    hint = "Give those figures in a variant, or use a completed card if the library has one."
    return DiagnosticError("no-playtest", message, unit.record.span, hint)
