"""Kill rates: how many of a target a unit puts out of action in a turn, in the long run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat import dice, shots, target, volleys
from gkdsl.games.gear_krieg.combat.attack_roll import Attacker, AttackRoll
from gkdsl.games.gear_krieg.combat.damage import (
    AttackEffects,
    DamageRules,
    State,
    damage,
    later_hits,
)
from gkdsl.games.gear_krieg.combat.dice import AttackResult
from gkdsl.games.gear_krieg.combat.situation import Combatant, Situation, make_combatant
from gkdsl.games.gear_krieg.combat.systems import Condition, SystemsDamage
from gkdsl.games.gear_krieg.combat.tables import CombatTables
from gkdsl.games.gear_krieg.combat.target import Hull, Men, Target
from gkdsl.games.gear_krieg.combat.volleys import Volley
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.quality import Quality
from gkdsl.games.gear_krieg.parts.weapons import has_trait
from gkdsl.games.gear_krieg.vehicles.arcs import BEARING_ARCS, SIDE_HIT, shares
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.cost import MissingFigure, MissingFigures

_Hits = Sequence[tuple[AttackResult, float]]
_NEVER = 1e-12
_FOUGHT_WITH = ("weapon", "ammo", "perks", "flaws", "troopers", "equipment", "fire_control")


class FiringOption(NamedTuple):
    volley: Volley
    cost: int  # in actions
    most: float  # actions a turn, for its ammunition to last and its weapons to be ready


class KillRates:
    def __init__(self, scope: Scope) -> None:
        self.tables = scope.once(CombatTables)
        systems = SystemsDamage(scope.rules, follows_movement=False)
        self._rules = DamageRules(self.tables.damage_levels, systems, _as_new)
        self.of_roll = lru_cache(maxsize=100_000)(self._of_roll)

    def of_volley(self, volley: Volley, target: Target) -> float:
        return sum([self.of_roll(roll, target) for roll in volley.rolls])

    def _of_roll(self, roll: AttackRoll, target: Target) -> float:
        hits = dice.hits(roll.attack, target.roll)
        if isinstance(target.body, Men):
            return sum(
                [chance * _share_lost(roll, hit, target, target.body) for hit, chance in hits]
            )
        if not roll.lingers:
            return self._on_hull(roll, hits, target)
        # Each turn of burning counts as an attack of its own.
        turns: dict[int, list[tuple[AttackResult, float]]] = defaultdict(list)
        for hit, chance in hits:
            for turn, result in enumerate((hit, *later_hits(roll, hit))):
                turns[turn].append((result, chance))
        once = roll._replace(lingers=False)
        kills = sum(self._on_hull(once, results, target) for results in turns.values())
        # However long it burns, a hit destroys its target only once.
        return min(kills, sum(chance for _, chance in hits))

    def _on_hull(self, roll: AttackRoll, hits: _Hits, target: Target) -> float:
        """One over the attacks that it takes, on average, to put the target out of action."""
        next_states = AttackEffects(roll, hits, target, self._rules).next_states
        start = State.undamaged(target)
        following, waiting = {}, [start]
        for state in waiting:
            if state not in following:
                following[state] = next_states(state)
                waiting += following[state]
        needed: dict[State, float] = {}
        for state in sorted(following, key=_wear, reverse=True):
            chances = following[state]
            if (changes := 1 - chances.pop(state)) < _NEVER:
                return 0
            needed[state] = (1 + sum([chances[new] * needed[new] for new in chances])) / changes
        return 1 / needed[start]


def _as_new(new: Condition, old: Condition) -> Condition:
    """Armor wears down and counters add up, but each systems roll starts afresh."""
    return old._replace(counters=new.counters)


def _wear(state: State) -> int:
    assert isinstance(state.body, Condition)
    return state.armor_lost + state.body.counters


def _share_lost(roll: AttackRoll, hit: AttackResult, target: Target, men: Men) -> float:
    """Of the Stamina that must be lost for all the men to fall."""
    stamina = max((*men.tracks, men.hero)) if roll.hits_everyone else men.stamina
    points = sum([damage(roll, result, target) for result in (hit, *later_hits(roll, hit))])
    return min(1, points / stamina)


def simplest(target: Target) -> Target:
    """An equal target for these sums, so that more of them are shared."""
    roll, body = target.roll, target.body
    if roll.skill and not any(dice.totals(roll)):
        roll = roll._replace(modifier=dice.HOPELESS)
    if isinstance(body, Hull):
        body = body._replace(condition=body.condition._replace(mp=0))
    return target._replace(roll=roll, body=body)


def option(volley: Volley, actions: int, turns: int) -> FiringOption:
    cost = volley.actions + volley.reload
    most = actions - volley.set_up / turns
    if interval := volley.interval(turns):
        most = min(most, cost / interval)
    return FiringOption(volley, cost, most)


def best_use(best_first: Sequence[tuple[float, FiringOption]], actions: int) -> float:
    """The most kills a turn that a team can keep up. Each option comes with its kills an action."""
    if not best_first or not best_first[0][0]:
        return 0
    if best_first[0][1].most >= actions:
        return best_first[0][0] * actions
    by_weapon: dict[tuple[str, ...], list[tuple[float, float]]] = defaultdict(list)
    for each, (volley, _, most) in best_first:
        by_weapon[tuple([use.weapon for use in volley.uses])].append((most, most * each))
    # Each weapon gives less for each further action, so the best are taken first.
    slopes = [slope for points in by_weapon.values() for slope in _slopes(points)]
    kills, left = 0.0, float(actions)
    for each, length in sorted(slopes, reverse=True):
        kills += each * min(left, length)
        left = max(0, left - length)
    return kills


def _slopes(points: list[tuple[float, float]]) -> Iterable[tuple[float, float]]:
    """The upper edge of the points, from the origin: each piece's slope and its width."""
    x = y = 0.0
    while rising := [((b - y) / (a - x), a, b) for a, b in points if a > x and b > y]:
        slope, a, b = max(rising)
        yield slope, a - x
        x, y = a, b


def float_shares(scope: Scope, group: str) -> dict[str, float]:
    return {name: float(share) for name, share in shares(scope.rules, group).items()}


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
        need.lacks(*_unknown(unit))
        unknown = [MissingFigure(figure, s.name) for s in every for figure in s.unknown_figures[:1]]
        self.missing = need.missing or tuple(unknown)

    def kill_rate(self, other: "Fighter", distance: int) -> float:
        pairs = (self._advancing, other._waiting), (self._waiting, other._advancing)
        return sum([ours.kill_rate(theirs, distance) for ours, theirs in pairs]) / len(pairs)


class _Stance:
    def __init__(
        self, ours: Combatant, speed: str, fires_ap: bool, need: MissingFigures, scope: Scope
    ) -> None:
        self._rates, unit = scope.once(KillRates), ours.unit
        self._turns = turns = int(scope.rules.coefficients("worth")["turns"].value)
        moved = 0 if speed == "stationary" else None
        situation = Situation(attacker_speed=speed, target_moved=moved, turns=turns, ap=fires_ap)
        self._attacker = Attacker(ours, situation, False)
        melee_attacks = list(shots.melee_attacks(ours))
        self.shots = [*shots.available_shots(ours, situation), *melee_attacks]
        if speed != "stationary" and not _can_advance(ours):
            self.shots = []
        elif speed != "stationary" and self._attacker.on_foot:
            self.shots = [shot for shot in self.shots if not has_trait(shot.traits, "heavy")]
        self._plans, self._against = cache(self._find_plans), cache(self._find_rate)
        self._targets: dict[Target, float] = defaultdict(float)
        self._bearing: dict[frozenset[str], float] = defaultdict(float)
        arcs = {shot.arc for shot in self.shots}
        modes = target.speeds(unit) if isinstance(unit, Vehicle) else [None]
        for direction, share in scope.once(float_shares, "worth_arcs").items():
            arc, bearing = SIDE_HIT[direction], BEARING_ARCS[direction]
            ways = (
                target.make_target(ours, situation._replace(arc=arc, mode=m), need) for m in modes
            )
            best = simplest(max(ways, key=lambda way: way.roll.modifier))
            self._targets[_with_limbs(best) if melee_attacks else best] += share
            for hand in ("L", "Rt"):
                self._bearing[frozenset(arcs & {*bearing, hand})] += share / 2

    def kill_rate(self, other: "_Stance", distance: int) -> float:
        """Its kills a turn, averaged over the directions that each may find the other in."""
        return sum([share * self._against(it, distance) for it, share in other._targets.items()])

    def _find_plans(
        self, distance: int, on_infantry: bool
    ) -> list[tuple[int, list[list[FiringOption]]]]:
        situation, tables = self._attacker.situation._replace(range=distance), self._rates.tables
        bands = ((shot, shots.band_at(shot, distance, situation, tables)) for shot in self.shots)
        direct = [shot for shot, band in bands if band and band.name != shots.ARTILLERY]
        attacker = self._attacker._replace(situation=situation, on_infantry=on_infantry)
        return [
            (actions, [[option(v, actions, self._turns) for v in team] for team in teams])
            for actions, teams in (volleys.plans(attacker, direct) if direct else ())
        ]

    def _find_rate(self, enemy: Target, distance: int) -> float:
        best, rate = dict.fromkeys(self._bearing, 0.0), self._rates.of_volley
        for actions, teams in self._plans(distance, enemy.is_infantry):
            rated = [
                sorted([(rate(o.volley, enemy) / o.cost, o) for o in team], key=lambda p: -p[0])
                for team in teams
            ]
            for arcs in best:
                able = [[pair for pair in team if pair[1].volley.arc in arcs] for team in rated]
                best[arcs] = max(best[arcs], sum([best_use(team, actions) for team in able]))
        return sum([self._bearing[arcs] * kills for arcs, kills in best.items()])


def _with_limbs(walker: Target) -> Target:
    """A walker whose limbs count as a weapon, or its first gun would make it easier to disarm."""
    if not isinstance(hull := walker.body, Hull):
        return walker
    armed = hull.condition._replace(weapons=hull.condition.weapons + 1)
    return walker._replace(body=hull._replace(condition=armed))


def _can_advance(ours: Combatant) -> bool:
    if isinstance(ours.unit, Vehicle):
        return not ours.is_emplaced and any(target.speeds(ours.unit).values())
    return isinstance(ours.unit, Squad) and bool(ours.unit.movement)


def _unknown(unit: Vehicle | Gun | Squad) -> Iterator[MissingFigure | str]:
    for path in unit.unknown:
        is_needed = path.startswith(_FOUGHT_WITH) or path in ("actions", "movement")
        if is_needed and not path.endswith(("name", "role")):
            yield path
    lines = [unit.line] if isinstance(unit, Gun) else unit.weapons
    for weapon in filter(None, (line.weapon for line in lines)):
        unknown = (path for path in weapon.unknown if path.startswith(("range", "traits")))
        yield from (MissingFigure(path, weapon.id, "weapon") for path in unknown)
