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
MOST_UNITS = 2 * len(RANKS) - 2
# The lists of a platoon or a company, each with the kind that it holds.
LISTS = {"platoons": "platoon", "sections": "section", "support": "section", "vehicles": "vehicle"}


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


def listed_keys(record: Record, field: str) -> list[Key | None]:
    """The record that each unit in a list is. `2 x rifle_section` gives two, and a `?` None."""
    return [
        (LISTS[field], given["id"]) if given["id"] else None
        for given in record.entries(field)
        for _each in range(given.get("count", 1))
    ]


def led_units(record: Record) -> list[Key | None]:
    """The sections, and then the vehicles, that answer directly to a leader or a commander."""
    return [key for field in LISTS if field != "platoons" for key in listed_keys(record, field)]


class Deal:
    """Deals to the project's platoons, its loose units and its companies, then the library's."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._hands: dict[Key, list[PlayingCard]] = {}
        self._platoon_hands: dict[Key, list[list[PlayingCard]]] = defaultdict(list)
        self._left: dict[str, list[PlayingCard]] = defaultdict(list)
        self._decks: dict[str, int] = defaultdict(int)
        self._in_a_company: set[Key] = set()
        kinds = ("platoon", "section", "vehicle", "company")
        keys = [(kind, id_) for kind in kinds for id_ in scope.ids(kind)]
        own = [scope.record(key) for key in keys if scope.is_own(key)]
        # What the project's platoons and companies have, and so print.
        self.fielded = {key for one in own for field in LISTS for key in listed_keys(one, field)}
        library = [scope.record(key) for key in keys if not scope.is_own(key)]
        for record in (*own, *library):
            if record.kind.name in ("platoon", "company"):
                self._hands[record.key] = self._deal(record, len(led_units(record)), True)
                for key in listed_keys(record, "platoons"):
                    self._platoon_hands[record.key].append(self._deal_platoon(key, record))
            elif record.layer.is_project and record.key not in self.fielded:
                self._hands[record.key] = self._deal(record, 1, False)

    def hand(self, record: Record) -> list[PlayingCard]:
        """A platoon's or a company's is its leader's two cards, and one for each of `led_units`."""
        return self._hands.get(record.key, [])

    def platoon_hands(self, company: Record) -> list[list[PlayingCard]]:
        return self._platoon_hands[company.key]

    def _deal_platoon(self, key: Key | None, company: Record) -> list[PlayingCard]:
        """A platoon's first copy keeps the platoon's own cards, so that none go to waste."""
        scope = self._scope
        if key is None:
            return []
        platoon = scope.record(key)
        is_alike = scope.is_own(key) == scope.is_own(company.key)
        is_alike &= side_of(platoon, scope) == side_of(company, scope)
        if is_alike and key not in self._in_a_company:
            self._in_a_company.add(key)
            return self.hand(platoon)
        return self._deal(company, len(led_units(platoon)), True)

    def _deal(self, record: Record, units: int, has_leader: bool) -> list[PlayingCard]:
        if not (side := side_of(record, self._scope)):
            return []
        units = min(units, MOST_UNITS)
        pair = self._highest_pair(side) if has_leader else []
        if len(self._left[side]) < units + 2 * has_leader or (has_leader and not pair):
            self._open_a_deck(side, record)
            pair = self._highest_pair(side) if has_leader else []
        left = [card for card in self._left[side] if card not in pair]
        self._left[side] = left[units:]
        return pair + left[:units]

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
