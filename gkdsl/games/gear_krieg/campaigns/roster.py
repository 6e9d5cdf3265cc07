"""A Command's starting units: from the campaign's `roster`, or else from its force.

A recorded roster overrides the force. The force then gives only the units' order and their
formations, and must agree with it on their labels.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import partial
from typing import Any, NamedTuple

from gkdsl.games.gear_krieg.campaigns.units import CampaignUnit
from gkdsl.games.gear_krieg.forces.fielding import Fielded, WrittenLine
from gkdsl.games.gear_krieg.forces.force import Force
from gkdsl.games.gear_krieg.forces.labels import ForceMember, everyone, folded, order_of_battle
from gkdsl.games.gear_krieg.forces.support import Purchase, priced_line
from gkdsl.games.gear_krieg.parts.quality import USUAL
from gkdsl.games.interface import Scope
from gkdsl.model.diagnostic import Diagnostic, DiagnosticList
from gkdsl.model.events import UNIT_MOVED
from gkdsl.model.hints import Action, source_advice
from gkdsl.model.numbers import known_sum
from gkdsl.model.record import Parts, Record
from gkdsl.model.span import Span
from gkdsl.model.wording import counted, labelled, listed
from gkdsl.schema.source_text import values_source
from gkdsl.syntax.writer import text


class UnitIdentity(NamedTuple):
    """All that tells one unit of a force from another."""

    label: str
    design: Hashable
    options: Hashable
    is_named: bool = False  # its label is its author's choice, and not its place
    series: Hashable = None  # the line that names it and others, by counting up

    @property
    def formation(self) -> str:
        """The formation in a label that is made from the unit's place, such as `Platoon #2`."""
        return self.label.partition(" #")[0] if " #" in self.label else ""

    @property
    def line(self) -> Hashable:
        return self.design, self.options


def pair(old: Mapping[int, UnitIdentity], new: Mapping[int, UnitIdentity]) -> dict[int, int]:
    """The new unit that each old one has become, by their keys. One that has gone has none.

    A label is trusted unless another reading keeps more units as they were.
    """
    by_label = _Pairs(old, new)
    by_label.match(lambda one: folded(one.label))
    if by_label.score == 2 * len(old):
        return by_label.found
    by_line = _Pairs(old, new)
    named = _trusted_names(old.values(), new.values())
    by_line.match(lambda one: folded(one.label) if folded(one.label) in named else None)
    by_line.set_newcomers_aside()
    # Each copy of a platoon has the same lines, so a unit is looked for in its own first.
    for formation in dict.fromkeys(one.formation for one in old.values() if one.formation):
        by_line.match_runs(formation)
    by_line.match(lambda one: (one.formation, one.line) if one.formation else None)
    by_line.match_runs()
    by_line.match(lambda one: one.line)
    by_line.match(lambda one: (folded(one.label), one.design))
    by_line.match(lambda one: one.design)
    by_line.match(lambda one: folded(one.label))
    return by_line.found if by_line.score > by_label.score else by_label.found


def _trusted_names(old: Collection[UnitIdentity], new: Collection[UnitIdentity]) -> set[str]:
    """The names that still mean the same unit: not those of a series that is renumbered."""
    known = {folded(one.label) for one in old}
    before, after = (Counter(one.line for one in side) for side in (old, new))
    added = (one for one in new if one.series and folded(one.label) not in known)
    renumbered = {one.series for one in added if before[one.line] == after[one.line]}
    return {folded(one.label) for one in new if one.is_named and one.series not in renumbered}


class _Pairs:
    def __init__(self, old: Mapping[int, UnitIdentity], new: Mapping[int, UnitIdentity]) -> None:
        self._old, self._new = dict(old), dict(new)  # those still without a partner
        self.found: dict[int, int] = {}
        self.score = 0

    def _add(self, first: int, second: int) -> None:
        old, new = self._old.pop(first), self._new.pop(second)
        self.found[first] = second
        self.score += (old.design == new.design) + (old.line == new.line)

    def match(self, key: Callable[[UnitIdentity], Hashable]) -> None:
        """Pairs those with the same key, in order. None is no key."""
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for number, one in self._new.items():
            waiting[key(one)].append(number)
        waiting.pop(None, None)
        for number, one in list(self._old.items()):
            if alike := waiting.get(key(one)):
                self._add(number, alike.popleft())

    def set_newcomers_aside(self) -> None:
        """Drops the added units: where there are now more of one kind, those with new names."""
        surplus = Counter(one.line for one in self._new.values())
        surplus.subtract(one.line for one in self._old.values())
        designs = Counter(one.design for one in self._new.values())
        designs.subtract(one.design for one in self._old.values())
        for number, one in reversed([*self._new.items()]):
            if one.is_named and surplus[one.line] > 0 and designs[one.design] > 0:
                surplus[one.line] -= 1
                designs[one.design] -= 1
                del self._new[number]

    def match_runs(self, formation: str | None = None) -> None:
        """Pairs runs of equal lines, so that a unit is known by its neighbours."""
        sides = [
            {n: one.line for n, one in side.items() if formation in (None, one.formation)}
            for side in (self._old, self._new)
        ]
        old, new = map(list, sides)
        for first, second in _runs(*([*side.values()] for side in sides)):
            self._add(old[first], new[second])


def _runs(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    shortest = min(len(old), len(new))
    same = next((n for n in range(shortest) if old[n] != new[n]), shortest)
    yield from ((n, n) for n in range(same))
    for first, second, size in SequenceMatcher(None, old[same:], new[same:]).get_matching_blocks():
        yield from ((same + first + n, same + second + n) for n in range(size))


@dataclass(eq=False, slots=True)
class StartingUnit:
    """One unit that a Command had at the start of the campaign."""

    unit: CampaignUnit
    identity: UnitIdentity
    given: Parts  # its entry in the roster, or the one that it would have
    at: Span
    number: int | None = None  # of that entry, if it has one
    member: ForceMember | None = None  # in the force as it is now

    @property
    def is_removed(self) -> bool:
        return bool(self.given.get("removed"))


@dataclass(eq=False, slots=True)
class StartingRoster:
    units: list[StartingUnit]
    members: list[ForceMember]  # of the force as it is now
    tv: int | None  # the sum of what was paid
    is_recorded: bool
    force_has_errors: bool

    @property
    def fielded(self) -> list[ForceMember]:
        """The force's units and support, without its formations."""
        return [member for member in everyone(self.members) if not member.is_formation]

    @property
    def moved(self) -> list[tuple[StartingUnit, ForceMember]]:
        """Each unit whose label is now another's, or that now has another, with that member."""
        by_label = {folded(member.label): member for member in self.fielded}
        found = []
        for one in self.units:
            holder = by_label.get(folded(one.unit.label))
            if (member := one.member or holder) and holder is not one.member:
                found.append((one, member))
        return found

    def formations(self) -> Iterator[tuple[str, list[CampaignUnit]]]:
        """Each formation's label, with its units."""
        by_member = {one.member: one.unit for one in self.units}
        for formation in (member for member in everyone(self.members) if member.is_formation):
            inside = everyone(formation.members)
            yield formation.label, [by_member[member] for member in inside if member in by_member]


def has_a_roster(campaign: Record) -> bool:
    """Whether it has a recorded roster. A variant of the library's example does not inherit one."""
    owner = campaign.set_by("roster")
    return bool(owner and owner.layer.is_library == campaign.layer.is_library)


def read_roster(campaign: Record, id_: str, scope: Scope) -> tuple[Force, StartingRoster]:
    with scope.problems.collecting(found := DiagnosticList()):
        force = scope.unit(("force", id_), Force)
    scope.problems.extend(found.all)
    has_errors = any(one.severity == "error" for one in found.all)
    units = list(_recorded(campaign, id_, scope)) if has_a_roster(campaign) else []
    roster = StartingRoster(units, order_of_battle(force), None, bool(units), has_errors)
    if roster.is_recorded:
        _pair_with_force(roster)
        if not has_errors and "roster" not in campaign.faulty:
            _check_agrees(roster, campaign, force, scope)
    else:
        roster.units = [_from_force(member, id_, scope) for member in roster.fielded]
    roster.tv = known_sum([one.unit.value_at(one.unit.paid) for one in roster.units])
    return force, roster


def identity(member: ForceMember) -> UnitIdentity:
    *outer, step = member.path
    series = (*outer, step._replace(copy=0)) if member.name and member.full_line.count > 1 else None
    return _identity(member.label, member.line)._replace(is_named=bool(member.name), series=series)


def _identity(label: str, line: Fielded | Purchase) -> UnitIdentity:
    return UnitIdentity(label, (line.kind, line.id), repr(_options(line)))


def _options(line: Fielded | Purchase) -> dict[str, Any]:
    """The options of a line, as its source gives them. A hero on foot is a unit of his own."""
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
    of_the_line = {name: value for name, value in given.items() if name not in own}
    return priced_line(WrittenLine(of_the_line, None, at), scope)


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
        unit = CampaignUnit.of(label, line, given, scope)
        yield StartingUnit(unit, _identity(label, line), given, at, number)


def _from_force(member: ForceMember, command: str, scope: Scope) -> StartingUnit:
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
    unit = CampaignUnit.of(member.label, line, {}, scope)
    return StartingUnit(unit, identity(member), given, at, member=member)


def _pair_with_force(roster: StartingRoster) -> None:
    members = roster.fielded
    kept = {n: one.identity for n, one in enumerate(roster.units) if not one.is_removed}
    for number, place in pair(kept, dict(enumerate(map(identity, members)))).items():
        one, line = roster.units[number], members[place].line
        one.member = members[place]
        if isinstance(line, Fielded) and isinstance(own := one.unit.line, Fielded):
            # The card of a squad names the hero who leads it.
            hero = own.hero if own.kind == "vehicle" else line.hero
            one.unit.line, one.unit.hero = replace(own, hero=hero), hero


def _check_agrees(roster: StartingRoster, campaign: Record, force: Force, scope: Scope) -> None:
    if roster.moved:
        scope.problems.add(_moved(roster, campaign, force))
        return
    warn = partial(scope.problems.warn, "roster-differs")
    paired = {one.member for one in roster.units}
    for member in roster.fielded:
        if member not in paired and member.line.id:
            given = _from_force(member, force.id, scope).given
            (entry,) = values_source([given], campaign.kind.fields["roster"])
            message = f"{member.label} did not start in {campaign.name}, so it is not counted."
            add = "If this one was there at the start, add {} to the campaign's `roster`."
            how = source_advice(add.format(f"`{entry}`"), on_a_form=add.format("it"))
            hint = "A new unit is bought in a battle's `requests`.", how
            warn(message, _place(member, campaign, force), hint)
    for one in roster.units:
        if not one.member:
            message = f"{one.unit.label} is not in {force.name}, but is still in {campaign.name}."
            advice = (
                "A unit that is destroyed goes in a battle's `lost`, and stays in its force."
                " If this one was never in the campaign, delete it from the campaign's `roster`."
            )
            warn(message, one.at, advice)
    pairs = [(one, one.member) for one in roster.units if one.member]
    if changed := [(one, now) for one, now in pairs if identity(now).line != one.identity.line]:
        (one, member), others = changed[0], len(changed) - 1
        message = f"{one.unit.label} has another {_what_differs(one, member, scope)}"
        message += f", and {counted(others, 'more unit')} changed too" if others else ""
        message += f". {campaign.name} keeps {'them as they' if others else 'it as it'} started."
        advice = (
            "To change a design from one battle on, use that battle's `refits`."
            " If it really started like this, change it in the campaign's `roster` too."
        )
        warn(message, _place(member, campaign, force), advice)


def _what_differs(one: StartingUnit, member: ForceMember, scope: Scope) -> str:
    if identity(member).design != one.identity.design:
        return "design"
    was, now = _options(_line(one.given, one.at, scope)), _options(member.line)
    return listed(labelled(name).lower() for name in was | now if was.get(name) != now.get(name))


def _moved(roster: StartingRoster, campaign: Record, force: Force) -> Diagnostic:
    (one, member), *others = roster.moved
    was = f"{text(one.unit.label)} ({one.unit.name}) in the log of {campaign.name}"
    if one.member:
        message = f"The unit that is {was} is now {text(member.label)}."
    else:
        message = f"The unit that is {was} has gone, and another has its label."
    if others:
        message += f" The labels of {counted(len(others), 'more unit')} have changed too."
    hint = (
        "Recording the campaign keeps each loss and hit with its unit.",
        Action("record_campaign", campaign.id),
        f"Or put {force.name} back as it was.",
    )
    at, also = _place(member, campaign, force), ((one.at, "as it started"),)
    return Diagnostic(UNIT_MOVED, message, at, hint, also=also)


def _place(member: ForceMember, campaign: Record, force: Force) -> Span:
    """Where to report a member: its own line, unless that is in the library or a pack."""
    if force.record.layer.rank < campaign.layer.rank:
        return campaign.at("commands")
    source = force.record.span.source
    return next((at for at in reversed(member.places) if at.source is source), member.places[0])
