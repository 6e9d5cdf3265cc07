"""The records that could go in a field, each with its figures and what it would cost."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gkdsl.editing.item_text import ItemText
from gkdsl.model.cost import Cost
from gkdsl.model.design import DesignChange
from gkdsl.model.numbers import signed
from gkdsl.model.shape import ItemShape, Key, ReferenceShape, Shape
from gkdsl.model.unit import Nation, Unit
from gkdsl.model.wording import alphabetical
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.search import summary

_MACHINE_GUN = re.compile(r"(?<=\b[HLM])MG\b|\bMG\b")


class Candidate(NamedTuple):
    unit: Unit
    source: str
    summary: str
    price: str
    is_available: bool = True  # whether the nation and the year of the record in hand allow it
    is_priced: bool = True  # whether it has all the figures that the record's cost needs of it
    other_names: Sequence[str] = ()  # that a search finds it by

    @property
    def is_usable(self) -> bool:
        return self.is_available and self.is_priced

    @property
    def is_offered(self) -> bool:
        """Whether it is listed from the start. An author looks for his own, finished or not."""
        return self.is_usable or (self.is_available and self.unit.record.layer.is_project)


def candidates(catalog: Catalog, kinds: Sequence[str]) -> list[Candidate]:
    """The records of these kinds, with the project's own first in each."""
    found = []
    for kind in kinds:
        units = catalog.units((kind, id_) for id_ in catalog.ids(kind))
        units = sorted(units, key=lambda u: (not u.record.layer.is_project, alphabetical(u.name)))
        for unit in units:
            source = _reference(catalog, unit.record.key, kinds)
            found.append(Candidate(unit, source, summary(catalog, unit), unit.shown_price))
    return found


def parents(catalog: Catalog, unit: Unit) -> list[Candidate]:
    """The records that a unit could be a variant of: not itself, nor its own variants."""
    return [
        one
        for one in candidates(catalog, [unit.kind])
        if all(older.id != unit.id for older in (one.unit.record, *one.unit.record.ancestors()))
    ]


def candidates_for(
    catalog: Catalog, user: Unit, shape: Shape, change: Callable[[str], DesignChange]
) -> list[Candidate]:
    """The candidates for one place in `user`, the usable ones first.

    `change` puts a candidate's source in that place. A part's price is what that adds to the cost.
    """
    reference, found = _head(shape), []
    for one in candidates(catalog, reference.kinds):
        if (unit := one.unit) is user:
            continue
        source, price = source_for(catalog, user, shape, unit.record.key), one.price
        is_priced = not unit.cost or unit.cost.value is not None
        if user.cost and not unit.cost and not isinstance(unit, Nation):
            trial = catalog.with_record(change(source).applied())
            cost = trial.unit(user.record.key, Unit).cost
            is_priced = not (cost and _lacks_a_figure_of(unit, cost))
            price = _difference(user.cost, cost) or price
        names = [word for word, id_ in reference.spellings.items() if id_ == unit.id]
        names.append(_MACHINE_GUN.sub(" machine gun", unit.name))
        is_available = catalog.game.design.is_available_to(unit, user, catalog)
        found.append(Candidate(unit, source, one.summary, price, is_available, is_priced, names))
    return sorted(
        found, key=lambda one: (not one.is_offered, not one.is_usable, bool(one.unit.unknown))
    )


def source_for(catalog: Catalog, user: Unit, shape: Shape, key: Key) -> str:
    """The source that names a record. As a new entry, it has the arguments that it needs."""
    source = _reference(catalog, key, _head(shape).kinds)
    if not isinstance(shape, ItemShape):
        return source
    item = ItemText.of(source, shape, catalog.reader(user.record))
    for name in item.signature.required:
        # A rating can start anywhere. What happened in a game cannot.
        example = "" if user.kind in catalog.game.event_kinds else shape.parts[name].example
        item = item.with_part(name, [example or "?"])
    return str(item)


def _head(shape: Shape) -> ReferenceShape:
    reference = shape.reference if isinstance(shape, ItemShape) else shape
    assert isinstance(reference, ReferenceShape)
    return reference


def _reference(catalog: Catalog, key: Key, kinds: Sequence[str]) -> str:
    kind, id_ = key
    return id_ if catalog.names.kinds_of(id_, kinds) == [kind] else f"{id_}(kind: {kind})"


def _lacks_a_figure_of(part: Unit, cost: Cost) -> bool:
    """Not one of its arguments, such as a mount's weapon, which its user is about to give."""
    paths = (one.path for one in cost.calculation.missing if one.owner == part.id)
    return any(re.split(r"\W", path)[0] in part.record.kind.fields for path in paths)


def _difference(before: Cost, after: Cost | None) -> str:
    if not after or after.computed is None or before.computed is None:
        return ""
    return signed(after.computed - before.computed)
