"""A campaign's record: the house rules that each battle was played under, and its missing parts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.post_battle import PostBattle
from gkdsl.games.gear_krieg.campaigns.roster import has_a_roster
from gkdsl.games.interface import Scope
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.events import NOT_RECORDED, LogEdit, NewEntry
from gkdsl.model.hints import Action, did_you_mean
from gkdsl.model.record import Record
from gkdsl.model.span import Span
from gkdsl.model.wording import quoted
from gkdsl.rules.rulebook import Rulebook, bundled_table
from gkdsl.rules.table import Column, Table
from gkdsl.schema import bundle

_TABLES = ("campaign_experience", "campaign_reinforcements", "campaign_shortage")
_MOST_ROWS = 100
_RECORD_AGAIN = "Delete `house_rules`, and record the battle again."


def changed_rules(rules: Rulebook) -> dict[str, Any]:
    """Each figure of the campaign rules that is not the bundled one, by its name."""
    usual = dict(_figures(Rulebook(rules.game, {}, {})))
    return {name: value for name, value in _figures(rules) if value != usual.get(name)}


def _figures(rules: Rulebook) -> Iterator[tuple[str, Any]]:
    major_win = rules.coefficients("scenario")["major_win"]
    for one in (*rules.coefficients("campaign").values(), major_win):
        yield one.name, one.value
    for table in map(rules.table, _TABLES):
        yield f"{table.id}.rows", len(table.rows)
        for number, row in enumerate(table.rows, 1):
            for column in bundled_table(rules.game, table.id).columns:
                cell = row[column.name]
                word = {True: "yes", False: "no"}[cell] if isinstance(cell, bool) else cell
                yield f"{table.id}.{number}.{column.name}", word


def rules_of_battle(battle: Record, scope: Scope) -> Rulebook:
    """The rules that a battle was played under: today's, until it is recorded."""
    if "house_rules" not in battle:
        return scope.rules
    rules = Rulebook(scope.rules.game, {}, {})
    # A table's length comes first, so that any further rows are there to fill.
    lines = battle.lines("house_rules")
    for given, at in sorted(lines, key=lambda line: ".rows" not in str(line[0]["rule"])):
        if given["rule"] and given["value"] is not None:
            with scope.problems.catching():
                rules = _with_figure(rules, given["rule"], given["value"], at)
    return rules


def _with_figure(rules: Rulebook, name: str, value: Any, at: Span) -> Rulebook:
    if name not in (known := dict(_figures(rules))):
        hint = did_you_mean(name, known, _RECORD_AGAIN)
        raise DiagnosticError("unknown-id", f"There is no campaign rule {quoted(name)}.", at, hint)
    first, second, *column = name.split(".")
    if first in _TABLES:
        table = _with_cell(rules.table(first), second, column, value, at)
        return Rulebook(rules.game, rules.house_rules, {**rules.own_tables, first: table})
    schema = bundle.load(f"{rules.game}/house_rules")["properties"][first]["properties"][second]
    _check(value, schema, at)
    group = {**rules.house_rules.get(first, {}), second: value}
    return Rulebook(rules.game, {**rules.house_rules, first: group}, rules.own_tables)


def _with_cell(table: Table, row: str, column: list[str], value: Any, at: Span) -> Table:
    rows = list(table.rows)
    if not column:
        _check(value, {"type": "integer", "minimum": 1, "maximum": _MOST_ROWS}, at)
        return table._replace(rows=tuple((rows + rows[-1:] * value)[:value]))
    (target,) = (one for one in table.columns if one.name == column[0])
    _check(value, _schema_of(target), at)
    cell = value == "yes" if target.type == "flag" else value
    rows[int(row) - 1] = {**rows[int(row) - 1], target.name: cell}
    return table._replace(rows=tuple(rows))


def _schema_of(column: Column) -> Mapping[str, Any]:
    if column.type == "flag":
        return {"enum": ["yes", "no"]}
    return {"type": "string" if column.type == "text" else "integer", **column.allows}


def _check(value: Any, schema: Mapping[str, Any], at: Span) -> None:
    from jsonschema import Draft202012Validator

    plain = value if isinstance(value, (str, int)) else float(value)
    if not Draft202012Validator(dict(schema)).is_valid(plain):
        raise DiagnosticError("bad-value", "That rule cannot have this value.", at, _RECORD_AGAIN)


def with_changes(record: Record, field: str, changes: Mapping[int, Any]) -> LogEdit:
    """An edit of some entries of a list, by number. A list replaces one entry by several."""
    entries = []
    for number in range(len(record.entries(field))):
        if isinstance(change := changes.get(number), list):
            entries += [NewEntry(None, value) for value in change]
        else:
            entries.append(NewEntry(number, change))
    return LogEdit(record, field, entries)


def campaign_edits(campaign: Record, commands: Sequence[Command]) -> list[LogEdit]:
    """The edits that record the starting roster. Call it before any battle is applied."""
    added, completed, totals = [], {}, {}
    numbers = {given["id"]: n for n, given in enumerate(campaign.entries("commands"))}
    for command in commands:
        roster = command.roster
        if not all(one.unit.id for one in roster.units):
            continue  # a `?` in its force has yet to become a unit
        for one in roster.units:
            missing = {k: v for k, v in one.unit.to_record().items() if k not in one.given}
            if one.number is None:
                added.append(NewEntry(None, {**one.given, **missing}))
            elif missing:
                completed[one.number] = missing
        number = numbers[command.id]
        is_new = not roster.is_recorded and "paid" not in campaign.entries("commands")[number]
        if is_new and command.starting_tv not in (None, roster.tv):
            totals[number] = {"paid": command.starting_tv}
    edits = [with_changes(campaign, "commands", totals)] if totals else []
    if added or completed:
        kept = with_changes(campaign, "roster", completed).entries if has_a_roster(campaign) else []
        edits.append(LogEdit(campaign, "roster", [*kept, *added]))
    return edits


def battle_edits(battle: PostBattle) -> Iterator[LogEdit]:
    """The edits that record a battle that has been played."""
    by_field: dict[str, dict[int, Any]] = {}
    for (field, number), change in {**battle.unrecorded_parts, **battle.unrecorded_units}.items():
        by_field.setdefault(field, {})[number] = change
    for field, changes in by_field.items():
        yield with_changes(battle.record, field, changes)
    if "house_rules" not in battle.record:
        rules = changed_rules(battle.rules).items()
        entries = [NewEntry(None, {"rule": name, "value": value}) for name, value in rules]
        yield LogEdit(battle.record, "house_rules", entries)


def warn_if_unrecorded(campaign: Record, edits: Sequence[LogEdit], scope: Scope) -> None:
    first = next((edit.record for edit in edits if edit.record.layer.is_project), None)
    if first and campaign.layer.is_project:
        message = (
            f"{first.name} is not fully recorded, so a change to a price, a house rule or a force"
            " could change its past."
        )
        hint = Action("record_campaign", campaign.id)
        scope.problems.warn(NOT_RECORDED, message, first.span, hint)
