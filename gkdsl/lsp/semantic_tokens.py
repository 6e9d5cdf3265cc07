"""A source's colours as the protocol's numbers. Only the pieces that have changed are read."""

from collections.abc import Iterator

from lsprotocol import types

from gkdsl.ide import structure
from gkdsl.ide.document import Document
from gkdsl.ide.structure import Piece
from gkdsl.lsp.protocol import Converter

_TOKENS: dict[structure.Role, tuple[str, int]] = {
    "comment": ("comment", 0),
    "text": ("string", 0),
    "number": ("number", 0),
    "keyword": ("keyword", 0),
    "field": ("property", 0),
    "argument": ("parameter", 0),
    "choice": ("enumMember", 0),
    "record": ("class", 0),
    "declared": ("class", 1),
    "library": ("class", 2),
}
_TYPES = list(dict.fromkeys(name for name, _ in _TOKENS.values()))
_CODES = {role: (_TYPES.index(name), modifiers) for role, (name, modifiers) in _TOKENS.items()}
LEGEND = types.SemanticTokensLegend(_TYPES, ["declaration", "defaultLibrary"])


class TokenEncoder:
    """Encodes one file, again and again. A token's place is a step from the token before it."""

    def __init__(self, converter: Converter) -> None:
        self._width = converter.width
        self._known: dict[Piece, list[int]] = {}

    def encode(self, document: Document) -> list[int]:
        earlier, self._known, data = self._known, {}, [0, 0]
        for piece in structure.pieces(document):
            numbers = self._known[piece] = earlier.get(piece) or list(self._numbers(piece))
            # The step to the last piece's end, and the step from there, make one.
            lines, columns = numbers[:2]
            data[-2:] = data[-2] + lines, columns if lines else data[-1] + columns
            data += numbers[2:]
        return data[:-2]

    def _numbers(self, piece: Piece) -> Iterator[int]:
        """Five numbers for each line of each token, and then the step to the piece's end."""
        reached = 0
        for token, role in structure.roles(piece):
            start = token.start
            for line in token.text.split("\n"):
                if shown := line.rstrip():
                    yield from self._step(piece.text[reached:start])
                    yield self._width(shown)
                    yield from _CODES[role]
                    reached = start
                start += len(line) + 1
        yield from self._step(piece.text[reached:])

    def _step(self, passed: str) -> tuple[int, int]:
        return passed.count("\n"), self._width(passed.rpartition("\n")[2])
