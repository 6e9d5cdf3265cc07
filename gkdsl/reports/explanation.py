"""A cost with its working."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from gkdsl.model.diagnostic import Refusal
from gkdsl.model.ledger import Term
from gkdsl.model.numbers import decimal, plain, signed
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a, listed
from gkdsl.workspace.catalog import Catalog

_BASES = {
    "printed": "as printed",
    "rules": "by the rules",
    "estimate": "an estimate",
    "unknown": "not known",
}
_MARKS = {
    "rule": "in the book, or shown by its printed costs",
    "fitted": "chosen to reproduce printed figures",
    "assumed": "a house value, not confirmed",
}


class Explanation(NamedTuple):
    unit: Unit
    points: str
    ledger: Term | None

    def data(self) -> dict[str, Any]:
        unit, cost = self.unit, self.unit.cost
        price = plain(self.ledger.value) if self.ledger else None
        value, basis = (cost.value, cost.basis) if cost else (price, "rules")
        printed, computed = (cost.printed, cost.computed) if cost else (None, price)
        return {
            "id": unit.id,
            "kind": unit.kind,
            "name": unit.name,
            "tv": {"value": value, "basis": basis, "printed": printed, "computed": computed},
            "difference": None if printed is None or computed is None else computed - printed,
            "erratum": unit.printed.erratum,
            "missing": list(cost.missing) if cost else [],
            "ledger": self.ledger.data() if self.ledger else None,
        }

    def lines(self) -> Iterator[str]:
        from rich.cells import cell_len

        unit, cost = self.unit, self.unit.cost
        title = f"{unit.name} ({unit.kind} {unit.id})"
        yield f"{title}: {self.points} {cost}, {_BASES[cost.basis]}" if cost else title
        if cost and cost.printed is not None and cost.computed is not None:
            computed = f"{'≈' * (cost.calculation.basis == 'estimate')}{cost.computed}"
            gap = signed(cost.computed - cost.printed)
            yield f"Printed {cost.printed}, computed {computed}, difference {gap}."
        if erratum := unit.printed.erratum:
            yield f"Erratum: {erratum}"
        if cost and cost.missing:
            yield f"It cannot be computed without: {listed(cost.missing)}."
        for ledger in (*filter(None, [self.ledger]), *unit.other_ledgers):
            rows = list(_rows(ledger, "", "", ""))
            width = min(70, max(cell_len(label) for label, _, _ in rows)) + 2
            yield ""
            for label, value, remark in rows:
                yield f"{label}{' ' * (width - cell_len(label))}{value:>9}  {remark}".rstrip()
            used = {remark for _, _, remark in rows}
            if legend := [f"{mark}: {text}" for mark, text in _MARKS.items() if mark in used]:
                yield from ["", *legend]


def _rows(term: Term, sign: str, branch: str, indent: str) -> Iterator[tuple[str, str, str]]:
    value = decimal(term.value, 4 if -1 < term.value < 1 else 2)
    yield f"{branch}{sign}{' ' * bool(sign)}{term.heading}", value, term.remark
    for place, (inner_sign, inner) in enumerate(term.signed_terms(), 1):
        fork, below = ("└─ ", "   ") if place == len(term.terms) else ("├─ ", "│  ")
        yield from _rows(inner, inner_sign, indent + fork, indent + below)


def explanation(catalog: Catalog, unit: Unit) -> Explanation:
    if catalog.game.points is None:
        raise Refusal("no-cost", f"{catalog.game.title} has no points, so there is no cost.")
    if unit.cost is None and unit.price is None:
        message = f"`{unit.id}` is {a(unit.kind)} with no price of its own."
        raise Refusal("no-cost", message, hint="Explain a unit that has it.")
    ledger = unit.cost.calculation.ledger if unit.cost else unit.price
    return Explanation(unit, catalog.game.points, ledger)
