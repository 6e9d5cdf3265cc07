"""Which ids exist in one game: the project's first, then the bundled library's."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from gkdsl.model import limits
from gkdsl.model.declaration import Declaration, Word
from gkdsl.model.diagnostic import Diagnostic, Problems, Refusal, closest, did_you_mean
from gkdsl.model.record import Key
from gkdsl.model.span import Source, Span
from gkdsl.model.wording import a, choices, listed, quoted
from gkdsl.schema.bundle import CARDS
from gkdsl.syntax.decoding import decode
from gkdsl.syntax.parser import parse_span

ID = re.compile(r"[a-z][a-z0-9_]*")
RESERVED = re.compile(r"all|none|x[0-9]+")
_SOUNDS = "a,b,v,g,d,e,zh,z,i,k,l,m,n,o,p,r,s,t,u,f,kh,ts,ch,sh,shch,,y,,e,yu,ya,l,o,ae"
_LATIN = dict(zip(map(ord, "абвгдежзиклмнопрстуфхцчшщъыьэюяłøæ"), _SOUNDS.split(","), strict=True))
_HEADER = re.compile(r"(?m)^(?!game )([a-z_]+) ([a-z0-9_]+)")


@cache
def _library_index(game: str) -> Mapping[Key, Span]:
    """Where each library record's text is. Only the records that a run needs get parsed.

    The library's records start in the first column, and the tests hold it to that.
    """
    index: dict[Key, Span] = {}
    for path in sorted((CARDS / game).rglob("*.gk")):
        source = _library_source(path)
        headers = list(_HEADER.finditer(source.text))
        ends = [header.start() for header in headers[1:]] + [len(source.text)]
        for header, end in zip(headers, ends, strict=True):
            index[header[1], header[2]] = Span(source, header.start(), end)
    return index


def _library_source(path: Path) -> Source:
    return decode(f"library/{path.relative_to(CARDS).as_posix()}", path.read_bytes())


class Names:
    def __init__(self, game: str, kinds: Sequence[str], problems: Problems) -> None:
        self.kinds, self.problems = kinds, problems
        self.project: dict[Key, Declaration] = {}
        self.library = _library_index(game)
        # Ids whose declaration has had a message, so that their users get none.
        self.faulty: set[str] = set()

    def declare(self, declaration: Declaration) -> None:
        kind, id_ = declaration.kind, declaration.id
        if kind.text not in self.kinds:
            guess = closest(kind.text, self.kinds)
            if not declaration.broken or declaration.entries:
                hint = f"The kinds are {choices(self.kinds, 'and')}."
                message = f"There is no kind of record called {quoted(kind.span.text)}."
                hint = f"Did you mean `{guess}`?" if guess else hint
                self.problems.error("unknown-kind", message, kind.span, hint)
            self.faulty.add(id_.text)
            if not guess or (guess, id_.text) in self.project:
                return
            kind = Word(guess, kind.span)
        if not declaration.broken:
            self._check_id(id_)
        if first := self.project.get((kind.text, id_.text)):
            message = f"The {kind.text} `{id_.text}` is declared twice."
            hint = "Give one of them another id. To make a variant, use `extends`."
            also = ((first.id.span, "first declared here"),)
            self.problems.add(Diagnostic("duplicate-id", message, id_.span, hint, also=also))
        else:
            self.project[kind.text, id_.text] = declaration._replace(kind=kind)

    def _check_id(self, id_: Word) -> None:
        if RESERVED.fullmatch(id_.text):
            message = f"`{id_.text}` is a word of the language, so it cannot be an id."
            self.problems.error("bad-id", message, id_.span, f"Try `my_{id_.text}`.")
        elif len(id_.text) > limits.ID_LENGTH:
            message = f"An id can have at most {limits.ID_LENGTH} characters."
            self.problems.error("limit", message, id_.span)
        elif not ID.fullmatch(id_.text):
            message = "An id has only the letters a to z, digits and `_`, and starts with a letter."
            hint = f'Try `{id_from(id_.text)}`. The "name in quotes" after it can be anything.'
            self.problems.error("bad-id", message, id_.span, hint)

    def __contains__(self, key: object) -> bool:
        return key in self.project or key in self.library

    def from_library(self, key: Key) -> Declaration:
        return parse_span(self.library[key])

    def ids(self, kinds: Iterable[str]) -> list[str]:
        wanted = set(kinds)
        return [id_ for kind, id_ in (*self.project, *self.library) if kind in wanted]

    def kinds_of(self, id_: str, kinds: Sequence[str], library_first: bool = False) -> list[str]:
        """The kinds that have this id. The project's hide the library's, except from itself."""
        scopes = (self.library, self.project) if library_first else (self.project, self.library)
        for scope in scopes:
            if found := [kind for kind in kinds if (kind, id_) in scope]:
                return found
        return []

    def unknown(self, word: Word, kinds: Sequence[str]) -> Refusal:
        wanted = listed((kind.replace("_", " ") for kind in kinds), "or")
        message = f"There is no {wanted} called {quoted(word.span.text)}."
        if other := self.kinds_of(word.text, self.kinds):
            hint = f"`{word.text}` is {a(other[0])}, and {a(wanted)} is needed here."
        else:
            hint = f"Declare it, or see the ids with `gkdsl list {kinds[0]}`."
            if not self.problems.full:
                if near := closest(
                    word.text, (i for i in self.ids(self.kinds) if i.startswith(word.text))
                ):
                    hint = f"`{near}` is {a(self.kinds_of(near, self.kinds)[0])}. {hint}"
                hint = did_you_mean(word.text, self.ids(kinds), hint)
        return Refusal("unknown-id", message, word.span, hint)


def id_from(name: str, prefix: str = "unit") -> str:
    """A legal id that is as close to the name as can be."""
    import unicodedata

    letters = unicodedata.normalize("NFKD", name.casefold()).translate(_LATIN)
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    words = "_".join(re.findall(r"[a-z0-9]+", bare))[: limits.ID_LENGTH - 20].rstrip("_")
    if ID.fullmatch(words) and not RESERVED.fullmatch(words):
        return words
    return f"{prefix}_{words}".rstrip("_")
