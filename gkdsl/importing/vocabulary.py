"""Finds the record that a printed name means, and notes the ones that nothing declares."""

from collections import defaultdict
from collections.abc import Callable, Container, Sequence

from gkdsl.importing.headers import plain
from gkdsl.importing.worksheet import BadCell
from gkdsl.model.diagnostic import closest
from gkdsl.model.record import Key, Schema
from gkdsl.model.wording import choices, listed, quoted
from gkdsl.resolve.arguments import Signature
from gkdsl.resolve.names import ID, RESERVED, id_from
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
            for id_ in self.catalog.ids(kind):
                record = self.catalog.record((kind, id_))
                if record.bundled and record.unknown():
                    continue  # a damaged card's "LMG" is not what anyone means by that name
                for name in {plain(record.name), plain(record.values.get("code") or record.name)}:
                    others[name].append(id_)
            self._by_name[kind] = [own, others]
        return self._by_name[kind]

    def find(self, text: str, heads: Sequence[Schema]) -> Key | None:
        """`heads` are the references that the text may be for, such as a perk's and a flaw's."""
        kinds = [kind for head in heads for kind in head["x-ref"]]
        spellings = {old: new for head in heads for old, new in head.get("x-spellings", {}).items()}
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

    def invent(self, text: str, heads: Sequence[Schema], arguments: int) -> tuple[Key, str, str]:
        """Keeps a name that is not known. Returns its key, with a warning's words and hint."""
        kinds = [kind for head in heads for kind in head["x-ref"]]
        near = closest(id_from(text), self.catalog.names.ids(kinds), 0.75)
        hint = f"Did you mean `{near}`? " if near else ""
        what = f"There is no {listed(kinds, 'or')} called {quoted(text)}"
        is_id = ID.fullmatch(text) and not RESERVED.fullmatch(text)
        if is_id and ("_" in text or self.catalog.kind(kinds[0]).required):
            self.elsewhere.add(text)
            return (kinds[0], text), f"{what} yet.", f"{hint}Declare or import it before you build."
        key = kinds[0], self.new_id(kinds[0], text, self.catalog.names.__contains__)
        self.stand_ins[key] = text
        self._names(kinds[0])[0][plain(text)] = [key[1]]
        self.takes[key] = [f"detail_{n}" if n > 1 else "detail" for n in range(1, arguments + 1)]
        hint += "Fill in its figures at the top of the file."
        return key, f"{what}, so it is declared with its figures unknown.", hint

    def arguments_of(self, key: Key, takes: Schema) -> list[str]:
        if key in self.imported or key not in self.catalog.names:
            return self.takes.get(key, [])
        return Signature.declared_by(self.catalog.record(key), takes).in_order
