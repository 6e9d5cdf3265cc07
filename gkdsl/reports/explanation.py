"""A cost with its working."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from gkdsl.calibration.results import FitAccuracy, held_out_error
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.ledger import BillLine, Term, bill, has_shares
from gkdsl.model.missing import in_one_line
from gkdsl.model.numbers import plain, signed
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a
from gkdsl.workspace.catalog import Catalog

_MARKS = {
    "rule": "in the book, or shown by its printed costs",
    "fitted": "chosen to reproduce printed figures, or worth in a fight",
    "assumed": "a house value, not confirmed",
    "calibrated": "fitted to this project's cards by a calibration",
}


class Explanation(NamedTuple):
    unit: Unit
    points: str
    ledger: Term | None
    accuracy: FitAccuracy | None

    def data(self) -> dict[str, Any]:
        unit, cost = self.unit, self.unit.cost
        price = plain(self.ledger.value) if self.ledger else None
        value, basis = (cost.value, cost.basis) if cost else (price, "rules")
        printed, computed = (cost.printed, cost.computed) if cost else (None, price)
        return {
            "id": unit.id,
            "kind": unit.kind,
            "name": unit.name,
            "source": unit.source,
            "tv": {"value": value, "basis": basis, "printed": printed, "computed": computed},
            "stated": bool(cost and cost.stated),
            "difference": None if printed is None or computed is None else computed - printed,
            "erratum": unit.printed.erratum,
            "missing": list(cost.missing) if cost else [],
            "calibration": self.accuracy.data if self.accuracy else None,
            "ledger": self.ledger.data() if self.ledger else None,
            "other_ledgers": [ledger.data() for ledger in unit.other_ledgers],
        }

    def heading(self) -> Iterator[str]:
        unit, cost = self.unit, self.unit.cost
        yield title(unit, self.points)
        if cost and cost.printed is not None and cost.computed is not None:
            computed = f"{'≈' * (cost.calculation.basis == 'estimate')}{cost.computed}"
            gap = signed(cost.computed - cost.printed)
            given = f"{cost.printed_word.title()} {cost.printed}"
            yield f"{given}, computed {computed}, difference {gap}."
        if self.accuracy:
            yield self.accuracy.sentence
        if erratum := unit.printed.erratum:
            yield f"Erratum: {erratum}"
        if unit.source:
            yield f"Source: {unit.source}"
        if cost and cost.missing:
            lacks = in_one_line(cost.calculation.missing, unit.record)
            yield f"It cannot be computed without: {lacks}."

    def lines(self) -> Iterator[str]:
        yield from self.heading()
        bills = [*map(bill, (*filter(None, [self.ledger]), *self.unit.other_ledgers))]
        for total in bills:
            yield from ["", *_printed(total, self.points)]
        used = {line.term.remark for total in bills for _, line in (*total.below(0), (0, total))}
        if legend := [f"{mark}: {text}" for mark, text in _MARKS.items() if mark in used]:
            yield from ["", *legend]


def title(unit: Unit, points: str | None) -> str:
    words, cost = f"{unit.name} ({unit.kind} {unit.id})", unit.cost
    return f"{words}: {points} {cost}, {cost.basis_words}" if cost else words


def _printed(total: BillLine, points: str) -> Iterator[str]:
    from rich.cells import cell_len

    lines, shares = [*total.below(0), (0, total)], has_shares(total)
    labels = ["  " * depth + line.label for depth, line in lines]
    width = min(70, max(map(cell_len, labels))) + 2

    def row(label: str, figure: str, share: str, remark: str = "") -> str:
        gap, column = " " * (width - cell_len(label)), f" {share:>7}" * shares
        return f"{label}{gap}{figure:>9}{column}  {remark}".rstrip()

    if shares:
        yield row("", "figure", points)
    for label, (_, line) in zip(labels, lines, strict=True):
        if line is total and total.lines:
            yield "─" * (width + 9 + 8 * shares)
        yield row(
            label, line.figure, line.figure if line is total else line.points, line.term.remark
        )


def explanation(catalog: Catalog, unit: Unit) -> Explanation:
    if catalog.game.points is None:
        raise DiagnosticError(
            "no-cost", f"{catalog.game.title} has no points, so there is no cost."
        )
    if unit.cost is None and unit.price is None and not unit.other_ledgers:
        message = f"`{unit.id}` is {a(unit.kind)} with no price of its own."
        raise DiagnosticError("no-cost", message, hint="Explain a unit that has it.")
    ledger = unit.cost.calculation.ledger if unit.cost else unit.price
    return Explanation(unit, catalog.game.points, ledger, held_out_error(catalog.rules, ledger))
