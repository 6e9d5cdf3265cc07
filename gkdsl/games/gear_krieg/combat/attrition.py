"""The chance that a target is out of action by each turn. It does not fire back."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat import casualties, dice, strikes
from gkdsl.games.gear_krieg.combat.book import Book
from gkdsl.games.gear_krieg.combat.casualties import Men
from gkdsl.games.gear_krieg.combat.dice import Result, Roll
from gkdsl.games.gear_krieg.combat.strikes import Strike
from gkdsl.games.gear_krieg.combat.systems import Condition
from gkdsl.games.gear_krieg.combat.target import Hull, Target
from gkdsl.model import limits
from gkdsl.model.diagnostic import Refusal

# A state that is less likely than this is shared out among the others.
_NEGLIGIBLE = 1e-6
# About what it takes to find one outcome of the systems rolls.
_SUMS_AN_OUTCOME = 10


class _State(NamedTuple):
    body: Condition | Men
    armor_lost: int = 0
    burning: tuple[Strike, Result] | None = None  # only the fiercest fire counts


_States = Mapping[_State, float]


class Attrition:
    def __init__(self, target: Target, book: Book) -> None:
        self._target, self._book, self._sums = target, book, 0
        self._after, self._simplest = cache(self._work_out_after), cache(self._work_out_simplest)

    def by_turn(self, schedule: Sequence[Sequence[Strike]]) -> Iterator[float]:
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
            if left := casualties.next_turn(state.body):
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

    def _struck(self, states: _States, strike: Strike) -> _States:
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
        self, found: dict[_State, float], old: _State, strike: Strike, hits: Mapping[Result, float]
    ) -> None:
        """Hits that do the same are gathered first, since there are many ways to be damaged."""
        target, alike = self._target, defaultdict[tuple[int, Result | None], float](float)
        for hit, chance in hits.items():
            damage = strikes.damage(strike, hit, target)
            if isinstance(target.body, Hull):
                armor = strikes.armor_against(strike, target.body, old.armor_lost)
                harm = self._book.harm(damage, armor)
                damage = self._book.harms.index(harm) + 1 if harm else 0
            alike[damage, next(iter(strikes.afterwards(strike, hit)), None)] += chance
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
            raise Refusal(
                "limit", message, hint="Ask for fewer `--turns`, or name the `--actions`."
            )

    def _work_out_after(
        self, body: Condition | Men, strike: Strike, damage: int
    ) -> list[tuple[Condition | Men, int, float]]:
        """What survives, with the armor that it loses. To a vehicle, `damage` is the level."""
        if not damage:
            return [(body, 0, 1)]
        if isinstance(body, Men):
            left = casualties.after(body, damage, strike.hits_everyone)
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
