"""Kill rates: how many of a target an attack puts out of action, in the long run."""

from collections import defaultdict
from functools import lru_cache
from math import inf

from gkdsl.games.gear_krieg.combat import dice
from gkdsl.games.gear_krieg.combat.attack_roll import AttackRoll
from gkdsl.games.gear_krieg.combat.damage import (
    DamageRules,
    Damages,
    damage,
    later_hits,
)
from gkdsl.games.gear_krieg.combat.dice import AttackResult, Hits
from gkdsl.games.gear_krieg.combat.systems import Condition, SystemsDamage
from gkdsl.games.gear_krieg.combat.tables import CombatTables
from gkdsl.games.gear_krieg.combat.target import Hull, Men, Target
from gkdsl.games.gear_krieg.combat.volleys import Volley
from gkdsl.games.interface import Scope

_NEVER = 1e-12
_STAYS = -1
_NO_DICE = dice.AttackDice(dice.Roll(None, 0))
# Damage from one threshold up to the next leaves a share of hulls in the state of some number.
_Step = tuple[int, int, float, int]


class KillRates:
    """Makes one object for each different roll and target, so that their sums are shared."""

    def __init__(self, scope: Scope) -> None:
        self.tables = scope.once(CombatTables)
        systems = SystemsDamage(scope.rules, follows_movement=False)
        self._rules = DamageRules(self.tables, systems, _as_new)
        self.attack = lru_cache(maxsize=20_000)(RatedAttack)
        self._against = lru_cache(maxsize=5000)(self._new_rates)
        self.wear = lru_cache(maxsize=2000)(self._new_wear)

    def against(self, target: Target) -> "RatesAgainst":
        """The rates against a target. Its speed counts only through its defense."""
        roll, body = target.roll, target.body
        if dice.is_hopeless(roll) and not target.effects:
            roll = roll._replace(modifier=dice.HOPELESS)
        if isinstance(body, Hull):
            body = body._replace(condition=body.condition._replace(mp=0))
        return self._against(Target(roll, body, target.is_infantry, effects=target.effects))

    def of_roll(self, roll: AttackRoll, target: Target) -> float:
        return self.against(target)[self.attack(roll)]

    def of_volley(self, volley: Volley, target: Target) -> float:
        return sum([self.of_roll(roll, target) for roll in volley.rolls])

    def _new_rates(self, target: Target) -> "RatesAgainst":
        return RatesAgainst(target, self)

    def _new_wear(self, impact: AttackRoll, hull: Hull) -> "_Wear":
        return _Wear(impact, hull, self._rules)


class RatedAttack:
    """An attack roll, with the damage that it does to a hull against each defense."""

    def __init__(self, roll: AttackRoll) -> None:
        self.roll = roll
        # Where it strikes and how, without the figures of how hard.
        self.impact = roll.aim, roll.systems_rolls, roll.is_from_below
        self._damages: dict[tuple[dice.Roll, bool], list[Damages]] = {}

    def damages(self, target: Target, hull: Hull) -> list[Damages]:
        """That of the hit, and of each turn of burning."""
        if (found := self._damages.get(key := (target.roll, hull.has_ram_plate))) is None:
            turns: dict[int, list[tuple[AttackResult, float]]] = defaultdict(list)
            for hit, chance in dice.hits(self.roll.attack, target.roll):
                for turn, result in enumerate((hit, *later_hits(self.roll, hit))):
                    turns[turn].append((result, chance))
            found = self._damages[key] = [Damages(self.roll, it, target) for it in turns.values()]
        return found


class RatesAgainst(dict[RatedAttack, float]):
    """The kill rate of each attack on one target, worked out when it is first looked up."""

    def __init__(self, target: Target, rates: KillRates) -> None:
        self.target, self._rates = target, rates
        self._wear: dict[tuple[str | None, int, bool], _Wear] = {}

    def __missing__(self, attack: RatedAttack) -> float:
        target, roll, body = self.target, attack.roll, self.target.body
        if target.effects:
            rate = self._rates.against(target.against(roll.source))[attack]
        elif isinstance(body, Men):
            rate = _share_lost(roll, dice.hits(roll.attack, target.roll), target, body)
        elif damages := attack.damages(target, body):
            wear = self._wear.get(attack.impact) or self._find_wear(attack, body)
            rate = 1 / wear.attacks_needed(damages[0], body.armor)
            if roll.lingers:
                # Each turn of burning counts as an attack, but a hit destroys its target only once.
                rate += sum(1 / wear.attacks_needed(later, body.armor) for later in damages[1:])
                rate = min(rate, damages[0].at_least(0)[0])
        else:
            rate = 0.0
        self[attack] = rate
        return rate

    def _find_wear(self, attack: RatedAttack, hull: Hull) -> "_Wear":
        aim, rolls, is_from_below = attack.impact
        impact = AttackRoll(_NO_DICE, 0, aim=aim, systems_rolls=rolls, is_from_below=is_from_below)
        self._wear[attack.impact] = self._rates.wear(impact, hull._replace(armor=1))
        return self._wear[attack.impact]


class _Wear:
    """The states through which a hull is worn down, from armor 1 up.

    Each leads only to earlier ones, so hulls that differ only in armor share their sums.
    """

    def __init__(self, impact: AttackRoll, hull: Hull, rules: DamageRules) -> None:
        self._impact, self._hull, self._rules = impact, hull, rules
        conditions = [hull.condition]
        for old in conditions:
            new = {one for harm in rules.harms(impact, hull, old, 0) for one, _ in harm.survivors}
            conditions += new.difference(conditions)
        self._conditions = sorted(conditions, key=lambda condition: -condition.counters)
        self._states: list[tuple[int, list[_Step]]] = []  # each with the least damage that harms
        self._most = 0  # the highest threshold
        self._needed: dict[Damages, list[float]] = defaultdict(list)

    def attacks_needed(self, damages: Damages, armor: int) -> float:
        """How many it takes, on average, to put a fresh hull with this armor out of action."""
        count = armor * len(self._conditions)
        while len(self._states) < count:
            self._add_states(len(self._states) // len(self._conditions) + 1)
        at_least = damages.at_least(self._most)
        if at_least[self._states[count - 1][0]] < _NEVER:
            return inf
        needed = self._needed[damages]
        for least, steps in self._states[len(needed) : count]:
            attacks, changes = 1.0, at_least[least]
            for threshold, beyond, share, after in steps:
                chance = (at_least[threshold] - at_least[beyond]) * share
                if after == _STAYS:
                    changes -= chance
                elif chance:
                    attacks += chance * needed[after]
            needed.append(attacks / changes if changes >= _NEVER else inf)
        return needed[count - 1]

    def _add_states(self, armor: int) -> None:
        hull, conditions = self._hull._replace(armor=armor), self._conditions
        for old in conditions:
            steps, beyond = [], -1
            for threshold, lost, survivors in self._rules.harms(self._impact, hull, old, 0):
                for new, share in survivors:
                    after = (armor - lost - 1) * len(conditions) + conditions.index(new)
                    after = _STAYS if after == len(self._states) else after
                    steps.append((threshold, beyond, share, after))
                beyond, self._most = threshold, max(self._most, threshold)
            self._states.append((beyond, steps))


def _as_new(new: Condition, old: Condition) -> Condition:
    """Armor wears down and counters add up, but each systems roll starts afresh."""
    return old if new.counters == old.counters else old._replace(counters=new.counters)


def _share_lost(roll: AttackRoll, hits: Hits, target: Target, men: Men) -> float:
    """The average share of the Stamina that must be lost for all the men to fall."""
    stamina, share = max((*men.tracks, men.hero)) if roll.hits_everyone else men.stamina, 0.0
    for hit, chance in hits:
        points = sum([damage(roll, result, target) for result in (hit, *later_hits(roll, hit))])
        share += chance * min(1, points / stamina)
    return share
