"""The report of a calibration: how well the fit does, and what it changes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple, TypedDict

from gkdsl.calibration import results
from gkdsl.model.numbers import decimal, json_number
from gkdsl.model.wording import listed
from gkdsl.reports import model
from gkdsl.reports.model import Paragraph, Report, ReportRow, ReportSection, ReportTable
from gkdsl.workspace.catalog import Catalog


class FitErrorsData(TypedDict):
    """The errors before and after the fit."""

    before: Annotated[results.ErrorsData, "With the default coefficients."]
    held_out: Annotated[results.ErrorsData, "With each card priced by a fit that never saw it."]


class CoefficientData(TypedDict):
    """A figure that the fit moves."""

    name: Annotated[str, "Its group and its name, separated by a full stop."]
    default: Annotated[float, "Its value before the fit."]
    value: Annotated[float, "Its fitted value."]


class FittedCardData(TypedDict):
    """One card, and its estimate in three ways."""

    id: Annotated[str, "The record's id."]
    target: Annotated[float, "Its printed cost or its worth."]
    before: Annotated[int, "With the default coefficients."]
    held_out: Annotated[int, "By a fit that never saw it."]
    fitted: Annotated[int, "By the fit to all the cards."]


class CalibrationData(FitErrorsData):
    """How well the fit does, and what it changes."""

    formula: Annotated[str, "The price formula that is fitted."]
    fitted_to: results.FittedTo
    cards: results.CardCount
    outliers: Annotated[list[str], "The ids of the cards that are far from the fit."]
    without_outliers: Annotated[FitErrorsData, "The same errors, without those cards."]
    better: Annotated[bool, "Whether the fit beats the defaults by more than luck would."]
    coefficients: Annotated[list[CoefficientData], "Only those that move."]
    house_rules: Annotated[list[str], "The coefficients that house rules hold fixed."]
    units: Annotated[list[FittedCardData], "The cards that are used."]
    unused: results.UnusedCards
    written: Annotated[str | None, "The file that `--write` saved, if the fit is better."]


class CalibrationReport(NamedTuple):
    catalog: Catalog
    fit: results.CalibrationResult
    written: Path | None = None  # the file that it was saved in
    list_cards: bool = False  # whether the report has a row for each card

    def data(self) -> CalibrationData:
        fit = self.fit
        return {
            "formula": fit.formula,
            "fitted_to": fit.fitted_to,
            "cards": len(fit.cards),
            "outliers": [card.unit.id for card in fit.suspects],
            **self._errors_data(without_suspects=False),
            "without_outliers": self._errors_data(without_suspects=True),
            "better": fit.is_better,
            "coefficients": [
                {"name": one.name, "default": json_number(one.default), "value": json_number(value)}
                for one, value in fit.moved.items()
            ],
            "house_rules": list(fit.fixed),
            "units": [
                {
                    "id": card.unit.id,
                    "target": round(card.target, 2),
                    "before": card.before,
                    "held_out": card.held_out,
                    "fitted": card.fitted,
                }
                for card in fit.cards
            ],
            "unused": results.left_out_data(fit.left_out),
            "written": str(self.written) if self.written else None,
        }

    def _errors_data(self, without_suspects: bool) -> FitErrorsData:
        before, held_out = (self.fit.errors(held, without_suspects) for held in (False, True))
        return {"before": results.errors_data(before), "held_out": results.errors_data(held_out)}

    def report(self) -> Report:
        fit, sections = self.fit, []
        verdict = "The fit is no better than the defaults, so there is nothing to save."
        if fit.is_better:
            verdict = "The fit is better than the defaults."
            sections = [self._cards()] if self.list_cards else []
            sections.append(self._coefficients())
        if fit.suspects:
            sections.append(self._suspects())
        caveats = [Paragraph(text, "note") for text in self._caveats()]
        return Report([*sections, self._errors()], ReportSection(verdict, caveats))

    def _cards(self) -> ReportSection:
        rows = [self._row(card, f"≈{card.before}") for card in self.fit.cards]
        headings = model.columns(model.UNIT_HEADING, "default", self.fit.fitted_to, "fitted")
        table = ReportTable(headings, rows)
        return ReportSection("What it does to each card", [table], collapsed=True)

    def _row(self, card: results.FittedCard, *first: str) -> ReportRow:
        link = model.UnitLink(self.catalog, card.unit)
        return ReportRow([link, *first, f"{card.target:.0f}", f"≈{card.fitted}"])

    def _coefficients(self) -> ReportSection:
        rows = []
        for one, value in self.fit.moved.items():
            name = model.Wording(one.name, one.name)  # the studio capitalises a plain label
            rows.append(ReportRow([name, decimal(one.default, 4), decimal(value, 4)]))
        table = ReportTable(model.columns("", "default", "fitted"), rows)
        return ReportSection("Figures that the fit moves", [table], collapsed=True)

    def _suspects(self) -> ReportSection:
        to, rows = self.fit.fitted_to, [self._row(card) for card in self.fit.suspects]
        advice = "Check them for a misprint." if to == "printed" else "Price them by hand."
        table = ReportTable(model.columns(model.UNIT_HEADING, to, "fitted"), rows)
        return ReportSection(f"Suspects: cards far from the fit. {advice}", [table])

    def _errors(self) -> ReportSection:
        fit = self.fit
        errors = {"the defaults": fit.errors(False), "the fit, held out": fit.errors(True)}
        if fit.suspects:
            errors["the same, without the suspects"] = fit.errors(True, without_suspects=True)
        rows = [
            ReportRow([label, *(f"{decimal(error, 1)}%" for error in figures.values())])
            for label, figures in errors.items()
        ]
        note = "“Held out” prices each card by a fit that never saw it, as a new design would be."
        title = f"Error against the {results.TARGETS[fit.fitted_to]} of {len(fit.cards)} cards"
        table = ReportTable(model.columns("", "mean", "median", "worst"), rows)
        return ReportSection(title, [table, Paragraph(note, "note")])

    def _caveats(self) -> Iterator[str]:
        if self.fit.fixed:
            yield f"House rules set {listed(self.fit.fixed)}, in the fit and in the defaults."
            yield "If those rules do not match the cards, correct cards can look like suspects."
        if self.fit.left_out:
            yield results.left_out_words(self.fit.left_out)
