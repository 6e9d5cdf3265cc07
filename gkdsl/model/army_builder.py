"""What an army builder needs to know: the units, their prices, and a roster's limits.

Each choice gets a cost, and a surcharge for each set of earlier choices that changes it. The sum
is exact for every combination, and does not depend on the order of adding.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from gkdsl.model.numbers import Exact
from gkdsl.model.shape import Key

# A group's key and the key of a choice in it.
Pick = tuple[str, str]
# Stands as the group of the choices that are in none.
EXTRA = "extra"


class Profile(NamedTuple):
    key: str  # stays the same when the name or the figures change
    type: str
    name: str
    figures: Mapping[str, str]
    part: str = ""  # a type that is too wide for a page is printed as several tables


class Rule(NamedTuple):
    key: str
    name: str
    text: str


class Surcharge(NamedTuple):
    """What a choice costs more, or less, when all of some others are taken too."""

    given: tuple[Pick, ...]
    amount: int


class Choice(NamedTuple):
    key: str
    name: str
    cost: int  # added to the entry's own
    surcharges: Sequence[Surcharge] = ()
    profiles: Sequence[Profile] = ()
    rules: Sequence[Rule] = ()
    tags: Sequence[str] = ()
    repeats: bool = False  # whether it may be taken any number of times


class Group(NamedTuple):
    """Choices of which one is taken. With no default, none need be."""

    key: str
    name: str
    choices: Sequence[Choice]
    default: str | None = None


class Listing(NamedTuple):
    category: str
    cost: int
    profiles: Sequence[Profile] = ()
    rules: Sequence[Rule] = ()
    groups: Sequence[Group] = ()
    extras: Sequence[Choice] = ()
    tags: Sequence[str] = ()  # the other categories that limits count it in

    @property
    def choices(self) -> dict[Pick, Choice]:
        groups = [*self.groups, Group(EXTRA, "", self.extras)]
        return {(group.key, choice.key): choice for group in groups for choice in group.choices}

    def selected(self, wanted: Collection[Pick]) -> dict[Pick, int]:
        """The wanted picks that it has, and the remaining defaults, each with its cost."""
        choices = self.choices
        picks = {pick for pick in wanted if pick in choices}
        made = {group for group, _ in picks}
        picks |= {(g.key, g.default) for g in self.groups if g.default and g.key not in made}
        return {
            pick: choice.cost + sum(s.amount for s in choice.surcharges if picks >= {*s.given})
            for pick, choice in choices.items()
            if pick in picks
        }


class Limit(NamedTuple):
    """The most that a roster may have in a category."""

    key: str
    category: str
    maximum: Exact
    is_share: bool = False  # `maximum` is then a percentage of the budget, and not a count
    per: tuple[Exact, str] | None = None  # `maximum` is for each so many in this other category
    always_allowed: int = 0  # so many are allowed in any case
    switch: Pick | None = None  # the choice, among the settings, that puts it in force


class BuilderData(NamedTuple):
    listings: Mapping[Key, Listing]
    settings: Listing  # the choices that are the whole roster's
    limits: Sequence[Limit]


# A pick in each group in turn, or None where the unit stays as it is.
Combination = tuple[Pick | None, ...]


class Price(NamedTuple):
    cost: int
    surcharges: list[Surcharge]


def prices(totals: Mapping[Combination, int]) -> dict[Pick, Price]:
    """Splits the `totals` of all combinations into each pick's cost and its surcharges."""
    amounts = dict(totals)
    # Differences along each group in turn leave what only the whole combination adds.
    for place in range(len(next(iter(amounts)))):
        for picks in amounts:
            if picks[place]:
                amounts[picks] -= amounts[(*picks[:place], None, *picks[place + 1 :])]
    costs: dict[Pick, int] = {}
    surcharges: dict[Pick, list[Surcharge]] = defaultdict(list)
    for picks, amount in amounts.items():
        match [pick for pick in picks if pick]:
            case [only]:
                costs[only] = amount
            case [*given, last] if amount:
                surcharges[last].append(Surcharge(tuple(given), amount))
    return {pick: Price(cost, surcharges[pick]) for pick, cost in costs.items()}
