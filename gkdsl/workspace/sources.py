"""One source file: its syntax, its game, and what it declares."""

from bisect import bisect_right
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from gkdsl import games
from gkdsl.model.declaration import Declaration
from gkdsl.model.diagnostic import Diagnostic, DiagnosticList, Reporter
from gkdsl.model.hints import closest, did_you_mean
from gkdsl.model.record import Layer
from gkdsl.model.span import Source, Span
from gkdsl.model.wording import choices
from gkdsl.resolve.declarations import NO_KIND, Declared, declare
from gkdsl.resolve.fields import as_unknown_field
from gkdsl.schema import shapes
from gkdsl.syntax.decoding import decode, decode_lossy
from gkdsl.syntax.parser import SyntaxTree, parse

# Ids are salvaged from this much of a file that cannot be decoded.
_SALVAGE_BYTES = 200_000


@dataclass(eq=False, repr=False)
class SourceFile:
    """One version of a `.gk` file. New content gives a new one, which takes over its records."""

    path: Path
    layer: Layer
    digest: bytes  # of its content
    tree: SyntaxTree | None  # None if it could not be decoded
    declared: dict[str, list[Declared]]  # by game
    problems: list[Diagnostic]
    game: str = games.GAMES[0]

    def has_records(self, game: str) -> bool:
        return any(declared.kind for declared in self.declared.get(game, ()))


def digest(content: bytes) -> bytes:
    return sha256(content).digest()


def parse_source(
    path: Path, layer: Layer, content: bytes, earlier: SourceFile | None = None
) -> SourceFile:
    """Reads a file. Each record that is the same in its `earlier` version keeps its `Declared`."""
    problems, known = DiagnosticList(), _reusable(earlier) if earlier else {}
    file = SourceFile(path, layer, digest(content), None, {}, problems.all)
    with problems.catching():
        file.tree = parse(decode(str(path), content), earlier.tree if earlier else None)
    if file.tree is None:
        text = decode_lossy(str(path), content[:_SALVAGE_BYTES]).saved.replace("\0", "")
        _declare_placeholders(file, parse(Source(str(path), text)))
        return file
    game: str | None = games.GAMES[0]
    for number, declaration in enumerate(file.tree.declarations):
        if declaration.kind.text == "game":
            game = _declared_game(declaration, number == 0, problems)
            file.game = game or file.game
        elif game:
            found = file.declared.setdefault(game, [])
            if same := known.get((game, id(declaration))):
                found.append(same)
            else:
                found += declare(declaration, games.load(game).kinds, layer, path, problems)
        if game is None:
            _declare_placeholders(file, file.tree)
            break
    problems.all[:0] = (_with_label_hint(mistake, file) for mistake in file.tree.mistakes)
    return file


def _reusable(file: SourceFile) -> dict[tuple[str, int], Declared]:
    """The records with no mistake in their kind or id, by game and `id()` of their declaration."""
    faulty = {problem.at for problem in file.problems}
    return {
        (game, id(declaration)): one
        for game, found in file.declared.items()
        for one in found
        if (declaration := one.declaration).kind.text == one.kind
        and declaration.id.span not in faulty
    }


def _with_label_hint(mistake: Diagnostic, file: SourceFile) -> Diagnostic:
    """Improves a syntax error if it is a card's label, since the parser does not know fields."""
    start = mistake.at.start if isinstance(mistake.at, Span) else 0
    for game, found in file.declared.items():
        above = bisect_right(found, start, key=lambda one: one.declaration.span.start)
        if above and (one := found[above - 1]).kind and start < one.declaration.span.end:
            return as_unknown_field(mistake, shapes.kind(game, one.kind))
    return mistake


def _declare_placeholders(file: SourceFile, tree: SyntaxTree) -> None:
    """Declares the ids of an unusable file, so that their users get no second message."""
    for game in games.GAMES:
        file.declared.setdefault(game, []).extend(
            Declared(NO_KIND, found.id.text, file.layer, file.path, found)
            for found in tree.declarations
        )


def _declared_game(declaration: Declaration, is_first: bool, problems: Reporter) -> str | None:
    id_ = declaration.id
    if not is_first or declaration.name or declaration.parent or declaration.lines:
        message = "`game` and its id must be on a line of their own, once, at the top of a file."
        problems.error("bad-game", message, declaration.kind.span)
    if id_.text in games.GAMES:
        return id_.text
    hint = did_you_mean(id_.text, games.GAMES, f"The games are {choices(games.GAMES)}.")
    problems.error("bad-game", f"There is no game `{id_.text}`.", id_.span, hint)
    return closest(id_.text, games.GAMES)
