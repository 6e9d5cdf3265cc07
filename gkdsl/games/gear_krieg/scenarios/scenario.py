"""A scenario, each of its two sides, and the generator's rolls."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from gkdsl.games.gear_krieg.campaigns.deployment import Deployment, scenario_deployment
from gkdsl.games.gear_krieg.forces.force import Force
from gkdsl.games.gear_krieg.scenarios import limits
from gkdsl.games.gear_krieg.scenarios.limits import Priorities
from gkdsl.games.gear_krieg.scenarios.tables import column_of, listed_terms, term, word_for
from gkdsl.games.interface import Scope
from gkdsl.games.units import as_an_example, unit_fields
from gkdsl.model.armies import Allowance
from gkdsl.model.cost import INTERNAL
from gkdsl.model.events import Dice, EntryPosition, RolledValue
from gkdsl.model.ledger import Term
from gkdsl.model.numbers import Exact
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit

_SIDES = ("red", "blue")
_EXPORTED_AS = {
    f"{side}_{name}": f"{side}.{name}"
    for side in _SIDES
    for name in ("force", "mission", "objective", "time_limit", "priorities", "bid")
}


@dataclass(frozen=True, slots=True)
class Side:
    """One side of a scenario.

    `intelligence` is what its rerolls and secrets cost. `scouting` is what it has won there. With
    no priorities, nothing comes off its `budget` for Troops, and it has no allowance.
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
    key: str = field(metadata=INTERNAL)  # `red` or `blue`
    army: Force | None = field(metadata=INTERNAL)
    deployment: Deployment | None = field(metadata=INTERNAL)  # if its force is in a campaign
    ledgers: tuple[Term, ...] = field(metadata=INTERNAL)
    allowances: tuple[Allowance, ...] = field(metadata=INTERNAL)

    @property
    def name(self) -> str:
        return self.key.title()


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Scenario(Unit):
    """A scenario. `tv` is the Threat Value a side. Its words are as the rules tables have them."""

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
        red, blue = (limits.priorities(record, side, scope) for side in _SIDES)
        conditions = term(record, "conditions", scope)
        return Scenario(
            **unit_fields(record, **_EXPORTED_AS),
            tv=record.integer("tv"),
            year=record.integer("year"),
            theater=term(record, "theater", scope),
            terrain=term(record, "terrain", scope),
            conditions=conditions,
            briefing=record.text("briefing"),
            free_subplots=record.switch("free_subplots"),
            going_for_glory=record.switch("going_for_glory"),
            red=_side(record, "red", red, blue, scope),
            blue=_side(record, "blue", blue, red, scope),
        )


def _side(
    record: Record, side: str, own: Priorities | None, enemy: Priorities | None, scope: Scope
) -> Side:
    tv, title, id_ = record.integer("tv"), side.title(), record.text(f"{side}_force")
    bid = limits.bid(record, side, scope)
    subplots = listed_terms(record, f"{side}_subplots", scope)
    bought = max(0, len(subplots) - record.switch("free_subplots"))
    rerolls, secrets = (record.integer(f"{side}_{name}") or 0 for name in ("rerolls", "secrets"))
    behind = enemy.troops - own.troops if own and enemy else 0
    most = limits.budget(title, tv, bid, bought, behind, scope) if tv and bid else None
    is_settled = (own and enemy) or not any(f"{one}_priorities" in record for one in _SIDES)
    budget = most if is_settled else None
    allowance = limits.allowance(title, tv, own.support, scope) if tv and own else None
    intelligence = limits.intelligence(tv, rerolls, secrets, scope) if tv else None
    army = scope.unit(("force", id_), Force) if id_ else None
    if deployed := scenario_deployment(record.id, id_, scope) if id_ else None:
        army = deployed.force
    elif army:
        limits.check_year(army, record.integer("year"), record.at(f"{side}_force"), scope)
    heroes = subplots.count(limits.HERO) * limits.for_a_hero(bid or 0, scope)
    heroes = min(heroes, army.totals.hero_tv) if army else 0
    spending = limits.Spending(army, most, allowance, intelligence or 0, heroes) if army else None
    return Side(
        force=id_,
        mission=term(record, f"{side}_mission", scope),
        objective=term(record, f"{side}_objective", scope),
        time_limit=term(record, f"{side}_time_limit", scope),
        priorities=own,
        bid=record.integer(f"{side}_bid"),
        subplots=subplots,
        extra_subplots=bought,
        rerolls=rerolls,
        secrets=secrets,
        budget=int(budget.value) if budget else None,
        support_allowance=allowance.value if allowance else None,
        intelligence=intelligence,
        vp_multiplier=Fraction(tv, bid) if tv and bid else None,
        scouting=_scouting(own.scouting - enemy.scouting, scope) if own and enemy else None,
        key=side,
        army=army,
        deployment=deployed,
        heroes_paid_for=heroes,
        ledgers=tuple(filter(None, [budget, allowance])),
        allowances=tuple(limits.check(spending, record, side, scope)) if spending else (),
    )


def _scouting(margin: int, scope: Scope) -> str | None:
    """What a side wins by this margin in Scouting. Past the table's end, it is the last row."""
    rows = [row for row in scope.rules.table("scenario_scouting").rows if row["margin"] <= margin]
    return rows[-1]["name"] if rows and margin > 0 else None


def rolls(scenario: Scenario, scope: Scope, dice: Dice) -> Iterator[RolledValue]:
    """The rolls still to make. Use only the first, since a later one may depend on it."""
    record = scenario.record

    def read(column: str, spot: EntryPosition, number: int = 0, **per: object) -> str | None:
        """Rolls on a table. None if it has no rows for a theater of the author's own."""
        name, _, heading = column.partition(".")
        table = scope.rules.table(name)
        sides = (table.band and table.band.die) or 6
        row = table.lookup(dice.die(spot, sides, number), **per)
        return row[heading] if row else None

    orders = ("mission", "objective", "time_limit")
    missions = (f"{side}_{name}" for side in _SIDES for name in orders)
    for name in ("theater", "terrain", "conditions", *missions):
        per = {"theater": scenario.theater} if name in ("terrain", "conditions") else {}
        is_open = record.text(name) is None and name not in record.faulty
        if is_open and (found := read(column_of(record, name), (name, 0), 0, **per)):
            yield RolledValue(record, name, word_for(found))
    free = [None] if scenario.free_subplots else []
    for name in (f"{side}_subplots" for side in _SIDES if f"{side}_subplots" not in record.faulty):
        for index, given in enumerate(record.values.get(name, free)):
            if given is None:
                group = read("scenario_subplot_groups.group", (name, index))
                if found := read(column_of(record, name), (name, index), 1, group=group):
                    entry = index if name in record else None
                    yield RolledValue(record, name, word_for(found), entry)
