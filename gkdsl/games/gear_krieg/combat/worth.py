"""Worth: the TV at which a unit breaks even against a fixed panel. See docs/balance.md."""

from collections.abc import Iterator, Mapping
from math import sqrt
from statistics import geometric_mean
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat.fighter import Fighter, float_shares
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit
from gkdsl.model.worth import Worth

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
# A unit that does less than this share of its damage to one sort of enemy is said to do little.
_LITTLE = 0.05


class _Showing(NamedTuple):
    """Against an army that spends the same on each of the panel's units."""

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


class Panel:
    leaves_out = (
        "transport, radios, sensors and detection",
        "terrain, Top speed and Deployment Range",
        "morale, pinning and leadership",
        "aimed shots, ramming, AP ammunition and Artillery range",
        "the perks, flaws and gear that `odds --turns` names as left out",
    )

    def __init__(self, scope: Scope, library: Scope) -> None:
        """The panel fights by the project's rules, but nothing changes its cards or prices."""
        self._scope = scope
        self._ranges = {
            int(k[3:]): share for k, share in float_shares(scope, "worth_ranges").items()
        }
        self.panel = {library.unit(key, Unit): tv for key, tv in _PANEL.items()}
        self._members = {unit: _fighter(unit, scope) for unit in self.panel}
        least = scope.rules.coefficients("worth")["least_risk"].value
        self._least_risk = float(least) / geometric_mean(self.panel.values())
        showings = {unit: self._showing(one) for unit, one in self._members.items() if one}
        own, vehicles = showings.values(), [unit for unit in showings if unit.kind == "vehicle"]
        # Worth is in a vehicle's points. The book prices men on another scale.
        even = sum(showings[unit].even_price for unit in vehicles)
        self._scale = sum(self.panel[unit] for unit in vehicles) / (even or 1)
        self._damage = geometric_mean([s.damage for s in own if s.damage] or [1])
        self._risk = geometric_mean(s.risk for s in own)

    def _showing(self, fighter: Fighter) -> _Showing:
        damage, risk = {"vehicle": 0.0, "squad": 0.0}, 0.0
        for unit, enemy in self._members.items():
            assert enemy
            for distance, often in self._ranges.items():
                share, price = often / len(self.panel), self.panel[unit]
                damage[unit.kind] += share * fighter.kill_rate(enemy, distance) * price
                risk += share * enemy.kill_rate(fighter, distance) / price
        return _Showing(damage["vehicle"], damage["squad"], risk + self._least_risk)

    def worth(self, unit: Unit) -> Worth | None:
        return self._scope.once(self._worth, unit.record.key)

    def _worth(self, scope: Scope, key: Key) -> Worth | None:
        fighter = _fighter(scope.unit(key, Unit), scope)
        if fighter is None or fighter.missing:
            return None if fighter is None else Worth(None, fighter.missing)
        found = self._showing(fighter)
        relative = found.damage / self._damage, self._risk / found.risk
        return Worth(found.even_price * self._scale, (), *relative, list(_remarks(found)))

    def kill_rates(self, attacker: Unit, target: Unit) -> Mapping[int, float] | None:
        ours, theirs = _fighter(attacker, self._scope), _fighter(target, self._scope)
        if not ours or not theirs or ours.missing or theirs.missing:
            return None
        return {distance: ours.kill_rate(theirs, distance) for distance in self._ranges}


def _fighter(unit: Unit, scope: Scope) -> Fighter | None:
    return Fighter(unit, scope) if isinstance(unit, (Vehicle, Gun, Squad)) else None


def _remarks(found: _Showing) -> Iterator[str]:
    if not found.damage:
        yield "It cannot hurt any of the panel."
    for sort, damage in (("vehicles", found.on_vehicles), ("infantry", found.on_infantry)):
        if damage < _LITTLE * found.damage:
            yield f"It can barely hurt {sort}."
