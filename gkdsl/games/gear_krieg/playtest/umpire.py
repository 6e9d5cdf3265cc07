"""The dice and the log of one game."""

from random import Random

from gkdsl.games.gear_krieg.combat import dice
from gkdsl.games.gear_krieg.combat.dice import Roll
from gkdsl.games.gear_krieg.playtest.battlefield import Battlefield
from gkdsl.model.numbers import signed
from gkdsl.model.playtest import LineOfFire


class Umpire:
    """What one game's rules all need: the table, the dice and, in a replay, the log."""

    def __init__(self, field: Battlefield, dice: Random, turns: int, keeps_a_log: bool) -> None:
        self.field, self.dice, self.random = field, dice, dice.random
        self.turn, self.turns = 0, turns
        self.is_logging = keeps_a_log
        self.log: list[str] = []
        self.fire: list[LineOfFire] = []

    def note(self, line: str) -> None:
        """Adds to the log. Where it is called often, ask `is_logging` first, to spare the words."""
        if self.is_logging:
            self.log.append(line)

    def test(self, who: object, what: str, roll: Roll, threshold: int) -> int | None:
        """A roll that must beat a threshold. Gives its margin, or None for a fumble."""
        faces, total = dice.throw(roll, self.random)
        if self.is_logging:
            verdict = "passes" if (total or 0) > threshold else "fails"
            self.log.append(
                f"{who} {what}: {thrown(faces, roll, total)} against {threshold}, {verdict}."
            )
        return total if total is None else total - threshold


def shown(place: complex) -> str:
    return f"({place.real:.1f}, {place.imag:.1f})"


def thrown(faces: list[int], roll: Roll, total: int | None) -> str:
    if not faces:
        return str(total)
    shown = f"[{' '.join(map(str, faces))}]"
    if total is None:
        return f"{shown}, a fumble"
    return f"{shown} {signed(roll.modifier)} = {total}" if roll.modifier else f"{shown} = {total}"
