"""What a unit fires in each turn, and the chance that its target is out of action by then."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat import attack_roll, dice, target
from gkdsl.games.gear_krieg.combat.attack_roll import AttackRoll
from gkdsl.games.gear_krieg.combat.dice import AttackResult, Roll
from gkdsl.games.gear_krieg.combat.kill_rates import Rates
from gkdsl.games.gear_krieg.combat.systems import Condition
from gkdsl.games.gear_krieg.combat.tables import CombatTables
from gkdsl.games.gear_krieg.combat.target import Hull, Men, Target
from gkdsl.games.gear_krieg.combat.volleys import ActionPlan, Volley
from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError

_ROUNDING = 1e-9
# A state that is less likely than this is shared out among the others.
_NEGLIGIBLE = 1e-6
# About what it takes to find one outcome of the systems rolls.
_SUMS_AN_OUTCOME = 10


def schedule(
    plan: ActionPlan, target: Target, turns: int, must_acquire: bool, rates: Rates
) -> list[list[AttackRoll]]:
    """At skirmish scale, acquiring the target and changing weapon take an action each."""
    found: list[list[AttackRoll]] = [[] for _ in range(turns)]
    for team in plan.teams:
        rated = sorted(team, key=lambda v: -rates.of_volley(v, target) / (v.actions + v.reload))
        for turn, volley in _fire(rated, plan.actions, turns, must_acquire):
            found[turn] += volley.strikes
    return found


def _fire(
    best_first: list[Volley], actions: int, turns: int, must_acquire: bool
) -> Iterator[tuple[int, Volley]]:
    spent, ready = defaultdict[str, float](float), defaultdict[str, float](float)
    used: set[str] = set()
    in_hand: set[str] = set()
    taken = int(must_acquire)  # actions, since the first turn began
    while (turn := taken // actions) < turns:
        for volley in best_first:
            if all(
                spent[weapon] + ammo <= 1 + _ROUNDING and ready[weapon] < turn + 1 - _ROUNDING
                for weapon, ammo, _ in volley.uses
            ):
                break
        else:
            taken += 1
            continue
        weapons = {use.weapon for use in volley.uses}
        taken += volley.actions + volley.set_up * (not weapons <= used)
        taken += must_acquire and bool(in_hand) and weapons != in_hand
        if (turn := (taken - 1) // actions) < turns:
            yield turn, volley
        for weapon, ammo, wait in volley.uses:
            spent[weapon] += ammo
            ready[weapon] = max(ready[weapon], turn) + wait
        taken, used, in_hand = taken + volley.reload, used | weapons, weapons


class _State(NamedTuple):
    body: Condition | Men
    armor_lost: int = 0
    burning: tuple[AttackRoll, AttackResult] | None = None  # only the fiercest fire counts


_States = Mapping[_State, float]


class Attrition:
    def __init__(self, target: Target, book: CombatTables) -> None:
        self._target, self._book, self._sums = target, book, 0
        self._after, self._simplest = cache(self._work_out_after), cache(self._work_out_simplest)

    def by_turn(self, schedule: Sequence[Sequence[AttackRoll]]) -> Iterator[float]:
        body = self._target.body
        states: _States = {_State(body.condition if isinstance(body, Hull) else body): 1.0}
        for turn in schedule:
            dying = {s for s in states if isinstance(s.body, Men) and s.body.is_dying}
            states = self._burnt(self._last_turn(states) if dying else states)
            for strike in turn:
                states = self._struck(states, strike)
            yield min(1, max(0, 1 - sum(states.values())))

    def _last_turn(self, states: _States) -> _States:
        found: dict[_State, float] = defaultdict(float)
        for state, chance in states.items():
            assert isinstance(state.body, Men)
            if left := target.next_turn(state.body):
                found[state._replace(body=left)] += chance
        return found

    def _burnt(self, states: _States) -> _States:
        found: dict[_State, float] = defaultdict(float)
        for state, chance in states.items():
            if state.burning:
                strike, hit = state.burning
                self._add(found, state._replace(burning=None), strike, {hit: chance})
            else:
                found[state] += chance
        return found

    def _struck(self, states: _States, strike: AttackRoll) -> _States:
        found: dict[_State, float] = defaultdict(float)
        for state, chance in states.items():
            hits = {hit: chance * p for hit, p in dice.hits(strike.attack, self._roll(state))}
            found[state] += chance - sum(hits.values())
            self._add(found, state, strike, hits)
        kept = {state: chance for state, chance in found.items() if chance >= _NEGLIGIBLE}
        scale = sum(found.values()) / sum(kept.values()) if kept else 0
        return {state: chance * scale for state, chance in kept.items()}

    def _roll(self, state: _State) -> Roll:
        roll, hull, now = self._target.roll, self._target.body, state.body
        if roll.skill is None or not (isinstance(hull, Hull) and isinstance(now, Condition)):
            return roll
        slower = self._book.moving(now.mp) - self._book.moving(hull.condition.mp)
        return roll._replace(modifier=roll.modifier + slower - now.maneuver_lost)

    def _add(
        self,
        found: dict[_State, float],
        old: _State,
        strike: AttackRoll,
        hits: Mapping[AttackResult, float],
    ) -> None:
        """Hits that do the same are gathered first, since there are many ways to be damaged."""
        target, alike = self._target, defaultdict[tuple[int, AttackResult | None], float](float)
        for hit, chance in hits.items():
            damage = attack_roll.damage(strike, hit, target)
            if isinstance(target.body, Hull):
                armor = attack_roll.armor_against(strike, target.body, old.armor_lost)
                harm = self._book.harm(damage, armor)
                damage = self._book.harms.index(harm) + 1 if harm else 0
            alike[damage, next(iter(attack_roll.afterwards(strike, hit)), None)] += chance
        for (damage, burn), chance in alike.items():
            is_fiercer = burn and not (old.burning and old.burning[1] > burn)
            burning = (strike, burn) if burn and is_fiercer else old.burning
            self._spend(len(after := self._after(old.body, strike, damage)))
            for body, lost, share in after:
                found[_State(body, old.armor_lost + lost, burning)] += chance * share

    def _spend(self, sums: int) -> None:
        self._sums += sums
        if self._sums > limits.ODDS_SUMS:
            message = "This target can be damaged in too many ways to follow for so long."
            raise DiagnosticError(
                "limit", message, hint="Ask for fewer turns, or give the number of actions."
            )

    def _work_out_after(
        self, body: Condition | Men, strike: AttackRoll, damage: int
    ) -> list[tuple[Condition | Men, int, float]]:
        """What survives, with the armor that it loses. To a vehicle, `damage` is the level."""
        if not damage:
            return [(body, 0, 1)]
        if isinstance(body, Men):
            left = target.after(body, damage, strike.hits_everyone)
            return [(left, 0, 1)] if left else []
        harm, rolls = self._book.harms[damage - 1], strike.systems_rolls
        # Lost Maneuver only adds up, so one sum serves for any that is lost already.
        fresh, found = body._replace(maneuver_lost=0), defaultdict[Condition, float](float)
        after = self._book.systems.after(fresh, harm.effect, harm.name, strike.aim, rolls)
        self._spend(_SUMS_AN_OUTCOME * len(after))
        for new, chance in after.items():
            if new:
                found[self._simplest(new, body.maneuver_lost)] += chance
        return [(new, harm.armor_loss, chance) for new, chance in found.items()]

    def _work_out_simplest(self, condition: Condition, lost_before: int) -> Condition:
        """Once its defense is always 0, it makes no odds how slow a vehicle is."""
        condition = condition._replace(maneuver_lost=condition.maneuver_lost + lost_before)
        roll = self._roll(_State(condition))
        if roll.skill is None or any(dice.totals(roll)):
            return condition if roll.skill else condition._replace(mp=0, maneuver_lost=0)
        return condition._replace(mp=0, maneuver_lost=-dice.HOPELESS)
