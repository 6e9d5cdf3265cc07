"""A campaign as it stands after the last battle that has been fought."""

from dataclasses import field

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.gap import DueRoll, Outcome
from gkdsl.games.gear_krieg.campaigns.replay import Replay, replay
from gkdsl.games.interface import Scope
from gkdsl.games.units import unit_fields
from gkdsl.model.cost import INTERNAL
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit


class Campaign(Unit):
    """`year` and `theater` are the present ones. `standings` has the leader first."""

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
        return self.record.whole("year")


def build_campaign(record: Record, scope: Scope) -> Campaign:
    found = scope.once(replay, record.id)
    return Campaign(
        **unit_fields(record),
        tv=record.whole("tv"),
        year=found.year,
        theater=found.theater,
        campaign_limits=record.switch("campaign_limits"),
        battles=tuple(entry["id"] for entry in record.entries("battles")),
        battles_fought=len(found.fought),
        standings=tuple(found.commands),
        rolls_due=tuple(due for gap in found.fought[-1:] for due in gap.due),
        outcomes=tuple(outcome for gap in found.fought for outcome in gap.outcomes),
        replay=found,
    )
