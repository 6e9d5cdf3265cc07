"""What a unit fires in each turn: with each action, the deadliest thing that is ready."""

from collections import defaultdict
from collections.abc import Iterator

from gkdsl.games.gear_krieg.combat.rates import Rates
from gkdsl.games.gear_krieg.combat.strikes import Strike
from gkdsl.games.gear_krieg.combat.target import Target
from gkdsl.games.gear_krieg.combat.volleys import Plan, Volley

_ROUNDING = 1e-9


def schedule(
    plan: Plan, target: Target, turns: int, must_acquire: bool, rates: Rates
) -> list[list[Strike]]:
    """At skirmish scale, acquiring the target and changing weapon take an action each."""
    found: list[list[Strike]] = [[] for _ in range(turns)]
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
