"""The records that could go in a field, each with its figures and what it would cost."""

from collections.abc import Sequence
from typing import NamedTuple

from gkdsl.editing.item_text import ItemText
from gkdsl.model.design import DesignChange
from gkdsl.model.numbers import signed
from gkdsl.model.record import Parts
from gkdsl.model.shape import ItemShape, ReferenceShape, Shape
from gkdsl.model.unit import Unit
from gkdsl.model.wording import alphabetical
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.search import summary


class Candidate(NamedTuple):
    unit: Unit
    source: str
    summary: str
    price: str
    is_available: bool  # whether the nation and the year of the record in hand allow it


def candidates(catalog: Catalog, kinds: Sequence[str], user: Unit | None = None) -> list[Candidate]:
    """The records of these kinds that `user` could name, with the project's own first in each."""
    found = []
    for kind in kinds:
        units = catalog.units((kind, id_) for id_ in catalog.ids(kind))
        units = sorted(units, key=lambda u: (not u.record.layer.is_project, alphabetical(u.name)))
        for unit in units:
            is_unambiguous = catalog.names.kinds_of(unit.id, kinds) == [kind]
            source = unit.id if is_unambiguous else f"{unit.id}(kind: {kind})"
            is_available = user is None or catalog.game.design.is_available_to(unit, user, catalog)
            if unit is not user:
                about = summary(catalog, unit)
                found.append(Candidate(unit, source, about, unit.shown_price, is_available))
    return found


def candidates_to_add(
    catalog: Catalog, user: Unit, shape: Shape, field: str | None
) -> list[Candidate]:
    """The candidates for a new entry of a list, with the arguments that each needs.

    In a `field` of the user's own, a part's price is what it would add to the user's cost.
    """
    reference = shape.reference if isinstance(shape, ItemShape) else shape
    assert isinstance(reference, ReferenceShape)
    found = candidates(catalog, reference.kinds, user)
    if not isinstance(shape, ItemShape):
        return found
    reader = catalog.reader(user.record)
    for number, candidate in enumerate(found):
        item = ItemText.of(candidate.source, shape, reader)
        for name in item.signature.required:
            # A rating can start anywhere. What happened in a game cannot.
            example = "" if user.kind in catalog.game.event_kinds else shape.parts[name].example
            item = item.with_part(name, [example or "?"])
        price = candidate.price
        if field and user.cost and not candidate.unit.cost:
            entry = ItemText.of(str(item), shape, reader).data
            price = _added_cost(catalog, user, field, entry)
        found[number] = candidate._replace(source=str(item), price=price)
    return found


def _added_cost(catalog: Catalog, user: Unit, field: str, entry: Parts) -> str:
    if not user.cost or user.cost.computed is None:
        return ""
    adding = DesignChange(user.record, field, None, entry, len(user.record.entries(field)))
    cost = catalog.with_record(adding.applied()).unit(user.record.key, Unit).cost
    return signed(cost.computed - user.cost.computed) if cost and cost.computed is not None else ""
