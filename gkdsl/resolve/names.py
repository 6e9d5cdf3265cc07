"""Which ids exist in one game, layer over layer. Each look-up notes what it depends on."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

from gkdsl.model import limits
from gkdsl.model.declaration import Word
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import Action, Hint, LazyHint, closest, shortlist, suggest
from gkdsl.model.record import Layer
from gkdsl.model.shape import Key
from gkdsl.model.wording import a, listed, quoted
from gkdsl.resolve.declarations import NO_KIND, Declared, library_declarations
from gkdsl.resolve.memo import Memo

_ORDER: Hashable = object()  # a fact: the order of the declarations, which any edit may change


class SymbolTable:
    """The symbol table of one game."""

    def __init__(self, game: str, kinds: Sequence[str], memo: Memo, is_complete: bool) -> None:
        """`is_complete` is false if a pack is missing, and then any id may be that pack's."""
        self.kinds, self._memo, self.is_complete = tuple(kinds), memo, is_complete
        self._extending: dict[Hashable, set[Declared]] = {}
        # In order, so that the first of a kind is the one that counts.
        self._by_id: dict[str, list[Declared]] = {}
        self._duplicated: dict[str, None] = {}
        # The same messages are shown again after every edit.
        self._nearest = lru_cache(2 * limits.MESSAGES)(self._find_nearest)
        self._hint = lru_cache(2 * limits.MESSAGES)(self._find_hint)
        self._id_set = cache(lambda kinds: frozenset(self.ids(kinds)))
        # The ids most like each unknown word, and all the ids that they were chosen from.
        self._shortlists: dict[Hashable, tuple[list[str], frozenset[str]]] = {}
        self.replace((), library_declarations(game))

    def replace(self, old: Iterable[Declared], new: Iterable[Declared]) -> set[Hashable]:
        """Swaps some declarations for others, and returns the memo's facts that this changes."""
        before, after, families = set(), set(), set()
        for declared in old:
            before.add((declared.key, declared.layer.rank))
            self._by_id[declared.id].remove(declared)
            if family := _family(declared):
                families.add(family)
                self._extending[family].remove(declared)
        for declared in new:
            after.add((declared.key, declared.layer.rank))
            self._by_id.setdefault(declared.id, []).append(declared)
            if family := _family(declared):
                families.add(family)
                self._extending.setdefault(family, set()).add(declared)
        for family in [family for family in families if not self._extending[family]]:
            del self._extending[family]
        ids = {id_ for (_, id_), _ in before | after}
        for id_ in ids:
            self._duplicated.pop(id_, None)
            if len(self._by_id[id_]) > 1:
                self._by_id[id_].sort(key=lambda declared: declared.order)
                self._duplicated[id_] = None
            elif not self._by_id[id_]:
                del self._by_id[id_]
        if before != after:
            self._nearest.cache_clear()
            self._hint.cache_clear()
            self._id_set.cache_clear()
        keys = [key for key, _ in before ^ after]  # those that have come or gone
        facts = [fact for kind, id_ in keys for fact in (("ids", kind), ("kinds", id_))]
        return {*ids, *families, *facts}

    def reorder(self) -> set[Hashable]:
        """Follows declarations that have changed places, and returns the changed facts."""
        changed = {_ORDER}
        for id_ in self._duplicated:
            in_order = sorted(self._by_id[id_], key=lambda declared: declared.order)
            if in_order != self._by_id[id_]:
                self._by_id[id_] = in_order
                changed.add(id_)
        return changed

    def named(self, id_: str) -> Sequence[Declared]:
        """Every declaration of an id, of any kind."""
        self._memo.depend_on(id_)
        return self._by_id.get(id_, ())

    def first(self, some: Iterable[Declared]) -> Declared:
        """The one that comes first, by layer, file and place."""
        self._memo.depend_on(_ORDER)
        return min(some, key=lambda declared: declared.order)

    def duplicates(self) -> Iterator[Sequence[Declared]]:
        """The declarations of each id that has several."""
        return map(self.named, sorted(self._duplicated))

    def find(self, key: Key, below: Layer | None = None) -> Declared | None:
        """The declaration in force for a kind and an id, or the one in force below a layer."""
        for declared in self.named(key[1]):
            if declared.kind == key[0] and (not below or declared.layer.rank < below.rank):
                return declared
        return None

    def __contains__(self, key: Any) -> bool:
        return self.find(key) is not None

    def is_excused(self, id_: str) -> bool:
        """Whether the reason that an id is unknown has been reported already."""
        return (NO_KIND, id_) in self or not self.is_complete

    def may_extend(self, key: Key) -> Iterator[Declared]:
        """The project's records that may be variants of this one. Any amendment may be."""
        for family in (("family", *key), ("family", key[0], None)):
            self._memo.depend_on(family)
            yield from (d for d in self._extending.get(family, ()) if self.find(d.key) is d)

    def all(self, kinds: Iterable[str]) -> list[Declared]:
        """The declarations in force, of these kinds."""
        wanted, found = set(kinds), {}
        for kind in wanted:
            self._memo.depend_on(("ids", kind))
        for same_id in self._by_id.values():
            for declared in reversed(same_id):
                if declared.kind in wanted:
                    found[declared.key] = declared
        return list(found.values())

    def ids(self, kinds: Iterable[str]) -> list[str]:
        return [declared.id for declared in self.all(kinds)]

    def kinds_of(self, id_: str, kinds: Sequence[str], seen_from: int | None = None) -> list[str]:
        """The kinds that have this id, in the nearest layer that has it.

        That is `seen_from`, and then those below, so that a higher one cannot change its meaning.
        """
        # Not on the id itself, so that an edit inside a record spares those that only name it.
        self._memo.depend_on(("kinds", id_))
        found = [declared for declared in self._by_id.get(id_, ()) if declared.kind in kinds]
        if len(found) < 2:
            return [found[0].kind] if found else []
        ranks = [declared.layer.rank for declared in found]
        rank = next((r for r in ranks if seen_from is None or r <= seen_from), ranks[0])
        here = {declared.kind for declared in found if declared.layer.rank == rank}
        return [kind for kind in kinds if kind in here]

    def suggestion(self, word: str, kinds: tuple[str, ...], otherwise: Hint) -> LazyHint:
        return LazyHint(lambda: self._nearest(word, kinds) or otherwise)

    def _find_nearest(self, word: str, kinds: tuple[str, ...], excluded: str = "") -> Hint:
        # One letter is short for an id only if no other starts with it, so it needs them all.
        ids = self._id_set(kinds) if len(word) == 1 else self._shortlist(word, kinds, excluded)
        found = closest(word, (id_ for id_ in ids if id_ != excluded))
        return suggest(found) if found else ""

    def _shortlist(self, word: str, kinds: tuple[str, ...], excluded: str) -> list[str]:
        """The ids most like a word. As an id is typed, only the new ids are compared with it."""
        key, ids = (word, kinds, excluded), self._id_set(kinds)
        best, compared = self._shortlists.pop(key, ([], frozenset()))
        rivals = (ids - compared).union(best) if ids.issuperset(best) else ids
        if len(self._shortlists) == 2 * limits.MESSAGES:
            del self._shortlists[next(iter(self._shortlists))]
        self._shortlists[key] = (best := shortlist(word, rivals - {excluded})), ids
        return best

    def unknown(self, word: Word, kinds: tuple[str, ...], excluded: str = "") -> DiagnosticError:
        """The error for an id that is not declared. `excluded` is an id not to suggest."""
        wanted = listed((kind.replace("_", " ") for kind in kinds), "or")
        message = f"There is no {wanted} called {quoted(word.span.text)}."
        hint: Hint = LazyHint(lambda: self._hint(word.text, kinds, excluded))
        if other := self.kinds_of(word.text, self.kinds):
            hint = f"`{word.text}` is {a(other[0])}, and {a(wanted)} is needed here."
        return DiagnosticError("unknown-id", message, word.span, hint)

    def _find_hint(self, word: str, kinds: tuple[str, ...], excluded: str) -> Hint:
        if nearest := self._nearest(word, kinds, excluded):
            return nearest
        hint = Action("list_ids", f" {kinds[0]}")
        longer = {id_ for id_ in self._id_set(self.kinds) if id_.startswith(word)}
        if near := closest(word, longer - {excluded}):
            return f"`{near}` is {a(self.kinds_of(near, self.kinds)[0])}.", hint
        return hint


def _family(declared: Declared) -> Hashable:
    """The key that groups the project's variants by parent, and its amendments by kind."""
    if not declared.layer.is_project or not (parent := declared.declaration.parent):
        return None
    return "family", declared.kind, None if declared.amends else parent.text
