"""A force's lines in words, and as a tree."""

from gkdsl.games.gear_krieg.cards import figures
from gkdsl.games.gear_krieg.cards.context import morale
from gkdsl.games.gear_krieg.forces import referee
from gkdsl.games.gear_krieg.forces.fielding import Fielded
from gkdsl.games.gear_krieg.forces.force import Force, ForceLines, each_roster
from gkdsl.games.gear_krieg.forces.support import Purchase
from gkdsl.games.gear_krieg.parts.quality import USUAL
from gkdsl.games.interface import Scope
from gkdsl.model.armies import Branch
from gkdsl.model.card import or_blank
from gkdsl.model.language import _, named


def organisation(force: Force, scope: Scope) -> Branch:
    branches = _branches(force.roster, scope, {})
    remarks = (
        [_("budget {budget}", budget=or_blank(force.budget))] if "budget" in force.record else []
    )
    remarks += referee.amendment_words(force.record.key, scope)
    if force.tv.stated and force.tv.basis == "printed":
        remarks.append(_(referee.STATED))
    is_rough = _hides_estimates(force.roster, scope)
    cost = figures.tv(force.tv.value, "estimate" if is_rough else force.tv.basis)
    return Branch(force.record.key, named(force.name), 1, cost, ", ".join(remarks), branches)


def _hides_estimates(roster: ForceLines, scope: Scope) -> bool:
    """Whether an amendment states a price over an estimate, so that the total keeps its `≈`."""
    lines = (line for one in each_roster([roster], set()) for line in one.units)
    return any(referee.hides_an_estimate(line, scope) for line in lines)


def _total(line: Fielded | Purchase, inner: ForceLines | None, scope: Scope) -> str:
    is_rough = _hides_estimates(inner, scope) if inner else referee.hides_an_estimate(line, scope)
    return figures.tv(line.total, "estimate" if is_rough else line.basis)


def _branches(
    force: ForceLines, scope: Scope, walked: dict[int, tuple[Branch, ...]]
) -> tuple[Branch, ...]:
    """A force's lines as branches. A roster that many lines share is walked once."""
    if id(force) not in walked:
        lines: list[Fielded | Purchase] = [*force.units, *force.support]
        found = []
        for number, line in enumerate(lines):
            inner, remarks = force.inner.get(number), _remarks(line, scope)
            if inner and line.count > 1:
                # What the branches under it add up to.
                remarks.append(_("{tv} each", tv=figures.tv(line.each, line.basis)))
            key = (line.kind, line.id) if line.kind and line.id else None
            name, total = named(or_blank(line.name)), _total(line, inner, scope)
            under = _branches(inner, scope, walked) if inner else ()
            found.append(Branch(key, name, line.count, total, ", ".join(remarks), under))
        walked[id(force)] = tuple(found)
    return walked[id(force)]


def _remarks(line: Fielded | Purchase, scope: Scope) -> list[str]:
    level = [_(line.quality.title())] if line.quality and line.quality != USUAL else []
    return [*label_of(line), *level, *options(line, scope), *transport(line, scope)]


def label_of(line: Fielded | Purchase) -> list[str]:
    return [_("“{label}”", label=line.label)] if isinstance(line, Fielded) and line.label else []


def options(line: Fielded | Purchase, scope: Scope) -> list[str]:
    if isinstance(line, Purchase):
        area = [_("{area} MU²", area=figures.number(line.area))] if line.kind == "minefield" else []
        return area + [named(extra.name) for extra in line.extras] + referee.line_words(line, scope)
    switches = {
        _("AP"): line.ap,
        _("Camouflage"): line.camouflage,
        _("Combat Drugs"): line.combat_drugs,
    }
    return [
        *([named(scope.record(("hero", line.hero)).name)] if line.hero else []),
        *(_("Morale {value}", value=stat.value) for stat in morale(line) if line.unit),
        *(name for name, taken in switches.items() if taken),
        *referee.line_words(line, scope),
    ]


def transport(line: Fielded | Purchase, scope: Scope) -> list[str]:
    if not isinstance(line, Fielded) or not line.transport:
        return []
    carrier = line.parts[-1]
    remarks = ", ".join(_remarks(carrier, scope))
    riding = _(
        "in {transport}", transport=figures.counted(carrier.count, named(or_blank(carrier.name)))
    )
    return [f"{riding} [{remarks}]" if remarks else riding]
