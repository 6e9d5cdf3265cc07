"""The audit: printed costs against computed ones."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from statistics import mean, median
from typing import Annotated, Literal, NamedTuple, TypedDict

from gkdsl.calibration.results import marks_in
from gkdsl.model.cost import Cost, shown
from gkdsl.model.diagnostic import Problems
from gkdsl.model.hints import Action
from gkdsl.model.missing import in_one_line
from gkdsl.model.numbers import decimal, json_number, signed
from gkdsl.model.record import Layer
from gkdsl.model.shape import Kind
from gkdsl.model.unit import Unit
from gkdsl.model.wording import counted, listed
from gkdsl.reports import model
from gkdsl.reports.model import Paragraph, Report, ReportRow, ReportSection, ReportTable
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.workspace import Workspace

Status = Literal["matches", "differs", "erratum", "estimate", "not_computable"]
# Whether the formula was fitted to a card. A calibration may or may not have been.
Sample = Literal["in_sample", "out_of_sample", "calibrated"]
_OVER_THE_LIBRARY = Layer(1, Path())
# A printed cost that is so many times higher or lower than expected may be a misprint.
_SUSPECT_FACTOR = 2
# With so many estimates of a kind, what is expected allows for how far out they all are.
_ENOUGH_FOR_A_TREND = 5
_Group = Status | Literal["suspect"]
# Each group's title, and what the headline says of one cost and of several.
_GROUPS: dict[_Group, tuple[str, str, str]] = {
    "suspect": ("Costs that may be misprints", "may be a misprint", "may be misprints"),
    "differs": (
        "Costs that differ from the rules",
        "differs from the rules",
        "differ from the rules",
    ),
    "estimate": (
        "Estimates, worst first",
        "is set against an estimate",
        "are set against estimates",
    ),
    "erratum": ("Costs that differ, with an erratum", "has an erratum", "have an erratum"),
    "matches": ("Costs that match the rules", "matches the rules", "match the rules"),
    "not_computable": (
        "Costs that cannot be computed, and what each lacks",
        "cannot be computed",
        "cannot be computed",
    ),
}
_ADVICE: dict[_Group, str] = {
    "suspect": "Check each against its card. If the book is wrong, say so in that unit's erratum.",
    "differs": "If a book is wrong, say so in that unit's erratum.",
}
_SAMPLES: dict[Sample, str] = {
    "in_sample": "In-sample: the formula was fitted to these, so this is no test of it.",
    "out_of_sample": "Out of sample: the formula was fitted to other cards, in the library.",
    "calibrated": "In-sample for any that the calibration was fitted to.",
}


class AuditedCostData(model.Identity):
    """One unit's printed cost against its computed one."""

    source: model.Source
    status: Annotated[Status, "`differs` is an error. `erratum` is a difference that has a note."]
    printed: Annotated[int | None, "The cost on its card."]
    stated: model.Stated
    computed: Annotated[int | None, "The cost by the rules, or else the estimate."]
    difference: model.Difference
    error_percent: Annotated[float | None, "The difference, as a percentage of the printed cost."]
    suspect: Annotated[bool, "Whether it is so far from its estimate that it may be a misprint."]
    erratum: model.Erratum
    missing: model.Missing


class EstimateAccuracyData(TypedDict):
    """How near the estimates of one kind come to the printed costs."""

    kind: Annotated[str, "The kind of record."]
    sample: Annotated[
        Sample, "Whether the formula was fitted to these. `calibrated` may be either."
    ]
    estimates: Annotated[int, "How many there are."]
    mean_error_percent: Annotated[float, "The mean size of their errors."]
    worst_error_percent: Annotated[float, "The size of the largest error."]


class AuditSummaryData(TypedDict):
    """How many costs have each status."""

    matches: Annotated[int, "Those that match the rules."]
    differs: Annotated[int, "Those that differ, with no erratum."]
    errata: Annotated[int, "Those that differ, with an erratum."]
    estimates: Annotated[int, "Those that can only be set against an estimate."]
    not_computable: Annotated[int, "Those that need an unknown figure."]
    not_printed: Annotated[int, "Units with only a computed cost, which are not in `units`."]
    estimates_by_kind: Annotated[list[EstimateAccuracyData], "An entry for each kind and sample."]
    unchecked_kinds: Annotated[list[str], "Kinds whose estimates have no printed cost to compare."]


class AuditData(TypedDict):
    """Printed and stated costs against computed ones."""

    units: Annotated[list[AuditedCostData], "With those that match, even without `--all`."]
    summary: AuditSummaryData


class AuditedCost(NamedTuple):
    catalog: Catalog
    unit: Unit
    cost: Cost
    status: Status
    erratum: str | None
    sample: Sample
    usual_ratio: Fraction = Fraction(1)  # of the others of its kind

    @property
    def ratio(self) -> Fraction:
        """Of the printed cost to the computed one."""
        return Fraction(self.cost.printed or 1, self.cost.computed or 1)

    @property
    def group(self) -> _Group:
        is_far_out = _factor(self.ratio / self.usual_ratio) >= _SUSPECT_FACTOR
        return "suspect" if self.status == "estimate" and is_far_out else self.status

    @property
    def difference(self) -> int | None:
        printed, computed = self.cost.printed, self.cost.computed
        return None if printed is None or computed is None else computed - printed

    @property
    def error(self) -> Fraction:
        """As a percentage of the printed cost."""
        return Fraction(100 * (self.difference or 0), self.cost.printed or 1)

    def row(self) -> ReportRow:
        link, cost = model.UnitLink(self.catalog, self.unit), self.cost
        if self.difference is None:
            missing = in_one_line(cost.calculation.missing, self.unit.record)
            return ReportRow([link, f"{self.catalog.game.points} {cost}"], missing)
        difference = signed(self.difference)
        if cost.calculation.basis == "estimate":
            difference += f" ({signed(round(self.error, 1))}%)"
        figures = [str(cost.printed), shown(cost.computed, cost.calculation.basis), difference]
        return ReportRow([link, *figures], self.erratum or model.Wording(self.unit.name, ""))

    def data(self) -> AuditedCostData:
        return {
            **model.identity(self.unit),
            "source": self.unit.source,
            "status": self.status,
            "printed": self.cost.printed,
            "stated": self.cost.stated,
            "computed": self.cost.computed,
            "difference": self.difference,
            "error_percent": None if self.difference is None else json_number(round(self.error, 2)),
            "suspect": self.group == "suspect",
            "erratum": self.erratum,
            "missing": list(self.cost.missing),
        }


def _factor(ratio: Fraction) -> Fraction:
    """How many times higher or lower."""
    return max(ratio, 1 / ratio)


def _sample(unit: Unit, cost: Cost, catalog: Catalog) -> Sample:
    """Whether the formula was fitted to this unit, as it was to the library's printed costs."""
    ledger = cost.calculation.ledger if cost.calculation.basis == "estimate" else None
    marks = marks_in(ledger) if ledger else set()
    if "calibrated" in marks:
        return "calibrated"
    # The project may have amended or copied the card, and it is still the same one.
    bundled = catalog.names.find(unit.record.key, below=_OVER_THE_LIBRARY)
    given = [line.entry.field.text for line in bundled.declaration.lines] if bundled else []
    was_fitted = "fitted" in marks and catalog.game.printed_field in given
    return "in_sample" if was_fitted else "out_of_sample"


class EstimateAccuracy(NamedTuple):
    """How near the estimates of one kind come, in percent."""

    kind: Kind
    sample: Sample
    errors: list[Fraction]

    def data(self) -> EstimateAccuracyData:
        return {
            "kind": self.kind.name,
            "sample": self.sample,
            "estimates": len(self.errors),
            "mean_error_percent": json_number(round(mean(self.errors), 2)),
            "worst_error_percent": json_number(round(max(self.errors), 2)),
        }


class Audit(NamedTuple):
    costs: Sequence[AuditedCost]
    unprinted: int  # how many have a computed cost and no printed one
    estimated: Sequence[Kind]  # the kinds whose costs are estimates
    list_all: bool  # whether the report lists the costs that match too

    def accuracy(self) -> list[EstimateAccuracy]:
        groups: dict[tuple[Kind, Sample], list[Fraction]] = {}
        for found in (one for one in self.costs if one.status == "estimate"):
            groups.setdefault((found.unit.record.kind, found.sample), []).append(abs(found.error))
        return [EstimateAccuracy(*group, errors) for group, errors in groups.items()]

    def unchecked(self) -> list[Kind]:
        """The kinds with estimates, none of which has a printed cost to be set against."""
        checked = {one.unit.record.kind for one in self.costs if one.difference is not None}
        return [kind for kind in self.estimated if kind not in checked]

    def report(self) -> Report:
        wanted = [one for one in self.costs if self.list_all or one.difference != 0]
        wanted.sort(key=lambda one: -_factor(one.ratio) if one.difference else -1)
        groups = {group: [one for one in wanted if one.group == group] for group in _GROUPS}
        sections = [self._section(group, costs) for group, costs in groups.items() if costs]
        return Report(sections, self._summary())

    def _section(self, status: _Group, costs: Sequence[AuditedCost]) -> ReportSection:
        """The costs of one group, with a table for each source."""
        rows: dict[tuple[str | None, str], list[ReportRow]] = {}
        for one in costs:
            rows.setdefault((one.unit.source, one.cost.printed_word), []).append(one.row())
        blocks: list[model.ReportBlock] = []
        if advice := _ADVICE.get(status):
            blocks.append(Paragraph(advice, "note"))
        blank = model.columns("", "")
        for (source, word), group in rows.items():
            headings = model.columns(model.UNIT_HEADING, word, "computed", "difference")
            table = ReportTable(blank if status == "not_computable" else headings, group)
            blocks.append(ReportSection(f"Source: {source or 'not given'}", [table]))
        count = model.Badge(str(len(costs)), "error" if status in _ADVICE else "")
        collapsed = status in ("matches", "not_computable")
        return ReportSection(_GROUPS[status][0], blocks, status, count, collapsed)

    def _headline(self, word: str) -> str:
        """What was checked and what was found, with the worst first."""
        printed = [one for one in self.costs if one.cost.printed is not None]
        kinds = Counter(one.unit.record.kind for one in printed)
        subject = listed(counted(n, kind.name, kind.plural) for kind, n in kinds.most_common())
        count = Counter(one.group for one in printed)
        found = listed(counted(count[g], *words[1:]) for g, words in _GROUPS.items() if count[g])
        return (
            f"{word.capitalize()} costs of {subject}: {found}." if printed else f"No {word} costs."
        )

    def _summary(self) -> ReportSection:
        word = " or ".join(sorted({one.cost.printed_word for one in self.costs})) or "printed"
        blocks = []
        for kind, sample, errors in self.accuracy():
            cards = counted(len(errors), kind.name, kind.plural)
            figures = f"mean error {decimal(mean(errors), 1)}%, worst {decimal(max(errors), 1)}%"
            blocks.append(Paragraph(f"Estimates of {cards} with a {word} cost: {figures}."))
            blocks.append(Paragraph(_SAMPLES[sample], "note"))
        if kinds := listed(kind.plural for kind in self.unchecked()):
            unchecked = f"Estimates of {kinds}: unchecked, as no estimated card has a printed cost."
            blocks.append(Paragraph(unchecked))
        if self.unprinted:
            blocks.append(Paragraph(f"Computed, with no printed cost: {self.unprinted}."))
        return ReportSection(self._headline(word), blocks, "summary")

    def data(self) -> AuditData:
        count = Counter(one.status for one in self.costs)
        return {
            "units": [audited.data() for audited in self.costs],
            "summary": {
                "matches": count["matches"],
                "differs": count["differs"],
                "errata": count["erratum"],
                "estimates": count["estimate"],
                "not_computable": count["not_computable"],
                "not_printed": self.unprinted,
                "estimates_by_kind": [group.data() for group in self.accuracy()],
                "unchecked_kinds": [kind.name for kind in self.unchecked()],
            },
        }


def under_review(workspace: Workspace, whole_library: bool) -> list[tuple[Catalog, Unit]]:
    catalogs = workspace.catalogs_or_default
    return [(one, unit) for one in catalogs for unit in one.units_to_review(whole_library)]


def audit(
    units: Sequence[tuple[Catalog, Unit]],
    problems: Problems,
    list_all: bool,
    tolerance: Fraction | None = None,
) -> Audit:
    """Each cost that differs from the rules is also reported as an error."""
    costs, unprinted = [], 0
    for catalog, unit in units:
        if not (cost := unit.cost):
            continue
        erratum = unit.printed.erratum
        is_needless = cost.computed is not None and cost.printed in (None, cost.computed)
        if erratum and is_needless and unit.record.layer.is_project:
            why = "it has no printed cost" if cost.printed is None else "its costs agree"
            message = f"`{unit.id}` needs no erratum: {why}."
            problems.warn("stale-erratum", message, unit.printed.erratum_at, "Delete it.")
        if cost.printed is None and cost.computed is not None:
            unprinted += 1
        elif unit.is_evidence:
            status, sample = _status(cost, erratum), _sample(unit, cost, catalog)
            costs.append(AuditedCost(catalog, unit, cost, status, erratum, sample))
            _report_difference(costs[-1], tolerance, problems)
    kinds = (u.record.kind for _, u in units if u.cost and u.cost.calculation.basis == "estimate")
    return Audit(_with_usual_ratios(costs), unprinted, list(dict.fromkeys(kinds)), list_all)


def _with_usual_ratios(costs: Sequence[AuditedCost]) -> list[AuditedCost]:
    """A book may price a whole kind above or below our estimates, and that is no misprint."""
    ratios: dict[tuple[str, Sample], list[Fraction]] = {}
    for one in (one for one in costs if one.status == "estimate"):
        ratios.setdefault((one.unit.kind, one.sample), []).append(one.ratio)
    usual = {key: median(of) for key, of in ratios.items() if len(of) >= _ENOUGH_FOR_A_TREND}
    return [c._replace(usual_ratio=usual.get((c.unit.kind, c.sample), Fraction(1))) for c in costs]


def _status(cost: Cost, erratum: str | None) -> Status:
    if cost.computed is None:
        return "not_computable"
    if erratum and cost.printed != cost.computed:
        return "erratum"
    if cost.calculation.basis == "estimate":
        return "estimate"
    return "matches" if cost.printed == cost.computed else "differs"


def _report_difference(found: AuditedCost, tolerance: Fraction | None, problems: Problems) -> None:
    unit, cost = found.unit, found.cost
    if found.status == "differs":
        computed = f"the rules give {cost.computed} ({signed(found.difference or 0)})"
    elif found.status == "estimate" and tolerance is not None and abs(found.error) > tolerance:
        error, limit = decimal(abs(found.error), 1), decimal(tolerance)
        computed = f"≈{cost.computed} is {error}% out, past the tolerance of {limit}%"
    else:
        return
    message = f"`{unit.id}` is {cost.printed_word} at {cost.printed}, and {computed}."
    condition = "If that is intended" if cost.stated else "If the book is wrong"
    hint = Action("explain", unit.id), f"{condition}, add an `erratum`."
    problems.error("cost-differs", message, unit.printed.at, hint)
