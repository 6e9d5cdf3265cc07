"""Who has won a game."""

from collections.abc import Sequence
from typing import NamedTuple

from gkdsl.games.gear_krieg.playtest.player import Player
from gkdsl.model.playtest import SIDES

# A close game is still won by a side that has this many times the other's TV left.
_FAR_MORE = 1.5


class Victory(NamedTuple):
    objective_radius: int
    objective_value: float
    draw_margin: float

    def decide(self, players: Sequence[Player], objective: complex) -> tuple[int | None, str]:
        """The winner, or None for a draw, and the reason in words."""
        able = [player.can_fight for player in players]
        if not any(able):
            return None, "A draw: neither can fight on."
        if not all(able):
            side = able.index(True)
            return side, f"{SIDES[side]} wins: {SIDES[1 - side]} cannot fight on."
        shares = [player.share_left for player in players]
        holds = [player.is_within(self.objective_radius, objective) for player in players]
        holding = holds[0] - holds[1]
        lead = shares[0] - shares[1] + holding * self.objective_value
        winner = int(lead < 0) if lead and abs(lead) >= self.draw_margin else None
        left, why = [player.tv_left for player in players], ""
        if winner is None and max(left) >= _FAR_MORE * min(left):
            winner, why = left.index(max(left)), ", with far more left on the table"
        verdict = "A draw" if winner is None else f"{SIDES[winner]} wins{why}"
        holder = SIDES[holding < 0] if holding else "neither"
        return winner, (
            f"{verdict}: A has {shares[0]:.0%} of its TV left and B {shares[1]:.0%}, "
            f"and {holder} holds the objective."
        )
