"""The records that could go in a field, each with its figures and what it would cost."""

from collections.abc import Sequence
from typing import NamedTuple

from gkdsl.model.card import BLANK, Scale
from gkdsl.model.design import DesignChange
from gkdsl.model.numbers import signed
from gkdsl.model.record import Parts
from gkdsl.model.shape import ItemShape, ReferenceShape, Shape
from gkdsl.model.unit import Nation, Unit
from gkdsl.model.wording import alphabetical
from gkdsl.resolve.item_text import Written
from gkdsl.workspace.catalog import Catalog


class Candidate(NamedTuple):
    unit: Unit
    source: str
    figures: str
    price: str
    suits: bool  # the nation and the year of the record that would have it


def offers(catalog: Catalog, kinds: Sequence[str], user: Unit | None = None) -> list[Candidate]:
    """The project's own come first in each kind."""
    found = []
    for kind in kinds:
        units = catalog.units((kind, id_) for id_ in catalog.ids(kind))
        for unit in sorted(
            units, key=lambda u: (not u.record.layer.is_project, alphabetical(u.name))
        ):
            is_clear = catalog.names.kinds_of(unit.id, kinds) == [kind]
            source = unit.id if is_clear else f"{unit.id}(kind: {kind})"
            suits = user is None or catalog.game.design.is_available_to(unit, user, catalog)
            if unit is not user:
                found.append(
                    Candidate(unit, source, figures(catalog, unit), unit.shown_price, suits)
                )
    return found


def offers_to_add(catalog: Catalog, user: Unit, shape: Shape, field: str | None) -> list[Candidate]:
    """With the arguments that each needs.

    In a `field` of the user's own, a part's price is what it would add to the user's cost.
    """
    reference = shape.reference if isinstance(shape, ItemShape) else shape
    assert isinstance(reference, ReferenceShape)
    found = offers(catalog, reference.kinds, user)
    if not isinstance(shape, ItemShape):
        return found
    reader = catalog.reader(user.record)
    for number, offer in enumerate(found):
        item = Written.of(offer.source, shape, reader)
        for name in item.signature.required:
            # A rating can start anywhere. What happened in a game cannot.
            example = shape.parts[name].example * (user.kind not in catalog.game.event_kinds)
            item = item.having(name, [example or "?"])
        found[number] = offer._replace(source=str(item))
        if field and user.cost and not offer.unit.cost:
            entry = Written.of(str(item), shape, reader).data
            found[number] = found[number]._replace(price=_rise(catalog, user, field, entry))
    return found


def _rise(catalog: Catalog, user: Unit, field: str, entry: Parts) -> str:
    if not user.cost or user.cost.computed is None:
        return ""
    adding = DesignChange(user.record, field, None, entry, len(user.record.entries(field)))
    cost = catalog.supposing(adding.applied()).unit(user.record.key, Unit).cost
    return signed(cost.computed - user.cost.computed) if cost and cost.computed is not None else ""


def figures(catalog: Catalog, unit: Unit) -> str:
    """A record in one line."""
    cards = catalog.cards(unit, Scale())
    if (
        cards
        or isinstance(unit, Nation)
        or not (grid := catalog.game.parts_table([unit], catalog, Scale()))
    ):
        return cards[0].subtitle if cards else ""
    cells = [*zip(grid.headings, grid.rows[0], strict=True)][1:]
    said = (
        cell if heading.wide else f"{heading.label}\xa0{cell}" for heading, cell in cells if cell
    )
    return " · ".join(said).replace(BLANK, "?")
