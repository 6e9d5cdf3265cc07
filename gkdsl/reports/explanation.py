"""`explain`: a cost with its working."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from gkdsl.calibration.results import FitAccuracy, held_out_error
from gkdsl.model.cost import shown
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.ledger import BillLine, Term, bill, has_shares
from gkdsl.model.missing import in_one_line
from gkdsl.model.numbers import json_number, signed
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a
from gkdsl.reports.model import Paragraph, Preformatted, Report, ReportSection, identity
from gkdsl.workspace.catalog import Catalog

_LEGEND = {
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
        price = json_number(self.ledger.value) if self.ledger else None
        value, basis = (cost.value, cost.basis) if cost else (price, "rules")
        printed, computed = (cost.printed, cost.computed) if cost else (None, price)
        return {
            **identity(unit),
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

    def remarks(self) -> Iterator[str]:
        """Sentences on how far the cost can be trusted."""
        unit, cost = self.unit, self.unit.cost
        if cost and cost.printed is not None and cost.computed is not None:
            computed = shown(cost.computed, cost.calculation.basis)
            given = f"{cost.printed_word.title()} {cost.printed}"
            difference = signed(cost.computed - cost.printed)
            yield f"{given}, computed {computed}, difference {difference}."
        if self.accuracy:
            yield self.accuracy.sentence
        if erratum := unit.printed.erratum:
            yield f"Erratum: {erratum}"
        if cost and cost.missing:
            missing = in_one_line(cost.calculation.missing, unit.record)
            yield f"It cannot be computed without: {missing}."

    def heading(self) -> ReportSection:
        source = [f"Source: {self.unit.source}"] if self.unit.source else []
        lines = [title(self.unit, self.points), *self.remarks(), *source]
        return ReportSection("", [Paragraph(line) for line in lines])

    def report(self) -> Report:
        bills = [bill(ledger) for ledger in (self.ledger, *self.unit.other_ledgers) if ledger]
        used = {line.term.remark for total in bills for _, line in (*total.below(0), (0, total))}
        legend = [Paragraph(f"{mark}: {_LEGEND[mark]}", "note") for mark in _LEGEND if mark in used]
        workings = (Preformatted(list(_bill_lines(total, self.points))) for total in bills)
        sections = (ReportSection("", [working]) for working in workings)
        return Report([self.heading(), *sections, ReportSection("", legend)])


def title(unit: Unit, points: str | None) -> str:
    words, cost = f"{unit.name} ({unit.kind} {unit.id})", unit.cost
    return f"{words}: {points} {cost}, {cost.basis_words}" if cost else words


def _bill_lines(total: BillLine, points: str) -> Iterator[str]:
    from rich.cells import cell_len

    lines, shares = [*total.below(0), (0, total)], has_shares(total)
    labels = ["  " * depth + line.label for depth, line in lines]
    width = min(70, max(map(cell_len, labels))) + 2

    def row(label: str, figure: str, share: str, remark: str = "") -> str:
        padding, column = " " * (width - cell_len(label)), f" {share:>7}" if shares else ""
        return f"{label}{padding}{figure:>9}{column}  {remark}".rstrip()

    if shares:
        yield row("", "figure", points)
    for label, (_, line) in zip(labels, lines, strict=True):
        if line is total and total.lines:
            yield "─" * (width + (17 if shares else 9))
        share = line.figure if line is total else line.points
        yield row(label, line.figure, share, line.term.remark)


def explanation(catalog: Catalog, unit: Unit) -> Explanation:
    if catalog.game.points is None:
        message = f"{catalog.game.title} has no points, so there is no cost."
        raise DiagnosticError("no-cost", message)
    if unit.cost is None and unit.price is None and not unit.other_ledgers:
        message = f"`{unit.id}` is {a(unit.kind)} with no price of its own."
        raise DiagnosticError("no-cost", message, hint="Choose a unit that has it.")
    ledger = unit.cost.calculation.ledger if unit.cost else unit.price
    return Explanation(unit, catalog.game.points, ledger, held_out_error(catalog.rules, ledger))
