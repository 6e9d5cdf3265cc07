"""A scenario's papers: the briefing that both sides read, and each one's secret orders."""

from collections.abc import Iterator

from gkdsl.games.gear_krieg.cards.frame import key_to_marks, paragraphs, table, wide
from gkdsl.games.gear_krieg.forces.limits import limit_of
from gkdsl.games.gear_krieg.scenarios import limits
from gkdsl.games.gear_krieg.scenarios.scenario import Scenario, Side
from gkdsl.games.gear_krieg.scenarios.tables import meaning
from gkdsl.games.interface import Scope
from gkdsl.games.units import provenance
from gkdsl.model import card
from gkdsl.model.armies import Allowance
from gkdsl.model.card import ASSUMED, BLANK, Banner, Block, Prose, Sheet, Stat, or_blank
from gkdsl.model.language import _, joined, named, ngettext
from gkdsl.model.ledger import Term
from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.unit import NEUTRAL_COLOR
from gkdsl.model.wording import labelled

_COLORS = {"red": "#8c2f2b", "blue": "#2b4a78"}


def _figure(value: Exact | None) -> str:
    return BLANK if value is None else decimal(value).replace("-", "−")


def _term(term: str | None) -> str:
    return _(term) if term else BLANK


def _explained(field: str, term: str | None, scope: Scope, *more: str) -> Stat:
    label, text = _(labelled(field)), " ".join(filter(None, [meaning(field, term, scope), *more]))
    return (
        Stat(_("{label}: {text}.", label=label, text=_(term)), text)
        if term
        else Stat(f"{label}:", BLANK)
    )


def shared(scenario: Scenario, scope: Scope) -> Sheet:
    """The briefing for both sides, with nothing that either keeps secret."""
    place = [scenario.theater, scenario.terrain, scenario.conditions]
    size = [Stat(_("TV a side"), or_blank(scenario.tv)), Stat(_("Year"), or_blank(scenario.year))]
    where = [*map(Stat, (_("Theater"), _("Terrain"), _("Conditions")), map(_term, place))]
    terrain = _explained("terrain", scenario.terrain, scope)
    conditions = _explained("conditions", scenario.conditions, scope)
    results = [[named(side.name), *[BLANK * 2] * 3] for side in scenario.sides]
    notes = [
        Stat(_("Notes"), _(scenario.notes or "")),
        Stat(_("Source"), provenance(scenario)),
        key_to_marks(),
    ]
    blocks: list[Block] = [
        card.Panels([card.Panel(_("The battle"), size, True), card.Panel(_("The place"), where)]),
        *paragraphs([Stat("", words) for words in _(scenario.briefing or "").split("\n")]),
        Banner(_("The table")),
        Prose([terrain, conditions, _set_up(scenario, scope)]),
        Banner(_("The sides")),
        table(
            (wide(_("Side")), _("Bid"), _("Scouting"), _("Troops"), _("Support"), _("VP ×")),
            [*map(_in_public, scenario.sides)],
        ),
        Banner(_("Winning")),
        Prose(_winning(scope)),
        table((wide(_("Side")), _("Mission met"), _("Turn"), _("Victory points")), results),
        *paragraphs(notes),
    ]
    return Sheet(
        named(scenario.name), _("Briefing · For both sides"), NEUTRAL_COLOR, blocks, is_roomy=True
    )


def _in_public(side: Side) -> list[str]:
    """A side's row in the briefing. Priorities are secret until both sides have chosen."""
    own = side.priorities if side.budget is not None else None
    points = (own.scouting, own.troops, own.support) if own else (None,) * 3
    name = f"{named(side.name)}: {named(side.army.name)}" if side.army else named(side.name)
    times = _figure(side.vp_multiplier) + (ASSUMED if side.vp_multiplier not in (None, 1) else "")
    return [name, str(side.bid or "–"), *map(or_blank, points), times]


def _set_up(scenario: Scenario, scope: Scope) -> Stat:
    rows = scope.rules.table("scenario_scouting").rows
    if any(side.priorities is None for side in scenario.sides):
        won = " ".join(
            _("By {margin}: {effect}.", margin=row["margin"], effect=_(row["effect"]))
            for row in rows
            if row["margin"]
        )
        points = decimal(limit_of("priority_points", scope))
        share = _(
            "Each side secretly shares {points} points among Scouting, Troops and Support.",
            points=points,
        )
        gain = _("The higher in Scouting gains by the difference.")
        return Stat(_("Setting up."), f"{share} {gain} {won}")
    for side in (side for side in scenario.sides if side.scouting):
        effect = next(row["effect"] for row in rows if row["name"] == side.scouting)
        return Stat(
            _(
                "Scouting: {scouting}, to {name}.",
                scouting=_term(side.scouting),
                name=named(side.name),
            ),
            f"{_(effect)}.",
        )
    return Stat(
        _("Scouting: even."), " ".join(f"{_(r['effect'])}." for r in rows if not r["margin"])
    )


def _winning(scope: Scope) -> list[Stat]:
    points = scope.rules.coefficients("scenario")
    missions = _(
        "Each side has a secret one. The first time limit ends the game.{assumed}", assumed=ASSUMED
    )
    scoring = _(
        "{major_win} if only your mission is met, {minor_win} each if both are, and "
        "otherwise 0. Take off any that a subplot costs, and then multiply.{assumed}",
        major_win=points["major_win"],
        minor_win=points["minor_win"],
        assumed=ASSUMED,
    )
    return [Stat(_("Missions."), missions), Stat(_("Victory points."), scoring)]


def secret(scenario: Scenario, side: Side, scope: Scope) -> Sheet:
    """One side's secret orders."""
    owner = meaning("owner", side.mission, scope)
    budget = Stat(_("Budget"), or_blank(side.budget))
    money = [budget, Stat(_("For support"), _figure(side.support_allowance))]
    explained = [
        _explained("mission", side.mission, scope),
        _explained("objective", side.objective, scope, owner),
        _explained("time_limit", side.time_limit, scope),
    ]
    orders = (side.mission, side.objective, side.time_limit)
    mission = [*map(Stat, (_("Mission"), _("Objective"), _("Time limit")), map(_term, orders))]
    subplots: list[Block] = [Banner(_("Subplots")), Prose([*_subplots(scenario, side, scope)])]
    blocks: list[Block] = [
        card.Panels([card.Panel(_("Orders"), mission, True), card.Panel(_("Threat Value"), money)]),
        Banner(_("Your mission")),
        Prose(explained),
        *(subplots if side.subplots else []),
        Banner(_("What you may spend")),
        *_spending(scenario, side, scope),
        Prose([key_to_marks()]),
    ]
    about = " · ".join(
        filter(
            None, [named(scenario.name), named(side.army.name) if side.army else "", _("Secret")]
        )
    )
    return Sheet(
        _("{name}'s orders", name=named(side.name)), about, _COLORS[side.key], blocks, is_roomy=True
    )


def _subplots(scenario: Scenario, side: Side, scope: Scope) -> Iterator[Stat]:
    base, subplots = side.bid or scenario.tv, scope.rules.table("scenario_subplots")
    for name in side.subplots:
        text = [f"{_(row['effect'])}." for row in subplots.where(name=name)]
        if name == limits.HERO and base:
            text.append(
                _(
                    "He may cost {tv} TV.{assumed}",
                    tv=limits.for_a_hero(base, scope),
                    assumed=ASSUMED,
                )
            )
        if name in ("Combat Fatigue", "Left-over Ammo"):
            text.append(_("The unit is the enemy's."))
        yield Stat(f"{_(name)}.", " ".join(text)) if name else Stat(_("Still to roll:"), BLANK)
    yield Stat(
        "",
        _(
            "Read each from your own side. One that comes twice counts twice.{assumed}",
            assumed=ASSUMED,
        ),
    )


def _spending(scenario: Scenario, side: Side, scope: Scope) -> Iterator[Block]:
    if rows := [row for ledger in side.ledgers for row in _working(ledger)]:
        yield table((wide(_("Working")), _("TV")), rows)
    if side.allowances:
        used = [_allowance_row(one) for one in side.allowances]
        notes = [_("The subplot pays {tv} TV of the roster's total.", tv=side.heroes_paid_for)]
        columns = (wide(_("Your force spends on")), _("TV"), _("Limit"))
        yield table(columns, used, notes=notes if side.heroes_paid_for else [])
    text = []
    if side.priorities is None or side.budget is None:
        less, more = (decimal(limit_of(r, scope)) for r in ("troop_advantage", "support_allowance"))
        words = _(
            "Take {less}% of the TV a side off your budget for each point that you are "
            "behind in Troops. Each of your points in Support lets you spend {more}% of it "
            "on support.",
            less=less,
            more=more,
        )
        text.append(Stat(_("Once priorities are shown:"), words))
    if side.rerolls or side.secrets:
        rerolls = ngettext("{n} reroll", "{n} rerolls", side.rerolls)
        bought = joined([rerolls, ngettext("{n} secret", "{n} secrets", side.secrets)])
        words = _(
            "{bought}, for {tv} TV beyond the roster's total.",
            bought=bought,
            tv=_figure(side.intelligence),
        )
        text.append(Stat(_("Intelligence:"), words))
    if side.army and side.army.totals.air_tv:
        text.append(Stat(_("The unit with a radio that calls your air strikes:"), BLANK))
    yield from paragraphs(text)


def _allowance_row(allowance: Allowance) -> list[str]:
    label, used, limit = allowance
    over = " " + _("({tv} over)", tv=_figure(used - limit)) if used > limit else ""
    return [_(label.capitalize()), _figure(used) + over, _figure(limit)]


def _working(term: Term) -> Iterator[list[str]]:
    """A ledger's figures, and then its result."""
    leaves, waiting = [], [term]
    for one in waiting:
        waiting += one.terms[:1] if one.operation == "maximum" else one.terms
        leaves += [] if one.terms else [one]
    for one in (*leaves, term):
        label = f"= {one.heading}" if one is term else one.label[:1].upper() + one.label[1:]
        yield [label + (ASSUMED if one.mark == "assumed" else ""), _figure(one.value)]
