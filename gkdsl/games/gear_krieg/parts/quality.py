"""Quality and morale: the multipliers that every kind of unit shares."""

from typing import Literal, get_args

from gkdsl.games.interface import Scope
from gkdsl.model.ledger import Term, constant, figure
from gkdsl.model.numbers import signed

Quality = Literal["rookie", "qualified", "veteran", "elite", "legendary"]
LEVELS: tuple[Quality, ...] = get_args(Quality)
USUAL: Quality = "qualified"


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


def morale_terms(change: int | None, scope: Scope) -> list[Term]:
    """The morale figure, if morale is changed."""
    if not change:
        return []
    name = f"{'plus' if change > 0 else 'minus'}_{abs(change)}"
    return [constant(f"morale {signed(change)}", scope.rules.coefficients("morale")[name])]


def skill(quality: Quality, scope: Scope) -> int:
    return int(scope.rules.table("quality_levels").cell("skill", quality=quality))


def skill_is_assumed(quality: Quality, scope: Scope) -> bool:
    rows = scope.rules.table("quality_levels").where(quality=quality)
    return any(row["skill_assumed"] for row in rows)
