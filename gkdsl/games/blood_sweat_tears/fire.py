"""The rules of fire that both the cards and the odds use."""

from typing import NamedTuple

from gkdsl.games.blood_sweat_tears.units import Base, Weapon
from gkdsl.games.interface import Scope
from gkdsl.model.wording import counted


class Frailty(NamedTuple):
    """How a base takes fire."""

    extra_dice: int = 0  # rolled besides one for each marker on it
    kills: int = 2  # that remove it

    @property
    def rule(self) -> str:
        removal = f"removed by {counted(self.kills, 'Kill')}."
        more = counted(self.extra_dice, "more die", "more dice")
        return (
            f"rolls {more} than it has fire markers, and is {removal}"
            if self.extra_dice
            else removal
        )


def frailty(base: str | None, scope: Scope) -> Frailty:
    weapon = scope.unit(("base", base), Base).weapon if base else None
    if weapon and scope.unit(("weapon", weapon), Weapon).template == "flamethrower":
        table = scope.rules.table("flamethrower")
        extra, kills = (table.cell("value", rule=rule) for rule in Frailty._fields)
        return Frailty(extra, max(1, kills))
    return Frailty()


def short_range(scope: Scope) -> int:
    return int(scope.rules.table("reach_of_short_range").cell("cm", rule="short"))
