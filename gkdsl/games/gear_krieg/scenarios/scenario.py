"""A scenario, and each of its two sides."""

from dataclasses import dataclass, field
from fractions import Fraction

from gkdsl.games.gear_krieg.campaigns.muster import Muster, in_a_scenario
from gkdsl.games.gear_krieg.forces.force import Force
from gkdsl.games.gear_krieg.scenarios import budgets, checks
from gkdsl.games.gear_krieg.scenarios.budgets import Priorities
from gkdsl.games.gear_krieg.scenarios.terms import listed_terms, term
from gkdsl.games.interface import Scope
from gkdsl.games.units import as_an_example, unit_fields
from gkdsl.model.cost import INTERNAL
from gkdsl.model.ledger import Term
from gkdsl.model.numbers import Exact
from gkdsl.model.organisation import Allowance
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit

SIDES = ("red", "blue")


@dataclass(frozen=True, slots=True)
class Side:
    """`intelligence` is what its rerolls and secrets cost. `scouting` is what it has won there.

    With no priorities, nothing comes off its `budget` for Troops, and it has no allowance.
    """

    force: str | None
    mission: str | None
    objective: str | None
    time_limit: str | None
    priorities: Priorities | None
    bid: int | None
    subplots: tuple[str | None, ...]
    extra_subplots: int
    rerolls: int
    secrets: int
    budget: int | None
    support_allowance: Exact | None
    intelligence: Exact | None
    vp_multiplier: Exact | None
    scouting: str | None
    heroes_paid_for: int = field(metadata=INTERNAL)
    colour: str = field(metadata=INTERNAL)
    army: Force | None = field(metadata=INTERNAL)
    muster: Muster | None = field(metadata=INTERNAL)  # if its force is a Command in a campaign
    ledgers: tuple[Term, ...] = field(metadata=INTERNAL)
    allowances: tuple[Allowance, ...] = field(metadata=INTERNAL)


class Scenario(Unit):
    """`tv` is the Threat Value a side. Its words are as the rules tables have them."""

    tv: int | None
    year: int | None
    theater: str | None
    terrain: str | None
    conditions: str | None
    briefing: str | None
    free_subplots: bool
    going_for_glory: bool
    red: Side
    blue: Side

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.red, self.blue

    @property
    def other_ledgers(self) -> tuple[Term, ...]:
        return (*self.red.ledgers, *self.blue.ledgers)

    @property
    def first_year(self) -> int | None:
        return self.year


def build_scenario(record: Record, scope: Scope) -> Scenario:
    with as_an_example(record, scope):
        red, blue = (checks.priorities(record, side, scope) for side in SIDES)
        conditions = term(record, "conditions", scope)
        return Scenario(
            **unit_fields(record, **_EXPORTED_AS),
            tv=record.whole("tv"),
            year=record.whole("year"),
            theater=term(record, "theater", scope),
            terrain=term(record, "terrain", scope),
            conditions=conditions,
            briefing=record.text("briefing"),
            free_subplots=record.switch("free_subplots"),
            going_for_glory=record.switch("going_for_glory"),
            red=_side(record, "red", red, blue, scope),
            blue=_side(record, "blue", blue, red, scope),
        )


_EXPORTED_AS = {
    f"{side}_{name}": f"{side}.{name}"
    for side in SIDES
    for name in ("force", "mission", "objective", "time_limit", "priorities", "bid")
}


def _side(
    record: Record, side: str, own: Priorities | None, enemy: Priorities | None, scope: Scope
) -> Side:
    tv, colour, id_ = record.whole("tv"), side.title(), record.text(f"{side}_force")
    bid = checks.bid(record, side, scope)
    subplots = listed_terms(record, f"{side}_subplots", scope)
    bought = max(0, len(subplots) - record.switch("free_subplots"))
    rerolls, secrets = (record.whole(f"{side}_{name}") or 0 for name in ("rerolls", "secrets"))
    behind = enemy.troops - own.troops if own and enemy else 0
    most = budgets.budget(colour, tv, bid, bought, behind, scope) if tv and bid else None
    is_settled = (own and enemy) or not any(f"{one}_priorities" in record for one in SIDES)
    budget = most if is_settled else None
    allowance = budgets.allowance(colour, tv, own.support, scope) if tv and own else None
    spying = budgets.intelligence(tv, rerolls, secrets, scope) if tv else None
    army = scope.unit(("force", id_), Force) if id_ else None
    if mustered := in_a_scenario(record.id, id_, scope) if id_ else None:
        army = mustered.force
    elif army:
        checks.check_year(army, record.whole("year"), record.at(f"{side}_force"), scope)
    heroes = subplots.count(budgets.HERO) * budgets.for_a_hero(bid or 0, scope)
    extras = checks.Extras(spying or 0, min(heroes, army.totals.hero_tv) if army else 0)
    return Side(
        force=id_,
        mission=term(record, f"{side}_mission", scope),
        objective=term(record, f"{side}_objective", scope),
        time_limit=term(record, f"{side}_time_limit", scope),
        priorities=own,
        bid=record.whole(f"{side}_bid"),
        subplots=subplots,
        extra_subplots=bought,
        rerolls=rerolls,
        secrets=secrets,
        budget=int(budget.value) if budget else None,
        support_allowance=allowance.value if allowance else None,
        intelligence=spying,
        vp_multiplier=Fraction(tv, bid) if tv and bid else None,
        scouting=_scouting(own.scouting - enemy.scouting, scope) if own and enemy else None,
        colour=colour,
        army=army,
        muster=mustered,
        heroes_paid_for=extras.heroes,
        ledgers=tuple(filter(None, [budget, allowance])),
        allowances=checks.spending(record, side, army, most, allowance, extras, scope),
    )


def _scouting(margin: int, scope: Scope) -> str | None:
    """A margin past the table's end has its last row."""
    rows = [row for row in scope.rules.table("scenario_scouting").rows if row["margin"] <= margin]
    return rows[-1]["name"] if rows and margin > 0 else None
