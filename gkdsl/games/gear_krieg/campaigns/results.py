"""Puts a tracker's result into a battle: once, and beside the other Commands' entries."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from gkdsl.games.gear_krieg.campaigns.command import Command, Labels
from gkdsl.games.gear_krieg.campaigns.post_battle import BattleEntry, entries_of
from gkdsl.games.gear_krieg.campaigns.replay import Replay
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.events import GameResult, LogEdit, NewEntry
from gkdsl.model.record import Parts, Record
from gkdsl.model.wording import counted
from gkdsl.syntax.writer import text

_FIELDS = ("lost", "hits", "casualties", "ammunition")
_REPLACE = "If this result is the right one, take it in with `--replace`, or tick Replace."


def with_result(
    replay: Replay, before: Labels, battle: Record, result: GameResult, replace: bool
) -> tuple[list[LogEdit], str]:
    """`before` has the units as the battle began, since a refit may follow it."""
    command = next((one for one in replay.commands if one.id == result.army), None)
    if not command:
        message = f"This is a result of `{result.army}`, which is not a Command of this campaign."
        raise DiagnosticError("wrong-result", message, result.place)
    labels, whose = replay.labels, f"the result of {command.name}"
    new = [*_labelled(result, command, labels)]
    _check_designs(result, command, before)
    old = [*_entries_of(command, battle, labels)]
    if not (new or (old and replace)):
        return [], f"{command.name} lost and used nothing, so there is nothing to take in."
    meaning = Counter(_meaning(field, given, labels) for field, given in new)
    for other in (battle, *(one.record for one in replay.fought)):
        there = _entries_of(command, other, labels)
        if meaning != Counter(_meaning(one.field, one.given, labels) for one in there):
            continue
        if other.key == battle.key:
            return [], f"{battle.name} already has {whose}."
        if not (result.names_its_battle or replace):
            message = f"{other.name} already has this same result of {command.name}."
            raise DiagnosticError("result-exists", message, result.place, _REPLACE)
    if old and not replace:
        message = f"{battle.name} already has other losses, hits or ammunition for {command.name}."
        raise DiagnosticError("result-exists", message, result.place, _REPLACE)
    edits = []
    for field in _FIELDS:
        gone = {one.number for one in old if one.field == field}
        kept = [NewEntry(n) for n in range(len(battle.entries(field))) if n not in gone]
        added = [given["unit"] if field == "lost" else given for to, given in new if to == field]
        if gone or added:
            edits.append(LogEdit(battle, field, [*kept, *(NewEntry(None, one) for one in added)]))
    instead = f", in place of {len(old)}" if old else ""
    return (
        edits,
        f"Took {whose} into {battle.name}: {counted(len(new), 'entry', 'entries')}{instead}.",
    )


def _labelled(result: GameResult, command: Command, labels: Labels) -> Iterator[tuple[str, Parts]]:
    """Its entries, each with the label that the campaign knows its unit by."""
    for field, values in result.entries.items():
        for value in values:
            given: dict[str, Any] = value if isinstance(value, dict) else {"unit": value}
            named = labels.get(f"{command.id}, {given.get('unit')}")
            if field not in _FIELDS or not named:
                message = (
                    f"{command.name} has no unit {text(str(given.get('unit')))} for `{field}`."
                )
                hint = "If you have renamed it since the game, change the name back for now."
                raise DiagnosticError("wrong-result", message, result.place, hint)
            yield field, given | {"unit": labels.shortest(command, named.label)}


def _check_designs(result: GameResult, command: Command, labels: Labels) -> None:
    values = (value for values in result.entries.values() for value in values)
    units = dict.fromkeys(one["unit"] if isinstance(one, dict) else one for one in values)
    for label, played in zip(units, result.designs, strict=False):
        named = labels.get(f"{command.id}, {label}")
        if named and (now := named.units[0].id) != played:
            message = f"{text(label)} was a `{played}` in the game, but is a `{now}` in the battle."
            hint = "If you have changed the force since the game, change it back for now."
            raise DiagnosticError("wrong-result", message, result.place, hint)


def _entries_of(command: Command, battle: Record, labels: Labels) -> Iterator[BattleEntry]:
    for entry in (entry for field in _FIELDS for entry in entries_of(battle, field)):
        named = labels.get(entry.given.get("unit") or "")
        if named and named.command.id == command.id:
            yield entry


def _meaning(field: str, given: Parts, labels: Labels) -> object:
    """An entry, whichever way its label is written, and without what is recorded later."""
    named = labels.get(given["unit"])
    parts = {name: value for name, value in given.items() if name not in ("unit", "paid")}
    return field, named and named.label, frozenset(parts.items())
