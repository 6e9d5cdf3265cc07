"""Keeps each entry of a campaign's log with its unit, when a force or an entry is edited."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, count

from gkdsl.games.gear_krieg.campaigns.command import Command, LabelMatch, Labels
from gkdsl.games.gear_krieg.campaigns.post_battle import BattleEntry, all_entries
from gkdsl.games.gear_krieg.campaigns.recording import with_changes
from gkdsl.games.gear_krieg.campaigns.replay import Replay, replay, replay_until
from gkdsl.games.gear_krieg.campaigns.results import with_result
from gkdsl.games.gear_krieg.campaigns.roster import StartingRoster, StartingUnit, identity, pair
from gkdsl.games.gear_krieg.campaigns.units import CampaignUnit
from gkdsl.games.gear_krieg.forces.labels import ForceMember, PathStep, everyone, folded
from gkdsl.games.interface import Scope
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.events import GameResult, ListChange, Log, LogEdit, NewEntry
from gkdsl.model.record import Parts, Record
from gkdsl.model.shape import ItemShape, Key, Kind, ListShape, Shape, TextShape
from gkdsl.syntax.writer import text

# For each list of a battle: the parts that say what an entry is for, and those recorded from them.
_RECORDED = {
    "ammunition": (("unit",), ("weapon",)),
    "casualties": (("unit",), ("paid",)),
    "replacements": (("unit",), ("rookie_tv",)),
    "recruits": (("id",), ("paid", "men")),
    "reinforcements": (("id", "roll"), ("paid", "men")),
    "heroes": (("unit", "hero"), ("paid",)),
    "requests": (("id", "quality"), ("paid", "men", "needs")),
    "refits": (("id", "unit"), ("paid", "men")),
    "roster": (("id",), ("paid", "men")),
}
_REMOVED = re.compile(r" \(removed( [0-9]+)?\)$")
# Each starting unit, with the member of the force that it now is.
_Placing = dict[StartingUnit, ForceMember | None]


def own_logs(scope: Scope) -> list[Log]:
    keys = (("campaign", id_) for id_ in scope.ids("campaign"))
    return [CampaignLog(scope.record(key), scope) for key in keys if scope.is_own(key)]


class CampaignLog:
    """Gear Krieg's `Log`: a campaign, its battles, and their replay."""

    def __init__(self, record: Record, scope: Scope) -> None:
        ids = [entry["id"] for entry in record.entries("battles") if entry["id"]]
        self.record, self._scope = record, scope
        self.battles = [scope.record(("battle", id_)) for id_ in ids]
        self.replay = scope.once(replay, record.id)

    @property
    def key(self) -> Key:
        return self.record.key

    @property
    def has_begun(self) -> bool:
        return bool(self.replay.fought)

    def includes(self, key: Key) -> bool:
        return any(one.key == key for one in (self.record, *self.battles))

    def results(self) -> object:
        def fate(unit: CampaignUnit) -> object:
            men = [(man.dead, man.wounds) for man in unit.men]
            hits = [hit.damage for hit in unit.hits]
            return unit.paid, bool(unit.lost_in), men, hits, sorted(unit.fired.values())

        return [
            (one.score, one.vp_spent, sorted(repr(fate(unit)) for unit in one.units))
            for one in (self.replay.commands if self.has_begun else ())
        ]

    def unrecorded(self) -> list[LogEdit]:
        return self.replay.unrecorded

    def outdated(self, change: ListChange) -> list[LogEdit]:
        records = (self.record, *self.battles)
        record = next((one for one in records if one.key == change.record.key), None)
        if not record or change.field not in _RECORDED:
            return []
        subject, recorded = _RECORDED[change.field]
        old, changes = change.record.entries(change.field), {}
        pairs = zip(record.entries(change.field), change.origins, strict=False)
        for number, (new, origin) in enumerate(pairs):
            if origin is not None and any(new.get(p) != old[origin].get(p) for p in subject):
                changes[number] = dict.fromkeys(part for part in recorded if part in new)
        return [with_changes(record, change.field, changes)] if any(changes.values()) else []

    def battle_for(self, named: str | None, asked: Key, place: str) -> Record:
        own = {battle.id: battle for battle in self.battles if battle.layer.is_project}
        chosen = asked[1] if asked[0] == "battle" else named
        if not chosen:
            message = "This result does not say which battle it is from."
            hint = "Give it to the battle, and not to the campaign. Add the battle if need be."
        elif named not in (None, chosen):
            message = f"This is a result of the battle `{named}`, and not of `{chosen}`."
            hint = "Give it to that battle, or to its campaign."
        elif chosen not in own:
            message = f"{self.record.name} has no battle `{chosen}` that is this project's own."
            hint = "Is it another campaign's? If you have changed its id, change it back for now."
        else:
            return own[chosen]
        raise DiagnosticError("wrong-result", message, place, hint)

    def with_result(
        self, battle: Record, result: GameResult, replace: bool
    ) -> tuple[list[LogEdit], str]:
        before = self._scope.once(replay_until, self.record.id, battle.id)
        return with_result(self.replay, before.labels, battle, result, replace)

    def with_new_id(self, key: Key, new: str) -> list[LogEdit]:
        # A hit's `system` is a word and not a reference, so the resolver does not rename it.
        found = []
        for battle in self.battles if key[0] in ("weapon", "perk") else ():
            hits = enumerate(battle.entries("hits"))
            if changes := {n: {"system": new} for n, hit in hits if hit.get("system") == key[1]}:
                found.append(with_changes(battle, "hits", changes))
        return found

    def relabelled(self, before: Log, change: ListChange | None) -> list[LogEdit]:
        assert isinstance(before, CampaignLog)
        placings: dict[Command, _Placing] = {}
        commands = dict(self._commands_since(before))
        for old, new in commands.items():
            if new.roster.force_has_errors and not change:
                return []  # lines that cannot be read would seem to have gone
            if before is self:
                placings[old] = {one: one.member for one in old.roster.units}
            elif _layout(old) != _layout(new):
                placings[old] = _followed(old.roster, new.roster, change)
        if not placings:
            return []
        labels = {
            one.unit: label
            for old, placing in placings.items()
            for one, label in _new_labels(placing, old, commands[old]).items()
        }
        _check_are_free(placings, before.replay)
        index = Labels(_named_now(before.replay.labels, commands, labels))
        edits = self._renamed_entries(before.replay.labels, index)
        changes = {commands[old]: placing for old, placing in placings.items()}
        return [*edits, *self._renamed_roster(changes, labels)]

    def _mentions(self) -> Iterator[tuple[Record, BattleEntry, str]]:
        """Each label in its battles, with the battle and the entry that have it."""
        for battle in self.battles:
            for entry in all_entries(battle):
                if label := entry.given.get("unit"):
                    yield battle, entry, label

    def labels(self) -> list[str]:
        names = (str(given.get("name")) for given in self.record.entries("roster"))
        return [*names, *(label for *_, label in self._mentions())]

    def meanings(self) -> list[str]:
        rosters = (command.roster for command in self.replay.commands)
        lines = {one.unit: one.identity.line for roster in rosters for one in roster.units}

        def meaning(one: LabelMatch) -> object:
            if one.is_formation:
                return [unit.label for unit in one.units]
            return lines.get(one.units[0], one.units[0].id)

        return [repr((one.command.name, one.label, meaning(one))) for one in self.replay.labels.all]

    def fields_with_labels(self, kind: Kind) -> list[str]:
        if kind.name == "battle":
            return [name for name, shape in kind.fields.items() if _has_labels(shape)]
        return ["roster"] if kind.name == "campaign" else []

    def _commands_since(self, before: "CampaignLog") -> Iterator[tuple[Command, Command]]:
        """Each Command as it was and as it is. One may have had its id changed."""
        old, new = ({one.id: one for one in log.replay.commands} for log in (before, self))
        yield from ((old[id_], new[id_]) for id_ in old if id_ in new)
        gone, come = old.keys() - new.keys(), new.keys() - old.keys()
        if len(gone) == len(come) == 1:
            first, second = old[gone.pop()], new[come.pop()]
            if _lines(first.roster) == _lines(second.roster):
                yield first, second

    def _renamed_entries(self, old: Labels, new: Labels) -> list[LogEdit]:
        changes: defaultdict[tuple[Record, str], dict[int, object]] = defaultdict(dict)
        for battle, (_, _, field, number), written in self._mentions():
            if not (named := old.get(written)):
                continue
            if (still := new.get(written)) and set(still.units) == set(named.units):
                continue
            found = _written_now(named, new)
            if not isinstance(battle.entries(field)[number], dict):
                changes[battle, field][number] = found[0] if len(found) == 1 else found
            elif not named.is_formation:
                changes[battle, field][number] = {"unit": found[0]}
        return [with_changes(*place, found) for place, found in changes.items()]

    def _renamed_roster(
        self, placings: Mapping[Command, _Placing], labels: Mapping[CampaignUnit, str]
    ) -> Iterator[LogEdit]:
        """Edits the roster. Entries keep their force's order, which tells equal units apart."""
        entries = [NewEntry(number) for number in range(len(self.record.entries("roster")))]
        unchanged = list(entries)
        for command, placing in placings.items():
            if not command.roster.is_recorded:
                continue
            order = {member: place for place, member in enumerate(command.roster.fielded)}
            found = []
            for (old, member), now in zip(placing.items(), command.roster.units, strict=True):
                assert now.number is not None
                change = _changed(now.given, name=labels[old.unit], removed=not member or None)
                place = order[member] if member else len(order)
                found.append((place, now.number, NewEntry(now.number, change or None)))
            numbers = [number for _, number, _ in found]
            for number, (*_, entry) in zip(numbers, sorted(found), strict=True):
                entries[number] = entry
        if entries != unchanged:
            yield LogEdit(self.record, "roster", entries)


def _has_labels(shape: Shape) -> bool:
    entry = shape.entry if isinstance(shape, ListShape) else None
    return isinstance(entry, TextShape) or (isinstance(entry, ItemShape) and "unit" in entry.parts)


def _changed(given: Parts, **parts: object) -> dict[str, object]:
    return {name: value for name, value in parts.items() if (given.get(name) or None) != value}


def _lines(roster: StartingRoster) -> list[object]:
    return [identity(member).line for member in roster.fielded]


def _layout(command: Command) -> object:
    """All that decides the labels of a Command's units and formations."""
    members = [(identity(member), member.path) for member in command.roster.fielded]
    return command.id, command.name, members, [label for label, _ in command.roster.formations()]


def _followed(old: StartingRoster, new: StartingRoster, change: ListChange | None) -> _Placing:
    """Follows each unit from the force before an edit to the force after it."""
    if new.is_recorded and ((old.force_has_errors and not change) or old.moved):
        # The old force is no guide, so the roster is set against the new one.
        return {one: now.member for one, now in zip(old.units, new.units, strict=True)}
    before, after = old.fielded, new.fielded
    places = {member.path: number for number, member in enumerate(after)}
    known = {
        number: places.get(_path_after(member.path, change))
        for number, member in enumerate(before)
        if change and _is_edited(member, change)
    }
    unknown = {n: identity(member) for n, member in enumerate(before) if n not in known}
    free = {n: identity(member) for n, member in enumerate(after) if not _is_edited(member, change)}
    found = known | pair(unknown, free)
    now = {before[n]: after[place] for n, place in found.items() if place is not None}
    placing = {one: now.get(one.member) if one.member else None for one in old.units}
    if not (change and None in change.origins):
        taken = set(now.values())
        added = [member for member in after if member not in taken]
        placing |= _put_back(old, added, anywhere=not change)
    return placing


def _put_back(old: StartingRoster, added: list[ForceMember], anywhere: bool) -> _Placing:
    """Finds removed units that are back, because a count was raised or a line pasted again."""
    found: _Placing = {}
    for needs_its_label in (True, False) if anywhere else (True,):
        for one in (one for one in old.units if one.is_removed and one not in found):
            label = folded(_REMOVED.sub("", one.unit.label))
            alike = (member for member in added if identity(member).line == one.identity.line)
            fits = (m for m in alike if not needs_its_label or folded(m.label) == label)
            if member := next(fits, None):
                found[one] = member
                added.remove(member)
    return found


def _is_edited(member: ForceMember, change: ListChange | None) -> bool:
    """Whether the member is in the edited list, so that `change` says where it has gone."""
    if not change or change.record.kind.name != "force":
        return False
    lists = {(step.force, step.field) for step in member.path}
    return all(step.force for step in member.path) and (change.record.id, change.field) in lists


def _path_after(path: tuple[PathStep, ...], change: ListChange) -> tuple[PathStep, ...]:
    """A member's path after the edit. It is empty if its line has gone."""
    found = []
    for step in path:
        if (step.force, step.field) == (change.record.id, change.field):
            if step.line not in change.origins:
                return ()
            step = step._replace(line=change.origins.index(step.line))
        found.append(step)
    return tuple(found)


def _new_labels(placing: _Placing, old: Command, new: Command) -> dict[StartingUnit, str]:
    """Each unit's label. One that has left the force gets a label that no line can take."""
    taken = {folded(unit.label) for unit in old.units}
    taken |= {folded(member.label) for member in new.roster.fielded}
    found = {}
    for one, member in placing.items():
        if member or one.is_removed:
            found[one] = member.label if member else one.unit.label
            continue
        endings = chain(["removed"], (f"removed {number}" for number in count(2)))
        labels = (f"{one.unit.label} ({ending})" for ending in endings)
        found[one] = next(label for label in labels if folded(label) not in taken)
    return found


def _check_are_free(placings: Mapping[Command, _Placing], replay: Replay) -> None:
    """Raises if a new label is taken, since the entries of two units would then be merged."""
    in_a_force = {one.unit for command in replay.commands for one in command.roster.units}
    placed = [item for placing in placings.values() for item in placing.items()]
    in_a_force -= {one.unit for one, member in placed if one.is_removed and not member}
    others = (one for one in replay.labels.all if not one.is_formation)
    taken = {folded(one.label): one.units[0] for one in others if one.units[0] not in in_a_force}
    for _, member in placed:
        if member and (holder := taken.get(folded(member.label))):
            message = f"The campaign already has a {holder.name} called {text(holder.label)}."
            hint = "Choose another name."
            raise DiagnosticError("duplicate-entry", message, member.places[-1], hint)


def _named_now(
    old: Labels, commands: Mapping[Command, Command], labels: Mapping[CampaignUnit, str]
) -> Iterator[LabelMatch]:
    """The old units, under their new labels and in their new formations."""
    for one in old.all:
        if not one.is_formation:
            command = commands.get(one.command, one.command)
            yield LabelMatch(command, labels.get(one.units[0], one.label), one.units)
    for before, after in commands.items():
        by_label = {labels.get(one.unit, one.unit.label): one.unit for one in before.roster.units}
        for formation in (one for one in everyone(after.roster.members) if one.is_formation):
            inside = (member.label for member in everyone(formation.members))
            units = [by_label[label] for label in inside if label in by_label]
            yield LabelMatch(after, formation.label, units, is_formation=True)


def _written_now(named: LabelMatch, index: Labels) -> list[str]:
    """The labels that now mean the same units. A formation that is broken up becomes its units."""
    alike = (one for one in index.all if one.is_formation == named.is_formation)
    if same := next((one for one in alike if set(one.units) == set(named.units)), None):
        return [index.shortest(same.command, same.label)]
    units = (one for one in index.all if not one.is_formation and one.units[0] in named.units)
    return [index.shortest(one.command, one.label) for one in units if not one.units[0].lost_in]
