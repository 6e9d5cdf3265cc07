"""The ways in which a unit can spend its actions."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat import shots
from gkdsl.games.gear_krieg.combat.attack_roll import Attacker, AttackRoll
from gkdsl.games.gear_krieg.combat.bursts import SHORTER_BURSTS, linked_sets
from gkdsl.games.gear_krieg.combat.shots import CREW_SERVED, Shot
from gkdsl.games.interface import Scope

_ROUNDING = 1e-9


class Use(NamedTuple):
    weapon: str
    ammo: float  # the share of its ammunition
    turns: float  # before it can fire again


class Volley(NamedTuple):
    """A weapon, a linked set, or a coaxial burst and then the main gun."""

    shots: tuple[Shot, ...]
    rolls: tuple[AttackRoll, ...]  # one for each
    uses: tuple[Use, ...]
    arc: str
    actions: int = 1
    set_up: int = 0  # actions, before its first use
    reload: int = 0  # actions, after each

    def interval(self, turns: int) -> float:
        """The turns between uses, for its weapons to be ready and its ammunition to last."""
        return max(max(use.ammo * turns, use.turns) for use in self.uses)


class Readiness:
    """What a unit's weapons have spent, when each can next fire, and which are set up."""

    def __init__(self) -> None:
        self._spent, self._ready = defaultdict[str, float](float), defaultdict[str, float](float)
        self.set_up: set[str] = set()

    def has_ammunition(self, use: Use) -> bool:
        return self._spent[use.weapon] + use.ammo <= 1 + _ROUNDING

    def can_fire(self, volley: Volley, turn: int) -> bool:
        for use in volley.uses:
            if not self.has_ammunition(use) or self._ready[use.weapon] >= turn + 1 - _ROUNDING:
                return False
        return True

    def actions(self, volley: Volley) -> int:
        """Those that it takes to fire, as things stand."""
        is_set_up = not volley.set_up or all(use.weapon in self.set_up for use in volley.uses)
        return volley.actions + (0 if is_set_up else volley.set_up)

    def fire(self, volley: Volley, turn: int) -> None:
        for weapon, ammo, wait in volley.uses:
            self._spent[weapon] += ammo
            self._ready[weapon] = max(self._ready[weapon], turn) + wait
            self.set_up.add(weapon)


class ActionPlan(NamedTuple):
    """The actions that each team has a turn. In a squad, each type of weapon is a team."""

    actions: int
    teams: list[list[Volley]]


def plans(attacker: Attacker, shots: Sequence[Shot]) -> Iterator[ActionPlan]:
    """A plan for each number of actions that it might declare. The range must be given."""
    given, volleys_of = attacker.situation.actions, attacker.tables.scope.once(_shared_volleys)
    for actions in [given] if given else range(1, attacker.actions + 1):
        now = attacker._replace(situation=attacker.situation._replace(actions=actions))
        each = [(shot, found) for shot in shots if (found := volleys_of(now, shot))]
        if attacker.kind == "squad":
            yield from _of_a_squad(each, actions)
            continue
        team = [volley for _, found in each for volley in found]
        team += _linked(each, attacker.situation.turns or 1, actions)
        yield ActionPlan(actions, [[*team, *_coaxial(each, actions)]])
    if attacker.kind == "hero" and "two_fisted" in attacker.abilities and not given:
        faster = [replace(shot, rof=shot.rof + 1) for shot in shots if shot.rof]
        yield ActionPlan(1, [[volley for shot in faster for volley in _volleys(attacker, shot)]])


def _shared_volleys(_scope: Scope) -> Callable[[Attacker, Shot], list[Volley]]:
    return lru_cache(maxsize=20_000)(_volleys)


def _of_a_squad(each: list[tuple[Shot, list[Volley]]], actions: int) -> Iterator[ActionPlan]:
    teams: dict[tuple[str, bool], list[Volley]] = defaultdict(list)
    for shot, found in each:
        if shot.id == shots.ASSAULT and shot.weapon is None:
            yield ActionPlan(actions, [found])
        else:
            teams[shot.id, shot.firer == CREW_SERVED] += found
    yield ActionPlan(actions, list(teams.values()))


def _volleys(attacker: Attacker, shot: Shot) -> list[Volley]:
    """Its bursts, the longest last. It has shorter ones if its ammunition could run out."""
    band = next(attacker.bands(shot), None)
    if band is None or shot.ammo == 0:
        return []
    situation, tables = attacker.situation, attacker.tables
    actions, set_up = max(1, shot.ratings.get("ph", 0)), 0
    if attacker.on_foot and "heavy" in shot.ratings and "real_gun" not in attacker.abilities:
        set_up = 1
    if attacker.on_foot and shot.is_charge:
        actions += tables.coefficient("priming" if attacker.is_engineer else "priming_untrained")
    if shot.weapon and shot.id in attacker.braced:
        is_still = situation.attacker_speed == "stationary"
        set_up, actions = set_up + is_still, actions + (not is_still)
    turns = attacker.reload or shot.ratings.get("slow", 0)
    turns *= tables.scaled("reload_time_multiplier", situation.scale)
    is_main_gun = bool(shot.weapon and shot.range) and not shot.rof and not attacker.on_foot
    most, found, reload = attacker.most_rof(shot), [], int(is_main_gun and situation.is_skirmish)
    uses = (situation.actions or 1) * (situation.turns or 1) * shot.fitted
    is_short = shot.weapon and shot.ammo and shot.ammo < uses * attacker.rounds(shot, most)
    fewer = range(bool(situation.saturation), min(most, SHORTER_BURSTS)) if is_short else ()
    for rof in (*fewer, most):
        spent = attacker.rounds(shot, rof) / shot.ammo if shot.ammo else 0
        use = Use(shot.id, min(spent, 1), turns / shot.fitted)
        roll = attacker.attack_roll(shot, band, rof)
        found.append(Volley((shot,), (roll,), (use,), shot.arc, actions, set_up, reload))
    return found


def ignoring_ample_ammunition(attacker: Attacker, shot: Shot) -> Shot:
    """An equal shot for a fight of so many turns, so that more sums are shared."""
    uses = attacker.actions * (attacker.situation.turns or 1) * shot.fitted
    is_ample = shot.ammo and shot.ammo >= uses * attacker.rounds(shot, shot.rof)
    return replace(shot, ammo=None) if is_ample else shot


def _linked(each: list[tuple[Shot, list[Volley]]], turns: int, actions: int) -> Iterator[Volley]:
    """Linked weapons of one arc, fired together. Each rolls for itself."""
    sets: dict[str, list[list[Volley]]] = defaultdict(list)
    for shot, found in each:
        if shot.linked:
            sets[shot.arc] += [found] * shot.linked

    def limits(volley: Volley) -> tuple[int, float]:
        # A limit that it cannot reach in the fight does not set it apart.
        return volley.actions, max(volley.interval(turns), 1 / actions)

    for lines in sets.values():
        yield from map(_together, linked_sets(lines, limits))


def _together(parts: list[Volley]) -> Volley:
    uses: dict[str, Use] = {}
    for weapon, ammo, turns in (use for part in parts for use in part.uses):
        old = uses.get(weapon, Use(weapon, 0, 0))
        uses[weapon] = Use(weapon, old.ammo + ammo, old.turns + turns)
    rolls = tuple(roll for part in parts for roll in part.rolls)
    slowest = (max(figures) for figures in zip(*(part[4:] for part in parts), strict=True))
    fired = tuple(shot for part in parts for shot in part.shots)
    return Volley(fired, rolls, tuple(uses.values()), parts[-1].arc, *slowest)


def _coaxial(each: list[tuple[Shot, list[Volley]]], actions: int) -> Iterator[Volley]:
    """A coaxial burst and then the main gun, in one turn, before the target moves."""
    bursts = [one for shot, found in each if "coax" in shot.ratings for one in found]
    guns = [found[-1] for shot, found in each if shot.weapon and shot.range and not shot.rof]
    for burst, gun in ((burst, gun) for burst in bursts for gun in guns if burst.arc == gun.arc):
        [first], [second] = burst.rolls, gun.rolls
        if first.rof > 1 and burst.actions + gun.actions <= actions:
            attack = second.attack._replace(coax=(first.attack.roll, first.rof // 2))
            both = _together([burst, gun._replace(rolls=(second._replace(attack=attack),))])
            yield both._replace(actions=burst.actions + gun.actions)
