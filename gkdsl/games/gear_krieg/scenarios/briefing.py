"""A scenario's papers: the briefing that both sides read, and each one's secret orders."""

from collections.abc import Iterator

from gkdsl.games.gear_krieg.cards.frame import KEY, paragraphs, table, wide
from gkdsl.games.gear_krieg.forces.limits import limit_of
from gkdsl.games.gear_krieg.scenarios import limits
from gkdsl.games.gear_krieg.scenarios.scenario import Scenario, Side
from gkdsl.games.gear_krieg.scenarios.tables import meaning
from gkdsl.games.interface import Scope
from gkdsl.games.units import provenance
from gkdsl.model import card
from gkdsl.model.armies import Allowance
from gkdsl.model.card import ASSUMED, BLANK, Banner, Block, Prose, Sheet, Stat, or_blank
from gkdsl.model.ledger import Term
from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.unit import NEUTRAL_COLOR
from gkdsl.model.wording import counted, labelled

_COLORS = {"red": "#8c2f2b", "blue": "#2b4a78"}
_SIDES_COLUMNS = (wide("Side"), "Bid", "Scouting", "Troops", "Support", "VP ×")


def _figure(value: Exact | None) -> str:
    return BLANK if value is None else decimal(value).replace("-", "−")


def _explained(field: str, term: str | None, scope: Scope, *more: str) -> Stat:
    label, text = labelled(field), " ".join(filter(None, [meaning(field, term, scope), *more]))
    return Stat(f"{label}: {term}.", text) if term else Stat(f"{label}:", BLANK)


def shared(scenario: Scenario, scope: Scope) -> Sheet:
    """The briefing for both sides, with nothing that either keeps secret."""
    place = [scenario.theater, scenario.terrain, scenario.conditions]
    size = [Stat("TV a side", or_blank(scenario.tv)), Stat("Year", or_blank(scenario.year))]
    where = [*map(Stat, ("Theater", "Terrain", "Conditions"), map(or_blank, place))]
    terrain = _explained("terrain", scenario.terrain, scope)
    conditions = _explained("conditions", scenario.conditions, scope)
    results = [[side.name, *[BLANK * 2] * 3] for side in scenario.sides]
    notes = [Stat("Notes", scenario.notes or ""), Stat("Source", provenance(scenario)), KEY]
    blocks: list[Block] = [
        card.Panels([card.Panel("The battle", size, True), card.Panel("The place", where)]),
        *paragraphs([Stat("", words) for words in (scenario.briefing or "").split("\n")]),
        Banner("The table"),
        Prose([terrain, conditions, _set_up(scenario, scope)]),
        Banner("The sides"),
        table(_SIDES_COLUMNS, [*map(_in_public, scenario.sides)]),
        Banner("Winning"),
        Prose(_winning(scope)),
        table((wide("Side"), "Mission met", "Turn", "Victory points"), results),
        *paragraphs(notes),
    ]
    return Sheet(scenario.name, "Briefing · For both sides", NEUTRAL_COLOR, blocks, is_roomy=True)


def _in_public(side: Side) -> list[str]:
    """A side's row in the briefing. Priorities are secret until both sides have chosen."""
    own = side.priorities if side.budget is not None else None
    points = (own.scouting, own.troops, own.support) if own else (None,) * 3
    name = f"{side.name}: {side.army.name}" if side.army else side.name
    times = _figure(side.vp_multiplier) + (ASSUMED if side.vp_multiplier not in (None, 1) else "")
    return [name, str(side.bid or "–"), *map(or_blank, points), times]


def _set_up(scenario: Scenario, scope: Scope) -> Stat:
    rows = scope.rules.table("scenario_scouting").rows
    if any(side.priorities is None for side in scenario.sides):
        won = " ".join(f"By {row['margin']}: {row['effect']}." for row in rows if row["margin"])
        points = decimal(limit_of("priority_points", scope))
        share = f"Each side secretly shares {points} points among Scouting, Troops and Support."
        return Stat("Setting up.", f"{share} The higher in Scouting gains by the difference. {won}")
    for side in (side for side in scenario.sides if side.scouting):
        effect = next(row["effect"] for row in rows if row["name"] == side.scouting)
        return Stat(f"Scouting: {side.scouting}, to {side.name}.", f"{effect}.")
    return Stat("Scouting: even.", " ".join(f"{r['effect']}." for r in rows if not r["margin"]))


def _winning(scope: Scope) -> list[Stat]:
    points = scope.rules.coefficients("scenario")
    missions = f"Each side has a secret one. The first time limit ends the game.{ASSUMED}"
    scoring = (
        f"{points['major_win']} if only your mission is met, {points['minor_win']} each if both "
        f"are, and otherwise 0. Take off any that a subplot costs, and then multiply.{ASSUMED}"
    )
    return [Stat("Missions.", missions), Stat("Victory points.", scoring)]


def secret(scenario: Scenario, side: Side, scope: Scope) -> Sheet:
    """One side's secret orders."""
    owner = meaning("owner", side.mission, scope)
    budget = Stat("Budget", or_blank(side.budget))
    money = [budget, Stat("For support", _figure(side.support_allowance))]
    explained = [
        _explained("mission", side.mission, scope),
        _explained("objective", side.objective, scope, owner),
        _explained("time_limit", side.time_limit, scope),
    ]
    orders = (side.mission, side.objective, side.time_limit)
    mission = [*map(Stat, ("Mission", "Objective", "Time limit"), map(or_blank, orders))]
    subplots: list[Block] = [Banner("Subplots"), Prose([*_subplots(scenario, side, scope)])]
    blocks: list[Block] = [
        card.Panels([card.Panel("Orders", mission, True), card.Panel("Threat Value", money)]),
        Banner("Your mission"),
        Prose(explained),
        *(subplots if side.subplots else []),
        Banner("What you may spend"),
        *_spending(scenario, side, scope),
        Prose([KEY]),
    ]
    about = " · ".join(filter(None, [scenario.name, side.army.name if side.army else "", "Secret"]))
    return Sheet(f"{side.name}'s orders", about, _COLORS[side.key], blocks, is_roomy=True)


def _subplots(scenario: Scenario, side: Side, scope: Scope) -> Iterator[Stat]:
    base, subplots = side.bid or scenario.tv, scope.rules.table("scenario_subplots")
    for name in side.subplots:
        text = [f"{row['effect']}." for row in subplots.where(name=name)]
        if name == limits.HERO and base:
            text.append(f"He may cost {limits.for_a_hero(base, scope)} TV.{ASSUMED}")
        if name in ("Combat Fatigue", "Left-over Ammo"):
            text.append("The unit is the enemy's.")
        yield Stat(f"{name}.", " ".join(text)) if name else Stat("Still to roll:", BLANK)
    yield Stat("", f"Read each from your own side. One that comes twice counts twice.{ASSUMED}")


def _spending(scenario: Scenario, side: Side, scope: Scope) -> Iterator[Block]:
    if rows := [row for ledger in side.ledgers for row in _working(ledger)]:
        yield table((wide("Working"), "TV"), rows)
    if side.allowances:
        used = [_allowance_row(one) for one in side.allowances]
        notes = [f"The subplot pays {side.heroes_paid_for} TV of the roster's total."]
        columns = (wide("Your force spends on"), "TV", "Limit")
        yield table(columns, used, notes=notes if side.heroes_paid_for else [])
    text = []
    if side.priorities is None or side.budget is None:
        less, more = (decimal(limit_of(r, scope)) for r in ("troop_advantage", "support_allowance"))
        words = (
            f"Take {less}% of the TV a side off your budget for each point that you are behind in "
            f"Troops. Each of your points in Support lets you spend {more}% of it on support."
        )
        text.append(Stat("Once priorities are shown:", words))
    if side.rerolls or side.secrets:
        bought = f"{counted(side.rerolls, 'reroll')} and {counted(side.secrets, 'secret')}"
        words = f"{bought}, for {_figure(side.intelligence)} TV beyond the roster's total."
        text.append(Stat("Intelligence:", words))
    if side.army and side.army.totals.air_tv:
        text.append(Stat("The unit with a radio that calls your air strikes:", BLANK))
    yield from paragraphs(text)


def _allowance_row(allowance: Allowance) -> list[str]:
    label, used, limit = allowance
    over = f" ({_figure(used - limit)} over)" if used > limit else ""
    return [label.capitalize(), _figure(used) + over, _figure(limit)]


def _working(term: Term) -> Iterator[list[str]]:
    """A ledger's figures, and then its result."""
    leaves, waiting = [], [term]
    for one in waiting:
        waiting += one.terms[:1] if one.operation == "maximum" else one.terms
        leaves += [] if one.terms else [one]
    for one in (*leaves, term):
        label = f"= {one.heading}" if one is term else one.label[:1].upper() + one.label[1:]
        yield [label + (ASSUMED if one.mark == "assumed" else ""), _figure(one.value)]
