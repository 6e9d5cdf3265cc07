"""Worth: the TV at which a unit breaks even against a fixed panel. See docs/reference/combat.md."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from math import sqrt
from operator import mul
from statistics import geometric_mean, median
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat.fighters import Fighter, worth_ranges
from gkdsl.games.gear_krieg.forces.fielding import Fielded
from gkdsl.games.gear_krieg.forces.force import Force, each_line
from gkdsl.games.gear_krieg.forces.support import Purchase
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.quality import USUAL, Quality
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.combat import Norm, ValuedLine, Worth
from gkdsl.model.cost import Basis, MissingFigure
from gkdsl.model.numbers import known_sum, signed
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit

# Each with the TV that it counts for. These are fixed, so that no price can move worth.
_PANEL = {
    ("vehicle", "sdkfz_222"): 19,
    ("vehicle", "kranich"): 32,
    ("vehicle", "m3a1_stuart"): 47,
    ("vehicle", "panzer_3j"): 43,
    ("vehicle", "m4a1_sherman"): 63,
    ("vehicle", "tiger_e"): 88,
    ("squad", "german_rifle_squad"): 19,
    ("squad", "us_airborne_squad"): 86,
}
# House designs of each weight and sort. The whole library would slow the first verdict.
_USUAL_VEHICLES = (
    *(id_ for kind, id_ in _PANEL if kind == "vehicle"),
    "m3_halftrack",
    "m8_greyhound",
    "chi_ha",
    "stug_3c",
    "matilda_2",
    "m10_wolverine",
    "t34_85_model_1944",
    "yeoman",
    "sh_4_medved",
)
# A unit that does less than this share of its damage to one sort of enemy is said to do little.
_LITTLE = 0.05


class Bought(NamedTuple):
    """A unit as a force has it, with any hero."""

    unit: Unit
    price: int | None
    basis: Basis
    options: tuple[str, ...] = ()
    quality: Quality | None = None
    hero: str | None = None
    has_ap: bool = False

    @property
    def identity(self) -> tuple[object, ...]:
        """Infantry is built afresh for each line, so equal lines do not hold the same unit."""
        return self.unit.record.key, *self[1:]


def _purchases(force: Force) -> Counter[Bought]:
    """All that a force buys. A transport is counted alone, and a hero with his unit."""
    found, alike = Counter[Bought](), dict[tuple[object, ...], Bought]()
    for line, times in each_line(force):
        if not isinstance(line, Purchase):
            for one, number in bought_in(line):
                found[alike.setdefault(one.identity, one)] += times * number
        elif line.unit:
            found[Bought(line.unit, line.each, line.basis)] += times
    return found


def bought_in(line: Fielded) -> Iterator[tuple[Bought, int]]:
    """One of a line's units, and then any vehicles that carry it."""
    parts = list(line.parts or [line])
    carrier = parts.pop() if line.transport else None
    if unit := parts[0].unit:
        yield _purchase(parts[0], unit, known_sum([part.each for part in parts])), 1
    if carrier and carrier.unit:
        yield _purchase(carrier, carrier.unit, carrier.each), carrier.count


def _purchase(line: Fielded, unit: Unit, price: int | None) -> Bought:
    options = (
        line.quality if line.quality != USUAL else None,
        f"morale {signed(line.morale)}" if line.morale else None,
        f"with {line.hero}" if line.hero else None,
        "AP" if line.ap else None,
        "camouflage" if line.camouflage else None,
        "combat drugs" if line.combat_drugs else None,
    )
    words = tuple(filter(None, options))
    return Bought(unit, price, line.basis, words, line.quality, line.hero, line.ap)


class _Performance(NamedTuple):
    """How a unit does against an army that spends the same on each of the panel's units."""

    on_vehicles: float  # the TV that it destroys in a turn
    on_infantry: float
    risk: float  # the chance a turn that one TV of that army puts it out

    @property
    def damage(self) -> float:
        return self.on_vehicles + self.on_infantry

    @property
    def even_price(self) -> float:
        """By the square law, N of these hold B points of enemy when damage × N² = risk × B²."""
        return sqrt(self.damage / self.risk)


class ReferencePanel:
    """The units that every other is matched against, to find its worth."""

    range_unit = "MU"
    leaves_out = (
        "transport, radios, sensors and detection",
        "terrain, Top speed and Deployment Range",
        "morale, pinning and leadership",
        "aimed shots, ramming and Artillery range",
        "some perks, flaws and gear, which the odds for each unit list",
    )

    def __init__(self, scope: Scope, library: Scope) -> None:
        """The panel fights by the project's rules, but nothing changes its cards or prices."""
        self._scope, self._library = scope, library
        self._norms = cache(self._find_norm)
        self._ranges = worth_ranges(scope)
        self.panel = {library.unit(key, Unit): tv for key, tv in _PANEL.items()}
        self._members = {unit: _fighter(unit, scope) for unit in self.panel}
        least = scope.rules.coefficients("worth")["least_risk"].value
        self._least_risk = float(least) / geometric_mean(self.panel.values())
        performances = {
            unit: self._performance([one]) for unit, one in self._members.items() if one
        }
        own = performances.values()
        vehicles = [unit for unit in performances if unit.kind == "vehicle"]
        # Worth is in a vehicle's points. The book prices men on another scale.
        even = sum(performances[unit].even_price for unit in vehicles)
        self._scale = sum(self.panel[unit] for unit in vehicles) / (even or 1)
        self._on_infantry = median(performances[unit].on_infantry for unit in vehicles)
        self._damage = geometric_mean([s.damage for s in own if s.damage] or [1])
        self._risk = geometric_mean(s.risk for s in own)

    def _performance(self, loads: list[Fighter]) -> _Performance:
        """`loads` has one unit with each sort of ammunition. It fires whichever is best."""
        damage, risk = {"vehicle": 0.0, "squad": 0.0}, 0.0
        for unit, enemy in self._members.items():
            assert enemy
            kills = map(max, zip(*[fighter.kill_rates(enemy) for fighter in loads], strict=True))
            damage[unit.kind] += self._average(kills) * self.panel[unit]
            risk += self._average(enemy.kill_rates(loads[0])) / self.panel[unit]
        return _Performance(damage["vehicle"], damage["squad"], risk + self._least_risk)

    def _average(self, by_range: Iterable[float]) -> float:
        """One member's part of the average over the ranges and the panel."""
        return sum(map(mul, by_range, self._ranges.values())) / len(self.panel)

    def worth(self, unit: Unit) -> Worth | None:
        return self._scope.once(self._worth, unit.record.key)

    def _worth(self, scope: Scope, key: Key) -> Worth | None:
        return self.trial_worth(scope.unit(key, Unit))

    def trial_worth(self, unit: Unit) -> Worth | None:
        fighter = _fighter(unit, self._scope)
        return self._worth_of([fighter]) if fighter else None

    def _worth_of(self, loads: list[Fighter]) -> Worth:
        if missing := next(filter(None, (fighter.missing for fighter in loads)), None):
            return Worth(None, missing)
        found = self._performance(loads)
        relative = found.damage / self._damage, self._risk / found.risk
        value = found.even_price * self._scale
        return Worth(
            value, (), *relative, list(_remarks(found, self._on_infantry)), loads[0].is_armed
        )

    def norm(self, kind: str) -> Norm:
        return self._norms(kind)

    def _find_norm(self, kind: str) -> Norm:
        """The library's own cards, priced by the project's house rules and calibration."""
        ids = _USUAL_VEHICLES if kind == "vehicle" else self._library.ids(kind)
        rows = []
        for unit in (self._library.unit((kind, id_), Unit) for id_ in ids):
            if unit.cost and unit.cost.value and (kind == "vehicle" or not unit.house_design):
                worth = self.trial_worth(unit)
                if worth and (value := worth.value):
                    rows.append((value / unit.cost.value, value, worth.damage, worth.endurance))
        if not rows:
            return Norm(1, 1, 1, 1)
        ratios, *others = zip(*rows, strict=True)
        return Norm(median(ratios), *map(geometric_mean, others))

    def lines(self, force: Unit) -> list[ValuedLine] | None:
        if not isinstance(force, Force):
            return None
        return [
            ValuedLine(one.unit, times, one.options, one.price, one.basis, self._fielded_worth(one))
            for one, times in _purchases(force).items()
        ]

    def _fielded_worth(self, one: Bought) -> Worth | None:
        if not isinstance(unit := one.unit, (Vehicle, Gun, Squad)):
            return None
        if one.quality is None:
            return Worth(None, (MissingFigure("quality"),))
        hero = self._scope.unit(("hero", one.hero), Hero) if one.hero else None
        loads = (False, True) if one.has_ap else (False,)
        return self._worth_of([Fighter(unit, self._scope, one.quality, hero, ap) for ap in loads])

    def kill_rates(self, attacker: Unit, target: Unit) -> Mapping[int, float] | None:
        ours, theirs = _fighter(attacker, self._scope), _fighter(target, self._scope)
        if not ours or not theirs or ours.missing or theirs.missing:
            return None
        return dict(zip(self._ranges, ours.kill_rates(theirs), strict=True))


def _fighter(unit: Unit, scope: Scope) -> Fighter | None:
    return Fighter(unit, scope) if isinstance(unit, (Vehicle, Gun, Squad)) else None


def _remarks(found: _Performance, usual_on_infantry: float) -> Iterator[str]:
    if not found.damage:
        yield "It cannot hurt any of the panel."
    if found.on_vehicles < _LITTLE * found.damage:
        yield "It can barely hurt vehicles."
    # Infantry is a small share of almost any tank's damage, so it must also be less than is usual.
    if found.on_infantry < min(_LITTLE * found.damage, usual_on_infantry / 2):
        yield "It can barely hurt infantry."
