"""One game's records, and the typed units and cards that they give under some rules."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any, cast

from gkdsl.games.interface import Arguments, Game, Scope, T, U
from gkdsl.model.language import ENGLISH, Language, Phrase, current, speaking
from gkdsl.model.record import Mention, Record
from gkdsl.model.shape import Key, Kind, SignatureRule
from gkdsl.model.unit import Unit
from gkdsl.resolve.memo import Memo
from gkdsl.resolve.names import SymbolTable
from gkdsl.resolve.records import RecordResolver, reachable, references
from gkdsl.rules.rulebook import Rulebook
from gkdsl.schema import shapes

if TYPE_CHECKING:
    from gkdsl.model.card import Card, Scale
    from gkdsl.model.combat import Valuer


class Catalog:
    """Answers questions about one game's records. It is the `Scope` that a game is given.

    The memo keeps each answer until something that it depends on changes.
    """

    def __init__(
        self,
        game: Game,
        names: SymbolTable,
        rules: Rulebook,
        memo: Memo,
        records: RecordResolver | None = None,
    ) -> None:
        self.game, self.names, self.rules, self.problems = game, names, rules, memo
        self.kind: Callable[[str], Kind] = partial(shapes.kind, game.id)
        self._records = records or RecordResolver(names, self.kind, memo)
        self.record: Callable[[Key], Record] = self._records.get
        self.reader, self.read_again = self._records.reader, self._records.read_again
        self.builder, self._ask = cache(game.builder), memo.ask

    def with_rules(self, rules: Rulebook) -> "Catalog":
        """The same records under other rules. It does not follow edits, so do not keep it."""
        return Catalog(self.game, self.names, rules, Memo(), self._records)

    def with_record(self, record: Record) -> "Catalog":
        """A catalog with an altered record in place of the real one. Variants are unchanged."""
        trial = self.with_rules(self.rules)
        trial.record = lambda key: record if key == record.key else self.record(key)
        return trial

    def ids(self, kind: str) -> list[str]:
        return sorted(self.names.ids([kind]))

    def is_own(self, key: Key) -> bool:
        declared = self.names.find(key)
        return declared is not None and declared.layer.is_project

    def overrides(self, key: Key) -> bool:
        declared = self.names.find(key)
        if declared is None or declared.layer.is_bundled:
            return False
        return self.names.find(key, below=declared.layer) is not None

    def mentions(self, key: Key) -> list[Mention]:
        """Every place where a record's own source names a record."""
        return self._ask(self._records.mentions, key)

    def variants(self, key: Key) -> list[Key]:
        return self._ask(_variants, self, key)

    def signature_rule(self, kind: str) -> SignatureRule | None:
        return shapes.signature_rule(self.game.id, tuple(self.game.kinds), kind)

    def reserved_words(self) -> set[str]:
        """The words that are short for an id, or that are a switch. No new id may be one."""
        kinds = map(self.kind, self.game.kinds)
        return {word for kind in kinds for word in shapes.special_words(kind.fields)}

    def unit(self, key: Key, of: type[U]) -> U:
        unit = self._ask(_derive, self, key)
        assert isinstance(unit, of)
        return unit

    def cards(self, unit: Unit, scale: "Scale") -> list["Card"]:
        return self.once(_cards, self.game, unit.record.key, scale)

    def once(self, make: Callable[[Scope, *Arguments], T], *arguments: *Arguments) -> T:
        """It may have words in it, so the current language is part of the question."""
        if (language := current()) is ENGLISH:
            return self._ask(make, self, *arguments)
        value, missing = self._ask(_in_language, language, make, self, arguments)
        language.missing.update(missing)
        return cast(T, value)

    @property
    def valuer(self) -> "Valuer | None":
        return self._ask(_valuer, self)

    def worths(self, units: Iterable[Unit]) -> dict[Unit, float]:
        """The worth of each unit for which it is known."""
        valuer = self.valuer
        found = ((unit, valuer.worth(unit)) for unit in units) if valuer else ()
        return {unit: worth.value for unit, worth in found if worth and worth.value is not None}

    def units(self, keys: Iterable[Key]) -> list[Unit]:
        """The units, in the order of every output: by kind, then by id."""
        rank = {kind: place for place, kind in enumerate(self.game.kinds)}
        return [self.unit(key, Unit) for key in sorted(keys, key=lambda k: (rank[k[0]], k[1]))]

    @property
    def own_units(self) -> list[Unit]:
        return self.units(d.key for d in self.names.all(self.game.kinds) if d.layer.is_project)

    def all_units(self) -> list[Unit]:
        return self.units(declared.key for declared in self.names.all(self.game.kinds))

    def units_to_review(self, whole_library: bool) -> list[Unit]:
        """The units that an audit or a diff covers: all, if the project has only prices."""
        own = self.own_units
        if not whole_library and (any(unit.cost for unit in own) or not self.game.points):
            return self.with_references(own)
        return self.all_units()

    def with_references(self, units: Iterable[Unit]) -> list[Unit]:
        """The units and everything that they refer to, however far down."""
        keys = (unit.record.key for unit in units)
        return self.units(reachable(keys, lambda key: references(self.record(key))))


def _in_language(
    language: Language, make: Callable[..., Any], catalog: Catalog, arguments: tuple[Any, ...]
) -> tuple[Any, set[Phrase]]:
    with speaking(own := replace(language, missing=set())):
        return make(catalog, *arguments), own.missing


def _derive(catalog: Catalog, key: Key) -> Unit:
    if current() is not ENGLISH:
        with speaking(ENGLISH):
            return _derive(catalog, key)
    return catalog.builder(key[0])(catalog.record(key), catalog)


def _variants(catalog: Catalog, key: Key) -> list[Key]:
    with catalog.problems.searching():
        records = (catalog.record(declared.key) for declared in catalog.names.may_extend(key))
        return sorted(r.key for r in records if r.parent and r.parent.key == key)


def _valuer(catalog: Catalog) -> "Valuer | None":
    game, memo = catalog.game, Memo()
    if not game.combat:
        return None
    names = SymbolTable(game.id, list(game.kinds), memo, is_complete=True)
    return game.combat.valuer(catalog, Catalog(game, names, catalog.rules, memo))


def _cards(scope: Scope, game: Game, key: Key, scale: "Scale") -> list["Card"]:
    return game.cards(scope.unit(key, Unit), scope, scale)


def part_keys(record: Record, catalog: Catalog) -> list[Key]:
    """The records that a record names directly as its parts, in the order of its fields."""
    values = {n: v for n, v in record.values.items() if n not in catalog.game.only_mentions}
    named = references(replace(record, parent=None, values=values))
    return [key for key in dict.fromkeys(named) if key[0] != "nation"]


def holders(wanted: set[Key], records: list[Record], catalog: Catalog) -> set[Key]:
    """The records that have any of the wanted parts, directly or inside another part."""
    held_by: dict[Key, list[Key]] = {}
    for record in records:
        for key in part_keys(record, catalog):
            held_by.setdefault(key, []).append(record.key)
    direct = (holder for key in wanted for holder in held_by.get(key, ()))
    return set(reachable(direct, lambda key: held_by.get(key, ())))
