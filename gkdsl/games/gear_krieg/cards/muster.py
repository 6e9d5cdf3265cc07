"""A force unit by unit, with the labels of its cards."""

from collections.abc import Iterator

from gkdsl.games.gear_krieg.cards import builder_limits, options, organisation
from gkdsl.games.gear_krieg.forces.force import Force
from gkdsl.games.gear_krieg.forces.labels import Member, order_of_battle
from gkdsl.games.gear_krieg.forces.purchases import Purchase
from gkdsl.games.gear_krieg.parts.printed import printed_word
from gkdsl.games.interface import Scope
from gkdsl.model.muster import Enlisted, Muster
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit


def muster(force: Unit, scope: Scope) -> Muster | None:
    if not isinstance(force, Force):
        return None
    units = _formation(order_of_battle(force), force.name, force.tv.value, force.record, scope)
    return Muster(units, force.budget, builder_limits.settings_of(force))


def _formation(
    members: list[Member], label: str, tv: int | None, force: Record, scope: Scope
) -> list[Enlisted]:
    """What is known of the rows adds up to `tv`, if that is known."""
    units: list[Enlisted] = []
    for member in members:
        if member.is_formation:
            inner = scope.record(("force", str(member.line.id)))
            units += _formation(member.members, member.label, member.line.each, inner, scope)
        else:
            units += _with_attachments(member, label, scope)
    known = sum(one.times * (one.each or 0) for unit in units for one in (unit, *unit.joined))
    if tv is not None and tv != known:
        name = f"Difference from the {printed_word(force, scope)} TV"
        rest = Enlisted(label, None, name, each=tv - known, basis="printed", is_difference=True)
        units.append(rest)
    return units


def _with_attachments(member: Member, formation: str, scope: Scope) -> Iterator[Enlisted]:
    attached = [
        (one.line.kind, _enlisted(one, formation, scope)._replace(attached_to=member.label))
        for one in member.members
    ]
    heroes = [one for kind, one in attached if kind == "hero"]
    yield _enlisted(member, formation, scope)._replace(joined=heroes)
    yield from (one for kind, one in attached if kind != "hero")


def _enlisted(member: Member, formation: str, scope: Scope) -> Enlisted:
    line = member.line
    return Enlisted(
        formation,
        (line.kind, line.id) if line.kind and line.id else None,
        line.name or "?",
        member.label,
        line.count if isinstance(line, Purchase) else 1,
        line.each,
        line.basis,
        line.quality or "",
        ", ".join(organisation.options(line, scope)),
        picks={one.pick: one.name for one in options.written(line, scope)},
    )
