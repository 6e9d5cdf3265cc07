"""Fills the rest of a force's budget with units of its nation and year."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from random import Random
from typing import NamedTuple

from gkdsl.games.gear_krieg.forces.checks import check_in_service, check_line
from gkdsl.games.gear_krieg.forces.fielding import WrittenLine, field_unit
from gkdsl.games.gear_krieg.forces.force import Force, each_line
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.service import Buyer, Costed, check_service
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.design import DesignChange
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList
from gkdsl.model.suggestions import Changes, Goal

_KINDS = ("vehicle", "squad", "gun")
_DRAWS, _TRIALS = 16, 4  # for each way: how many lists are drawn, and how many may be checked
_TEAM = 5  # a smaller squad only supports others
_PLATOON = 4
_TV_FOR_EACH_SUPPORT = 100


class _Choice(NamedTuple):
    unit: Costed
    price: int  # at the force's Quality
    weight: float  # how likely it is to be drawn
    is_fielded: bool  # whether the force has one already


def ways_to(goal: Goal, force: Force, scope: Scope) -> list[Changes]:
    """More of what it has, all arms, armor, and infantry."""
    left = goal.most - (force.roster.calculation.integer or 0)
    if left <= 0 or "units" in goal.keep:
        return [[]]
    choices, dice = list(_choices(force, left, scope)), Random(goal.seed)
    vehicles, squads, guns = ([c for c in choices if c.unit.kind == kind] for kind in _KINDS)
    fielded = [choice for choice in choices if choice.is_fielded]
    themes = [[fielded] * 3, [vehicles, guns, squads], [vehicles] * 2, [guns, squads, squads]]
    budget: Changes = []
    if force.budget and force.budget < goal.most and "budget" not in goal.keep:
        label = f"budget {force.budget} → {goal.most}"
        budget = [DesignChange(force.record, "budget", force.budget, goal.most, None, label)]
    found: dict[frozenset[tuple[_Choice, int]], tuple[int, Changes]] = {}
    for pools in filter(any, themes):
        draws = [_draw(pools, choices, left, dice) for _ in range(_DRAWS)]
        # One more line must be worth a hundredth of the budget.
        draws.sort(key=lambda bought: len(bought) * goal.most / 100 - _cost(bought))
        fresh = [bought for bought in draws if frozenset(bought.items()) not in found]
        for bought in fresh[:_TRIALS]:
            changes = [*budget, *_lines(force, bought)]
            if price := goal.price(changes):
                found[frozenset(bought.items())] = price, changes
                if goal.is_met_by(price):
                    break
    met = [changes for price, changes in found.values() if goal.is_met_by(price)]
    return met or [max(found.values(), key=lambda pair: pair[0], default=(0, []))[1]]


def _choices(force: Force, left: int, scope: Scope) -> Iterator[_Choice]:
    """The units that it can afford, and that it could field with no warning."""
    has = {line.unit.record.key: line.unit for line, _ in each_line(force) if line.unit}
    buyer, at, legal = _buyer(force, list(has.values())), force.record.span, []
    keys = [(kind, id_) for kind in _KINDS for id_ in scope.ids(kind)]
    for kind, id_ in keys:
        with scope.problems.searching(), scope.problems.collecting(problems := DiagnosticList()):
            if not check_service(scope.record((kind, id_)), buyer, at, scope):
                continue
            unit = scope.unit((kind, id_), Costed)
            line = field_unit(
                WrittenLine({"id": id_, "kind": kind}, force.quality, at), unit, scope
            )
            check_line(line, unit, at, scope)
            check_in_service(line, buyer, at, scope)
        if line.each and not problems.all:
            legal.append((unit, line.each))
    squads = [price for unit, price in legal if isinstance(unit, Squad) and not _supports(unit)]
    for unit, price in legal:
        is_fielded = unit.record.key in has
        is_exotic = isinstance(unit, Squad) and price > 2 * min(squads, default=price)
        is_a_lorry = isinstance(unit, Vehicle) and not unit.weapons
        if price <= left and not is_a_lorry and (is_fielded or not is_exotic):
            age = max(0, (buyer.year or 0) - (unit.first_year or buyer.year or 0))
            weight = (1 if unit.nations else 0.1) * (0.4 if _supports(unit) else 1) / (1 + age)
            yield _Choice(unit, price, weight, is_fielded)


def _buyer(force: Force, units: Sequence[Costed]) -> Buyer:
    """A force with no nation of its own goes by those of its units."""
    buyer = Buyer.of(force.record)
    if buyer.nations:
        return buyer
    if not (nations := Counter(nation for unit in units for nation in unit.nations)):
        message = f"{force.name} has no nation, so there is no telling which units would suit it."
        hint = "Give it a `nation`, or a first unit."
        raise DiagnosticError("no-cost", message, force.record.span, hint)
    return Buyer(((nations.most_common(1)[0][0], buyer.year),), buyer.year)


def _supports(unit: Costed) -> bool:
    """Whether a force needs only a few: a towed gun, a team, a command, or a car of no nation."""
    if isinstance(unit, Squad):
        return bool(unit.comms) or (unit.men or 0) < _TEAM
    return not isinstance(unit, Vehicle) or (unit.bundled and not unit.nations)


def _draw(
    pools: Sequence[Sequence[_Choice]], every: Sequence[_Choice], budget: int, dice: Random
) -> Counter[_Choice]:
    """Shares the budget among a unit of each pool, and spends any rest on the dearest that fit."""
    bought = Counter[_Choice]()

    def room_for(choice: _Choice, spend: float) -> int:
        most = int(min(spend, budget - _cost(bought)) // choice.price)
        if not _supports(choice.unit):
            return most
        is_a_command = isinstance(choice.unit, Squad) and choice.unit.comms
        few = (not is_a_command) + budget // (_TV_FOR_EACH_SUPPORT * (4 if is_a_command else 1))
        return min(most, few - bought[choice])

    for done, pool in enumerate(pools):
        if fitting := [choice for choice in pool if room_for(choice, budget) > 0]:
            share = (budget - _cost(bought)) / (len(pools) - done) * dice.uniform(0.8, 1.4)
            # A swarm of one cheap unit is less likely.
            weights = [one.weight * min(1, _PLATOON * one.price / share) ** 2 for one in fitting]
            [choice] = dice.choices(fitting, weights)
            bought[choice] += room_for(choice, max(share, choice.price))
    for pool in (list(bought), every, every):
        if fitting := [choice for choice in pool if room_for(choice, budget) > 0]:
            choice = max(fitting, key=lambda one: (one.price, one.weight))
            bought[choice] += room_for(choice, budget)
    return bought


def _cost(bought: Counter[_Choice]) -> int:
    return sum(choice.price * number for choice, number in bought.items())


def _lines(force: Force, bought: Counter[_Choice]) -> Iterator[DesignChange]:
    record = force.record
    choices = sorted(bought, key=lambda one: (_KINDS.index(one.unit.kind), -one.price))
    lines = record.entries("units")
    plain = {
        (line.get("kind"), line["id"]): place
        for place, line in enumerate(lines)
        if line.keys() <= {"id", "kind", "count"} and line.get("count", 1)
    }
    ends = count(len(lines))
    for choice in choices:
        unit, more = choice.unit, bought[choice]
        if (place := plain.get(unit.record.key)) is None:
            entry = {"id": unit.id, "kind": unit.kind, "count": more}
            yield DesignChange(record, "units", None, entry, next(ends), f"{more} × {unit.name}")
        else:
            old = lines[place]
            entry = {**old, "count": old.get("count", 1) + more}
            label = f"{more} more × {unit.name}, making {entry['count']}"
            yield DesignChange(record, "units", old, entry, place, label)
