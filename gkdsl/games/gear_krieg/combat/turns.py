"""What a unit fires in each turn, and the chance that its target is out of action by then."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial

from gkdsl.games.gear_krieg.combat import dice
from gkdsl.games.gear_krieg.combat.attack_roll import AttackRoll
from gkdsl.games.gear_krieg.combat.damage import AttackEffects, DamageRules, State
from gkdsl.games.gear_krieg.combat.dice import Roll
from gkdsl.games.gear_krieg.combat.kill_rates import KillRates
from gkdsl.games.gear_krieg.combat.systems import Condition
from gkdsl.games.gear_krieg.combat.tables import CombatTables
from gkdsl.games.gear_krieg.combat.target import Hull, Men, Target
from gkdsl.games.gear_krieg.combat.volleys import ActionPlan, Readiness, Volley
from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError

# A state that is less likely than this is shared out among the others.
_NEGLIGIBLE = 1e-6
# About what it takes to find one outcome of the systems rolls.
_SUMS_AN_OUTCOME = 10


def schedule(
    plan: ActionPlan, target: Target, turns: int, must_acquire: bool, rates: KillRates
) -> list[list[AttackRoll]]:
    """The attacks of each turn. At skirmish scale, acquiring and changing weapon take actions."""
    found: list[list[AttackRoll]] = [[] for _ in range(turns)]
    for team in plan.teams:
        rated = sorted(team, key=lambda v: -rates.of_volley(v, target) / (v.actions + v.reload))
        for turn, volley in _fire(rated, plan.actions, turns, must_acquire):
            found[turn] += volley.rolls
    return found


def _fire(
    best_first: list[Volley], actions: int, turns: int, must_acquire: bool
) -> Iterator[tuple[int, Volley]]:
    weapons, in_hand = Readiness(), set[str]()
    taken = int(must_acquire)  # actions, since the first turn began
    while (turn := taken // actions) < turns:
        if not (volley := next((it for it in best_first if weapons.can_fire(it, turn)), None)):
            taken += 1
            continue
        wanted = {use.weapon for use in volley.uses}
        taken += weapons.actions(volley) + (must_acquire and bool(in_hand) and wanted != in_hand)
        if (turn := (taken - 1) // actions) < turns:
            yield turn, volley
        weapons.fire(volley, turn)
        taken, in_hand = taken + volley.reload, wanted


class Attrition:
    """Follows every state that a target can be in, as attacks are made on it.

    States are numbered as they are met, so that the chances of them all are one list.
    """

    def __init__(self, target: Target, tables: CombatTables) -> None:
        self._target, self._tables = target, tables
        self._rules = DamageRules(tables, tables.systems, self._simplify)
        self._effects = cache(partial(AttackEffects, target=self._target, rules=self._rules))
        self._simplest, self._sums = cache(self._find_simplest), 0
        self._states, self._numbers = [State.undamaged(target)], {State.undamaged(target): 0}
        self._following = lru_cache(maxsize=50_000)(self._find_following)

    def by_turn(self, schedule: Sequence[Sequence[AttackRoll]]) -> Iterator[float]:
        """The chance that it is out of action by the end of each turn."""
        chances = [1.0]
        for turn in schedule:
            chances = self._after(chances, None)
            for roll in turn:
                chances = _without_negligible(self._after(chances, roll))
            yield min(1.0, max(0.0, round(1 - sum(chances), 9)))

    def _after(self, chances: list[float], roll: AttackRoll | None) -> list[float]:
        """After an attack, or with None after the start of a turn."""
        steps = [(p, self._following(roll, number)) for number, p in enumerate(chances) if p]
        self._count_sums(sum([len(numbers) for _, (numbers, _) in steps]))
        found = [0.0] * len(self._states)
        for chance, (numbers, shares) in steps:
            for number, share in zip(numbers, shares, strict=True):
                found[number] += chance * share
        return found

    def _find_following(
        self, roll: AttackRoll | None, number: int
    ) -> tuple[list[int], list[float]]:
        old, numbers, shares = self._states[number], [], []
        for state, share in self._attacked(roll, old) if roll else self._start_of_turn(old):
            if (new := self._numbers.setdefault(state, len(self._states))) == len(self._states):
                self._states.append(state)
            numbers.append(new)
            shares.append(share)
        self._count_sums(len(numbers))
        return numbers, shares

    def _start_of_turn(self, state: State) -> Iterable[tuple[State, float]]:
        """A dying hero's last turn ends, and a fire burns again."""
        if isinstance(state.body, Men) and state.body.is_dying:
            if not state.body.stamina:
                return []
            state = state._replace(body=state.body._replace(is_dying=False))
        if not state.burn:
            return [(state, 1)]
        roll, hit = state.burn
        return self._effects(roll, ((hit, 1.0),)).next_states(state._replace(burn=None))

    def _attacked(self, roll: AttackRoll, state: State) -> Iterable[tuple[State, float]]:
        hits = dice.hits(roll.attack, self._defense(self._target.against(roll.source), state.body))
        return self._effects(roll, hits).next_states(state)

    def _defense(self, target: Target, now: Condition | Men) -> Roll:
        roll, hull = target.roll, target.body
        if roll.skill is None or not (isinstance(hull, Hull) and isinstance(now, Condition)):
            return roll
        slower = self._tables.moving(now.mp) - self._tables.moving(hull.condition.mp)
        return roll._replace(modifier=roll.modifier + slower - now.maneuver_lost)

    def _simplify(self, condition: Condition, _old: Condition) -> Condition:
        self._count_sums(_SUMS_AN_OUTCOME)
        return self._simplest(condition)

    def _find_simplest(self, condition: Condition) -> Condition:
        """Once a vehicle's defense is always 0, it does not matter how slow it is."""
        roll = self._defense(self._target, condition)
        if self._target.effects or not dice.is_hopeless(roll):
            return condition if roll.skill else condition._replace(mp=0, maneuver_lost=0)
        return condition._replace(mp=0, maneuver_lost=-dice.HOPELESS)

    def _count_sums(self, sums: int) -> None:
        self._sums += sums
        if self._sums > limits.ODDS_SUMS:
            message = "This target can be damaged in too many ways to follow for so long."
            hint = "Ask for fewer turns, or give the number of actions."
            raise DiagnosticError("limit", message, hint=hint)


def _without_negligible(chances: list[float]) -> list[float]:
    kept = [chance if chance >= _NEGLIGIBLE else 0.0 for chance in chances]
    scale = sum(chances) / sum(kept) if any(kept) else 0
    return [chance * scale for chance in kept]
