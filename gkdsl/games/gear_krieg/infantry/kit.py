"""What men carry: its price, its weight on them, and whether they may have it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gkdsl.games.gear_krieg.parts.effects import Effects
from gkdsl.games.gear_krieg.parts.gear import Equipment, Gear
from gkdsl.games.gear_krieg.parts.service import check_service
from gkdsl.games.gear_krieg.parts.weapons import Weapon, has_trait
from gkdsl.games.interface import Scope
from gkdsl.model.cost import INTERNAL, MissingFigure, MissingFigures
from gkdsl.model.hints import source_advice
from gkdsl.model.ledger import Term, figure, total
from gkdsl.model.numbers import decimal, known_sum
from gkdsl.model.record import Record
from gkdsl.model.span import Span


@dataclass(frozen=True, slots=True)
class Carried:
    """Something that men carry. `kind` says whether `id` is a weapon's or equipment's."""

    id: str | None
    kind: str | None
    name: str | None
    count: int
    gear: Gear | None = field(metadata=INTERNAL)

    @property
    def per_trooper(self) -> bool:
        return isinstance(self.gear, Equipment) and self.gear.per_trooper


def carried(entries: Iterable[Mapping[str, Any]], scope: Scope) -> tuple[Carried, ...]:
    found = []
    for entry in entries:
        gear = scope.unit((entry["kind"], entry["id"]), Gear) if entry["id"] else None
        kind, name = (gear.kind, gear.name) if gear else (None, None)
        found.append(Carried(entry["id"], kind, name, entry.get("count", 1), gear))
    return tuple(found)


def equipment(kit: Iterable[Carried]) -> list[Equipment]:
    return [thing.gear for thing in kit if isinstance(thing.gear, Equipment)]


def weapons(kit: Iterable[Carried]) -> list[Weapon]:
    return [thing.gear for thing in kit if isinstance(thing.gear, Weapon)]


def effects(kit: Iterable[Carried]) -> Effects:
    """A second of one thing adds nothing."""
    return tuple([effect for gear in dict.fromkeys(equipment(kit)) for effect in gear.effects])


def prices(kit: Iterable[Carried], need: MissingFigures, men: int = 1) -> list[Term]:
    """A term for each thing that has a price. Per-trooper equipment is bought `men` times."""
    terms = []
    for thing in kit:
        gear = thing.gear
        if gear is None or (isinstance(gear, Equipment) and gear.tv_multiplier is not None):
            continue
        if gear.price is None:
            need.lacks(MissingFigure("tv", gear.id, gear.kind))
            continue
        times = thing.count * (men if thing.per_trooper else 1)
        label = f"{times} × {gear.name} at {decimal(gear.price.value)}" if times > 1 else gear.name
        terms.append(figure(label, times * gear.price.value, mark=gear.price.mark))
    return terms


def subtotal(label: str, terms: Sequence[Term]) -> Term:
    if len(terms) == 1 and not terms[0].terms:
        return terms[0]._replace(label=f"{label}: {terms[0].label}")
    return total(label, terms)


def multipliers(kit: Iterable[Carried]) -> list[Term]:
    """A term for each kind of multiplier gear, which counts once however many there are."""
    found = {gear.id: gear for gear in equipment(kit) if gear.tv_multiplier is not None}
    return [gear.price._replace(label=gear.name) for gear in found.values() if gear.price]


def added(kit: Iterable[Carried], figure_name: str) -> int | None:
    """The encumbrance or Stamina that the things add up to. None if any is not known."""
    figures = ((getattr(t.gear, figure_name, 0) if t.gear else None, t.count) for t in kit)
    return known_sum([each and each * count for each, count in figures])


def barred(gear: Equipment, arms: Iterable[Weapon]) -> Weapon | None:
    """A weapon that the bearer of this gear may not carry."""
    only = () if None in gear.bearer_only else gear.bearer_only
    for weapon in arms:
        is_a = {
            "heavy": has_trait(weapon.traits, "heavy"),
            "explosive": weapon.group == "explosive",
        }
        if any(is_a[name] for name in gear.bearer_never) or (only and weapon.id not in only):
            return weapon
    return None


def check_kit(kit: Sequence[Carried], user: Record, at: Span, scope: Scope) -> None:
    for thing in kit:
        if gear := thing.gear:
            check_service(gear.record, user, at, scope)
        if isinstance(gear, Weapon) and "tv" not in gear.record and not gear.record.faulty:
            message = f"{thing.name} has no price for infantry, so this TV is unknown."
            on_a_form = "Choose another, or give it a TV. If it is not yours, make a variant of it."
            hint = source_advice(f"Give `{thing.id}` a `tv`.", on_a_form=on_a_form)
            scope.problems.warn("no-price", message, at, hint)
        if isinstance(gear, Equipment) and (gift := _gift(gear)) and _is_free(gear):
            message = f"{thing.name} gives {gift} for no TV."
            scope.problems.warn("no-price", message, at, f"Give `{thing.id}` a higher `tv`.")


def _gift(gear: Equipment) -> str | None:
    if gear.stamina or gear.movement:
        return "Stamina" if gear.stamina else "movement"
    is_stated = "tv" in gear.record
    return next((f"more {e.id}" for e in gear.effects if is_stated and (e.amount or 0) > 0), None)


def _is_free(gear: Equipment) -> bool:
    if gear.tv_multiplier is not None:
        return gear.tv_multiplier <= 1
    return gear.price is not None and gear.price.value == 0


def check_bearer(kit: Sequence[Carried], at: Span, scope: Scope) -> None:
    for gear in equipment(kit):
        if weapon := barred(gear, weapons(kit)):
            message = f"The man with the {gear.name} may not also carry the {weapon.name}."
            scope.problems.warn("barred-weapon", message, at, "Give one of them to another man.")


def check_sets(held: Iterable[tuple[Carried, int, Span]], scope: Scope) -> None:
    """Warns of gear that works only in sets. `held` has each thing, times how many men have it."""
    counts: Counter[Equipment] = Counter()
    places: dict[Equipment, Span] = {}
    for thing, men, at in held:
        if isinstance(thing.gear, Equipment):
            counts[thing.gear] += thing.count * men
            places.setdefault(thing.gear, at)
    for gear, count in counts.items():
        if count < (gear.at_least or 1):
            message = f"The {gear.name} works only in sets of {gear.at_least}, not {count}."
            on_a_form = f"Set the count to {gear.at_least}."
            hint = source_advice(f"Write `{gear.at_least} x {gear.id}`.", on_a_form=on_a_form)
            scope.problems.warn("incomplete-set", message, places[gear], hint)
