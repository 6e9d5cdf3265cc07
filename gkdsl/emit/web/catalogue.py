"""The catalogue's index and its ledgers as HTML, for the page, the preview and the studio.

The browser only matches words and looks years up. What they mean is settled here.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from markupsafe import Markup

from gkdsl.emit.jinja import template
from gkdsl.emit.job import Job
from gkdsl.games.units import sides
from gkdsl.model.card import Card, spoken
from gkdsl.model.layout import Layout
from gkdsl.model.ledger import Term, bill, has_shares
from gkdsl.model.missing import in_one_line
from gkdsl.model.numbers import decimal
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit
from gkdsl.model.wording import BRITISH, labelled
from gkdsl.workspace.catalog import Catalog, parts_of


class CatalogueItem(NamedTuple):
    key: str  # its record's full id, and a number if that has another entry
    catalog: Catalog
    unit: Unit
    cards: Sequence[Card]
    figures: str = ""  # in place of cards

    @property
    def ledger(self) -> str:
        return ledger_html(self.unit, self.catalog.game.points, self.key)

    def sides(self, back: bool) -> list[Card]:
        return [card for card in self.cards if card.back or not back]


def entries_of(job: Job) -> Iterator[CatalogueItem]:
    """One for each unit, or for each copy of it that an army list fields."""
    seen: dict[str, int] = {}
    for (unit, _), pairs in groupby(job.cards, lambda p: (p[0], job.picked and p[1].label)):
        key = f"{job.game.id}:{unit.kind}:{unit.id}"
        number = seen[key] = seen.get(key, 0) + 1
        cards = [card for _, card in pairs]
        yield CatalogueItem(f"{key}:{number}" if number > 1 else key, job.scope, unit, cards)


def index(entries: Sequence[CatalogueItem], layout: Layout) -> dict[str, Any]:
    """`Index` in `web/catalogue.js` describes it."""
    years = sorted({year for entry in entries for year in entry.unit.years})
    games = {
        catalog: _Game(catalog, years) for catalog in dict.fromkeys(e.catalog for e in entries)
    }
    return {
        "entries": [games[entry.catalog].described(entry) for entry in entries],
        "nations": {id_: name for game in games.values() for id_, name in game.nations.items()},
        "years": years,
        "spellings": list(BRITISH.items()),
        "shape": layout.card[0] / layout.card[1],
        "credit": " ".join(catalog.game.credit for catalog in games),
    }


class _Game:
    """Describes one game's entries."""

    def __init__(self, catalog: Catalog, years: Sequence[int]) -> None:
        self._catalog, self._game, self._years = catalog, catalog.game, years
        self.nations = {id_: catalog.record(("nation", id_)).name for id_ in catalog.ids("nation")}
        self._parts = cache(lambda key: parts_of(catalog.record(key), catalog))
        self._sides = cache(lambda nation, offered: sides(nation, offered, catalog))

    def described(self, entry: CatalogueItem) -> dict[str, Any]:
        unit, cards, layer = entry.unit, entry.cards, entry.unit.record.layer
        whose = layer.pack.name if layer.pack else "Library" if layer.is_library else "This project"
        label = cards[0].label if len(cards) == 1 else ""
        return {
            "key": entry.key,
            "id": unit.id,
            "name": f"{unit.name} ({label})" if label else unit.name,
            "game": self._game.title,
            "kind": labelled(unit.kind),
            "whose": whose,
            "price": unit.shown_price and f"{self._game.points or ''} {unit.shown_price}".strip(),
            "value": None if unit.in_points is None else float(unit.in_points),
            "year": unit.first_year,
            "service": self._service(unit),
            "names": _distinct([unit.name, unit.id, label, *(card.title for card in cards)]),
            "terms": _distinct([whose, *self._terms(entry)]),
            "text": " ".join(spoken(card, back=False) for card in cards) or entry.figures,
            "back": " ".join(spoken(card, back=True) for card in entry.sides(back=True)),
            "cards": len(cards),
            "costed": bool(unit.cost),
        }

    def _service(self, unit: Unit) -> dict[str, list[int]]:
        """Its years for each nation that may have it, and under "" for any of them."""

        @cache
        def years(side: str | None) -> set[int]:
            return {year for year in self._years if self._game.design.in_service(unit, year, side)}

        found = {"": sorted(years(None))}
        for nation in self.nations:
            if covering := self._sides(nation, unit.nations):
                found[nation] = sorted(set[int]().union(*map(years, covering)))
        return found

    def _terms(self, entry: CatalogueItem) -> Iterator[str]:
        unit, game = entry.unit, self._game
        yield from (game.title, game.id, unit.kind, unit.record.kind.plural, unit.extends or "")
        for id_ in unit.nations:
            nation = self._catalog.record(("nation", id_))
            yield from (id_, nation.name, *nation.words("aliases"))
        yield from (part for card in entry.cards for part in card.subtitle.split(" · "))
        yield from (moves := game.design.moves(unit))
        yield from (word for word, way in game.design.move_words.items() if way in moves)
        for key in self._carried(unit):
            yield from (key[1], self._catalog.record(key).name)

    def _carried(self, unit: Unit) -> list[Key]:
        """However far down."""
        found = parts_of(unit.record, self._catalog)
        seen = set(found)
        for key in found:
            fresh = [part for part in self._parts(key) if part not in seen]
            seen.update(fresh)
            found += fresh
        return found


def _distinct(terms: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, terms)))


def ledger_html(unit: Unit, points: str | None, key: str) -> Markup:
    """Empty for a unit with no cost. The id of each branch starts with `key`."""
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
    """All of them, the outermost first."""
    found = [ledger]
    for term in found:
        found += term.terms
    return found


def _breakdown(ledger: Term) -> Term | None:
    return next((term for term in _terms(ledger) if term.is_breakdown and term.value > 0), None)


def _shares(ledger: Term) -> list[dict[str, Any]]:
    if not (whole := _breakdown(ledger)):
        return [{"label": ledger.label, "percent": "100"}]
    return [
        {"label": part.label, "percent": decimal(Fraction(100 * part.value, whole.value), 1)}
        for part in whole.terms
        if part.value > 0
    ]


def _divided_factor(ledger: Term) -> str | None:
    """The breakdown's name, if it is only one factor under a root and so not the whole cost."""
    root = next((term for term in _terms(ledger) if term.operation == "square_root"), None)
    factor = _breakdown(root) if root else None
    return factor.label if factor else None
