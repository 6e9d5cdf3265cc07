"""Finds the record that a printed name means, and notes the ones that nothing declares."""

from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from functools import cache

from gkdsl.importing.files.worksheet import BadCell, narrowed
from gkdsl.importing.layout.headers import plain
from gkdsl.model.hints import Hint, LazyHint, closest
from gkdsl.model.numbers import Exact
from gkdsl.model.shape import Key, ReferenceShape, Takes
from gkdsl.model.wording import choices, is_id, listed, quoted
from gkdsl.resolve.arguments import Signature
from gkdsl.resolve.ids import id_from
from gkdsl.workspace.catalog import Catalog


def _name_key(name: str) -> str:
    """`Ox II*` is not `Ox II`."""
    return plain(narrowed(name)) + "".join(letter for letter in name if letter in "*†‡§")


class Vocabulary:
    def __init__(self, catalog: Catalog, made: Callable[[Key, str], bool]) -> None:
        """`made` says whether an earlier import gave an id to a name."""
        self.catalog, self._made = catalog, made
        self.imported: dict[Key, str] = {}  # with their names
        self.takes: dict[Key, list[str]] = {}  # of imported records
        # By kind and name: the ids that rows had in the file which the import writes over.
        self.former_ids: dict[Key, str] = {}
        self.stand_ins: dict[Key, str] = {}
        self.elsewhere: set[str] = set()
        # Ids by kind and plain name.
        self._ours: dict[Key, list[str]] = defaultdict(list)
        self._known = cache(self._known_by_name)
        self._next_suffix: dict[Key, int] = {}

    def in_figures(self, value: Exact, unit: str) -> int | None:
        return self.catalog.game.design.from_real_measure(value, unit, self.catalog)

    def add(self, key: Key, name: str) -> str:
        self.imported[key] = name
        self._ours[key[0], _name_key(name)].append(key[1])
        return key[1]

    def own_named(self, kind: str, name: str) -> list[str]:
        """The project's records that have this name, or were imported under it."""
        ids = self._known(kind).get(_name_key(name), [])
        if not ids and self._made((kind, id_ := id_from(name, kind)), name):
            ids = [id_]
        return [id_ for id_ in ids if self.catalog.is_own((kind, id_))]

    def new_id(
        self,
        kind: str,
        name: str,
        is_taken: Callable[[Key], bool],
        stem: str = "",
        may_be: Callable[[str], bool] = lambda _: True,
    ) -> str:
        """A row with no id means the project's record of that name, if it `may_be` that one."""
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

    def _known_by_name(self, kind: str) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        aliases = [n for n, shape in self.catalog.kind(kind).fields.items() if shape.sheet.names_it]
        for id_ in self.catalog.ids(kind):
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
        """`heads` are the references that the text may be for, such as a perk's and a flaw's."""
        kinds = [kind for head in heads for kind in head.kinds]
        for kind in kinds:
            if (kind, text) in self.imported or (kind, text) in self.catalog.names:
                return kind, text
        spellings = {old: new for head in heads for old, new in head.spellings.items()}
        forms = [form for form in (text, text.removesuffix("s")) if plain(form)]
        ids = [spellings.get(id_from(form), id_from(form)) for form in forms]
        # The sheet's own records come first.
        scopes: tuple[Container[Key], ...] = self.imported, self.catalog.names
        for is_below, known in enumerate(scopes):
            by_id = [(kind, id_) for id_ in ids for kind in kinds if (kind, id_) in known]
            by_name = next(filter(None, (self._named(f, kinds, is_below) for f in forms)), [])
            if len(by_name) == 1 and not (is_below and by_id and "*" not in text):
                return by_name[0]
            if by_id and (is_below or not by_name):
                return by_id[0]
            if by_name:
                hint = f"Write its id: {choices(id_ for _, id_ in by_name[:8])}."
                raise BadCell(f"Several records are called {quoted(text)}.", hint)
        return None

    def is_a_name(self, text: str, kinds: Sequence[str]) -> bool:
        return any(self._named(text, kinds, is_below) for is_below in (0, 1))

    def below(self, text: str, heads: Sequence[ReferenceShape]) -> list[Key]:
        """The records of that name that were there before this import."""
        return self._named(text, [kind for head in heads for kind in head.kinds], True)

    def _named(self, text: str, kinds: Sequence[str], is_below: int) -> list[Key]:
        name = _name_key(text)
        found = (self._known(k).get(name) if is_below else self._ours.get((k, name)) for k in kinds)
        return [(kind, id_) for kind, ids in zip(kinds, found, strict=True) for id_ in ids or ()]

    def invent(
        self, text: str, heads: Sequence[ReferenceShape], arguments: int, key: Key | None
    ) -> tuple[Key, str, Hint]:
        """Keeps a name that is not known, under `key` if an earlier row has had it too.

        Returns its key, with a warning's words and hint.
        """
        kinds = [kind for head in heads for kind in head.kinds]

        def hint(advice: str) -> LazyHint:
            return LazyHint(lambda: self._did_you_mean(text, kinds) + advice)

        what = f"There is no {listed(kinds, 'or')} called {quoted(text)}"
        if not key and is_id(text) and ("_" in text or self.catalog.kind(kinds[0]).required):
            self.elsewhere.add(text)
            return (kinds[0], text), f"{what} yet.", hint("Declare or import it before you build.")
        key = key or (kinds[0], self.new_id(kinds[0], text, self.catalog.names.__contains__))
        self.stand_ins.setdefault(key, text)
        most = max(arguments, len(self.takes.get(key, ())))
        self.takes[key] = [f"detail_{n}" if n > 1 else "detail" for n in range(1, most + 1)]
        message = f"{what}, so it is declared with its figures unknown."
        return key, message, hint("Fill in its figures at the top of the file.")

    def _did_you_mean(self, text: str, kinds: Sequence[str]) -> str:
        ids = (d.id for d in self.catalog.names.all(kinds) if d.key not in self.stand_ins)
        near = closest(id_from(text), ids)
        return f"Did you mean `{near}`? " if near else ""

    def arguments_of(self, key: Key, takes: Takes) -> Sequence[str]:
        if key in self.takes or key not in self.catalog.names:
            return self.takes.get(key, [])
        return Signature.declared_by(self.catalog.record(key), takes).in_order
