"""What an attack does to its target: from one state to each that can follow.

The odds by turn and the kill rates behind worth both come from `DamageRules.harms`.
"""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from functools import lru_cache
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat.attack_roll import AttackRoll
from gkdsl.games.gear_krieg.combat.dice import AttackResult, Hits
from gkdsl.games.gear_krieg.combat.systems import Condition, SystemsDamage
from gkdsl.games.gear_krieg.combat.tables import CombatTables, DamageLevel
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


def armor_lost(level: DamageLevel, hull: Hull, before: int) -> int:
    """All the armor that it has lost, after damage of this level."""
    return min(before + level.armor_loss, max(0, hull.armor - 1))


def wounded(men: Men, points: int, hits_everyone: bool) -> Men:
    """The men after taking that much damage, in the order of their tracks. The fallen have 0."""
    tracks, rest = [], points
    for track in men.tracks:
        taken = min(track, points if hits_everyone else rest)
        rest -= taken
        tracks.append(track - taken)
    if hits_everyone:
        rest = 0 if men.is_hit_last and any(men.tracks) else points
    men = men._replace(tracks=tuple(tracks))
    if men.hero and rest >= men.hero and men.scratches < len(SCRATCHES):
        rest = SCRATCHES[men.scratches]
        men = men._replace(scratches=men.scratches + 1, is_dying=rest >= men.hero)
    return men._replace(hero=max(0, men.hero - rest))


@lru_cache(maxsize=50_000)
def _men_left(men: Men, points: int, hits_everyone: bool) -> Men | None:
    """None when all are lost."""
    men = wounded(men, points, hits_everyone)
    men = men._replace(tracks=tuple(filter(None, men.tracks)))
    return men if men.stamina or men.is_dying else None


class Harm(NamedTuple):
    """What one level of damage does to a vehicle."""

    threshold: int
    armor_lost: int  # in all
    survivors: list[tuple[Condition, float]]


class DamageRules:
    """The levels of damage to a vehicle, and the conditions in which each can leave it.

    `simplify` turns a new condition, given the old one, into the one that a caller follows.
    """

    def __init__(
        self,
        tables: CombatTables,
        systems: SystemsDamage,
        simplify: Callable[[Condition, Condition], Condition],
    ) -> None:
        self._levels, self._systems, self._simplify = tables.worst_first, systems, simplify
        self._survivors = lru_cache(maxsize=50_000)(self._find_survivors)

    def harms(self, roll: AttackRoll, hull: Hull, now: Condition, lost: int) -> list[Harm]:
        """The harm at each level, from the worst, to a hull that has `lost` some armor."""
        armor = armor_against(roll, hull, lost)
        survivors = self._survivors(now, roll.aim, roll.systems_rolls)
        return [
            Harm(level.threshold(armor), armor_lost(level, hull, lost), conditions)
            for level, conditions in zip(self._levels, survivors, strict=True)
        ]

    def _find_survivors(
        self, old: Condition, aim: str | None, rolls: int
    ) -> list[list[tuple[Condition, float]]]:
        # Lost Maneuver only adds up, so one sum serves for any that is lost already.
        fresh, by_level = old._replace(maneuver_lost=0), []
        for level in self._levels:
            found = defaultdict[Condition, float](float)
            for new, p in self._systems.after(fresh, level.effect, level.name, aim, rolls).items():
                if new and old.maneuver_lost:
                    new = new._replace(maneuver_lost=new.maneuver_lost + old.maneuver_lost)
                if new:
                    found[self._simplify(new, old)] += p
            by_level.append(list(found.items()))
        return by_level


class Damages:
    """The damage that an attack does. `hits` has each hit with its chance."""

    __slots__ = ("_at_least", "chances")

    def __init__(self, roll: AttackRoll, hits: Hits, target: Target) -> None:
        self.chances = sorted([(damage(roll, hit, target), chance) for hit, chance in hits])
        self._at_least: list[float] = []

    def at_least(self, most: int) -> list[float]:
        """The chance of at least each amount up to `most`. The list ends with a 0."""
        if most + 1 >= len(self._at_least):
            size, total = 2 * most + 1, 0.0
            self._at_least = [0.0] * (size + 1)
            for points, chance in reversed(self.chances):
                total, end = total + chance, min(points + 1, size)
                self._at_least[:end] = [total] * end
        return self._at_least


class AttackEffects:
    """One attack on one target."""

    def __init__(self, roll: AttackRoll, hits: Hits, target: Target, rules: DamageRules) -> None:
        self._roll, self._target, self._rules = roll, target.against(roll.source), rules
        groups: dict[AttackResult | None, list[tuple[AttackResult, float]]] = defaultdict(list)
        for hit, chance in hits:
            groups[next(iter(later_hits(roll, hit)), None)].append((hit, chance))
        self._groups = [(burn, Damages(roll, group, target)) for burn, group in groups.items()]

    def next_states(self, old: State) -> Iterator[tuple[State, float]]:
        """The states that can follow, with their chances. With the rest, it is out of action."""
        untouched = 1.0
        for next_hit, damages in self._groups:
            is_fiercer = next_hit and not (old.burn and old.burn[1] > next_hit)
            burn = (self._roll, next_hit) if next_hit and is_fiercer else old.burn
            harmful = yield from self._harmed(old, damages, burn)
            hit = damages.at_least(0)[0]
            untouched -= hit if is_fiercer else harmful
            if is_fiercer:
                yield old._replace(burn=burn), hit - harmful
        yield old, untouched

    def _harmed(
        self, old: State, damages: Damages, burn: Burn | None
    ) -> Generator[tuple[State, float], None, float]:
        """The states in which it survives some harm. Returns the chance of any harm."""
        roll, hull, body = self._roll, self._target.body, old.body
        if isinstance(body, Men):
            for points, chance in damages.chances:
                if points and (men := _men_left(body, points, roll.hits_everyone)):
                    yield State(men, 0, burn), chance
            return damages.at_least(1)[1]
        assert isinstance(hull, Hull)
        worse = 0.0
        for threshold, lost, survivors in self._rules.harms(roll, hull, body, old.armor_lost):
            if chance := (reached := damages.at_least(threshold)[threshold]) - worse:
                for condition, share in survivors:
                    yield State(condition, lost, burn), chance * share
                worse = reached
        return worse
