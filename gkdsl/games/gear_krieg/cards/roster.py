"""A force's own card, and its roster sheet."""

from collections.abc import Iterator

from gkdsl.games.gear_krieg.cards import figures, frame
from gkdsl.games.gear_krieg.cards.setting import Setting, morale
from gkdsl.games.gear_krieg.forces.fielding import Fielded
from gkdsl.games.gear_krieg.forces.force import Force, Roster
from gkdsl.games.gear_krieg.forces.purchases import Purchase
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
    or_blank,
)
from gkdsl.model.organisation import Branch
from gkdsl.model.unit import Unit

_HEADINGS = (
    Heading("#"),
    Heading("Unit", wide=True, strong=True),
    Heading("Quality", left=True),
    Heading("Options", wide=True),
    Heading("Each"),
    Heading("TV", strong=True),
)


def force_card(force: Force, setting: Setting) -> Card:
    rows = list(_rows(force.roster, setting.scope, None))
    blocks: list[Block] = [_totals(force), *([Grid(_HEADINGS, rows)] if rows else [])]
    return frame.framed(force, "Force", blocks, setting)


def roster_sheet(force: Force, setting: Setting) -> Sheet:
    scope, totals = setting.scope, force.totals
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
    blocks: list[Block] = [
        _totals(force),
        Grid(_HEADINGS, list(_rows(force.roster, scope, 0))),
        *([Facts(shares)] if shares else []),
        Prose([Stat(label, words) for label, words in text.items() if words]),
    ]
    subtitle = frame.subtitle(force, "Roster", scope)
    return Sheet(force.name, subtitle, frame.color(force, scope), blocks)


def organisation(force: Unit, scope: Scope) -> Branch | None:
    if not isinstance(force, Force):
        return None
    cost = figures.tv(force.tv.value, force.tv.basis)
    return Branch(force.record.key, force.name, 1, cost, "", _branches(force.roster, scope))


def _branches(force: Roster, scope: Scope) -> tuple[Branch, ...]:
    lines: list[Fielded | Purchase] = [*force.units, *force.support]
    return tuple(
        Branch(
            (line.kind, line.id) if line.kind and line.id else None,
            or_blank(line.name),
            line.count,
            figures.tv(line.total, line.basis),
            ", ".join(_options(line, scope)),
            _branches(force.inner[number], scope) if number in force.inner else (),
        )
        for number, line in enumerate(lines)
    )


def _totals(force: Force) -> Panels:
    totals = force.totals
    cost = [Stat("Total", figures.tv(force.tv.value, force.tv.basis))]
    cost += [Stat("Budget", or_blank(force.budget))] if "budget" in force.record else []
    counts = {
        "Vehicles": totals.vehicles,
        "Guns": totals.guns,
        "Squads": totals.squads,
        "Heroes": totals.heroes,
    }
    men = [Stat("On foot", or_blank(totals.men)), Stat("Crew", or_blank(totals.crew))]
    units = [Stat(name, str(count)) for name, count in counts.items()]
    return Panels([Panel("Threat Value", cost, True), Panel("Units", units), Panel("Men", men)])


def _rows(force: Roster, scope: Scope, depth: int | None) -> Iterator[list[str]]:
    """With a `depth`, the forces inside are listed too, each under its own line."""
    lines: list[Fielded | Purchase] = [*force.units, *force.support]
    for number, line in enumerate(lines):
        total = figures.tv(line.total, line.basis)
        yield [
            str(line.count),
            "›\u00a0" * (depth or 0) + or_blank(line.name),
            line.quality.title() if line.quality else "",
            ", ".join(_options(line, scope)),
            figures.tv(line.each, line.basis),
            f"({total})" if depth else total,
        ]
        if depth is not None and number in force.inner:
            yield from _rows(force.inner[number], scope, depth + 1)


def _options(line: Fielded | Purchase, scope: Scope) -> list[str]:
    if isinstance(line, Purchase):
        area = [f"{figures.number(line.area)} MU²"] if line.kind == "minefield" else []
        return area + [extra.name for extra in line.extras]
    switches = {"AP": line.ap, "Camouflage": line.camouflage, "Combat Drugs": line.combat_drugs}
    return [
        *([scope.record(("hero", line.hero)).name] if line.hero else []),
        *(f"Morale {stat.value}" for stat in morale(line) if line.unit),
        *(name for name, taken in switches.items() if taken),
    ]
