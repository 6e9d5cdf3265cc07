"""The activation deck and the markers."""

from collections.abc import Iterator, Sequence

from gkdsl.games.blood_sweat_tears.deck import SUITS, PlayingCard
from gkdsl.games.blood_sweat_tears.units import Platoon, Section
from gkdsl.model.card import Piece, or_blank
from gkdsl.model.unit import Unit

_POKER, _COUNTER = (63.5, 88.9), (20.0, 20.0)
_BLACK, _RED = "#1c1c1c", "#b3202a"
# How many of each to print is our choice.
_MARKERS = (
    ("Fire", 36, "#c4552b", "burst"),
    ("Pin", 12, "#e0b040", "down"),
    ("Suppress", 12, "#3b5772", "pace:0"),
    ("Kill", 12, "#2b2b2b", "sight"),
)


def _holders(units: Sequence[Unit]) -> Iterator[tuple[PlayingCard | None, str, str]]:
    for unit in units:
        if isinstance(unit, Platoon):
            yield from ((card, "Platoon leader", unit.name) for card in unit.leader_cards)
            for number, member in enumerate(unit.sections, 1):
                yield member.playing_card, or_blank(member.name), f"{unit.name}, unit {number}"
        elif isinstance(unit, Section):
            yield unit.playing_card, unit.name, ""


def activation_deck(units: Sequence[Unit]) -> list[Piece]:
    deck = [
        Piece(
            f"deck-{card.deck}-{card.suit}-{card.rank.lower()}",
            title,
            text + (f" (pack {card.deck})" if card.deck > 1 else ""),
            _BLACK if card.suit in SUITS["axis"] else _RED,
            _POKER,
            card.suit,
            card.rank,
        )
        for card, title, text in _holders(units)
        if card
    ]
    return [*deck, Piece("deck-joker", "Joker", "", "#6b5320", _POKER, "star")]


def markers() -> list[Piece]:
    return [
        Piece(f"marker-{name.lower()}-{copy + 1}", name, "", color, _COUNTER, emblem)
        for name, count, color, emblem in _MARKERS
        for copy in range(count)
    ]
