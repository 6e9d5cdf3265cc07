"""Draws cards one at a time, as they are looked at."""

from collections.abc import Hashable
from contextlib import ExitStack
from hashlib import sha256
from typing import TYPE_CHECKING

from gkdsl.model.card import Card
from gkdsl.model.layout import Layout

if TYPE_CHECKING:
    from gkdsl.typeset.typesetter import Typesetter

_KEPT = 64


class Drawer:
    """It keeps its typesetter, since Typst is far quicker on a card like its last."""

    def __init__(self) -> None:
        self._open = ExitStack()
        self._setter: Typesetter | None = None
        self._fonts: Hashable = None
        self._drawn: dict[bytes, list[bytes]] = {}

    def pages(self, card: Card, layout: Layout, back: bool) -> list[bytes]:
        """One side as SVGs: the card, and any that continue it."""
        from gkdsl.typeset import card_sides, fonts
        from gkdsl.typeset.typesetter import typesetter

        if self._fonts != (there := (layout.fonts, fonts.listing(layout.fonts))):
            self.close()
            self._fonts = there
        key = sha256(repr((card._replace(image=b""), layout, back)).encode() + card.image).digest()
        if key not in self._drawn:
            setter = self._setter or self._open.enter_context(typesetter(layout.fonts))
            self._setter = setter
            side = card_sides.face(card, setter, back)
            [self._drawn[key]] = card_sides.outlines([side], layout._replace(bleed=0), setter)
            if len(self._drawn) > _KEPT:
                del self._drawn[next(iter(self._drawn))]
        return self._drawn[key]

    def close(self) -> None:
        self._open.close()
        self._setter = None
        self._drawn.clear()
