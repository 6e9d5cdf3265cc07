"""`tts/<game>*`: Tabletop Simulator's deck sheets, a saved object of them, and what to do."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import Any, NamedTuple
from urllib.parse import quote

from gkdsl.emit.jinja import template
from gkdsl.emit.job import Job, check_job_glyphs
from gkdsl.model.card import BLANK, Card, Piece
from gkdsl.model.hints import Action
from gkdsl.model.unit import Unit
from gkdsl.model.wording import labelled
from gkdsl.typeset import card_sides, imposition
from gkdsl.typeset.card_sides import Tile, TileSheet
from gkdsl.typeset.typesetter import Typesetter, typesetter

# The game reads `[b]` as BBCode and `{en}` as a language, and has no escape for either.
_AS_TEXT = str.maketrans(f"[]{{}}\u00a0{BLANK}", "()() ?")
# A card of scale 1 is as tall as a playing card: so many mm, and so many of the table's units.
_CARD_MM, _CARD_UNITS = 88.9, 3.1
_COLUMNS, _ROWS, _MAX_PIXELS = 5, 4, 4096
# The last cell is the face that other players see of a card in a hand.
_PER_SHEET = _COLUMNS * _ROWS - 1
_BACKGROUND = "#3a3a3a"
# An address must be absolute, and the output folder's would differ from one build to the next.
_FOLDER = "C:/gkdsl"

_GameObject = dict[str, Any]  # in the game's own JSON


class _Pile(NamedTuple):
    """Cards of one size and one owner, which lie together."""

    name: str
    size: tuple[float, float]
    army: int | None  # which of the job's decks, since two may have one name. None for pieces.


class _Label(NamedTuple):
    pile: _Pile
    name: str
    description: str


class _FittedCard(NamedTuple):
    label: _Label
    front: Tile
    back: Tile | None


class _DrawnSheet(NamedTuple):
    labels: list[_Label]
    fronts: bytes
    backs: bytes


class _Sheet(NamedTuple):
    face: str
    back: str
    labels: list[_Label]  # of its cards, along the rows


def emit(job: Job) -> dict[str, bytes]:
    check_job_glyphs(job, backs=True)
    game, sheets = job.game.id, []
    files: dict[str, bytes] = {}
    for number, (labels, fronts, backs) in enumerate(_drawn_sheets(job), 1):
        sheet = _Sheet(f"{game}-{number}.png", f"{game}-{number}-backs.png", labels)
        files |= {sheet.face: fronts, sheet.back: backs}
        sheets.append(sheet)
    if not sheets:
        return job.no_cards_for("tts")
    address, saved = job.layout.tts_url or _local_address(job), f"{game}.json"
    files[saved] = _saved_object(job.title, sheets, address)
    values = {"address": address, "saved": saved, "columns": _COLUMNS, "rows": _ROWS}
    files[f"{game}.txt"] = template("tts.txt").render(values, sheets=sheets).encode()
    return {f"tts/{name}": content for name, content in files.items()}


def _local_address(job: Job) -> str:
    message = f"The sheets have no address, so Tabletop Simulator will look for them in {_FOLDER}."
    hint = "Copy them there to play alone. For other players, put them on the web."
    job.catalog.problems.note("no-address", message, hint=(hint, Action("give_tts_address")))
    return f"file:///{_FOLDER}/"


def _drawn_sheets(job: Job) -> Iterator[_DrawnSheet]:
    """A sheet's cards are all of one size."""
    job = replace(job, layout=job.layout._replace(bleed=0))
    pieces = [(_piece_label(piece, job), piece) for piece in job.pieces]
    groups: list[Sequence[tuple[_Label, Card | Piece]]] = [
        list(zip(_card_labels(job), (card for _, card in job.cards), strict=True)),
        *(list(alike) for _, alike in groupby(pieces, key=lambda pair: pair[1].size)),
    ]
    with typesetter(job.layout.fonts) as setter:
        for group in filter(None, groups):
            yield from _draw(job, group, setter)


def _draw(
    job: Job, parts: Sequence[tuple[_Label, Card | Piece]], setter: Typesetter
) -> Iterator[_DrawnSheet]:
    width, height = size = parts[0][0].pile.size
    ppi = min(300, 25.4 * (_MAX_PIXELS - 10) / max(width * _COLUMNS, height * _ROWS))
    sheet = TileSheet(size, _COLUMNS, _ROWS, ppi, _BACKGROUND)

    def draw(cards: list[_FittedCard]) -> _DrawnSheet:
        fronts = card_sides.tiled([one.front for one in cards], job.layout, setter, sheet)
        backs = card_sides.tiled([one.back for one in cards], job.layout, setter, sheet)
        return _DrawnSheet([one.label for one in cards], fronts, backs)

    fitted = _fit(job, parts, setter, sheet)
    return setter.workers.map(draw, iter(lambda: list(islice(fitted, _PER_SHEET)), []))


def _fit(
    job: Job, parts: Sequence[tuple[_Label, Card | Piece]], setter: Typesetter, sheet: TileSheet
) -> Iterator[_FittedCard]:
    backs = (False, True) if isinstance(parts[0][1], Card) else (False,)
    faces = [card_sides.face(part, setter, back) for _, part in parts for back in backs]
    done = job.progress_of("Drawing decks", len(faces))
    tiles = card_sides.as_tiles(faces, job.layout, setter, sheet, done)
    for (label, _), fronts in zip(parts, tiles, strict=True):
        sides = imposition.pair_sides(fronts, next(tiles) if len(backs) > 1 else [])
        for number, (front, back) in enumerate(sides, 1):
            which = f" ({number} of {len(sides)})" if len(sides) > 1 else ""
            yield _FittedCard(label._replace(name=label.name + which), front, back)


def _card_labels(job: Job) -> Iterator[_Label]:
    """One for each of the job's cards."""
    for number, deck in enumerate(job.decks):
        pile = _Pile(deck.sheets[0].title if deck.sheets else job.title, job.layout.card, number)
        for unit, card in deck.cards:
            yield _Label(pile, _joined(card.title, card.label), _description(unit, card, job))


def _piece_label(piece: Piece, job: Job) -> _Label:
    pile = _Pile(_joined(piece.owner or job.title, "Pieces"), piece.size, None)
    playing_card = f"{piece.corner} of {piece.emblem}" if piece.corner else ""
    return _Label(pile, _joined(piece.title, playing_card), _joined(piece.text, piece.owner))


def _description(unit: Unit, card: Card, job: Job) -> str:
    nations = (name for name in job.nation_names(unit) if name not in card.subtitle)
    words = [card.badge.label, card.badge.value, card.emblem] if card.badge else []
    badge = " ".join(filter(None, words))
    lines = _joined(*nations, card.subtitle), _joined(labelled(unit.kind), badge)
    return "\n".join(filter(None, lines))


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def _saved_object(title: str, sheets: Sequence[_Sheet], address: str) -> bytes:
    """The file that the game loads, with the piles side by side."""
    piles: dict[_Pile, list[_GameObject]] = {}
    for number, sheet in enumerate(sheets, 1):
        for place, label in enumerate(sheet.labels):
            card = {
                "Name": "Card",
                "Nickname": label.name.translate(_AS_TEXT),
                "Description": label.description.translate(_AS_TEXT),
                "CardID": 100 * number + place,
                "CustomDeck": {number: _custom_deck(sheet, address)},
            }
            piles.setdefault(label.pile, []).append(card)
    objects, left = [], 0.0
    for pile, unplaced in piles.items():
        width = pile.size[0] / _CARD_MM * _CARD_UNITS
        shared = _placement(pile, left + width / 2)
        cards = [shared | card for card in unplaced]
        # The game cannot load a deck of one card.
        objects.append(shared | _deck(pile, cards) if len(cards) > 1 else cards[0])
        left += width + 1
    saved = {"SaveName": title.translate(_AS_TEXT), "ObjectStates": objects}
    return (json.dumps(saved, ensure_ascii=False, indent=2) + "\n").encode()


def _placement(pile: _Pile, x: float) -> _GameObject:
    """Where a pile lies: face up, and the right way round for whoever drops it."""
    scale = round(pile.size[1] / _CARD_MM, 3)
    figures = {"pos": (round(x, 3), 1, 0), "rot": (0, 180, 0), "scale": (scale, 1, scale)}
    transform = {name + axis: figures[name][n] for name in figures for n, axis in enumerate("XYZ")}
    # A unit's back has its rules, but an order or an activation is a secret.
    return {"Transform": transform, "HideWhenFaceDown": pile.army is None}


def _deck(pile: _Pile, cards: Sequence[_GameObject]) -> _GameObject:
    return {
        "Name": "DeckCustom",
        "Nickname": pile.name.translate(_AS_TEXT),
        "DeckIDs": [card["CardID"] for card in cards],
        "CustomDeck": {n: sheet for card in cards for n, sheet in card["CustomDeck"].items()},
        "ContainedObjects": cards,
    }


def _custom_deck(sheet: _Sheet, address: str) -> _GameObject:
    return {
        "FaceURL": address + quote(sheet.face),
        "BackURL": address + quote(sheet.back),
        "NumWidth": _COLUMNS,
        "NumHeight": _ROWS,
        "UniqueBack": True,
        "BackIsHidden": False,
    }
