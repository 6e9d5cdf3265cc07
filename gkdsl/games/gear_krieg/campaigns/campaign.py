"""A campaign as it stands after its last battle, each battle as written, and the next roll."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from gkdsl.games.gear_krieg.campaigns import entry_choices
from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.post_battle import (
    BattleEntry,
    DueRoll,
    Outcome,
    PostBattle,
    all_entries,
)
from gkdsl.games.gear_krieg.campaigns.replay import Replay, campaigns_by_battle, replay
from gkdsl.games.gear_krieg.scenarios.tables import term
from gkdsl.games.interface import Scope
from gkdsl.games.units import as_an_example, unit_fields
from gkdsl.model.cost import INTERNAL
from gkdsl.model.events import Dice, RolledValue
from gkdsl.model.numbers import Exact
from gkdsl.model.record import Record
from gkdsl.model.unit import Question, Unit
from gkdsl.model.wording import listed


@dataclass(frozen=True, slots=True)
class LogEntry:
    """An entry of one of a battle's lists. Its `subject` is a label, an id or a house rule."""

    field: str
    subject: str | None
    arguments: Mapping[str, str | bool | Exact | None]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Battle(Unit):
    campaigns: tuple[str, ...]
    scenario: str | None
    holds_field: str | None
    short_gap: bool
    year: int | None
    theater: str | None
    log: tuple[LogEntry, ...]
    # As its first campaign replays it. One that is still to be fought is taken as the next.
    replayed: PostBattle | None = field(metadata=INTERNAL)

    @property
    def questions(self) -> Sequence[Question]:
        return self.replayed.questions if self.replayed else ()

    def allowed(self, field: str, part: str, head: str | None) -> Collection[str] | None:
        return entry_choices.allowed(self.replayed, field, part, head) if self.replayed else None


def build_battle(record: Record, scope: Scope) -> Battle:
    campaigns = scope.once(campaigns_by_battle).get(record.id, [])
    # Only a replay of its campaign finds its mistakes.
    replays = [scope.once(replay, id_) for id_ in campaigns]
    if not campaigns and record.layer.is_project:
        message = f"{record.name} is in no campaign, so it has no effect yet."
        hint = f"Add `{record.id}` to a campaign's `battles`."
        scope.problems.warn("no-campaign", message, record.span, hint)
    own = [scope.record(("campaign", id_)) for id_ in campaigns if scope.is_own(("campaign", id_))]
    if len(own) > 1 and record.layer.is_project:
        names = listed([one.name for one in own])
        message = f"{record.name} is in {names}, so a roll or a result in it changes them all."
        hint = "Give each campaign battles of its own."
        scope.problems.warn("duplicate-entry", message, record.span, hint)
    for entry in all_entries(record):
        if not entry.is_complete and entry.field not in record.faulty:
            message = "This entry has a `?`, so it has no effect yet."
            scope.problems.warn("not-counted", message, entry.at)
    with as_an_example(record, scope):
        theater = term(record, "theater", scope)
    return Battle(
        **unit_fields(record),
        campaigns=tuple(campaigns),
        scenario=record.text("scenario"),
        holds_field=record.text("holds_field"),
        short_gap=record.switch("short_gap"),
        year=record.integer("year"),
        theater=theater,
        log=tuple(map(_exported, all_entries(record))),
        replayed=_replayed(record, replays[0]) if replays else None,
    )


def _replayed(battle: Record, campaign: Replay) -> PostBattle | None:
    own = (one for one in campaign.fought if one.record.id == battle.id)
    return next(own, campaign.next_battle)


def _exported(entry: BattleEntry) -> LogEntry:
    parts = dict(entry.given)
    subject = next(part for part in ("unit", "id", "rule") if part in parts)
    return LogEntry(entry.field, parts.pop(subject), parts)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Campaign(Unit):
    """A campaign. `year` and `theater` are the present ones. `standings` has the leader first."""

    tv: int | None
    year: int | None
    theater: str | None
    campaign_limits: bool
    battles: tuple[str | None, ...]
    battles_fought: int
    standings: tuple[Command, ...]
    rolls_due: tuple[DueRoll, ...]
    outcomes: tuple[Outcome, ...]
    replay: Replay = field(metadata=INTERNAL)

    @property
    def first_year(self) -> int | None:
        return self.record.integer("year")

    @property
    def questions(self) -> Sequence[Question]:
        return self.replay.fought[-1].questions if self.replay.fought else ()

    def allowed(self, field: str, part: str, head: str | None) -> Collection[str] | None:
        return [one.id for one in self.standings] if part == "command" else None


def build_campaign(record: Record, scope: Scope) -> Campaign:
    found = scope.once(replay, record.id)
    return Campaign(
        **unit_fields(record),
        tv=record.integer("tv"),
        year=found.year,
        theater=found.theater,
        campaign_limits=record.switch("campaign_limits"),
        battles=tuple(entry["id"] for entry in record.entries("battles")),
        battles_fought=len(found.fought),
        standings=tuple(found.commands),
        rolls_due=tuple(due for battle in found.fought[-1:] for due in battle.due),
        outcomes=tuple(outcome for battle in found.fought for outcome in battle.outcomes),
        replay=found,
    )


def rolls(campaign: Campaign, dice: Dice) -> Iterator[RolledValue]:
    """The rolls that are due. Use only the first, since a later one may depend on it."""
    for due in (due for due in campaign.rolls_due if not due.lacks):
        battle = campaign.replay.fought[-1].record
        spot = due.field, len(battle.entries(due.field)) if due.index is None else due.index
        if due.among:
            label = due.among[dice.die(spot, len(due.among), within=battle.id) - 1]
            yield RolledValue(battle, due.field, label)
            continue
        thrown = [dice.die(spot, 6, number, battle.id) for number in range(due.dice)]
        roll = {"roll": max(thrown) + max(0, thrown.count(6) - 1)}
        head = {"unit": due.unit} if due.unit else {"id": due.command}
        entry = head | roll | ({"man": due.man} if due.man else {})
        yield RolledValue(battle, due.field, entry if due.index is None else roll, due.index)
