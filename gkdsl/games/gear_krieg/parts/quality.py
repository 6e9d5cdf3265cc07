"""Quality and morale: the multipliers that every kind of unit shares."""

from typing import Literal, NamedTuple, get_args

from gkdsl.games.interface import Scope
from gkdsl.model.ledger import Term, constant, figure
from gkdsl.model.numbers import signed

Quality = Literal["rookie", "qualified", "veteran", "elite", "legendary"]
LEVELS: tuple[Quality, ...] = get_args(Quality)
USUAL: Quality = "qualified"
# The changes to a Morale threshold that the book prices.
_BEST, _WORST = -3, 1
CHANGES = range(_WORST, _BEST - 1, -1)


def quality_term(quality: Quality, scope: Scope, label: str = "") -> Term:
    return constant(label or quality.title(), scope.rules.coefficients("quality")[quality])


def priced_as(quality: Quality, sniper: bool, scope: Scope) -> Term | None:
    """The Quality multiplier. None for a sniper whose level would be off the chart."""
    if not sniper:
        return quality_term(quality, scope)
    levels = scope.rules.coefficients("squads")["sniper_levels"]
    level = LEVELS.index(quality) + int(levels.value)
    if level >= len(LEVELS):
        return None
    multiplier = scope.rules.coefficients("quality")[LEVELS[level]]
    label = f"{quality.title()} sniper, priced as {LEVELS[level].title()}"
    return figure(label, multiplier.value, multiplier, levels)


class MoraleChange(NamedTuple):
    """A unit's morale.

    `change` is to the threshold, and None is a `?`. `level` is the Quality that gave it.
    """

    change: int | None
    level: Quality | None = None


def morale_of(given: object, skill_level: Quality | None) -> MoraleChange:
    """Each level above its Skill's lowers the threshold by 1, within the table (assumed)."""
    if not isinstance(given, str):
        assert given is None or isinstance(given, int)
        return MoraleChange(given)
    steps = LEVELS.index(given)
    change = skill_level and max(_BEST, min(_WORST, LEVELS.index(skill_level) - steps))
    return MoraleChange(change, LEVELS[steps])


def morale_terms(morale: MoraleChange, scope: Scope) -> list[Term]:
    """The morale figure, if morale is changed."""
    if not (change := morale.change):
        return []
    name = f"{'plus' if change > 0 else 'minus'}_{abs(change)}"
    term = constant(f"morale {signed(change)}", scope.rules.coefficients("morale")[name])
    if morale.level:
        label = f"{morale.level.title()} Morale, as {term.label}"
        term = term._replace(label=label, mark="assumed")
    return [term]


def skill(quality: Quality, scope: Scope) -> int:
    return int(scope.rules.table("quality_levels").cell("skill", quality=quality))


def skill_is_assumed(quality: Quality, scope: Scope) -> bool:
    rows = scope.rules.table("quality_levels").where(quality=quality)
    return any(row["skill_assumed"] for row in rows)
