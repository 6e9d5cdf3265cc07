"""The report of a calibration: how well the fit does, and what it changes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from gkdsl.calibration.results import (
    TARGETS,
    CalibrationResult,
    errors_data,
    left_out_data,
    left_out_words,
)
from gkdsl.model.numbers import decimal, json_number
from gkdsl.model.wording import listed
from gkdsl.reports.model import (
    UNIT_HEADING,
    Paragraph,
    Report,
    ReportRow,
    ReportSection,
    ReportTable,
    UnitLink,
    Wording,
    columns,
)
from gkdsl.workspace.catalog import Catalog


class CalibrationReport(NamedTuple):
    catalog: Catalog
    fit: CalibrationResult
    written: Path | None = None  # the file that it was saved in
    list_cards: bool = False  # whether the report has a row for each card

    def data(self) -> dict[str, Any]:
        fit = self.fit

        def errors(without_suspects: bool) -> dict[str, Any]:
            return {
                "before": errors_data(fit.errors(False, without_suspects)),
                "held_out": errors_data(fit.errors(True, without_suspects)),
            }

        return {
            "formula": fit.formula,
            "fitted_to": fit.fitted_to,
            "cards": len(fit.cards),
            "outliers": [card.unit.id for card in fit.suspects],
            **errors(without_suspects=False),
            "without_outliers": errors(without_suspects=True),
            "better": fit.is_better,
            "coefficients": [
                {"name": one.name, "default": json_number(one.default), "value": json_number(value)}
                for one, value in fit.moved.items()
            ],
            "house_rules": list(fit.fixed),
            "units": [
                {"id": card.unit.id, "target": round(card.target, 2)}
                | {"before": card.before, "held_out": card.held_out, "fitted": card.fitted}
                for card in fit.cards
            ],
            "unused": left_out_data(fit.left_out),
            "written": self.written and str(self.written),
        }

    def report(self) -> Report:
        fit, sections = self.fit, []
        if fit.is_better and self.list_cards:
            sections.append(self._cards())
        if fit.is_better:
            sections.append(self._coefficients())
        if fit.suspects:
            sections.append(self._suspects())
        if fit.is_better:
            verdict = "The fit is better than the defaults."
        else:
            verdict = "The fit is no better than the defaults, so there is nothing to save."
        caveats = [Paragraph(text, "note") for text in self._caveats()]
        return Report([*sections, self._errors()], ReportSection(verdict, caveats))

    def _cards(self) -> ReportSection:
        rows = [
            ReportRow(
                [UnitLink(self.catalog, c.unit), f"≈{c.before}", f"{c.target:.0f}", f"≈{c.fitted}"]
            )
            for c in self.fit.cards
        ]
        table = ReportTable(columns(UNIT_HEADING, "default", self.fit.fitted_to, "fitted"), rows)
        return ReportSection("What it does to each card", [table], collapsed=True)

    def _coefficients(self) -> ReportSection:
        rows = [
            ReportRow([Wording(one.name, one.name), decimal(one.default, 4), decimal(value, 4)])
            for one, value in self.fit.moved.items()
        ]
        table = ReportTable(columns("", "default", "fitted"), rows)
        return ReportSection("Figures that the fit moves", [table], collapsed=True)

    def _suspects(self) -> ReportSection:
        to = self.fit.fitted_to
        rows = [
            ReportRow([UnitLink(self.catalog, card.unit), f"{card.target:.0f}", f"≈{card.fitted}"])
            for card in self.fit.suspects
        ]
        advice = "Check them for a misprint." if to == "printed" else "Price them by hand."
        table = ReportTable(columns(UNIT_HEADING, to, "fitted"), rows)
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
        return ReportSection(
            f"Error against the {TARGETS[fit.fitted_to]} of {len(fit.cards)} cards",
            [ReportTable(columns("", "mean", "median", "worst"), rows), Paragraph(note, "note")],
        )

    def _caveats(self) -> Iterator[str]:
        if self.fit.fixed:
            yield f"House rules set {listed(self.fit.fixed)}, in the fit and in the defaults."
            yield "If those rules do not match the cards, correct cards can look like suspects."
        if self.fit.left_out:
            yield left_out_words(self.fit.left_out)
