"""What the units of one contingent share: their figures, and what they can fire as they are worn.

Everything here is worked out once, and then serves every game.
"""

from cmath import phase
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import compress
from math import ceil, degrees, floor, tau
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat import shots, spotting, target, volleys
from gkdsl.games.gear_krieg.combat.attack_roll import Attacker
from gkdsl.games.gear_krieg.combat.fighters import missing_figures
from gkdsl.games.gear_krieg.combat.kill_rates import KillRates, RatedAttack, RatesAgainst
from gkdsl.games.gear_krieg.combat.shots import Shot
from gkdsl.games.gear_krieg.combat.situation import Combatant, Situation
from gkdsl.games.gear_krieg.combat.target import Hull, Men, Target
from gkdsl.games.gear_krieg.combat.volleys import Volley
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts import effects
from gkdsl.games.gear_krieg.parts.mounts import WeaponLine
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.model.cost import MissingFigure, MissingFigures
from gkdsl.model.numbers import known_sum

Troops = Vehicle | Gun | Squad | Hero
# The direction of each arc's middle, for a unit that faces along the real axis.
ARC_MIDDLES = {"T": 1, "F": 1, "FF": 1, "L": 1j, "Rt": -1j, "Rr": -1}
_SECTORS = 24
_SECTORS_A_RADIAN = _SECTORS / tau
# How many degrees from straight ahead the front ends, and then the flank (assumed).
_FRONT, _FLANK = 90, 150
_WAYS = {None: "infantry", "walk": "walker", "ground": "ground"}


class Conditions(NamedTuple):
    """What holds for the whole of a match."""

    rates: KillRates
    turns: int
    light: str
    mean_mp: Mapping[str, float]  # of a MU of the table, for each way of moving
    longest: int  # the furthest that two units can be apart


class Losses(NamedTuple):
    """The damage that weakens a unit's fire. With none, it is `Losses()`."""

    men: tuple[int, ...] = ()  # those who are left of each row of a squad
    # For each line of a vehicle's weapons: how many are left, and the best one's penalty.
    lines: tuple[tuple[int, int], ...] = ()
    fire_control: int | None = None
    actions: int | None = None
    is_halved: bool = False
    spent: frozenset[str] = frozenset()  # the weapons that are out of ammunition


@dataclass(slots=True)
class Choice:
    """A volley, with its rolls as they now stand, and how often in a turn it can be used."""

    volley: Volley
    attacks: tuple[RatedAttack, ...]
    often: float
    ammo: float  # the largest share of a weapon's ammunition that it spends


class Salvo:
    """All that a unit can fire at one target, with the actions that it has declared."""

    __slots__ = ("attacker", "plans")

    def __init__(self, attacker: Attacker, plans: list[list[list[Choice]]]) -> None:
        self.attacker, self.plans = attacker, plans  # each plan has each team's choices


class Exposure(dict[Salvo, float]):
    """A unit as a target, from one side. It has the kills a turn of each salvo at it."""

    __slots__ = ("_best_first", "_rates", "target")

    def __init__(self, found: Target, rates: RatesAgainst) -> None:
        self.target, self._rates = found, rates
        self._best_first: dict[Salvo, list[list[tuple[float, Choice]]]] = {}

    def __missing__(self, salvo: Salvo) -> float:
        self[salvo] = kills = max(map(self._kills, salvo.plans), default=0.0)
        return kills

    def _kills(self, teams: list[list[Choice]]) -> float:
        total, rates = 0.0, self._rates
        for team in teams:
            best = 0.0
            for choice in team:
                kills = 0.0
                for attack in choice.attacks:
                    kills += rates[attack] * choice.often
                if kills > best:
                    best = kills
            total += best
        return total

    def best_first(self, salvo: Salvo) -> list[list[tuple[float, Choice]]]:
        """Each team's choices in the best plan, with their kills, from the best for an action."""
        if salvo not in self._best_first:
            self._best_first[salvo] = [
                sorted(
                    [(sum([self._rates[one] for one in it.attacks]), it) for it in team],
                    key=lambda pair: -pair[0] / pair[1].volley.actions,
                )
                for team in max(salvo.plans, key=self._kills)
            ]
        return self._best_first[salvo]


class Armament:
    """The weapons that a unit has left."""

    def __init__(self, attacker: Attacker, every: Sequence[Shot], rates: KillRates) -> None:
        self.shots, self.actions_at = every, cache(attacker.actions_at)
        self.actions = max(map(self.actions_at, ("stationary", "combat", "top")))
        self._attacker, self._rates = attacker, rates
        self.salvos, self._plans = cache(self._find_salvos), cache(self._find_plans)

    def bands(self, distance: int) -> tuple[shots.RangeBand | None, ...]:
        """That of each shot, if it can be fired directly at that range."""
        situation, tables = self._attacker.situation, self._rates.tables
        found = (shots.band_at(shot, distance, situation, tables) for shot in self.shots)
        return tuple([None if band and band.name == shots.ARTILLERY else band for band in found])

    def _find_plans(
        self, speed: str, distance: int, on_infantry: bool, actions: int
    ) -> tuple[Attacker, list[volleys.ActionPlan]]:
        situation = self._attacker.situation
        situation = situation._replace(attacker_speed=speed, range=distance, actions=actions)
        attacker = self._attacker._replace(situation=situation, on_infantry=on_infantry)
        direct = list(compress(self.shots, self.bands(distance)))
        return attacker, list(volleys.plans(attacker, direct)) if direct else []

    def _find_salvos(
        self, speed: str, distance: int, on_infantry: bool, arcs: frozenset[str], modifier: int
    ) -> list[Salvo]:
        """One for each number of actions. `modifier` is for Obscurement and Pinned counters."""
        return [
            self._salvo(*self._plans(speed, distance, on_infantry, actions), arcs, modifier)
            for actions in range(1, self.actions_at(speed) + 1)
        ]

    def _salvo(
        self,
        attacker: Attacker,
        plans: list[volleys.ActionPlan],
        arcs: frozenset[str],
        modifier: int,
    ) -> Salvo:
        actions = attacker.situation.actions or 1

        def choice(volley: Volley) -> Choice:
            rolls = [roll.modified(modifier) for roll in volley.rolls] if modifier else volley.rolls
            wait, ammo = max(use.turns for use in volley.uses), max(use.ammo for use in volley.uses)
            often = min(actions / volley.actions, 1 / wait) if wait else actions / volley.actions
            return Choice(volley, tuple(map(self._rates.attack, rolls)), often, ammo)

        found = [
            [[choice(one) for one in team if one.arc in arcs] for team in teams]
            for _, teams in plans
        ]
        return Salvo(attacker, found)


class UnitType:
    """A unit at one Quality, with its hero and its ammunition."""

    def __init__(
        self, combatant: Combatant, has_ap: bool, price: int, conditions: Conditions
    ) -> None:
        unit = combatant.unit
        assert isinstance(unit, Troops)
        self.unit: Troops = unit
        self.combatant, self.price, self.tables = combatant, price, combatant.tables
        self._has_ap, self._conditions = has_ap, conditions
        self._situation, need = Situation(turns=conditions.turns), MissingFigures()
        mode, self.mp, self.top = _movement(combatant, conditions, need)
        self.way = _WAYS[mode]
        self._situation = self._situation._replace(mode=mode if self.mp else None)
        self.fresh = target.make_target(combatant, self._situation, need)
        size = 1 if isinstance(unit, Hero) else int(need(unit.size, "size", unit.id))
        self.missing: tuple[MissingFigure, ...] = missing_figures(
            unit, [*self._shots(Losses())], need
        )
        self.body = self.fresh.body
        if isinstance(unit, Squad) and isinstance(self.body, Men):
            self.body = self.body._replace(tracks=tuple(target.squad_tracks(unit, combatant, need)))
        self.is_infantry = self.fresh.is_infantry
        self.has_facing = isinstance(unit, (Vehicle, Gun))
        self.can_swim = bool(combatant.features("amphibious"))
        self.radio = comms.rating if (comms := getattr(unit, "comms", None)) else None
        # An enemy's Detection of it, at each range.
        size, light = max(1, size) * (2 if self.way == "walker" else 1), conditions.light
        self.detection = [
            spotting.detection(size, distance, light, self.tables)
            for distance in range(conditions.longest + 1)
        ]
        self.seen_size = size
        self.has_sharp_eyes = any(effect.id == "detection" for effect in combatant.effects)
        self.sharpened = cache(partial(spotting.sharpened, combatant))
        self.arcs = frozenset(shot.arc for shot in self._shots(Losses()))
        self._sectors = [self._find_sector(number, self.arcs) for number in range(_SECTORS)]
        self.armament, self.exposure = cache(self._find_armament), cache(self._find_exposure)
        self._shared_armament = cache(partial(Armament, rates=conditions.rates))
        # Ranges that put every shot in the same bands share their sums, as the first of them.
        bands, firsts = self.armament(Losses()).bands, dict[object, int]()
        self.alike_range = [firsts.setdefault(bands(n), n) for n in range(conditions.longest + 1)]

    def sector(self, way: complex) -> tuple[frozenset[str], str, int]:
        """The arcs that bear on an enemy, the side that he hits, and what its Detection gains.

        `way` leads to him, with the real axis as straight ahead.
        """
        return self._sectors[floor(phase(way) * _SECTORS_A_RADIAN)]

    def _find_sector(self, number: int, arcs: frozenset[str]) -> tuple[frozenset[str], str, int]:
        if not self.has_facing:
            return arcs, "front", 0
        angle, widths = (number + 0.5) * 360 / _SECTORS, self.tables.table("fire_arcs")

        def off(middle: complex) -> float:
            return abs((angle - degrees(phase(middle)) + 180) % 360 - 180)

        able = (a for a in arcs if off(ARC_MIDDLES[a]) <= widths.cell("degrees", code=a) / 2)
        side = "front" if off(1) < _FRONT else "flank" if off(1) < _FLANK else "rear"
        modifier = self.tables.table("detection_arc").cell("modifier", arc=side.title())
        return frozenset(able), side, modifier

    def _worn(self, losses: Losses) -> Combatant:
        unit = self.unit
        if isinstance(unit, Squad) and losses.men:
            rows = zip(unit.troopers, losses.men, strict=True)
            troopers = tuple(replace(row, count=left) for row, left in rows if left)
            unit = replace(unit, troopers=troopers, men=sum(losses.men))
        elif isinstance(unit, Vehicle) and losses.lines:
            every = zip((*unit.weapons, *unit.pintle_mounts), losses.lines, strict=True)
            lines = tuple(_worn_line(line, *state, losses.is_halved) for line, state in every)
            unit = replace(
                unit,
                weapons=lines[: len(unit.weapons)],
                pintle_mounts=lines[len(unit.weapons) :],
                fire_control=losses.fire_control,
                actions=losses.actions,
            )
        return self.combatant._replace(unit=unit)

    def _shots(self, losses: Losses) -> Iterator[Shot]:
        worn = self._worn(losses)
        plain = [*shots.available_shots(worn, self._situation)]
        loaded = [*shots.available_shots(worn, self._situation._replace(ap=self._has_ap))]
        for number, (shot, ap) in enumerate(zip(plain, loaded, strict=True)):
            if losses.lines and not losses.lines[number][0]:
                continue
            if ap.firer == "AP":
                yield replace(ap, id=f"{ap.id} AP", name=f"{ap.name} (AP)", linked=0)
                shot = replace(shot, ammo=shot.ammo and max(0, shot.ammo - (ap.ammo or 0)))
            yield shot
        yield from shots.melee_attacks(worn)

    def _find_armament(self, losses: Losses) -> Armament:
        attacker = Attacker.of(self._worn(losses), self._situation, False)
        every = (s for s in self._shots(losses) if s.id not in losses.spent and s.ammo != 0)
        return self._shared_armament(attacker, tuple(every))

    def _find_exposure(self, side: str, moved: int, wear: tuple[int, ...]) -> Exposure:
        """`wear` is a hull's lost armor and Maneuver, or whether men are dug in and how many."""
        is_hull = isinstance(self.body, Hull)
        is_dug_in = not is_hull and bool(wear[0]) and self.tables.has_foxholes
        situation = self._situation._replace(arc=side, target_moved=moved, foxhole=is_dug_in)
        found = target.make_target(self.combatant, situation, MissingFigures())
        roll, body = found.roll, found.body
        if isinstance(body, Hull):
            body = body._replace(armor=body.armor - wear[0])
            roll = roll._replace(modifier=roll.modifier - wear[1]) if roll.skill else roll
        else:
            body = body._replace(tracks=body.tracks[len(body.tracks) - wear[1] :])
        found = found._replace(roll=roll, body=body)
        return Exposure(found, self._conditions.rates.against(found))


def _movement(
    combatant: Combatant, conditions: Conditions, need: MissingFigures
) -> tuple[str | None, int, int]:
    """Its mode, with its Combat and Top MP. A walker keeps to the faster mode for this table."""
    unit = combatant.unit
    if isinstance(unit, (Squad, Hero)):
        mp = int(need(unit.movement, "movement", unit.id))
        mp = effects.movement(combatant.effects, mp, "combat")
        return None, mp, mp
    if not isinstance(unit, Vehicle) or combatant.is_emplaced:
        return "ground", 0, 0
    speeds = target.speeds(combatant)
    mode = max(speeds, key=lambda mode: (speeds[mode] or 0) / conditions.mean_mp[_WAYS[mode]])
    combat = int(need(speeds[mode], mode, unit.id))
    return mode, combat, max(combat, target.speeds(combatant, "top")[mode] or 0)


def _worn_line(line: WeaponLine, left: int, penalty: int, is_halved: bool) -> WeaponLine:
    damage = line.damage and (ceil(line.damage / 2) if is_halved else line.damage)
    return replace(line, count=left, accuracy=known_sum([line.accuracy, penalty]), damage=damage)
