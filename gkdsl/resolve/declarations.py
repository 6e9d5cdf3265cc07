"""The records that a file or the library declares, and messages about ids declared twice."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

from gkdsl.model.declaration import Declaration
from gkdsl.model.diagnostic import Diagnostic, Reporter
from gkdsl.model.hints import closest, source_advice, suggest
from gkdsl.model.record import Layer
from gkdsl.model.shape import Key
from gkdsl.model.span import Source
from gkdsl.model.wording import choices, quoted
from gkdsl.resolve.ids import check_id
from gkdsl.schema.bundle import CARDS
from gkdsl.syntax import parser
from gkdsl.syntax.decoding import decode
from gkdsl.syntax.outline import Outline, outlines

_LIBRARY = Layer(0, CARDS, is_bundled=True)
# Stands for a kind that has been reported as unknown, so that uses of its id are not errors too.
NO_KIND = ""
_IN_THE_LIBRARY = "library/"


class Declared:
    """A declaration in a layer. One from the library is parsed only when it is first needed."""

    __slots__ = ("_text", "id", "kind", "layer", "path")

    def __init__(
        self, kind: str, id_: str, layer: Layer, path: Path, text: Declaration | Outline
    ) -> None:
        self.kind, self.id, self.layer, self.path, self._text = kind, id_, layer, path, text

    @property
    def key(self) -> Key:
        return self.kind, self.id

    @property
    def declaration(self) -> Declaration:
        if isinstance(self._text, Outline):
            self._text = parser.read(self._text)
        return self._text

    @property
    def amends(self) -> bool:
        """Whether it extends its own id, and so changes the record in a lower layer."""
        parent = self.declaration.parent
        return parent is not None and parent.text == self.id

    @property
    def is_a_guess(self) -> bool:
        """Whether its kind was mistyped."""
        return not self.layer.is_library and self.kind != self.declaration.kind.text

    @property
    def order(self) -> tuple[int, bool, Path, int]:
        """A sort key: the highest layer first, and then the first in the files."""
        span = self._text.header if isinstance(self._text, Outline) else self._text.span
        return -self.layer.rank, self.is_a_guess, self.path, span.start


@cache
def library_declarations(game: str) -> list[Declared]:
    """The library's declarations, not yet parsed. The tests check them, so a run need not."""
    found = []
    for path in sorted((CARDS / game).rglob("*.gk")):
        source = decode(f"{_IN_THE_LIBRARY}{path.relative_to(CARDS).as_posix()}", path.read_bytes())
        for outline in outlines(source):
            kind, id_ = outline.header.text.split(None, 2)[:2]
            if kind != "game":
                found.append(Declared(kind, id_, _LIBRARY, path, outline))
    return found


def path_of(source: Source) -> Path:
    """The file of a source. Every name but the library's must be a full path."""
    if source.name.startswith(_IN_THE_LIBRARY):
        return CARDS / source.name.removeprefix(_IN_THE_LIBRARY)
    return Path(source.name)


def declare(
    declaration: Declaration, kinds: Collection[str], layer: Layer, path: Path, problems: Reporter
) -> Iterator[Declared]:
    """The symbols that a declaration adds, with any error in its kind or its id reported."""
    kind, id_ = declaration.kind.text, declaration.id.text
    if kind not in kinds:
        yield Declared(NO_KIND, id_, layer, path, declaration)
        kind = _guess_kind(declaration, kinds, problems)
    if kind:
        yield Declared(kind, id_, layer, path, declaration)
    if kind and not declaration.broken:
        with problems.catching():
            check_id(id_, declaration.id.span)


def _guess_kind(declaration: Declaration, kinds: Collection[str], problems: Reporter) -> str:
    kind = declaration.kind
    guess = closest(kind.text, kinds)
    if not declaration.broken or declaration.lines:
        message = f"There is no kind of record called {quoted(kind.span.text)}."
        hint = suggest(guess) if guess else f"The kinds are {choices(kinds, 'and')}."
        problems.error("unknown-kind", message, kind.span, hint)
    return guess or NO_KIND


def clashes(same_id: Sequence[Declared]) -> Iterator[Diagnostic]:
    """The messages about one id's declarations, which are sorted by their `order`."""
    for kind in dict.fromkeys(declared.kind for declared in same_id):
        firsts: dict[int, Declared] = {}
        for declared in same_id:
            if declared.kind == kind and not declared.is_a_guess:
                first = firsts.setdefault(declared.layer.rank, declared)
                if first is not declared:
                    yield _declared_twice(first, declared)
        for upper, lower in pairwise(firsts.values()):
            if upper.layer.is_project and not upper.amends:
                break  # the project has settled it
            on_purpose = upper.amends and lower.layer.rank in upper.layer.uses
            if upper.layer.pack and lower.layer.pack and not on_purpose:
                yield _in_two_packs(upper, lower)


def _declared_twice(first: Declared, second: Declared) -> Diagnostic:
    return Diagnostic(
        "duplicate-id",
        f"The {first.kind} `{first.id}` is declared twice.",
        second.declaration.id.span,
        ("Give one of them another id.", source_advice("To make a variant, use `extends`.")),
        also=((first.declaration.id.span, "first declared here"),),
    )


def _in_two_packs(upper: Declared, lower: Declared) -> Diagnostic:
    assert upper.layer.pack and lower.layer.pack
    winner, loser = upper.layer.pack.name, lower.layer.pack.name
    if winner == loser:
        winner, loser = str(upper.layer.folder), str(lower.layer.folder)
    how = "wins where they differ" if upper.amends else "wins"
    return Diagnostic(
        "pack-clash",
        f'The packs "{loser}" and "{winner}" both declare the {upper.kind} `{upper.id}`. '
        f'"{winner}" {how}.',
        upper.declaration.id.span,
        "The later pack in `uses` wins. Change their order, or declare it in your own project.",
        "warning",
        ((lower.declaration.id.span, f'declared by "{loser}"'),),
    )
