"""A unit in the fights that worth is judged by, as an attacker and as a target."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import TypeVar

from gkdsl.games.gear_krieg.combat import shots, target, volleys
from gkdsl.games.gear_krieg.combat.attack_roll import Attacker
from gkdsl.games.gear_krieg.combat.fire import Fire, Option, useful_options
from gkdsl.games.gear_krieg.combat.kill_rates import KillRates, RatesAgainst
from gkdsl.games.gear_krieg.combat.shots import Shot
from gkdsl.games.gear_krieg.combat.situation import Combatant, Situation, make_combatant
from gkdsl.games.gear_krieg.combat.target import Hull, Target
from gkdsl.games.gear_krieg.combat.volleys import Volley
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.quality import Quality
from gkdsl.games.gear_krieg.vehicles.arcs import BEARING_ARCS, SIDE_HIT, shares
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.cost import MissingFigure, MissingFigures

T = TypeVar("T")

_FOUGHT_WITH = ("weapon", "ammo", "perks", "flaws", "troopers", "equipment", "fire_control")


_Fires = list[tuple[Fire, float]]  # each with how often the enemy is in its direction


class _Side(dict[Fire, float]):
    """The kill rate of each fire on one side of a unit."""

    def __init__(self, rates: RatesAgainst) -> None:
        self.rates = rates

    def __missing__(self, fire: Fire) -> float:
        rate = self[fire] = fire.kill_rate(self.rates)
        return rate


class _Victim(dict[Fire, float]):
    """The same, averaged over the sides that it may be hit on."""

    def __init__(self, sides: Sequence[tuple[_Side, float]]) -> None:
        self._sides, self.is_infantry = sides, sides[0][0].rates.target.is_infantry
        self.has_effects = any(side.rates.target.effects for side, _ in sides)

    def __missing__(self, fire: Fire) -> float:
        rate = 0.0
        for side, share in self._sides:
            rate += share * side[fire]
        self[fire] = rate
        return rate


def float_shares(scope: Scope, group: str) -> dict[str, float]:
    return {name: float(share) for name, share in shares(scope.rules, group).items()}


def worth_ranges(scope: Scope) -> dict[int, float]:
    """The share of fights that are at each range."""
    named = float_shares(scope, "worth_ranges")
    return {int(name.removeprefix("at_")): share for name, share in named.items()}


class Fighter:
    """A unit that advances on a still enemy in half its fights, and waits for one in the rest."""

    def __init__(
        self,
        unit: Vehicle | Gun | Squad,
        scope: Scope,
        level: Quality | None = None,
        hero: Hero | None = None,
        fires_ap: bool = False,
    ) -> None:
        need = MissingFigures()
        ours = make_combatant(unit, level, hero, need, scope)
        self._advancing = _Stance(ours, "combat", fires_ap, need, scope)
        self._waiting = _Stance(ours, "stationary", fires_ap, need, scope)
        self.is_armed = bool(every := self._waiting.shots)
        self.missing = missing_figures(unit, every, need)

    def kill_rates(self, other: "Fighter") -> list[float]:
        """Its kills a turn, at each of worth's ranges."""
        advancing = self._advancing.kill_rates(other._waiting.victim)
        waiting = self._waiting.kill_rates(other._advancing.victim)
        return [(first + second) / 2 for first, second in zip(advancing, waiting, strict=True)]


class _Stance:
    def __init__(
        self, ours: Combatant, speed: str, fires_ap: bool, need: MissingFigures, scope: Scope
    ) -> None:
        self._fights, unit = scope.once(_Fights), ours.unit
        moved, turns = 0 if speed == "stationary" else None, self._fights.turns
        situation = Situation(attacker_speed=speed, target_moved=moved, turns=turns, ap=fires_ap)
        attacker, melee_attacks = Attacker.of(ours, situation, False), [*shots.melee_attacks(ours)]
        self.shots = [*shots.available_shots(ours, situation), *melee_attacks]
        if speed != "stationary" and not _can_advance(ours):
            self.shots = []
        elif speed != "stationary" and attacker.on_foot:
            self.shots = [shot for shot in self.shots if "heavy" not in shot.ratings]
        self._fires = cache(partial(self._fights.fires, attacker, self.shots))
        modes = target.speeds(ours) if isinstance(unit, Vehicle) else [None]
        targets: dict[Target, float] = defaultdict(float)
        for arc, share in self._fights.sides.items():
            ways = (
                target.make_target(ours, situation._replace(arc=arc, mode=m), need) for m in modes
            )
            best = max(ways, key=lambda way: way.roll.modifier)
            targets[_with_limbs(best) if melee_attacks else best] += share
        self.victim = _Victim([(self._fights.side(it), share) for it, share in targets.items()])

    def kill_rates(self, victim: _Victim) -> list[float]:
        """Its kills a turn at each range, averaged over the directions of the enemy."""
        found = []
        for fires in self._fires(victim.has_effects)[victim.is_infantry]:
            kills = 0.0
            for fire, share in fires:
                kills += share * victim[fire]
            found.append(kills)
        return found


class _Fights:
    """The fights that worth is judged by, and the sums that units share in them."""

    def __init__(self, scope: Scope) -> None:
        self._rates, self._ranges = scope.once(KillRates), worth_ranges(scope)
        self.turns = int(scope.rules.coefficients("worth")["turns"].value)
        self.sides = defaultdict[str, float](float)
        self._bearings = defaultdict[frozenset[str], float](float)
        for direction, share in float_shares(scope, "worth_arcs").items():
            self.sides[SIDE_HIT[direction]] += share
            for hand in ("L", "Rt"):
                self._bearings[frozenset({*BEARING_ARCS[direction], hand})] += share / 2
        self._side = lru_cache(5000)(lambda enemy: _Side(self._rates.against(enemy)))
        self._fire = lru_cache(20_000)(Fire)
        self._fires_at = lru_cache(20_000)(self._find_fires)
        self._option = lru_cache(20_000)(self._find_option)
        self._directions = cache(self._find_directions)

    def side(self, enemy: Target) -> _Side:
        return self._side(self._rates.against(enemy).target)

    def fires(
        self, attacker: Attacker, every: Sequence[Shot], gives_source: bool
    ) -> tuple[list[_Fires], ...]:
        """What it fires at each range: against anything but infantry, and against infantry."""
        attacker = attacker._replace(gives_source=gives_source)
        every = [volleys.ignoring_ample_ammunition(attacker, shot) for shot in every]
        found = []
        for distance in self._ranges:
            bands = [shots.band_at(s, distance, attacker.situation, attacker.tables) for s in every]
            pairs = zip(every, bands, strict=True)
            direct = tuple([shot for shot, band in pairs if band and band.name != shots.ARTILLERY])
            found.append(self._fires_at(attacker, direct, distance))
        return [fires[False] for fires in found], [fires[True] for fires in found]

    def _find_fires(
        self, attacker: Attacker, direct: tuple[Shot, ...], distance: int
    ) -> list[_Fires]:
        situation, found = attacker.situation._replace(range=distance), []
        directions = self._directions(frozenset([shot.arc for shot in direct]))
        for on_infantry in (False, True):
            now, fires = attacker._replace(situation=situation, on_infantry=on_infantry), []
            plans = [
                (actions, [[(it.arc, self._option(it, actions)) for it in team] for team in teams])
                for actions, teams in (volleys.plans(now, direct) if direct else ())
            ]
            for arcs, share in directions:
                able = [
                    (n, tuple([useful_options(team, arcs, n) for team in teams]))
                    for n, teams in plans
                ]
                fires.append((self._fire(tuple(able)), share))
            found.append(_added_up(fires))
        return found

    def _find_directions(self, arcs: frozenset[str]) -> list[tuple[frozenset[str], float]]:
        """Which of these arcs bear on the enemy, and how often."""
        bearing = [(arcs & able, share) for able, share in self._bearings.items()]
        return [(able, share) for able, share in _added_up(bearing) if able]

    def _find_option(self, volley: Volley, actions: int) -> Option:
        cost, most = volley.actions + volley.reload, actions - volley.set_up / self.turns
        if interval := volley.interval(self.turns):
            most = min(most, cost / interval)
        attacks = tuple(map(self._rates.attack, volley.rolls))
        return Option(attacks, cost, most, tuple([use.weapon for use in volley.uses]))


def _added_up(pairs: Iterable[tuple[T, float]]) -> list[tuple[T, float]]:
    found: dict[T, float] = {}
    for key, share in pairs:
        found[key] = found.get(key, 0) + share
    return list(found.items())


def _with_limbs(walker: Target) -> Target:
    """A walker whose limbs count as a weapon, or its first gun would make it easier to disarm."""
    if not isinstance(hull := walker.body, Hull):
        return walker
    armed = hull.condition._replace(weapons=hull.condition.weapons + 1)
    return walker._replace(body=hull._replace(condition=armed))


def _can_advance(ours: Combatant) -> bool:
    if isinstance(ours.unit, Vehicle):
        return not ours.is_emplaced and any(target.speeds(ours).values())
    return isinstance(ours.unit, Squad) and bool(ours.unit.movement)


def missing_figures(
    unit: Vehicle | Gun | Squad | Hero, every: Sequence[Shot], need: MissingFigures
) -> tuple[MissingFigure, ...]:
    """The `?` figures among those that it fights with. `need` has its figures as a target."""
    need.lacks(*_unknown(unit))
    unknown = [MissingFigure(figure, s.name) for s in every for figure in s.unknown_figures[:1]]
    return need.missing or tuple(unknown)


def _unknown(unit: Vehicle | Gun | Squad | Hero) -> Iterator[MissingFigure | str]:
    for path in unit.unknown:
        is_needed = path.startswith(_FOUGHT_WITH) or path in ("actions", "movement")
        if is_needed and not path.endswith(("name", "role")):
            yield path
    lines = [unit.line] if isinstance(unit, Gun) else unit.weapons
    for weapon in filter(None, (line.weapon for line in lines)):
        unknown = (path for path in weapon.unknown if path.startswith(("range", "traits")))
        yield from (MissingFigure(path, weapon.id, "weapon") for path in unknown)
