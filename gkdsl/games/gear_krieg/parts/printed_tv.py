"""When a variant keeps the TV that is printed on its ancestor's card."""

from collections import Counter
from collections.abc import Callable, Hashable

from gkdsl.games.interface import Scope
from gkdsl.model.cost import Calculation
from gkdsl.model.ledger import figure
from gkdsl.model.record import Parts, Record

# Whether a variant is priced just as a printed card is.
Alike = Callable[[Record, Record, Scope], bool]

_TRAINING = ("quality", "morale")
# A squad's priced fields, apart from its switches.
SQUAD_FIGURES = (*_TRAINING, "troopers", "equipment", "tv_per_trooper", "stamina", "movement")
# Vehicles are not here, since what is priced in one depends on the coefficients.
_PRICED = {
    "gun": ("weapon", "armor"),
    "squad": (*SQUAD_FIGURES, "engineers", "sniper", "zombies"),
    "hero": (*_TRAINING, "abilities", "gear"),
    "force": ("quality", "units", "support"),
}
_LISTED = ("tv",)  # support has one price


def printed_ancestor(record: Record) -> Record | None:
    return next((r for r in record.ancestors() if r.values.get("printed_tv") is not None), None)


def same_priced_fields(record: Record, card: Record, _scope: Scope) -> bool:
    names = _PRICED.get(record.kind.name, _LISTED)
    return all(_priced(record.value(name)) == _priced(card.value(name)) for name in names)


def _priced(value: object) -> Hashable:
    """A value without what costs nothing: the order of a list, and the names of its men."""
    if isinstance(value, dict):
        return _priced([value])
    if not isinstance(value, list):
        return value
    counts: Counter[Hashable] = Counter()
    for entry in value:
        counts[_priced_entry(entry)] += entry.get("count", 1)
    return frozenset(counts.items()) or None


def _priced_entry(entry: Parts) -> Hashable:
    # A role of `?` stays: it can stand for any number of men.
    free = ("count", "name", "role") if entry.get("role") else ("count", "name")
    return frozenset((name, _priced(part)) for name, part in entry.items() if name not in free)


def kept_card(record: Record, scope: Scope, alike: Alike = same_priced_fields) -> Record | None:
    """The printed ancestor, if the record has no `printed_tv` and changes nothing priced."""
    card = None if "printed_tv" in record else printed_ancestor(record)
    return card if card and alike(record, card, scope) else None


def is_stated(record: Record, scope: Scope) -> bool:
    """Whether the `printed_tv` that a record has, or else its ancestor's, is no publisher's."""
    card = record if record.values.get("printed_tv") is not None else printed_ancestor(record)
    setter = card and card.set_by("printed_tv")
    if not setter:
        return False
    if completed := setter.values.get("completes"):
        damaged = scope.record(("vehicle", completed))
        original = damaged if "printed_tv" in damaged else printed_ancestor(damaged)
        if original and original.integer("printed_tv") == setter.integer("printed_tv"):
            setter = original.set_by("printed_tv") or original
    # An amendment inherits its `origin`, which says nothing of a price that it sets.
    return setter.text("origin") != "published" or "origin" not in setter.given


def printed_word(record: Record, scope: Scope) -> str:
    return "stated" if is_stated(record, scope) else "printed"


def as_printed(record: Record, own: Calculation, scope: Scope, alike: Alike) -> Calculation:
    """The TV that a variant keeps, or else its own."""
    if not record.parent or (own.value is not None and scope.rules.setting("prefer_computed")):
        return own
    card = kept_card(record, scope, alike)
    printed = card.integer("printed_tv") if card else None
    if card is None or printed is None or (own.basis, own.value) == ("rules", printed):
        return own
    label = f"{printed_word(card, scope)} TV of {card.name}, as nothing priced is changed"
    return Calculation(figure(label, printed, mark="rule"), "printed")
