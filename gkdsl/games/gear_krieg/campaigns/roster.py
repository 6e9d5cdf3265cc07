"""A Command's units as they set out: from the campaign's `roster`, or else from its force.

The roster has the last word. The force then gives only the units' order and their formations, and
must agree with it on their labels.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from gkdsl.games.gear_krieg.campaigns.pairing import Identity, pair
from gkdsl.games.gear_krieg.campaigns.serving import Serving
from gkdsl.games.gear_krieg.forces.fielding import Fielded, Order, field_unit
from gkdsl.games.gear_krieg.forces.force import Force
from gkdsl.games.gear_krieg.forces.labels import Member, everyone, folded, order_of_battle
from gkdsl.games.gear_krieg.forces.purchases import Purchase, purchase
from gkdsl.games.gear_krieg.forces.quotes import SUPPORT
from gkdsl.games.gear_krieg.parts.quality import USUAL
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.interface import Scope
from gkdsl.model.diagnostic import Diagnostic, Findings
from gkdsl.model.log_edit import UNIT_MOVED
from gkdsl.model.numbers import known_sum
from gkdsl.model.record import Parts, Record
from gkdsl.model.span import Span
from gkdsl.model.wording import counted, labelled, listed
from gkdsl.schema.as_source import values_of
from gkdsl.syntax.writer import text


@dataclass(eq=False, slots=True)
class StartingUnit:
    unit: Serving
    identity: Identity
    given: Parts  # its entry in the roster, or the one that it would have
    at: Span
    number: int | None = None  # of that entry, if it has one
    member: Member | None = None  # in the force as it is now

    @property
    def is_removed(self) -> bool:
        return bool(self.given.get("removed"))


@dataclass(eq=False, slots=True)
class Roster:
    units: list[StartingUnit]
    members: list[Member]  # of the force as it is now
    tv: int | None  # the sum of what was paid
    is_recorded: bool
    force_has_errors: bool

    @property
    def fielded(self) -> list[Member]:
        """The force's units and support, without its formations."""
        return [member for member in everyone(self.members) if not member.is_formation]

    @property
    def moved(self) -> list[tuple[StartingUnit, Member]]:
        """Each unit whose label is now another's, or that now has another, with that member."""
        by_label = {folded(member.label): member for member in self.fielded}
        found = []
        for one in self.units:
            holder = by_label.get(folded(one.unit.label))
            if (member := one.member or holder) and holder is not one.member:
                found.append((one, member))
        return found

    def formations(self) -> Iterator[tuple[str, list[Serving]]]:
        """Each formation's label, with its units."""
        by_member = {one.member: one.unit for one in self.units}
        for formation in (member for member in everyone(self.members) if member.is_formation):
            inside = everyone(formation.members)
            yield formation.label, [by_member[member] for member in inside if member in by_member]


def has_a_roster(campaign: Record) -> bool:
    """One that extends the library's example sets out afresh, with its own forces and prices."""
    owner = campaign.set_by("roster")
    return bool(owner and owner.layer.is_library == campaign.layer.is_library)


def read_roster(campaign: Record, id_: str, scope: Scope) -> tuple[Force, Roster]:
    with scope.problems.collecting(found := Findings()):
        force = scope.unit(("force", id_), Force)
    scope.problems.extend(found.all)
    has_errors = any(one.severity == "error" for one in found.all)
    units = list(_recorded(campaign, id_, scope)) if has_a_roster(campaign) else []
    roster = Roster(units, order_of_battle(force), None, bool(units), has_errors)
    if roster.is_recorded:
        _pair_with_force(roster)
        if not has_errors and "roster" not in campaign.faulty:
            scope.problems.extend(_disagreements(roster, campaign, force, scope))
    else:
        roster.units = [_from_force(member, id_, scope) for member in roster.fielded]
    roster.tv = known_sum([one.unit.worth(one.unit.paid) for one in roster.units])
    return force, roster


def identity(member: Member) -> Identity:
    *outer, step = member.path
    series = (*outer, step._replace(copy=0)) if member.name and member.whole.count > 1 else None
    return _identity(member.label, member.line)._replace(is_named=bool(member.name), series=series)


def _identity(label: str, line: Fielded | Purchase) -> Identity:
    return Identity(label, (line.kind, line.id), repr(_options(line)))


def _options(line: Fielded | Purchase) -> dict[str, Any]:
    """Those that it has, as a force's line gives them. A hero on foot is a unit of his own."""
    found: dict[str, Any] = {"quality": line.quality}
    if isinstance(line, Purchase):
        found |= {"count": line.count if line.count > 1 else None, "ammo": line.ammo}
        found |= {"area": line.area, "options": [{"id": id_} for id_ in line.options]}
    else:
        found |= {"morale": line.morale_quality or line.morale, "ap": line.ap}
        found |= {"camouflage": line.camouflage, "combat_drugs": line.combat_drugs}
        found |= {"hero": line.hero if line.kind == "vehicle" else None}
    return {name: value for name, value in found.items() if value}


def _line(given: Parts, at: Span, scope: Scope) -> Fielded | Purchase:
    own = ("command", "name", "paid", "men", "removed")
    order = Order({name: value for name, value in given.items() if name not in own}, None, at)
    if given["kind"] in SUPPORT:
        return purchase(order, scope)
    return field_unit(order, scope.unit((given["kind"], given["id"]), Costed), scope)


def _recorded(campaign: Record, command: str, scope: Scope) -> Iterator[StartingUnit]:
    labels: set[str] = set()
    for number, (given, at) in enumerate(campaign.lines("roster")):
        if not given["id"] or given.get("command") != command or not given.get("name"):
            continue
        if folded(label := " ".join(given["name"].split())) in labels:
            message = f"The roster has {text(label)} twice."
            scope.problems.error("duplicate-entry", message, at, "Keep one.")
            continue
        labels.add(folded(label))
        line = _line(given, at, scope)
        unit = Serving.of(label, line, given, scope)
        yield StartingUnit(unit, _identity(label, line), given, at, number)


def _from_force(member: Member, command: str, scope: Scope) -> StartingUnit:
    line, at = member.line, member.places[-1]
    given: dict[str, Any] = {"id": line.id, "kind": line.kind, "command": command}
    given |= {"name": member.label, **_options(line)}
    design = line.unit.record if line.unit else None
    # A design that can state a Quality may do so later.
    if given.get("quality") == USUAL and not (design and "quality" in design.kind.fields):
        del given["quality"]
    stated = scope.record(design.key).values if design else {}
    if stated.get("morale") and "morale" not in given:
        given["morale"] = 0
    unit = Serving.of(member.label, line, {}, scope)
    return StartingUnit(unit, identity(member), given, at, member=member)


def _pair_with_force(roster: Roster) -> None:
    members = roster.fielded
    kept = {n: one.identity for n, one in enumerate(roster.units) if not one.is_removed}
    for number, place in pair(kept, dict(enumerate(map(identity, members)))).items():
        one, line = roster.units[number], members[place].line
        one.member = members[place]
        if isinstance(line, Fielded) and isinstance(own := one.unit.line, Fielded):
            # The card of a squad names the hero who leads it.
            hero = own.hero if own.kind == "vehicle" else line.hero
            one.unit.line, one.unit.hero = replace(own, hero=hero), hero


def _disagreements(
    roster: Roster, campaign: Record, force: Force, scope: Scope
) -> Iterator[Diagnostic]:
    if moved := roster.moved:
        yield _moved(moved, campaign, force)
        return
    paired = {one.member for one in roster.units}
    for member in roster.fielded:
        if member not in paired and member.line.id:
            given = _from_force(member, force.id, scope).given
            (entry,) = values_of([given], campaign.kind.fields["roster"])
            message = f"{member.label} did not set out in {campaign.name}, so it is not counted."
            hint = (
                "A new unit is bought in a battle's `requests`."
                f" If this one did set out, add `{entry}` to the campaign's `roster`."
            )
            yield _differs(message, _place(member, campaign, force), hint)
    for one in roster.units:
        if not one.member:
            message = f"{one.unit.label} is not in {force.name}, but is still in {campaign.name}."
            hint = (
                "A unit that is destroyed goes in a battle's `lost`, and stays in its force."
                " If this one never set out, delete it from the campaign's `roster`."
            )
            yield _differs(message, one.at, hint)
    changed = [(u, u.member) for u in roster.units if u.member]
    changed = [(u, member) for u, member in changed if identity(member).line != u.identity.line]
    if changed:
        yield _changed(changed, campaign, force, scope)


def _changed(
    changed: list[tuple[StartingUnit, Member]], campaign: Record, force: Force, scope: Scope
) -> Diagnostic:
    (one, member), others = changed[0], len(changed) - 1
    was, now = _options(_line(one.given, one.at, scope)), _options(member.line)
    what = ["design"] if identity(member).design != one.identity.design else []
    what = what or [name for name in {**was, **now} if was.get(name) != now.get(name)]
    message = f"{one.unit.label} has another {listed([labelled(name).lower() for name in what])}"
    message += f", and {counted(others, 'more unit')} changed too" if others else ""
    hint = (
        "To change a design from one battle on, use that battle's `refits`."
        " If it did set out like this, change it in the campaign's `roster` too."
    )
    message += f". {campaign.name} keeps {'them as they' if others else 'it as it'} set out."
    return _differs(message, _place(member, campaign, force), hint)


def _differs(message: str, at: Span, hint: str) -> Diagnostic:
    return Diagnostic("roster-differs", message, at, hint, "warning")


def _moved(moved: list[tuple[StartingUnit, Member]], campaign: Record, force: Force) -> Diagnostic:
    one, member = moved[0]
    was = f"{text(one.unit.label)} ({one.unit.name}) in the log of {campaign.name}"
    if one.member:
        message = f"The unit that is {was} is now {text(member.label)}."
    else:
        message = f"The unit that is {was} has gone, and another has its label."
    if others := len(moved) - 1:
        message += f" The labels of {counted(others, 'more unit')} have changed too."
    hint = (
        f"To keep each loss and hit with its unit, run `gkdsl campaign {campaign.id} --record`."
        f" Or put {force.name} back as it was."
    )
    at, also = _place(member, campaign, force), ((one.at, "as it set out"),)
    return Diagnostic(UNIT_MOVED, message, at, hint, also=also)


def _place(member: Member, campaign: Record, force: Force) -> Span:
    """Its own line, unless that is in the library or a pack, which the author cannot edit."""
    if force.record.layer.rank < campaign.layer.rank:
        return campaign.at("commands")
    source = force.record.span.source
    return next((at for at in reversed(member.places) if at.source is source), member.places[0])
