"""Everything that an emitter is given: one game's share of a build."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from gkdsl.games.interface import Game
from gkdsl.model.card import Card, Piece, Sheet
from gkdsl.model.layout import Layout
from gkdsl.model.shape import Kind
from gkdsl.model.unit import Unit
from gkdsl.workspace.catalog import Catalog

Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Job:
    game: Game
    scope: Catalog
    kinds: Mapping[str, Kind]
    units: Sequence[Unit]  # those that get cards
    included: Sequence[Unit]  # those, and every record that they refer to
    picked: bool  # whether the user named the units, so that an army list is printed in full
    project: str | None
    revision: int
    layout: Layout
    picture: Callable[[Unit], bytes]
    progress: Progress

    @property
    def title(self) -> str:
        return f"{self.game.title}: {self.project}" if self.project else self.game.title

    @cached_property
    def _printed(self) -> tuple[list[Sheet], list[tuple[Unit, Card]]]:
        sheets: list[Sheet] = []
        cards: list[tuple[Unit, Card]] = []
        for unit in self.units:
            if self.picked and (army := self.game.fielded(unit, self.scope, self.layout.distances)):
                sheets.append(army[0])
                cards += army[1]
            else:
                own = self.scope.cards(unit, self.layout.distances)
                cards += [(unit, card) for card in own]
        return sheets, cards

    @property
    def sheets(self) -> list[Sheet]:
        return self._printed[0]

    @cached_property
    def cards(self) -> list[tuple[Unit, Card]]:
        """Each with an id that no other has, since files are named by it."""
        kinds = Counter(id_ for id_, _ in {(card.id, unit.kind) for unit, card in self._printed[1]})
        seen: Counter[str] = Counter()
        cards = []
        for unit, card in self._printed[1]:
            id_ = f"{card.id}-{unit.kind}" if kinds[card.id] > 1 else card.id
            seen[id_] += 1
            id_ = f"{id_}-copy{seen[id_]}" if seen[id_] > 1 else id_
            cards.append((unit, card._replace(id=id_, image=self.picture(unit))))
        return cards

    @cached_property
    def pieces(self) -> list[Piece]:
        """For a whole project or an army list, but not for a few picked cards."""
        is_for_play = self.sheets if self.picked else self.cards
        return self.game.pieces(self.units, self.scope) if is_for_play else []

    def nothing_for(self, output: str) -> dict[str, bytes]:
        message = f"{self.game.title} has nothing here for the format `{output}`."
        self.scope.problems.note("nothing-to-write", message)
        return {}
