"""What a campaign's record still lacks, as edits of its lists."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gkdsl.games.gear_krieg.campaigns import house_rules
from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.gap import Gap
from gkdsl.games.gear_krieg.campaigns.roster import has_a_roster
from gkdsl.games.interface import Scope
from gkdsl.model.log_edit import NOT_RECORDED, LogEdit, NewEntry
from gkdsl.model.record import Record


def with_changes(record: Record, field: str, changes: Mapping[int, Any]) -> LogEdit:
    """`changes` are by the entry's number. A list stands for several entries in place of one."""
    entries = []
    for number in range(len(record.entries(field))):
        if isinstance(change := changes.get(number), list):
            entries += [NewEntry(None, value) for value in change]
        else:
            entries.append(NewEntry(number, change))
    return LogEdit(record, field, entries)


def campaign_edits(campaign: Record, commands: Sequence[Command]) -> list[LogEdit]:
    """For Commands that have not yet fought."""
    added, completed, totals = [], {}, {}
    numbers = {given["id"]: n for n, given in enumerate(campaign.entries("commands"))}
    for command in commands:
        roster = command.roster
        if not all(one.unit.id for one in roster.units):
            continue  # a `?` in its force has yet to become a unit
        for one in roster.units:
            lacking = {k: v for k, v in one.unit.to_record().items() if k not in one.given}
            if one.number is None:
                added.append(NewEntry(None, {**one.given, **lacking}))
            elif lacking:
                completed[one.number] = lacking
        is_new = (
            not roster.is_recorded
            and "paid" not in campaign.entries("commands")[numbers[command.id]]
        )
        if is_new and command.starting_tv not in (None, roster.tv):
            totals[numbers[command.id]] = {"paid": command.starting_tv}
    edits = [with_changes(campaign, "commands", totals)] if totals else []
    if added or completed:
        kept = with_changes(campaign, "roster", completed).entries if has_a_roster(campaign) else []
        edits.append(LogEdit(campaign, "roster", [*kept, *added]))
    return edits


def battle_edits(gap: Gap) -> Iterator[LogEdit]:
    """For a battle that has been played."""
    by_field: dict[str, dict[int, Any]] = {}
    for (field, number), change in {**gap.unrecorded_parts, **gap.unrecorded_units}.items():
        by_field.setdefault(field, {})[number] = change
    for field, changes in by_field.items():
        yield with_changes(gap.record, field, changes)
    if "house_rules" not in gap.record:
        rules = house_rules.changes(gap.rules).items()
        entries = [NewEntry(None, {"rule": name, "value": value}) for name, value in rules]
        yield LogEdit(gap.record, "house_rules", entries)


def warn_if_unrecorded(campaign: Record, edits: Sequence[LogEdit], scope: Scope) -> None:
    first = next((edit.record for edit in edits if edit.record.layer.is_project), None)
    if first and campaign.layer.is_project:
        message = (
            f"{first.name} is not fully recorded, so a change to a price, a house rule or a force"
            " could change its past."
        )
        hint = f"Run `gkdsl campaign {campaign.id} --record`."
        scope.problems.warn(NOT_RECORDED, message, first.span, hint)
