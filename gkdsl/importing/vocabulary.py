"""Finds the record that a printed name means, and notes the ones that nothing declares."""

from collections import defaultdict
from collections.abc import Callable, Container, Sequence

from gkdsl.importing.headers import plain
from gkdsl.importing.worksheet import BadCell
from gkdsl.model.diagnostic import Hint, Later, closest
from gkdsl.model.shape import (
    Key,
    ReferenceShape,
    Takes,
)
from gkdsl.model.wording import choices, listed, quoted
from gkdsl.resolve.arguments import Signature
from gkdsl.resolve.ids import id_from
from gkdsl.syntax.spelling import is_id
from gkdsl.workspace.catalog import Catalog


class Vocabulary:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.imported: dict[Key, str] = {}  # with their names
        self.takes: dict[Key, list[str]] = {}  # of imported records
        self.stand_ins: dict[Key, str] = {}
        self.elsewhere: set[str] = set()
        self._by_name: dict[str, list[dict[str, list[str]]]] = {}
        self._next_suffix: dict[Key, int] = {}

    def new_id(self, kind: str, name: str, is_taken: Callable[[Key], bool]) -> str:
        id_ = stem = id_from(name, kind)
        while is_taken((kind, id_)) or (kind, id_) in self.imported:
            self._next_suffix[kind, stem] = suffix = self._next_suffix.get((kind, stem), 1) + 1
            id_ = f"{stem}_{suffix}"
        self.imported[kind, id_] = name
        return id_

    def _names(self, kind: str) -> list[dict[str, list[str]]]:
        """Ids by their plain names: the sheet's own, and then the rest."""
        if kind not in self._by_name:
            own: dict[str, list[str]] = defaultdict(list)
            others: dict[str, list[str]] = defaultdict(list)
            for (of, id_), name in self.imported.items():
                if of == kind:
                    own[plain(name)].append(id_)
            aliases = [
                n for n, shape in self.catalog.kind(kind).fields.items() if shape.sheet.names_it
            ]
            for id_ in self.catalog.ids(kind):
                record = self.catalog.record((kind, id_))
                if record.layer.is_library and record.unknown():
                    continue  # a damaged card's "LMG" is not what anyone means by that name
                for name in {
                    plain(record.name),
                    *(plain(record.values[n]) for n in aliases if record.values.get(n)),
                }:
                    others[name].append(id_)
            self._by_name[kind] = [own, others]
        return self._by_name[kind]

    def find(self, text: str, heads: Sequence[ReferenceShape]) -> Key | None:
        """`heads` are the references that the text may be for, such as a perk's and a flaw's."""
        kinds = [kind for head in heads for kind in head.kinds]
        spellings = {old: new for head in heads for old, new in head.spellings.items()}
        for kind in kinds:
            if (kind, text) in self.imported or (kind, text) in self.catalog.names:
                return kind, text
        # The sheet's own records come first.
        forms = (text, text.removesuffix("s"))
        ids = [spellings.get(id_from(form), id_from(form)) for form in forms]
        scopes: tuple[Container[Key], ...] = self.imported, self.catalog.names
        for scope, known in enumerate(scopes):
            by_id = [(kind, id_) for id_ in ids for kind in kinds if (kind, id_) in known]
            named = [self._names(kind)[scope].get(plain(text), ()) for kind in kinds]
            by_name = [(k, id_) for k, found in zip(kinds, named, strict=True) for id_ in found]
            if len(by_name) == 1 and (scope == 0 or not by_id):
                return by_name[0]
            if by_id:
                return by_id[0]
            if by_name:
                hint = f"Write its id: {choices(id_ for _, id_ in by_name[:8])}."
                raise BadCell(f"Several records are called {quoted(text)}.", hint)
        return None

    def invent(
        self, text: str, heads: Sequence[ReferenceShape], arguments: int
    ) -> tuple[Key, str, Hint]:
        """Keeps a name that is not known. Returns its key, with a warning's words and hint."""
        kinds = [kind for head in heads for kind in head.kinds]

        def hint(advice: str) -> Later:
            return Later(lambda: self._did_you_mean(text, kinds) + advice)

        what = f"There is no {listed(kinds, 'or')} called {quoted(text)}"
        if is_id(text) and ("_" in text or self.catalog.kind(kinds[0]).required):
            self.elsewhere.add(text)
            return (kinds[0], text), f"{what} yet.", hint("Declare or import it before you build.")
        key = kinds[0], self.new_id(kinds[0], text, self.catalog.names.__contains__)
        self.stand_ins[key] = text
        self._names(kinds[0])[0][plain(text)] = [key[1]]
        self.takes[key] = [f"detail_{n}" if n > 1 else "detail" for n in range(1, arguments + 1)]
        message = f"{what}, so it is declared with its figures unknown."
        return key, message, hint("Fill in its figures at the top of the file.")

    def _did_you_mean(self, text: str, kinds: Sequence[str]) -> str:
        near = closest(id_from(text), self.catalog.names.ids(kinds), 0.75)
        return f"Did you mean `{near}`? " if near else ""

    def arguments_of(self, key: Key, takes: Takes) -> Sequence[str]:
        if key in self.imported or key not in self.catalog.names:
            return self.takes.get(key, [])
        return Signature.declared_by(self.catalog.record(key), takes).in_order
