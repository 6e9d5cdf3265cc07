"""What a unit brings from earlier battles, for its card to have marked already."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field


@dataclass(slots=True)
class Wear:
    """It is for one card, which uses it up."""

    # By a track's name, or by `fired`, `ap`, `penalty` or `out` and a system's id.
    lost: Counter[Hashable] = field(default_factory=Counter)
    men: Sequence[int | None] = ()  # each one's wounds. None is dead.
    words: str = ""

    def take(self, name: Hashable, most: int | None = None) -> int:
        """Lines of one weapon share its marks, in the card's order."""
        taken = self.lost[name] if most is None else min(most, self.lost[name])
        self.lost[name] -= taken
        return taken

    def wounds(self, man: int, points: int) -> int:
        wounds = self.men[man] if man < len(self.men) else 0
        return points if wounds is None else wounds
