"""A force's own card, and its roster sheet."""

from collections.abc import Iterator

from gkdsl.games.gear_krieg.cards import figures, frame
from gkdsl.games.gear_krieg.cards.context import CardContext
from gkdsl.games.gear_krieg.cards.organisation import named, options, transport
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

_HEADINGS = (
    Heading("#"),
    Heading("Unit", wide=True, strong=True),
    Heading("Quality", left=True),
    Heading("Options", wide=True),
    Heading("Each"),
    Heading("TV", strong=True),
)
_TREE_HEADINGS = ("Label", "Unit", "Quality", "Options", "TV")


def force_card(force: Force, context: CardContext) -> Card:
    lines: list[Fielded | Purchase] = [*force.units, *force.support]
    rows = [_row(line, context.scope) for line in lines]
    blocks: list[Block] = [_totals(force), *([Grid(_HEADINGS, rows)] if rows else [])]
    return frame.framed(force, "Force", blocks, context)


def roster_sheet(force: Force, members: list[ForceMember], context: CardContext) -> Sheet:
    scope, totals = context.scope, force.totals
    arms = ", ".join(
        figures.counted(count, scope.record(("weapon", id_)).name)
        for id_, count in totals.weapons.items()
    )
    spent = {"Heroes": totals.hero_tv, "Artillery": totals.artillery_tv, "Air": totals.air_tv}
    shares = [Stat(name, f"{tv} TV") for name, tv in spent.items() if tv]
    text = {
        "Weapons": arms,
        "Notes": force.notes,
        "Source": provenance(force),
        "≈": "marks an estimate." if force.tv.basis == "estimate" else "",
    }
    blocks: list[Block | Tree] = [
        _totals(force),
        Tree(_TREE_HEADINGS, list(_twigs(members, scope))),
        *([Facts(shares)] if shares else []),
        Prose([Stat(label, words) for label, words in text.items() if words]),
    ]
    subtitle = frame.subtitle(force, "Roster", scope)
    summary = frame.subtitle(force, "Summary", scope)
    return Sheet(force.name, subtitle, frame.color(force, scope), blocks, summary_subtitle=summary)


def _totals(force: Force) -> Panels:
    totals = force.totals
    is_stated = force.tv.stated and force.tv.value == force.tv.printed
    cost = [Stat("Stated" if is_stated else "Total", figures.tv(force.tv.value, force.tv.basis))]
    cost += [Stat("Budget", or_blank(force.budget))] if "budget" in force.record else []
    counts = {kind: getattr(totals, kind) for kind in ("vehicles", "guns", "squads", "heroes")}
    men = [Stat("On foot", or_blank(totals.men)), Stat("Crew", or_blank(totals.crew))]
    units = [Stat(kind.title(), str(count)) for kind, count in counts.items()]
    return Panels([Panel("Threat Value", cost, True), Panel("Units", units), Panel("Men", men)])


def _row(line: Fielded | Purchase, scope: Scope) -> list[str]:
    return [
        str(line.count),
        or_blank(line.name),
        line.quality.title() if line.quality else "",
        ", ".join([*named(line), *options(line, scope), *transport(line, scope)]),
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
        name = figures.counted(count, line.name)
        cells = [
            member.label,
            "" if member.is_formation and line.name == member.label else name,
            line.quality.title() if line.quality else "",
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
        words.append("TV as printed")
    return words
