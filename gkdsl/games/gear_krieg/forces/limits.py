"""The limits on a force. Breaking one is a warning, since players may agree to it."""

from collections.abc import Iterator
from fractions import Fraction

from gkdsl.games.gear_krieg.forces.totals import Totals
from gkdsl.games.interface import Scope
from gkdsl.model.armies import Allowance
from gkdsl.model.cost import Cost
from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.record import Record
from gkdsl.model.wording import counted

_CALLED = "artillery and air support"
CAMPAIGN = "campaign_optional_limits"


def limit_of(rule: str, scope: Scope, table: str = "scenario_budget_rules") -> Exact:
    figure: Exact = scope.rules.table(table).cell("value", rule=rule)
    return figure


def check_limits(
    record: Record, cost: Cost, known: int, totals: Totals, scope: Scope
) -> tuple[Allowance, ...]:
    """Warns of each limit that is broken. `known` is the sum of the lines that have a TV."""
    found = tuple(_check_spending(record, cost, known, totals, scope))
    others = totals.vehicles + totals.guns + totals.squads
    per_hero = scope.rules.coefficients("heroes")["units_per_hero"]
    if totals.heroes > (allowed := max(1, others // per_hero.value)):
        has = f"{totals.heroes} heroes with {counted(others, 'other unit')}"
        message = f"{record.name} has {has}, and one hero to {per_hero} units allows {allowed}."
        scope.problems.warn("hero-limit", message, record.at("units"))
    found += (Allowance("Heroes", totals.heroes, allowed),) if totals.heroes else ()
    if record.switch("campaign_limits"):
        found += _check_campaign(record, totals, scope)
    has_points = record.integer("support_points") is not None
    if "budget" not in record and (record.switch("campaign_limits") or has_points):
        name = "campaign_limits" if record.switch("campaign_limits") else "support_points"
        message = f"`{name}` sets shares of the budget, and this force has no `budget`."
        scope.problems.warn("no-budget", message, record.at(name))
    return found


def _check_spending(
    record: Record, cost: Cost, known: int, totals: Totals, scope: Scope
) -> Iterator[Allowance]:
    if not (budget := record.integer("budget")):
        return
    spent = known if cost.value is None else cost.value
    yield Allowance("Budget", spent, budget)
    if spent > budget:
        shown = f"at least {spent}" if cost.value is None else str(cost)
        message = f"{record.name} costs {shown} TV, {spent - budget} over its budget of {budget}."
        scope.problems.warn("over-budget", message, record.at("budget"))
    for code, what, used, percent in _shares(record, totals, scope):
        most = Fraction(budget * percent, 100)
        label = f"TV on {what} in a campaign" if code == "campaign-limit" else f"TV on {what}"
        yield Allowance(label, used, most)
        if used > most:
            limit = f"{decimal(most)} ({decimal(percent)}% of its budget of {budget})"
            message = f"{record.name} spends {used} TV on {what}, and the limit is {limit}."
            scope.problems.warn(code, message, record.at("budget"))


def _shares(record: Record, totals: Totals, scope: Scope) -> Iterator[tuple[str, str, int, Exact]]:
    """Each limit's code, what it is on, the TV spent on that, and the percentage of the budget."""
    # Mines and obstacles are outside the allowance.
    called = totals.artillery_tv + totals.air_tv
    if totals.heroes > 1:
        share = scope.rules.coefficients("heroes")["share"].value
        yield "hero-limit", "heroes", totals.hero_tv, share * 100
    if totals.artillery_tv:
        yield "artillery-limit", "artillery", totals.artillery_tv, limit_of("artillery_cap", scope)
    if (points := record.integer("support_points")) is not None:
        yield "support-limit", _CALLED, called, points * limit_of("support_allowance", scope)
    if record.switch("campaign_limits"):
        yield "campaign-limit", _CALLED, called, limit_of("support_cap", scope, CAMPAIGN)


def _check_campaign(record: Record, totals: Totals, scope: Scope) -> tuple[Allowance, ...]:
    table, at = scope.rules.table(CAMPAIGN), record.at("campaign_limits")
    if totals.heroes > (most := table.cell("value", rule="hero_cap")):
        message = f"{record.name} has {totals.heroes} heroes, and a campaign allows {most}."
        scope.problems.warn("campaign-limit", message, at)
    if totals.vehicles > (ratio := table.cell("value", rule="infantry_ratio")) * totals.squads:
        has = f"{counted(totals.vehicles, 'vehicle')} to {counted(totals.squads, 'squad')}"
        message = f"{record.name} has {has}, and a campaign allows {ratio} to each squad."
        scope.problems.warn("campaign-limit", message, at)
    return (
        Allowance("Heroes in a campaign", totals.heroes, most),
        Allowance("Vehicles in a campaign", totals.vehicles, ratio * totals.squads),
    )
