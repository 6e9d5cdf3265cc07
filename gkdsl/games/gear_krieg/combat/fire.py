"""How a unit shares its actions among its weapons, for the most kills in the long run."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat.kill_rates import RatedAttack, RatesAgainst


class Option(NamedTuple):
    """A volley, as the sums need it."""

    attacks: tuple[RatedAttack, ...]
    cost: int  # in actions
    most: float  # actions a turn, for its ammunition to last and its weapons to be ready
    weapons: tuple[str, ...]

    def outclasses(self, other: "Option") -> bool:
        """Whether an action on it does at least as much as one on the other, to any target."""
        if len(self.attacks) != 1 or len(other.attacks) != 1 or self.cost > other.cost:
            return False
        return self.attacks[0].roll.outclasses(other.attacks[0].roll)


# Each number of actions that it might declare, with each team's options.
Plans = tuple[tuple[int, tuple[tuple[Option, ...], ...]], ...]


class Fire:
    """All that a unit can fire at one range, in one direction. Equal ones are one object."""

    def __init__(self, plans: Plans) -> None:
        self._plans = plans

    def kill_rate(self, rates: RatesAgainst) -> float:
        best = 0.0
        for actions, teams in self._plans:
            kills = 0.0
            for team in teams:
                kills += _best_use(team, actions, rates)
            if kills > best:
                best = kills
        return best


def useful_options(
    by_arc: list[tuple[str, Option]], arcs: frozenset[str], actions: int
) -> tuple[Option, ...]:
    """The options in these arcs, less those outclassed by a weapon that can take every action."""
    team = [option for arc, option in by_arc if arc in arcs]
    for best in team if len(team) > 1 else ():
        if best.most >= actions and best in team:
            others = [one for one in team if one.weapons != best.weapons]
            if len(others) == len(team) - 1:
                team = [best, *[one for one in others if not best.outclasses(one)]]
    return tuple(dict.fromkeys(team))


def _best_use(team: Sequence[Option], actions: int, rates: RatesAgainst) -> float:
    """The most kills a turn that a team can keep up."""
    best = lasts = 0.0
    for attacks, cost, most, _ in team:
        kills = 0.0
        for attack in attacks:
            kills += rates[attack]
        if kills > best * cost:
            best, lasts = kills / cost, most
    return best * actions if lasts >= actions or not best else _mixed_use(team, actions, rates)


def _mixed_use(team: Sequence[Option], actions: int, rates: RatesAgainst) -> float:
    """The same, when its best weapon cannot take every action."""
    by_weapon: dict[tuple[str, ...], list[tuple[float, float]]] = defaultdict(list)
    for attacks, cost, most, weapons in team:
        by_weapon[weapons].append((most, most * sum([rates[one] for one in attacks]) / cost))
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
