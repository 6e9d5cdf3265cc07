"""What an attack does to its target: from one state to each that can follow.

The odds by turn and the kill rates behind worth both come from `AttackEffects.next_states`.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat.attack_roll import AttackRoll
from gkdsl.games.gear_krieg.combat.dice import AttackResult
from gkdsl.games.gear_krieg.combat.systems import Condition, SystemsDamage
from gkdsl.games.gear_krieg.combat.tables import DamageLevel
from gkdsl.games.gear_krieg.combat.target import SCRATCHES, Hull, Men, Target

# A hit that comes again next turn.
Burn = tuple[AttackRoll, AttackResult]


class State(NamedTuple):
    """A target that is still in action."""

    body: Condition | Men
    armor_lost: int = 0
    burn: Burn | None = None  # only the fiercest counts

    @classmethod
    def undamaged(cls, target: Target) -> "State":
        return cls(target.body.condition if isinstance(target.body, Hull) else target.body)


def damage(roll: AttackRoll, result: AttackResult, target: Target) -> int:
    if not result.is_hit:
        return 0
    margin = result.margin or 0
    if target.is_infantry:
        return (margin + roll.rof) * roll.multiplier // (2 if result.is_halved else 1)
    is_plated = roll.is_collision and isinstance(target.body, Hull) and target.body.has_ram_plate
    return margin * (roll.multiplier + roll.rof) // (2 if result.is_halved or is_plated else 1)


def pins(roll: AttackRoll, result: AttackResult, target: Target) -> int:
    """The Pinned counters that it gives: two for a wound, and one for a tie."""
    if not target.can_be_pinned:
        return 0
    return 2 if damage(roll, result, target) else int(result.margin == 0)


def later_hits(roll: AttackRoll, result: AttackResult) -> list[AttackResult]:
    """Those of the turns that follow, for a weapon that burns."""
    margins = range((result.margin or 0) - 1, 0, -1) if roll.lingers else ()
    return [result._replace(margin=margin) for margin in margins]


def armor_against(roll: AttackRoll, hull: Hull, lost: int = 0) -> int:
    weakness = sum([rating for system, rating in hull.weak_points if system == roll.aim])
    added = 0 if roll.is_from_below else hull.added
    return max(1, max(1, hull.armor - lost) + added - weakness)


def wounded(men: Men, points: int, hits_everyone: bool) -> Men | None:
    """The men after taking that much damage, or None when all are lost."""
    tracks, rest = [], points
    for track in men.tracks:
        taken = min(track, points if hits_everyone else rest)
        rest -= taken
        if track > taken:
            tracks.append(track - taken)
    if hits_everyone:
        rest = 0 if men.is_hit_last and men.tracks else points
    men = men._replace(tracks=tuple(tracks))
    if men.hero and rest >= men.hero and men.scratches < len(SCRATCHES):
        rest = SCRATCHES[men.scratches]
        men = men._replace(scratches=men.scratches + 1, is_dying=rest >= men.hero)
    men = men._replace(hero=max(0, men.hero - rest))
    return men if men.stamina or men.is_dying else None


class DamageRules:
    """The levels of damage to a vehicle, and the conditions in which each can leave it.

    `simplify` turns a new condition, given the old one, into the one that a caller follows.
    """

    def __init__(
        self,
        levels: Iterable[DamageLevel],
        systems: SystemsDamage,
        simplify: Callable[[Condition, Condition], Condition],
    ) -> None:
        self.worst_first = sorted(levels, key=lambda level: level.multiple)[::-1]
        self._systems, self._simplify = systems, simplify
        self.survivors = lru_cache(maxsize=50_000)(self._survivors)
        self.wounded = lru_cache(maxsize=50_000)(wounded)

    def _survivors(
        self, old: Condition, aim: str | None, rolls: int, level: DamageLevel
    ) -> list[tuple[Condition, float]]:
        # Lost Maneuver only adds up, so one sum serves for any that is lost already.
        fresh, found = old._replace(maneuver_lost=0), defaultdict[Condition, float](float)
        for new, chance in self._systems.after(fresh, level.effect, level.name, aim, rolls).items():
            if new:
                new = new._replace(maneuver_lost=new.maneuver_lost + old.maneuver_lost)
                found[self._simplify(new, old)] += chance
        return list(found.items())


class AttackEffects:
    """One attack on one target. `results` are its hits, each with its chance."""

    def __init__(
        self,
        roll: AttackRoll,
        results: Iterable[tuple[AttackResult, float]],
        target: Target,
        rules: DamageRules,
    ) -> None:
        self._roll, self._target, self._rules = roll, target, rules
        groups: dict[AttackResult | None, list[tuple[int, float]]] = defaultdict(list)
        for result, chance in results:
            burn = next(iter(later_hits(roll, result)), None) if roll.lingers else None
            groups[burn].append((damage(roll, result, target), chance))
        self._groups = [(burn, _Damages(sorted(group))) for burn, group in groups.items()]

    def next_states(self, old: State) -> dict[State, float]:
        """The chance of each state that can follow. With the rest, it is out of action."""
        found: dict[State, float] = defaultdict(float)
        untouched = 1.0
        for next_hit, damages in self._groups:
            is_fiercer = next_hit and not (old.burn and old.burn[1] > next_hit)
            burn = (self._roll, next_hit) if next_hit and is_fiercer else old.burn
            harmful, survivors = self._harm(old, damages)
            untouched -= damages.at_least[0] if is_fiercer else harmful
            if is_fiercer:
                survivors.append((old.body, old.armor_lost, damages.at_least[0] - harmful))
            for body, armor_lost, chance in survivors:
                found[State(body, armor_lost, burn)] += chance
        found[old] += untouched
        return found

    def _harm(
        self, old: State, damages: "_Damages"
    ) -> tuple[float, list[tuple[Condition | Men, int, float]]]:
        """The chance of any harm, and what survives it, with all the armor that it has lost."""
        roll, hull, body, rules = self._roll, self._target.body, old.body, self._rules
        survivors: list[tuple[Condition | Men, int, float]] = []
        if isinstance(body, Men):
            for points, chance in damages.chances:
                if points and (men := rules.wounded(body, points, roll.hits_everyone)):
                    survivors.append((men, 0, chance))
            return damages.reaching(1), survivors
        assert isinstance(hull, Hull)
        armor, worse = armor_against(roll, hull, old.armor_lost), 0.0
        for level in rules.worst_first:
            if chance := (reached := damages.reaching(armor * level.multiple)) - worse:
                lost = min(old.armor_lost + level.armor_loss, max(0, hull.armor - 1))
                for condition, share in rules.survivors(body, roll.aim, roll.systems_rolls, level):
                    survivors.append((condition, lost, chance * share))
                worse = reached
        return worse, survivors


class _Damages:
    """The chance of each amount of damage, from the least."""

    __slots__ = ("_points", "at_least", "chances")

    def __init__(self, chances: list[tuple[int, float]]) -> None:
        self.chances, self._points = chances, [points for points, _ in chances]
        from_the_most = accumulate([chance for _, chance in reversed(chances)], initial=0.0)
        self.at_least = [*from_the_most][::-1]

    def reaching(self, points: int) -> float:
        return self.at_least[bisect_left(self._points, points)]
