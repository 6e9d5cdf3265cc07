"""The catalogue's index, and its ledgers as HTML, for the page, the preview and the studio."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from gkdsl.emit.jinja import template
from gkdsl.emit.job import Job
from gkdsl.games.interface import Scope
from gkdsl.games.units import covering_nations
from gkdsl.model.card import Card, alt_text
from gkdsl.model.layout import Layout
from gkdsl.model.ledger import Term, bill, has_shares
from gkdsl.model.missing import in_one_line
from gkdsl.model.numbers import decimal
from gkdsl.model.unit import Unit
from gkdsl.model.wording import BRITISH, labelled
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.search import layer_name, search_terms

STYLES = ("theme.css", "ledger.css", "cards.css", "catalogue.css")


class CatalogueItem(NamedTuple):
    """One entry of the catalogue."""

    key: str  # its record's full id, and a number if that has another entry
    catalog: Catalog
    unit: Unit
    cards: Sequence[Card]

    @property
    def ledger(self) -> str:
        return ledger_html(self.unit, self.catalog.game.points, self.key)

    def sides(self, back: bool) -> list[Card]:
        return [card for card in self.cards if card.back or not back]


def entries_of(job: Job) -> Iterator[CatalogueItem]:
    """An entry for each unit, or for each copy of it in an army list."""
    counts: Counter[str] = Counter()
    runs = groupby(job.cards, lambda pair: (pair[0], job.units_are_named and pair[1].label))
    for (unit, _), pairs in runs:
        key = f"{job.game.id}:{unit.kind}:{unit.id}"
        counts[key] += 1
        if counts[key] > 1:
            key = f"{key}:{counts[key]}"
        yield CatalogueItem(key, job.catalog, unit, [card for _, card in pairs])


def index(entries: Sequence[CatalogueItem], layout: Layout) -> dict[str, object]:
    """What the scripts search and filter, as the JSON that `Index` in `catalogue.js` describes."""
    years = sorted({year for entry in entries for year in entry.unit.years})
    catalogs = dict.fromkeys(entry.catalog for entry in entries)
    drawn = [e.cards[0].silhouette if e.cards and layout.silhouettes else "" for e in entries]
    numbers = {svg: number for number, svg in enumerate(dict.fromkeys(drawn))}
    return {
        "entries": [
            _entry_data(entry, years) | {"silhouette": numbers[svg]}
            for entry, svg in zip(entries, drawn, strict=True)
        ],
        "silhouettes": [*numbers],
        "nations": {
            id_: catalog.record(("nation", id_)).name
            for catalog in catalogs
            for id_ in catalog.ids("nation")
        },
        "years": years,
        "spellings": list(BRITISH.items()),
        "shape": layout.card[0] / layout.card[1],
        "credit": " ".join(catalog.game.credit for catalog in catalogs),
    }


def _entry_data(entry: CatalogueItem, years: Sequence[int]) -> dict[str, object]:
    catalog, unit, cards = entry.catalog, entry.unit, entry.cards
    found = search_terms(catalog, unit, cards)
    label = cards[0].label if len(cards) == 1 else ""
    return {
        "key": entry.key,
        "id": unit.id,
        "name": f"{unit.name} ({label})" if label else unit.name,
        "game": catalog.game.title,
        "kind": labelled(unit.kind),
        "whose": layer_name(unit),
        "price": unit.shown_price and f"{catalog.game.points or ''} {unit.shown_price}".strip(),
        "value": None if unit.in_points is None else float(unit.in_points),
        "year": unit.first_year,
        "service": _service_years(catalog, unit, years),
        "names": [*found.names, label] if label else found.names,
        "terms": found.terms,
        "text": found.text,
        "back": " ".join(alt_text(card, back=True) for card in entry.sides(back=True)),
        "cards": len(cards),
        "costed": bool(unit.cost),
    }


def _service_years(catalog: Catalog, unit: Unit, years: Sequence[int]) -> dict[str, list[int]]:
    """A unit's years for each nation that may have it, and under "" for any of them."""

    @cache
    def in_service(side: str | None) -> set[int]:
        return {year for year in years if catalog.game.design.in_service(unit, year, side)}

    found = {"": sorted(in_service(None))}
    for nation, covering in catalog.once(_sides_by_nation, unit.nations).items():
        if covering:
            found[nation] = sorted({year for side in covering for year in in_service(side)})
    return found


def _sides_by_nation(scope: Scope, own: tuple[str, ...]) -> dict[str, list[str]]:
    """For each of the game's nations, those of a unit's `own` nations that cover it."""
    return {nation: list(covering_nations(nation, own, scope)) for nation in scope.ids("nation")}


def ledger_html(unit: Unit, points: str | None, key: str) -> Markup:
    """How a unit's cost is worked out, if it has one. Each branch's id starts with `key`."""
    if not unit.cost:
        return Markup()
    ledger = unit.cost.calculation.ledger
    total = bill(ledger) if ledger else None
    return Markup(
        template("ledger.html").render(
            key=key,
            unit=unit,
            points=points,
            total=total,
            with_points=total and has_shares(total),
            lacks=in_one_line(unit.cost.calculation.missing, unit.record),
            shares=_shares(ledger) if ledger else [],
            divided=_divided_factor(ledger) if ledger else None,
        )
    )


def _terms(ledger: Term) -> list[Term]:
    """Every term in a ledger, the outermost first."""
    found = [ledger]
    for term in found:
        found += term.terms
    return found


def _breakdown(ledger: Term) -> Term | None:
    return next((term for term in _terms(ledger) if term.is_breakdown and term.value > 0), None)


def _shares(ledger: Term) -> list[tuple[str, str]]:
    """The label of each part of the cost, with its percentage."""
    if not (total := _breakdown(ledger)):
        return [(ledger.label, "100")]
    return [
        (part.label, decimal(Fraction(100 * part.value, total.value), 1))
        for part in total.terms
        if part.value > 0
    ]


def _divided_factor(ledger: Term) -> str | None:
    """The breakdown's name, if it is only one factor under a root and so not the whole cost."""
    root = next((term for term in _terms(ledger) if term.operation == "square_root"), None)
    factor = _breakdown(root) if root else None
    return factor.label if factor else None
