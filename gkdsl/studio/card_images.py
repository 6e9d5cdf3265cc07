"""Draws cards one at a time, as they are looked at."""

from collections.abc import Hashable
from contextlib import ExitStack
from hashlib import sha256
from typing import TYPE_CHECKING

from gkdsl.model.card import Card
from gkdsl.model.layout import Layout

if TYPE_CHECKING:
    from gkdsl.typeset.typesetter import Typesetter

_CACHE_SIZE = 64


class CardRenderer:
    """Cards as SVG. It keeps its typesetter, since Typst is far quicker on a card like its last."""

    def __init__(self) -> None:
        self._resources = ExitStack()
        self._typesetter: Typesetter | None = None
        self._fonts: Hashable = None
        self._cache: dict[bytes, list[bytes]] = {}

    def pages(self, card: Card, layout: Layout, back: bool) -> list[bytes]:
        """One side as SVGs: the card, and any that continue it."""
        from gkdsl.typeset import card_sides, fonts
        from gkdsl.typeset.typesetter import typesetter

        if self._fonts != (available := (layout.fonts, fonts.fingerprint(layout.fonts))):
            self.close()
            self._fonts = available
        key = sha256(repr((card._replace(image=b""), layout, back)).encode() + card.image).digest()
        if key not in self._cache:
            setter = self._typesetter or self._resources.enter_context(typesetter(layout.fonts))
            self._typesetter = setter
            side = card_sides.face(card, setter, back)
            [self._cache[key]] = card_sides.as_svgs([side], layout._replace(bleed=0), setter)
            if len(self._cache) > _CACHE_SIZE:
                del self._cache[next(iter(self._cache))]
        return self._cache[key]

    def close(self) -> None:
        self._resources.close()
        self._typesetter = None
        self._cache.clear()
