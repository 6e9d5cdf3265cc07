"""What one player takes from the printer."""

from collections.abc import Sequence
from typing import NamedTuple

from gkdsl.model.card import Card, Piece, Sheet
from gkdsl.model.unit import Unit


class Handout(NamedTuple):
    """It starts on a new sheet of paper, since it may be secret."""

    sheets: Sequence[Sheet] = ()  # if it has an army's cards, the last is their roster
    cards: Sequence[tuple[Unit, Card]] = ()
    pieces: Sequence[Piece] = ()
