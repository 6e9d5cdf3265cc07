"""`explain --steps`: what each small change to a unit would cost and be worth."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated, Any, NamedTuple, TypedDict

from gkdsl.model.cost import Cost, shown
from gkdsl.model.design import DesignChange
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList
from gkdsl.model.numbers import json_number, signed
from gkdsl.model.shape import FiguresShape, ItemShape, ListShape, QuantityShape, Shape
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a
from gkdsl.reports import model
from gkdsl.reports.explanation import Explanation, ExplanationData, explanation
from gkdsl.reports.model import Report, ReportRow, ReportSection, ReportTable
from gkdsl.schema.source_text import value_source, values_source
from gkdsl.workspace.catalog import Catalog

_Value = float | bool | str | None
# `from` is a keyword, so this cannot be a class.
StepData = TypedDict(
    "StepData",
    {
        "field": Annotated[str, "The field that changes."],
        "from": Annotated[_Value, "A number, a switch or source text. Null for an addition."],
        "to": Annotated[_Value, "A number, a switch or source text. Null for a removal."],
        "tv": Annotated[int | None, "The new price to play with. A printed one stands."],
        "computed": Annotated[int | None, "The new computed price."],
        "worth": Annotated[float | None, "The new worth."],
        "label": Annotated[str, "The change, in words."],
        "record": Annotated[str, "The record to edit, as `kind:id`."],
        "index": Annotated[int | None, "Which entry of a list changes, from 0."],
        "line": Annotated[str, "The field as the source would then have it."],
    },
)


class StepsData(ExplanationData):
    """With `--steps`: the working, and what each small change would cost and be worth."""

    worth: Annotated[float | None, "Its worth as it is now."]
    steps: Annotated[list[StepData], "Each is one change from the unit as it is now."]


class PricedChange(NamedTuple):
    change: DesignChange
    cost: Cost
    label: str
    line: str  # the field as the source would then have it
    worth: float | None

    def data(self) -> StepData:
        change, shape = self.change, _shape(self.change)
        return {
            "field": change.field,
            "from": _plain(change.before, shape),
            "to": _plain(change.after, shape),
            "tv": self.cost.value,
            "computed": self.cost.computed,
            "worth": None if self.worth is None else round(self.worth, 2),
            "label": self.label,
            "record": ":".join(change.record.key),
            "index": change.entry,
            "line": self.line,
        }


class Steps(NamedTuple):
    explanation: Explanation
    now: Cost
    steps: list[PricedChange]
    worth: float | None  # as it is now

    def data(self) -> StepsData:
        return {
            **self.explanation.data(),
            "worth": None if self.worth is None else round(self.worth, 2),
            "steps": [step.data() for step in self.steps],
        }

    def report(self) -> Report:
        points = self.explanation.points
        nothing = ReportSection(f"No one change gives a {points} that can be computed.", [])
        return Report([self.explanation.heading(), self.section() or nothing])

    def section(self) -> ReportSection | None:
        """The steps whose cost can be computed, if there are any."""
        known = [step for step in self.steps if step.cost.computed is not None]
        if not known:
            return None
        rows, no_difference = [], []
        for step in known:
            if step.cost.computed == self.now.computed and not self._gain(step):
                no_difference.append(step.label)
            else:
                rows.append(self._row(step))
        blocks: list[model.ReportBlock] = [ReportTable(model.columns("", "", ""), rows)]
        if no_difference:
            title, labels = "These make no difference", model.Bullets(no_difference)
            blocks.append(ReportSection(title, [labels], "free", collapsed=True))
        points = self.explanation.points
        if self.now.basis == "printed" and self.now.printed is not None:
            stands = f"The {self.now.printed_word} {points} stands."
            return ReportSection(f"{stands} One change would make the computed one:", blocks)
        return ReportSection(f"One change would make the {points}:", blocks)

    def _row(self, step: PricedChange) -> ReportRow:
        now, new, gain = self.now.computed, step.cost.computed, self._gain(step)
        difference = "" if new is None or now is None else signed(new - now)
        worth = "" if step.worth is None else f"worth {step.worth:.1f}"
        cells = [step.label, shown(new, step.cost.calculation.basis), difference]
        return ReportRow(cells, f"{worth} ({signed(gain)})" if gain else worth, subject=step)

    def _gain(self, step: PricedChange) -> Fraction:
        """The change in worth, to one decimal place."""
        if step.worth is None or self.worth is None:
            return Fraction()
        return Fraction(round(10 * (step.worth - self.worth)), 10)


def steps(catalog: Catalog, unit: Unit) -> Steps:
    explained = explanation(catalog, unit)
    changes = catalog.game.design.changes(unit, catalog)
    if changes is None or unit.cost is None:
        message = f"`{unit.id}` is {a(unit.kind)}, so there are no small changes to try."
        raise DiagnosticError("no-cost", message, hint="Choose a single unit.")
    return Steps(explained, unit.cost, list(_priced(catalog, unit, changes)), _worth(catalog, unit))


def _worth(catalog: Catalog, unit: Unit) -> float | None:
    worth = catalog.valuer.trial_worth(unit) if catalog.valuer else None
    return worth.value if worth else None


def _priced(catalog: Catalog, unit: Unit, changes: list[DesignChange]) -> Iterator[PricedChange]:
    """Each change with its cost, leaving out those that would be errors in a source."""
    for change in changes:
        if not _in_range(change.after, _shape(change)):
            continue
        record, shape = change.applied(), change.record.kind.fields[change.field]
        value = record.values[change.field]
        if isinstance(shape, ListShape) and len(value) < shape.checks.get("minItems", 0):
            continue
        trial, found = catalog.with_record(record), DiagnosticList()
        with trial.problems.collecting(found):
            changed = trial.unit(unit.record.key, Unit)
        if (cost := changed.cost) and all(one.severity != "error" for one in found.all):
            line = f"{change.field}: {', '.join(values_source(value, shape))}"
            label = change.label or _label(change, unit)
            yield PricedChange(change, cost, label, line, _worth(catalog, changed))


def _shape(change: DesignChange) -> Shape:
    shape = change.record.kind.fields[change.field]
    return shape.entry if isinstance(shape, ListShape) else shape


def _in_range(value: Any, shape: Shape | None) -> bool:
    if value is None:
        return True
    if isinstance(shape, (FiguresShape, ItemShape)):
        return all(_in_range(inner, shape.parts.get(part)) for part, inner in value.items())
    if not isinstance(shape, QuantityShape):
        return True
    least, most = shape.minimum, shape.maximum
    return (least is None or value >= least) and (most is None or value <= most)


def _label(change: DesignChange, unit: Unit) -> str:
    before, after = (value_source(value, _shape(change)) for value in (change.before, change.after))
    owner = "" if change.record is unit.record else f"{change.record.name}: "
    return f"{owner}{change.field.replace('_', ' ')} {before} → {after}"


def _plain(value: Any, shape: Shape) -> Any:
    """A number where one says it all, and otherwise the source's own words."""
    if value is None or isinstance(value, (bool, str)):
        return value
    if isinstance(shape, FiguresShape) and len(value) == 1:
        [(part, figure)] = value.items()
        return _plain(figure, shape.parts[part])
    is_bare = isinstance(shape, QuantityShape) and shape.unit in ("", "x")
    return json_number(value) if is_bare else value_source(value, shape)
