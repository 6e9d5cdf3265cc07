"""The limits on a force. Breaking one is a warning, since players may agree to it."""

from fractions import Fraction

from gkdsl.games.gear_krieg.forces.tally import Totals
from gkdsl.games.interface import Scope
from gkdsl.model.cost import Cost
from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.record import Record
from gkdsl.model.wording import counted


def check_limits(record: Record, cost: Cost, known: int, totals: Totals, scope: Scope) -> None:
    """`known` is the TV of the lines that have one: the least that the force can cost."""
    budget, heroes = record.whole("budget"), scope.rules.coefficients("heroes")
    spent = known if cost.value is None else cost.value
    if budget and spent > budget:
        shown = f"at least {spent}" if cost.value is None else str(cost)
        message = f"{record.name} costs {shown} TV, {spent - budget} over its budget of {budget}."
        scope.problems.warn("over-budget", message, record.at("budget"))
    if totals.heroes > 1:
        _cap(record, "hero-limit", "heroes", totals.hero_tv, heroes["share"].value * 100, scope)
        others, per_hero = totals.vehicles + totals.guns + totals.squads, heroes["units_per_hero"]
        if totals.heroes > (allowed := max(1, others // per_hero.value)):
            has = f"{totals.heroes} heroes with {counted(others, 'other unit')}"
            message = f"{record.name} has {has}, and one hero to {per_hero} units allows {allowed}."
            scope.problems.warn("hero-limit", message, record.at("units"))
    if totals.artillery_tv:
        share = scope.rules.table("scenario_budget_rules").cell("value", rule="artillery_cap")
        _cap(record, "artillery-limit", "artillery", totals.artillery_tv, share, scope)
    if (points := record.whole("support_points")) is not None:
        each = scope.rules.table("scenario_budget_rules").cell("value", rule="support_allowance")
        # Mines and obstacles are outside the allowance.
        called = totals.artillery_tv + totals.air_tv
        _cap(record, "support-limit", "artillery and air support", called, points * each, scope)
    if record.switch("campaign_limits"):
        _check_campaign(record, totals, scope)
    if "budget" not in record and (record.switch("campaign_limits") or points is not None):
        name = "campaign_limits" if record.switch("campaign_limits") else "support_points"
        message = f"`{name}` sets shares of the budget, and this force has no `budget`."
        scope.problems.warn("no-budget", message, record.at(name))


def _cap(record: Record, code: str, what: str, spent: int, percent: Exact, scope: Scope) -> None:
    budget = record.whole("budget")
    if budget and spent > (most := Fraction(budget * percent, 100)):
        limit = f"{decimal(most)} ({decimal(percent)}% of its budget of {budget})"
        message = f"{record.name} spends {spent} TV on {what}, and the limit is {limit}."
        scope.problems.warn(code, message, record.at("budget"))


def _check_campaign(record: Record, totals: Totals, scope: Scope) -> None:
    table, at = scope.rules.table("campaign_optional_limits"), record.at("campaign_limits")
    spent, share = totals.artillery_tv + totals.air_tv, table.cell("value", rule="support_cap")
    _cap(record, "campaign-limit", "artillery and air support", spent, share, scope)
    if totals.heroes > (most := table.cell("value", rule="hero_cap")):
        message = f"{record.name} has {totals.heroes} heroes, and a campaign allows {most}."
        scope.problems.warn("campaign-limit", message, at)
    if totals.vehicles > (ratio := table.cell("value", rule="infantry_ratio")) * totals.squads:
        has = f"{counted(totals.vehicles, 'vehicle')} to {counted(totals.squads, 'squad')}"
        message = f"{record.name} has {has}, and a campaign allows {ratio} to each squad."
        scope.problems.warn("campaign-limit", message, at)
