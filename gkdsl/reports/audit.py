"""Printed costs against computed ones."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, NamedTuple

from gkdsl.model.cost import Cost
from gkdsl.model.diagnostic import Problems
from gkdsl.model.hints import Action
from gkdsl.model.ledger import Term
from gkdsl.model.missing import in_one_line
from gkdsl.model.numbers import decimal, plain, signed
from gkdsl.model.record import Layer
from gkdsl.model.shape import Kind
from gkdsl.model.unit import Unit
from gkdsl.model.wording import counted, listed
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.workspace import Workspace

Status = Literal["matches", "differs", "erratum", "estimate", "not_computable"]
# Whether the formula was fitted to a card. A calibration may or may not have been.
Sample = Literal["in_sample", "out_of_sample", "calibrated"]
_OVER_THE_LIBRARY = Layer(1, Path())
SECTIONS: dict[Status, str] = {
    "matches": "Costs that match the rules",
    "differs": "Costs that differ from the rules",
    "erratum": "Costs that differ, with an erratum",
    "estimate": "Estimates",
}
_SAMPLES: dict[Sample, str] = {
    "in_sample": "In-sample: the formula was fitted to these, so this is no test of it.",
    "out_of_sample": "Out of sample: the formula was fitted to other cards, in the library.",
    "calibrated": "In-sample for any that the calibration was fitted to.",
}


class AuditResult(NamedTuple):
    unit: Unit
    cost: Cost
    status: Status
    erratum: str | None
    sample: Sample

    @property
    def difference(self) -> int | None:
        printed, computed = self.cost.printed, self.cost.computed
        return None if printed is None or computed is None else computed - printed

    @property
    def error(self) -> Fraction:
        """As a percentage of the printed cost."""
        return Fraction(100 * (self.difference or 0), self.cost.printed or 1)

    @property
    def figures(self) -> list[str]:
        """The printed cost, the computed one and the difference."""
        estimated = self.cost.calculation.basis == "estimate"
        gap = signed(self.difference or 0)
        gap += f" ({signed(round(self.error, 1))}%)" if estimated else ""
        return [str(self.cost.printed), f"{'≈' * estimated}{self.cost.computed}", gap]

    @property
    def lacks(self) -> str:
        return in_one_line(self.cost.calculation.missing, self.unit.record)

    def data(self) -> dict[str, Any]:
        return {
            "id": self.unit.id,
            "kind": self.unit.kind,
            "name": self.unit.name,
            "source": self.unit.source,
            "status": self.status,
            "printed": self.cost.printed,
            "stated": self.cost.stated,
            "computed": self.cost.computed,
            "difference": self.difference,
            "error_percent": None if self.difference is None else plain(round(self.error, 2)),
            "erratum": self.erratum,
            "missing": list(self.cost.missing),
        }


def _sample(unit: Unit, cost: Cost, catalog: Catalog) -> Sample:
    """What is marked as fitted was fitted to the cards that the library has a printed cost for."""
    ledger = cost.calculation.ledger if cost.calculation.basis == "estimate" else None
    marks = _marks(ledger) if ledger else set()
    if "calibrated" in marks:
        return "calibrated"
    # The project may have amended or copied the card, and it is still the same one.
    bundled = catalog.names.find(unit.record.key, below=_OVER_THE_LIBRARY)
    given = [line.entry.field.text for line in bundled.declaration.lines] if bundled else []
    was_fitted = "fitted" in marks and catalog.game.printed_field in given
    return "in_sample" if was_fitted else "out_of_sample"


def _marks(term: Term) -> set[str | None]:
    return {term.mark, *(mark for inner in term.terms for mark in _marks(inner))}


class Accuracy(NamedTuple):
    """How near the estimates of one kind come, in percent."""

    kind: Kind
    sample: Sample
    cards: int
    mean: Fraction
    worst: Fraction

    def data(self) -> dict[str, Any]:
        return {
            "kind": self.kind.name,
            "sample": self.sample,
            "in_sample": None if self.sample == "calibrated" else self.sample == "in_sample",
            "estimates": self.cards,
            "mean_error_percent": plain(round(self.mean, 2)),
            "worst_error_percent": plain(round(self.worst, 2)),
        }


class Audit(NamedTuple):
    findings: Sequence[AuditResult]
    unprinted: int
    estimated: Sequence[Kind]

    def accuracy(self) -> list[Accuracy]:
        groups: dict[tuple[Kind, Sample], list[Fraction]] = {}
        for found in self.having("estimate"):
            groups.setdefault((found.unit.record.kind, found.sample), []).append(abs(found.error))
        return [
            Accuracy(*group, len(errors), sum(errors, Fraction()) / len(errors), max(errors))
            for group, errors in groups.items()
        ]

    def unchecked(self) -> list[Kind]:
        """The kinds with estimates, none of which has a printed cost to be set against."""
        checked = {f.unit.record.kind for f in self.findings if f.difference is not None}
        return [kind for kind in self.estimated if kind not in checked]

    @property
    def label(self) -> str:
        """What the costs here are called."""
        return " or ".join(sorted({one.cost.printed_word for one in self.findings})) or "printed"

    def having(self, status: Status) -> list[AuditResult]:
        return [finding for finding in self.findings if finding.status == status]

    def summary(self) -> list[str]:
        count = {status: len(self.having(status)) for status in SECTIONS}
        verdicts = [
            f"{count['matches']} match the rules",
            f"{count['erratum']} differ with an erratum",
            f"{count['differs']} differ without one",
        ]
        lines = [f"{self.label.capitalize()} costs: {listed(verdicts)}."]
        for group in self.accuracy():
            cards = counted(group.cards, group.kind.name, group.kind.plural)
            errors = f"mean error {decimal(group.mean, 1)}%, worst {decimal(group.worst, 1)}%"
            lines += [
                f"Estimates of {cards} with a {self.label} cost: {errors}.",
                f"  {_SAMPLES[group.sample]}",
            ]
        if kinds := [kind.plural for kind in self.unchecked()]:
            lines.append(
                f"Estimates of {listed(kinds)}: unchecked, as none has a printed cost too."
            )
        lacking = len(self.having("not_computable"))
        return [
            *lines,
            f"Not computable: {lacking}. Computed, with no printed cost: {self.unprinted}.",
        ]

    def estimate_errors(self) -> tuple[Fraction, Fraction] | None:
        """The mean and the worst, without their signs."""
        errors = [abs(finding.error) for finding in self.having("estimate")]
        return (sum(errors, Fraction()) / len(errors), max(errors)) if errors else None

    def data(self) -> dict[str, Any]:
        errors = [plain(round(error, 2)) for error in self.estimate_errors() or ()]
        return {
            "units": [finding.data() for finding in self.findings],
            "summary": {
                "matches": len(self.having("matches")),
                "differs": len(self.having("differs")),
                "errata": len(self.having("erratum")),
                "estimates": len(self.having("estimate")),
                "mean_error_percent": errors[0] if errors else None,
                "worst_error_percent": errors[1] if errors else None,
                "not_computable": len(self.having("not_computable")),
                "not_printed": self.unprinted,
                "estimates_by_kind": [group.data() for group in self.accuracy()],
                "unchecked_kinds": [kind.name for kind in self.unchecked()],
            },
        }


def under_review(workspace: Workspace, whole_library: bool) -> list[tuple[Catalog, Unit]]:
    catalogs = workspace.catalogs_or_default
    return [(catalog, unit) for catalog in catalogs for unit in catalog.under_review(whole_library)]


def audit(
    units: Sequence[tuple[Catalog, Unit]], tolerance: Fraction | None, problems: Problems
) -> Audit:
    findings, unprinted = [], 0
    for catalog, unit in units:
        if not (cost := unit.cost):
            continue
        erratum = unit.printed.erratum
        if (
            erratum
            and unit.record.layer.is_project
            and cost.computed is not None
            and cost.printed in (None, cost.computed)
        ):
            why = "it has no printed cost" if cost.printed is None else "its costs agree"
            message = f"`{unit.id}` needs no erratum: {why}."
            problems.warn("stale-erratum", message, unit.printed.erratum_at, "Delete it.")
        if cost.printed is None and cost.computed is not None:
            unprinted += 1
        elif unit.is_evidence:
            status, sample = _status(cost, erratum), _sample(unit, cost, catalog)
            findings.append(AuditResult(unit, cost, status, erratum, sample))
            _judge(findings[-1], tolerance, problems)
    kinds = (u.record.kind for _, u in units if u.cost and u.cost.calculation.basis == "estimate")
    return Audit(findings, unprinted, list(dict.fromkeys(kinds)))


def _status(cost: Cost, erratum: str | None) -> Status:
    if cost.computed is None:
        return "not_computable"
    if erratum and cost.printed != cost.computed:
        return "erratum"
    if cost.calculation.basis == "estimate":
        return "estimate"
    return "matches" if cost.printed == cost.computed else "differs"


def _judge(finding: AuditResult, tolerance: Fraction | None, problems: Problems) -> None:
    unit, cost = finding.unit, finding.cost
    at, printed = unit.printed.at, f"`{unit.id}` is {cost.printed_word} at {cost.printed}"
    excuse = "If that is meant" if cost.stated else "If the book is wrong"
    hint = Action("explain", unit.id), f"{excuse}, add an `erratum`."
    if finding.status == "differs":
        message = (
            f"{printed}, and the rules give {cost.computed} ({signed(finding.difference or 0)})."
        )
        problems.error("cost-differs", message, at, hint)
    elif finding.status == "estimate" and tolerance is not None and abs(finding.error) > tolerance:
        gap = f"{decimal(abs(finding.error), 1)}% out, past the tolerance of {decimal(tolerance)}%"
        problems.error("cost-differs", f"{printed}, and ≈{cost.computed} is {gap}.", at, hint)
