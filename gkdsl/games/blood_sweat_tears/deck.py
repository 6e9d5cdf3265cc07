"""Deals each unit its playing card: black for the Axis, and red for the Allies."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from gkdsl.games.interface import Scope
from gkdsl.model.language import N_, _
from gkdsl.model.record import Record
from gkdsl.model.shape import Key

Suit = Literal["spades", "clubs", "hearts", "diamonds"]
SUITS: dict[str, tuple[Suit, Suit]] = {
    "axis": ("spades", "clubs"),
    "allies": ("hearts", "diamonds"),
}
_IN_WORDS = {
    "spades": N_("{rank} of spades"),
    "clubs": N_("{rank} of clubs"),
    "hearts": N_("{rank} of hearts"),
    "diamonds": N_("{rank} of diamonds"),
}
RANKS = ("A", *map(str, range(2, 11)), "J", "Q", "K")
# A leader takes two of a side's cards.
MOST_SECTIONS = 2 * len(RANKS) - 2


@dataclass(frozen=True, slots=True)
class PlayingCard:
    """A unit's playing card. `deck` is 1 unless a side has more units than one pack has cards."""

    rank: str
    suit: Suit
    deck: int


def card_name(card: PlayingCard) -> str:
    name = _(_IN_WORDS[card.suit], rank=card.rank)
    return name + " " + _("(pack {deck})", deck=card.deck) if card.deck > 1 else name


def side_of(record: Record, scope: Scope) -> str | None:
    nation = record.text("nation")
    alliance = nation and scope.record(("nation", nation)).text("alliance")
    return next((side for side in (nation, alliance) if side in SUITS), None)


class Deal:
    """Deals to the project's platoons, then its sections that are in none, then the library's."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._hands: dict[Key, list[PlayingCard]] = {}
        self._left: dict[str, list[PlayingCard]] = defaultdict(list)
        self._decks: dict[str, int] = defaultdict(int)
        keys = [(kind, id_) for kind in ("platoon", "section") for id_ in scope.ids(kind)]
        own = [scope.record(key) for key in keys if scope.is_own(key)]
        self.in_a_platoon = {
            given["id"] for record in own for given in record.values.get("sections", ())
        }
        library = [scope.record(key) for key in keys if not scope.is_own(key)]
        for record in (*own, *library):
            if record.kind.name == "platoon":
                count = sum(given.get("count", 1) for given in record.entries("sections"))
                self._deal(record, True, min(count, MOST_SECTIONS))
            elif record.layer.is_project and record.id not in self.in_a_platoon:
                self._deal(record, False, 1)

    def hand(self, record: Record) -> list[PlayingCard]:
        """A platoon's is its leader's two cards, and then one for each section."""
        return self._hands.get(record.key, [])

    def _deal(self, record: Record, has_leader: bool, sections: int) -> None:
        if not (side := side_of(record, self._scope)):
            return
        pair = self._highest_pair(side) if has_leader else []
        if len(self._left[side]) < sections + 2 * has_leader or (has_leader and not pair):
            self._open_a_deck(side, record)
            pair = self._highest_pair(side) if has_leader else []
        left = [card for card in self._left[side] if card not in pair]
        self._hands[record.key], self._left[side] = pair + left[:sections], left[sections:]

    def _highest_pair(self, side: str) -> list[PlayingCard]:
        pairs = ([c for c in self._left[side] if c.rank == rank] for rank in reversed(RANKS))
        return next((pair for pair in pairs if len(pair) == 2), [])

    def _open_a_deck(self, side: str, record: Record) -> None:
        self._decks[side] = deck = self._decks[side] + 1
        # Rank by rank, so that the high ranks stay free in both suits for leaders.
        self._left[side] = [PlayingCard(rank, suit, deck) for rank in RANKS for suit in SUITS[side]]
        if deck == 2 and record.layer.is_project:
            message = f"One pack has no more cards for the {side.title()}, so a second starts here."
            hint = "Mark the second pack's cards, or build each game's platoons on their own."
            self._scope.problems.warn("second-deck", message, record.span, hint)
