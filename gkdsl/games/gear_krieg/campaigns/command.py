"""One player's Command, and how it stands against the others."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from gkdsl.games.gear_krieg.campaigns.roster import Roster
from gkdsl.games.gear_krieg.campaigns.serving import Serving
from gkdsl.games.gear_krieg.forces.force import Force
from gkdsl.model.cost import INTERNAL
from gkdsl.model.numbers import Exact, known_sum
from gkdsl.model.record import Parts


@dataclass(eq=False, slots=True)
class Command:
    """`id` is its force's. `tv` is at its units' present Quality, and `remaining_tv` as they came.

    `score` and `place` are as they would be if the campaign ended now.
    """

    id: str
    name: str
    player: str | None
    starting_tv: int | None
    extra_supplies: int
    supply_modifier: int
    recruitment_modifier: int
    units: list[Serving]
    force: Force = field(metadata=INTERNAL)
    roster: Roster = field(metadata=INTERNAL)  # as it set out
    status: Literal["active", "left", "gone"] = "active"
    place: int = 1
    score: Exact | None = None
    tv: int | None = None
    remaining_tv: int | None = None
    vp_earned: Exact = 0
    vp_spent: int = 0
    scenarios_won: int = 0
    failed_supply_rolls: int = 0
    spare_rolls_used: int = 0
    # Lost, and not yet replaced or struck off.
    men_lost: int = field(default=0, metadata=INTERNAL)
    # Requested units, which join after the next battle.
    awaited: list[Serving] = field(default_factory=list)

    @classmethod
    def of(cls, given: Parts, force: Force, roster: Roster) -> "Command":
        figures = (given.get(name) or 0 for name in ("extra_supplies", "supply", "recruitment"))
        extra, supply, recruitment = figures
        tv = given.get("paid", roster.tv if roster.is_recorded else force.tv.value)
        units = [one.unit for one in roster.units]
        heading = force.id, force.name, given.get("player"), tv
        return cls(*heading, extra, supply, recruitment, units, force, roster)

    @property
    def present(self) -> list[Serving]:
        return [unit for unit in self.units if not unit.lost_in]

    @property
    def vp_left(self) -> Exact:
        return self.vp_earned - self.vp_spent

    @property
    def paid(self) -> int | None:
        return known_sum([unit.worth(unit.paid) for unit in self.units])


def is_over(commands: Sequence[Command]) -> bool:
    """Because too few Commands are left. Players may also agree to stop."""
    return sum(one.status == "active" for one in commands) < min(2, len(commands))


def ranked(commands: Sequence[Command], percent_per_vp: int) -> list[Command]:
    """The leader first. A Command that is gone comes after any that is not."""
    for one in commands:
        for unit in (*one.units, *one.awaited):
            unit.tv = unit.worth(unit.line.each)
        one.tv, one.remaining_tv = known_sum([unit.tv for unit in one.units]), one.paid
        if one.starting_tv is not None and one.remaining_tv is not None:
            kept = 100 * min(one.remaining_tv, one.starting_tv) // (one.starting_tv or 1)
            one.score = one.vp_left + kept // percent_per_vp

    def rank(one: Command) -> tuple[bool, Exact, int, int]:
        """With any score unknown, the victory points alone can be compared."""
        score = one.vp_left if any(c.score is None for c in commands) else one.score or 0
        return one.status == "gone", -score, one.vp_spent, -one.scenarios_won

    for one in commands:
        one.place = 1 + sum(rank(other) < rank(one) for other in commands)
    return sorted(commands, key=rank)
