"""Printed costs against computed ones."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from gkdsl.model.cost import Cost
from gkdsl.model.diagnostic import Problems
from gkdsl.model.numbers import decimal, plain, signed
from gkdsl.model.unit import Unit

Status = Literal["matches", "differs", "erratum", "estimate", "not_computable"]


class Finding(NamedTuple):
    unit: Unit
    cost: Cost
    status: Status
    erratum: str | None

    @property
    def difference(self) -> int | None:
        printed, computed = self.cost.printed, self.cost.computed
        return None if printed is None or computed is None else computed - printed

    @property
    def error(self) -> Fraction:
        """As a percentage of the printed cost."""
        return Fraction(100 * (self.difference or 0), self.cost.printed or 1)

    def data(self) -> dict[str, Any]:
        return {
            "id": self.unit.id,
            "kind": self.unit.kind,
            "name": self.unit.name,
            "status": self.status,
            "printed": self.cost.printed,
            "computed": self.cost.computed,
            "difference": self.difference,
            "error_percent": None if self.difference is None else plain(round(self.error, 2)),
            "erratum": self.erratum,
            "missing": list(self.cost.missing),
        }


class Audit(NamedTuple):
    findings: Sequence[Finding]
    unprinted: int

    def having(self, status: Status) -> list[Finding]:
        return [finding for finding in self.findings if finding.status == status]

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
            },
        }


def audit(units: Sequence[Unit], tolerance: Fraction | None, problems: Problems) -> Audit:
    findings, unprinted = [], 0
    for unit in units:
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
        else:
            findings.append(Finding(unit, cost, _status(cost, erratum), erratum))
            _judge(findings[-1], tolerance, problems)
    return Audit(findings, unprinted)


def _status(cost: Cost, erratum: str | None) -> Status:
    if cost.computed is None:
        return "not_computable"
    if erratum and cost.printed != cost.computed:
        return "erratum"
    if cost.calculation.basis == "estimate":
        return "estimate"
    return "matches" if cost.printed == cost.computed else "differs"


def _judge(finding: Finding, tolerance: Fraction | None, problems: Problems) -> None:
    unit, cost = finding.unit, finding.cost
    at, printed = unit.printed.at, f"`{unit.id}` is printed at {cost.printed}"
    hint = f"`gkdsl explain {unit.id}` shows the working. If the book is wrong, add an `erratum`."
    if finding.status == "differs":
        message = (
            f"{printed}, and the rules give {cost.computed} ({signed(finding.difference or 0)})."
        )
        problems.error("cost-differs", message, at, hint)
    elif finding.status == "estimate" and tolerance is not None and abs(finding.error) > tolerance:
        gap = f"{decimal(abs(finding.error), 1)}% out, past the tolerance of {decimal(tolerance)}%"
        problems.error("cost-differs", f"{printed}, and ≈{cost.computed} is {gap}.", at, hint)
