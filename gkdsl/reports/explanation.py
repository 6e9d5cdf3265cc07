"""`explain`: a cost with its working."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple, TypedDict, cast

from gkdsl.calibration.results import FitAccuracy, FitAccuracyData, held_out_error
from gkdsl.model.cost import Basis, shown
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.ledger import BillLine, Mark, Operation, Term, bill, has_shares
from gkdsl.model.missing import in_one_line
from gkdsl.model.numbers import json_number, signed
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a
from gkdsl.reports import model
from gkdsl.reports.model import Paragraph, Preformatted, Report, ReportSection
from gkdsl.workspace.catalog import Catalog

_LEGEND = {
    "rule": "in the book, or shown by its printed costs",
    "fitted": "chosen to reproduce printed figures, or worth in a fight",
    "assumed": "a house value, not confirmed",
    "calibrated": "fitted to this project's cards by a calibration",
}


class OverrideData(TypedDict):
    """A coefficient that a house rule changes."""

    name: Annotated[str, "Its group and its name, separated by a full stop."]
    value: Annotated[float, "The house rule's value."]
    default: Annotated[float, "The bundled value."]


class TermData(TypedDict):
    """A figure of a ledger, or an operation on its `terms`."""

    label: Annotated[str, "What it is, in words."]
    value: Annotated[float, "As near as a number can give it."]
    exact: Annotated[str, "The same as an integer or a fraction, such as `533/15`."]
    operation: Annotated[Operation, "How its terms give its value. A `figure` has none."]
    mark: Annotated[Mark | None, "Where the figure comes from."]
    overridden: Annotated[list[OverrideData], "The house rules that go into it."]
    terms: Annotated[list["TermData"], "What it is worked out from."]


class ExplainedCostData(TypedDict):
    """A unit's cost, or a part's price."""

    value: Annotated[float | None, "The one to play with. Null if it is unknown."]
    basis: model.PriceBasis
    printed: Annotated[int | None, "The cost on its card."]
    computed: Annotated[float | None, "The value of the ledger."]


class ExplanationData(model.Identity):
    """A cost with its working."""

    source: model.Source
    tv: ExplainedCostData
    stated: model.Stated
    difference: Annotated[
        float | None, "The computed cost less the printed one, if both are known."
    ]
    erratum: model.Erratum
    missing: model.Missing
    calibration: Annotated[FitAccuracyData | None, "Null unless it uses calibrated figures."]
    ledger: Annotated[TermData | None, "Null if the cost cannot be computed."]
    other_ledgers: Annotated[list[TermData], "What else can be worked out, even with no cost."]


class Explanation(NamedTuple):
    unit: Unit
    points: str
    ledger: Term | None
    accuracy: FitAccuracy | None

    def data(self) -> ExplanationData:
        unit, cost = self.unit, self.unit.cost
        price = json_number(self.ledger.value) if self.ledger else None
        value = cost.value if cost else price
        basis: Basis = cost.basis if cost else "rules"
        printed, computed = (cost.printed, cost.computed) if cost else (None, price)
        return {
            **model.identity(unit),
            "source": unit.source,
            "tv": {"value": value, "basis": basis, "printed": printed, "computed": computed},
            "stated": bool(cost and cost.stated),
            "difference": None if printed is None or computed is None else computed - printed,
            "erratum": unit.printed.erratum,
            "missing": list(cost.missing) if cost else [],
            "calibration": self.accuracy.data if self.accuracy else None,
            "ledger": cast(TermData, self.ledger.data()) if self.ledger else None,
            "other_ledgers": [cast(TermData, one.data()) for one in unit.other_ledgers],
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
