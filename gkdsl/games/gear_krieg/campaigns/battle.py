"""A battle, as it is written. What it comes to is in its campaign."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from gkdsl.games.gear_krieg.campaigns.gap import Entry, entries_of
from gkdsl.games.gear_krieg.campaigns.replay import campaigns_by_battle, replay
from gkdsl.games.gear_krieg.scenarios.terms import term
from gkdsl.games.interface import Scope
from gkdsl.games.units import as_an_example, unit_fields
from gkdsl.model.numbers import Exact
from gkdsl.model.record import Parts, Record
from gkdsl.model.shape import ListShape
from gkdsl.model.unit import Unit
from gkdsl.model.wording import listed


@dataclass(frozen=True, slots=True)
class LogEntry:
    """An entry of one of a battle's lists. Its `subject` is a label, an id or a house rule."""

    field: str
    subject: str | None
    arguments: Mapping[str, str | bool | Exact | None]


class Battle(Unit):
    campaigns: tuple[str, ...]
    scenario: str | None
    holds_field: str | None
    short_gap: bool
    year: int | None
    theater: str | None
    log: tuple[LogEntry, ...]


def build_battle(record: Record, scope: Scope) -> Battle:
    campaigns = scope.once(campaigns_by_battle).get(record.id, [])
    for id_ in campaigns:
        # Its mistakes can be seen only there.
        scope.once(replay, id_)
    if not campaigns and record.layer.is_project:
        message = f"{record.name} is in no campaign, so it counts for nothing yet."
        hint = f"Add `{record.id}` to a campaign's `battles`."
        scope.problems.warn("no-campaign", message, record.span, hint)
    own = [scope.record(("campaign", id_)) for id_ in campaigns if scope.is_own(("campaign", id_))]
    if len(own) > 1 and record.layer.is_project:
        names = listed([one.name for one in own])
        message = f"{record.name} is in {names}, so a roll or a result in it changes them all."
        hint = "Give each campaign battles of its own."
        scope.problems.warn("duplicate-entry", message, record.span, hint)
    for name, entry in _entries(record):
        if not entry.is_whole and name not in record.faulty:
            message = "This has a `?`, so it counts for nothing yet."
            scope.problems.warn("not-counted", message, entry.at)
    with as_an_example(record, scope):
        theater = term(record, "theater", scope)
    return Battle(
        **unit_fields(record),
        campaigns=tuple(campaigns),
        scenario=record.text("scenario"),
        holds_field=record.text("holds_field"),
        short_gap=record.switch("short_gap"),
        year=record.whole("year"),
        theater=theater,
        log=tuple(_exported(name, entry.given) for name, entry in _entries(record)),
    )


def _entries(record: Record) -> Iterator[tuple[str, Entry]]:
    lists = (name for name, shape in record.kind.fields.items() if isinstance(shape, ListShape))
    return ((name, entry) for name in lists for entry in entries_of(record, name))


def _exported(name: str, given: Parts) -> LogEntry:
    parts = dict(given)
    subject = next(part for part in ("unit", "id", "rule") if part in parts)
    return LogEntry(name, parts.pop(subject), parts)
