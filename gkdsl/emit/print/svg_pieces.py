"""Many cards' SVGs in little room: each glyph, line of text and shape is kept once."""

import re
from collections import defaultdict
from itertools import count

_PIECE = re.compile(rb"(?=<g[ >]|<path fill|<symbol|<image)")
_LONG_ID = re.compile(r'(?:(?<=#)|(?<=id="))[a-z][0-9A-F]{20,32}\b')
# To a thousandth of a point. A picture's scale, in a `matrix`, needs all of its figures.
_LONG_FIGURE = re.compile(r"(matrix\((?!1 0 0 -1 )[^)]*|\.\d{3})\d*")


class Pieces:
    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = defaultdict(count().__next__)

    def add(self, svg: bytes) -> list[int]:
        """The numbers of the pieces that, joined, make it."""
        return [self._numbers[piece] for piece in _PIECE.split(svg)]

    def table(self) -> list[str]:
        ids: dict[str, int] = defaultdict(count().__next__)
        # XML cannot hold this character.
        whole = b"\0".join(self._numbers).decode()
        whole = _LONG_ID.sub(lambda found: f"i{ids[found[0]]:x}", whole)
        return _LONG_FIGURE.sub(lambda found: found[1], whole).split("\0")
