"""A force's own card, and its roster sheet."""

from collections.abc import Iterator

from gkdsl.games.gear_krieg.cards import figures, frame
from gkdsl.games.gear_krieg.cards.context import CardContext
from gkdsl.games.gear_krieg.cards.organisation import label_of, options, transport
from gkdsl.games.gear_krieg.forces.fielding import Fielded
from gkdsl.games.gear_krieg.forces.force import Force
from gkdsl.games.gear_krieg.forces.labels import ForceMember
from gkdsl.games.gear_krieg.forces.referee import has_stated_tv
from gkdsl.games.gear_krieg.forces.support import Purchase
from gkdsl.games.interface import Scope
from gkdsl.games.units import provenance
from gkdsl.model.card import (
    Block,
    Card,
    Facts,
    Grid,
    Heading,
    Panel,
    Panels,
    Prose,
    Sheet,
    Stat,
    Tree,
    Twig,
    or_blank,
)
from gkdsl.model.language import _, named


def force_card(force: Force, context: CardContext) -> Card:
    lines: list[Fielded | Purchase] = [*force.units, *force.support]
    rows = [_row(line, context.scope) for line in lines]
    headings = (
        Heading("#"),
        Heading(_("Unit"), wide=True, strong=True),
        Heading(_("Quality"), left=True),
        Heading(_("Options"), wide=True),
        Heading(_("Each")),
        Heading(_("TV"), strong=True),
    )
    blocks: list[Block] = [_totals(force), *([Grid(headings, rows)] if rows else [])]
    return frame.framed(force, _("Force"), blocks, context)


def roster_sheet(force: Force, members: list[ForceMember], context: CardContext) -> Sheet:
    scope, totals = context.scope, force.totals
    arms = ", ".join(
        figures.counted(count, named(scope.record(("weapon", id_)).name))
        for id_, count in totals.weapons.items()
    )
    spent = {
        _("Heroes"): totals.hero_tv,
        _("Artillery"): totals.artillery_tv,
        _("Air"): totals.air_tv,
    }
    shares = [Stat(name, _("{tv} TV", tv=tv)) for name, tv in spent.items() if tv]
    text = {
        _("Weapons"): arms,
        _("Notes"): force.notes and _(force.notes),
        _("Source"): provenance(force),
        "≈": _("marks an estimate.") if force.tv.basis == "estimate" else "",
    }
    blocks: list[Block | Tree] = [
        _totals(force),
        Tree(
            (_("Label"), _("Unit"), _("Quality"), _("Options"), _("TV")),
            list(_twigs(members, scope)),
        ),
        *([Facts(shares)] if shares else []),
        Prose([Stat(label, words) for label, words in text.items() if words]),
    ]
    subtitle = frame.subtitle(force, _("Roster"), scope)
    summary = frame.subtitle(force, _("Summary"), scope)
    return Sheet(
        named(force.name), subtitle, frame.color(force, scope), blocks, summary_subtitle=summary
    )


def _totals(force: Force) -> Panels:
    totals = force.totals
    is_stated = force.tv.stated and force.tv.value == force.tv.printed
    cost = [
        Stat(_("Stated") if is_stated else _("Total"), figures.tv(force.tv.value, force.tv.basis))
    ]
    cost += [Stat(_("Budget"), or_blank(force.budget))] if "budget" in force.record else []
    kinds = _("Vehicles"), _("Guns"), _("Squads"), _("Heroes")
    counts = totals.vehicles, totals.guns, totals.squads, totals.heroes
    men = [Stat(_("On foot"), or_blank(totals.men)), Stat(_("Crew"), or_blank(totals.crew))]
    units = [*map(Stat, kinds, map(str, counts))]
    return Panels(
        [Panel(_("Threat Value"), cost, True), Panel(_("Units"), units), Panel(_("Men"), men)]
    )


def _row(line: Fielded | Purchase, scope: Scope) -> list[str]:
    return [
        str(line.count),
        named(or_blank(line.name)),
        _(line.quality.title()) if line.quality else "",
        ", ".join([*label_of(line), *options(line, scope), *transport(line, scope)]),
        figures.tv(line.each, line.basis),
        figures.tv(line.total, line.basis),
    ]


def _twigs(
    members: list[ForceMember], scope: Scope, rails: tuple[bool, ...] = ()
) -> Iterator[Twig]:
    """The rows of a roster. A unit has its own card's TV, and a formation its subtotal."""
    for number, member in enumerate(members, 1):
        line, own = member.line, (*rails, number < len(members))
        count, cost = (line.count, line.total) if isinstance(line, Purchase) else (1, line.each)
        name = figures.counted(count, named(or_blank(line.name)))
        cells = [
            member.label,
            "" if member.is_formation and member.label in (line.name, name) else name,
            _(line.quality.title()) if line.quality else "",
            ", ".join(_remarks(member, scope)),
            figures.tv(cost, line.basis),
        ]
        yield Twig(own, cells, member.is_formation)
        yield from _twigs(member.members, scope, own)


def _remarks(member: ForceMember, scope: Scope) -> list[str]:
    """Its options, and why a subtotal is not the sum of the rows under it."""
    words = options(member.line, scope)
    lines = [inner.full_line for inner in member.members]
    found = sum((line.total if isinstance(line, Purchase) else line.each) or 0 for line in lines)
    differs = member.is_formation and member.line.each not in (None, found)
    if differs and not has_stated_tv(member.line, scope):
        words.append(_("TV as printed"))
    return words
