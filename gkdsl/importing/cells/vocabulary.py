"""Finds the record that a printed name means, and gives ids to new records."""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Sequence
from functools import cache, partial
from typing import Any

from gkdsl.importing.files.worksheet import CellError, half_width
from gkdsl.importing.tables.headers import match_key
from gkdsl.model.hints import Hint, LazyHint, closest, source_advice
from gkdsl.model.shape import Key, ReferenceShape, SignatureRule
from gkdsl.model.wording import choices, is_id, listed, quoted
from gkdsl.resolve.arguments import Signature
from gkdsl.resolve.ids import id_from
from gkdsl.workspace.catalog import Catalog


def _name_key(name: str) -> str:
    """The form in which names are compared. It keeps stars, since `Ox II*` is not `Ox II`."""
    return match_key(half_width(name)) + "".join(letter for letter in name if letter in "*†‡§")


class Vocabulary:
    """The names and ids that cells can use: the import's own, and those that exist already."""

    def __init__(self, catalog: Catalog, was_imported: Callable[[Key, str], bool]) -> None:
        """`was_imported` says whether an earlier import gave an id to a name."""
        self.catalog, self._was_imported = catalog, was_imported
        self.imported: dict[Key, str] = {}  # with their names
        self.takes: dict[Key, list[str]] = {}  # of imported records
        # By kind and name: the ids that rows had in the file which the import writes over.
        self.former_ids: dict[Key, str] = {}
        self.placeholders: dict[Key, str] = {}  # the records made for unknown names
        self.undeclared_ids: set[str] = set()  # ids that the user is left to declare
        # The imported records' ids, by kind and name.
        self._imported_ids: dict[Key, list[str]] = defaultdict(list)
        self._existing_ids = cache(self._ids_by_name)
        self._own_ids = cache(partial(self._ids_by_name, only_own=True))
        self._next_suffix: dict[Key, int] = {}
        # What cells were read as. A new record may change what any of them means.
        self.readings: dict[Hashable, Any] = {}

    def add(self, key: Key, name: str) -> str:
        self.readings.clear()
        self.imported[key] = name
        self._imported_ids[key[0], _name_key(name)].append(key[1])
        return key[1]

    def own_named(self, kind: str, name: str) -> list[str]:
        """The project's records that have this name, or were imported under it."""
        name_key, key = _name_key(name), (kind, id_from(name, kind))
        if ids := self._own_ids(kind).get(name_key):
            return list(ids)
        is_ours = self._was_imported(key, name) and self.catalog.is_own(key)
        return [key[1]] if is_ours and name_key not in self._existing_ids(kind) else []

    def new_id(
        self,
        kind: str,
        name: str,
        is_taken: Callable[[Key], bool],
        stem: str = "",
        may_be: Callable[[str], bool] = lambda _: True,
    ) -> str:
        """The id for a row that has none.

        It is that of the project's record with this name, if the row `may_be` that one. Otherwise
        it is made from `stem` or from the name.
        """
        former = self.former_ids.get((kind, name))
        own = self.own_named(kind, name)
        if former:
            key = kind, former
            is_free = may_be(former) if self.catalog.is_own(key) else not is_taken(key)
            if is_free and key not in self.imported:
                return self.add(key, name)
        if own[1:]:
            own.sort(key=set(self.former_ids.values()).__contains__)
        for id_ in own:
            if (kind, id_) not in self.imported and may_be(id_):
                return self.add((kind, id_), name)
        id_ = stem = id_from(stem or name, kind)
        while is_taken((kind, id_)) or (kind, id_) in self.imported:
            self._next_suffix[kind, stem] = suffix = self._next_suffix.get((kind, stem), 1) + 1
            id_ = f"{stem}_{suffix}"
        return self.add((kind, id_), name)

    def _ids_by_name(self, kind: str, only_own: bool = False) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        aliases = [n for n, shape in self.catalog.kind(kind).fields.items() if shape.sheet.names_it]
        for id_ in self.catalog.ids(kind):
            if only_own and not self.catalog.is_own((kind, id_)):
                continue
            record = self.catalog.record((kind, id_))
            if record.layer.is_library and record.unknown():
                continue  # a damaged card's "LMG" is not what anyone means by that name
            names = [record.name]
            for given in filter(None, map(record.values.get, aliases)):
                names += given if isinstance(given, list) else [given]
            for name in set(map(_name_key, names)):
                found[name].append(id_)
        return found

    def find(self, text: str, heads: Sequence[ReferenceShape]) -> Key | None:
        """The record that a name or an id means. `heads` say which kinds it may be of."""
        kinds = [kind for head in heads for kind in head.kinds]
        for kind in kinds:
            if (kind, text) in self.imported or (kind, text) in self.catalog.names:
                return kind, text
        spellings = {old: new for head in heads for old, new in head.spellings.items()}
        forms = [form for form in (text, text.removesuffix("s")) if match_key(form)]
        ids = [spellings.get(id_from(form), id_from(form)) for form in forms]
        # The sheet's own records come first.
        scopes: tuple[Container[Key], ...] = self.imported, self.catalog.names
        for known in scopes:
            is_existing = known is not self.imported
            by_id = [(kind, id_) for id_ in ids for kind in kinds if (kind, id_) in known]
            by_name = next(filter(None, (self.named(f, kinds, is_existing) for f in forms)), [])
            if len(by_name) == 1 and not (is_existing and by_id and "*" not in text):
                return by_name[0]
            if by_id and (is_existing or not by_name):
                return by_id[0]
            if by_name:
                hint = f"Write its id: {choices(id_ for _, id_ in by_name[:8])}."
                raise CellError(f"Several records are called {quoted(text)}.", hint)
        return None

    def is_a_name(self, text: str, kinds: Sequence[str]) -> bool:
        return any(self.named(text, kinds, is_existing) for is_existing in (False, True))

    def named(self, text: str, kinds: Sequence[str], is_existing: bool) -> list[Key]:
        """The records of that name: those from before this import, or else the import's own."""
        name = _name_key(text)
        if is_existing:
            return [(kind, id_) for kind in kinds for id_ in self._existing_ids(kind).get(name, ())]
        return [(kind, id_) for kind in kinds for id_ in self._imported_ids.get((kind, name), ())]

    def add_unknown(
        self, text: str, heads: Sequence[ReferenceShape], arguments: int, key: Key | None
    ) -> tuple[Key, str, Hint]:
        """Records an unknown name, and returns its key with a warning's message and hint.

        `key` is given if an earlier row had the name too.
        """
        kinds = [kind for head in heads for kind in head.kinds]
        guess = LazyHint(lambda: self._did_you_mean(text, kinds))
        what = f"There is no {listed(kinds, 'or')} called {quoted(text)}"
        if not key and is_id(text) and ("_" in text or self.catalog.kind(kinds[0]).required):
            self.undeclared_ids.add(text)
            hint = guess, "Create or import it before you build."
            return (kinds[0], text), f"{what} yet.", hint
        key = key or (kinds[0], self.new_id(kinds[0], text, self.catalog.names.__contains__))
        self.placeholders.setdefault(key, text)
        most = max(arguments, len(self.takes.get(key, ())))
        self.takes[key] = [f"detail_{n}" if n > 1 else "detail" for n in range(1, most + 1)]
        fill_in = source_advice(
            "Fill in its figures at the top of the new file.",
            on_a_form="After the import, open it and fill in its figures.",
        )
        return key, f"{what}, so it is created with its figures unknown.", (guess, fill_in)

    def _did_you_mean(self, text: str, kinds: Sequence[str]) -> str:
        ids = (d.id for d in self.catalog.names.all(kinds) if d.key not in self.placeholders)
        near = closest(id_from(text), ids)
        return f"Did you mean `{near}`?" if near else ""

    def arguments_of(self, key: Key, takes: SignatureRule) -> Sequence[str]:
        if key in self.takes or key not in self.catalog.names:
            return self.takes.get(key, [])
        return Signature.declared_by(self.catalog.record(key), takes).in_order
