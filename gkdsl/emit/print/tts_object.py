"""Tabletop Simulator's saved object: named cards in piles, each card a cell of a sheet."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from gkdsl.emit.job import Job
from gkdsl.model.card import BLANK, Card, Piece
from gkdsl.model.unit import Unit
from gkdsl.model.wording import labelled

# The game reads `[b]` as BBCode and `{en}` as a language, and has no escape for either.
_AS_TEXT = str.maketrans(f"[]{{}}\u00a0{BLANK}", "()() ?")
# A card of scale 1 is as tall as a playing card: so many mm, and so many of the table's units.
_USUAL_MM, _USUAL_UNITS = 88.9, 3.1


class Pile(NamedTuple):
    """Cards of one size and one owner, which lie together."""

    name: str
    size: tuple[float, float]
    army: int | None  # which of the job's decks, since two may have one name. None for pieces.


class Label(NamedTuple):
    pile: Pile
    name: str
    description: str


class Cell(NamedTuple):
    label: Label
    sheet: int  # from 1
    place: int  # from 0, along the rows


def card_labels(job: Job) -> Iterator[Label]:
    """One for each of the job's cards."""
    for number, deck in enumerate(job.decks):
        pile = Pile(deck.sheets[0].title if deck.sheets else job.title, job.layout.card, number)
        for unit, card in deck.cards:
            yield Label(pile, _joined(card.title, card.label), _description(unit, card, job))


def piece_label(piece: Piece, job: Job) -> Label:
    pile = Pile(_joined(piece.owner or job.title, "Pieces"), piece.size, None)
    playing_card = f"{piece.corner} of {piece.emblem}" if piece.corner else ""
    return Label(pile, _joined(piece.title, playing_card), _joined(piece.text, piece.owner))


def _description(unit: Unit, card: Card, job: Job) -> str:
    nations = (job.scope.record(("nation", id_)).name for id_ in unit.nations)
    about = _joined(*(name for name in nations if name not in card.subtitle), card.subtitle)
    badge = " ".join(filter(None, [*card.badge, card.emblem])) if card.badge else ""
    return "\n".join(filter(None, [about, _joined(labelled(unit.kind), badge)]))


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def saved_object(title: str, cells: Sequence[Cell], sheets: Mapping[int, Any]) -> bytes:
    """`sheets` has each one's entry in `CustomDeck`, by its number."""
    piles: dict[Pile, list[Cell]] = {}
    for cell in cells:
        piles.setdefault(cell.label.pile, []).append(cell)
    objects, left = [], 0.0
    for pile, inside in piles.items():
        width = pile.size[0] / _USUAL_MM * _USUAL_UNITS
        shared = _lying(pile, left + width / 2)
        cards = [shared | _card(cell, sheets) for cell in inside]
        # The game cannot load a deck of one card.
        objects.append(shared | _deck(pile, cards) if len(cards) > 1 else cards[0])
        left += width + 1
    saved = {"SaveName": title.translate(_AS_TEXT), "ObjectStates": objects}
    return (json.dumps(saved, ensure_ascii=False, indent=2) + "\n").encode()


def _lying(pile: Pile, across: float) -> dict[str, Any]:
    """Face up, and the right way round for whoever drops it."""
    scale = round(pile.size[1] / _USUAL_MM, 3)
    figures = {"pos": (round(across, 3), 1, 0), "rot": (0, 180, 0), "scale": (scale, 1, scale)}
    return {
        "Transform": {
            name + axis: figure
            for name, three in figures.items()
            for axis, figure in zip("XYZ", three, strict=True)
        },
        # A unit's back has its rules, but an order or an activation is a secret.
        "HideWhenFaceDown": pile.army is None,
    }


def _card(cell: Cell, sheets: Mapping[int, Any]) -> dict[str, Any]:
    return {
        "Name": "Card",
        "Nickname": cell.label.name.translate(_AS_TEXT),
        "Description": cell.label.description.translate(_AS_TEXT),
        "CardID": 100 * cell.sheet + cell.place,
        "CustomDeck": {cell.sheet: sheets[cell.sheet]},
    }


def _deck(pile: Pile, cards: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return {
        "Name": "DeckCustom",
        "Nickname": pile.name.translate(_AS_TEXT),
        "DeckIDs": [card["CardID"] for card in cards],
        "CustomDeck": {n: sheet for card in cards for n, sheet in card["CustomDeck"].items()},
        "ContainedObjects": cards,
    }
