"""`suggest`: ways to bring a unit to a price. The game searches, and each way is then compiled."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, NamedTuple, TypedDict

from gkdsl.editing import creation, field_changes
from gkdsl.model import limits
from gkdsl.model.cost import Cost
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError, DiagnosticList
from gkdsl.model.hints import did_you_mean
from gkdsl.model.missing import in_one_line
from gkdsl.model.record import Layer, Record
from gkdsl.model.shape import Key, ListShape
from gkdsl.model.span import Source
from gkdsl.model.suggestions import Changes, Goal
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a, american, choices, counted, listed, quoted
from gkdsl.reports import model
from gkdsl.reports.model import Paragraph, Preformatted, Report, ReportSection
from gkdsl.schema.source_text import value_source
from gkdsl.syntax import edits, writer
from gkdsl.syntax.formatter import format_tree
from gkdsl.syntax.parser import parse
from gkdsl.syntax.replacements import Replacement, apply_replacements
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.workspace import Workspace

SEED = 1
MOST_POINTS = 999_999_999
_Worth = Annotated[float | None, "Its worth in a fight. For an army, that of its judged lines."]


class SuggestionData(TypedDict):
    """One way to change the unit."""

    tv: Annotated[int, "What the variant costs."]
    worth: _Worth
    changes: Annotated[list[str], "Each change, in words. Empty if it can stay as it is."]
    source: Annotated[str, "A variant that has only the changes, to paste into the project."]


class SuggestionsData(model.Identity):
    """Ways to bring a unit to a price, or just under it."""

    tv: Annotated[int, "What it costs now."]
    worth: _Worth
    target: Annotated[int, "The price that was asked for."]
    suggestions: Annotated[list[SuggestionData], "Empty if the target is out of reach."]
    nearest: Annotated[SuggestionData | None, "Null unless the target is out of reach."]


class Suggestion(NamedTuple):
    changes: Changes
    variant: Record
    cost: Cost
    worth: float | None

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(change.label for change in self.changes))

    @property
    def summary(self) -> str:
        return "; ".join(self.labels) or "leave it as it is"

    @property
    def source(self) -> str:
        return format_tree(parse(Source("", edits.record_text(self.variant))))

    def data(self) -> SuggestionData:
        tv, worth = self.cost.value or 0, self.worth
        return {"tv": tv, "worth": worth, "changes": self.labels, "source": self.source}


class Suggestions(NamedTuple):
    unit: Unit
    worth: float | None
    points: str
    goal: Goal
    ways: list[Suggestion]  # if none reaches the target, then only the nearest
    is_reached: bool
    is_an_army: bool

    @property
    def problems(self) -> list[Diagnostic]:
        if self.is_reached:
            return []
        target, kept = f"{self.points} {self.goal.most}", choices(sorted(self.goal.keep), "and")
        message = f"No plausible way was found to bring {self.unit.name} to {target} or just under."
        hint = f"The nearest{f' that keeps {kept}' if kept else ''} is {self.ways[0].cost}."
        if self.is_an_army and (self.ways[0].cost.value or 0) > self.goal.most:
            message = f"{self.unit.name} already costs more than {target}."
            hint = "A suggestion only adds units, so take some out first."
        return [Diagnostic("out-of-range", message, "", hint)]

    @property
    def keepable(self) -> list[str]:
        """The fields that are kept, or that one of the ways changes."""
        changed = {change.field for way in self.ways for change in way.changes}
        return [
            name for name in self.unit.record.kind.fields if name in {*changed, *self.goal.keep}
        ]

    @property
    def remark(self) -> str:
        """Why a weaker design can cost more, if one does."""
        now, worth = self.unit.cost, self.worth
        if not (now and now.basis == "printed" and now.value and worth):
            return ""
        if any((way.cost.value or 0) > now.value and (way.worth or 0) < worth for way in self.ways):
            low = f"Its {now.printed_word} {self.points} is low for its figures"
            return f"{low}, so even a weaker variant costs more."
        return ""

    def data(self) -> SuggestionsData:
        ways = [way.data() for way in self.ways]
        return {
            **model.identity(self.unit),
            "tv": (self.unit.cost and self.unit.cost.value) or 0,
            "worth": self.worth,
            "target": self.goal.most,
            "suggestions": ways if self.is_reached else [],
            "nearest": None if self.is_reached else ways[0],
        }

    def figures(self, cost: Cost | None, worth: float | None) -> str:
        return f"{self.points} {cost}" + ("" if worth is None else f", worth {worth:.1f}")

    def report(self) -> Report:
        now = f"{self.unit.name}: {self.figures(self.unit.cost, self.worth)}."
        ways = f"{counted(len(self.ways), 'way')} to {self.goal.most} or just under"
        title = f"{now} {ways if self.is_reached else f'The nearest to {self.goal.most}'}:"
        sections = [ReportSection("", [Paragraph(text) for text in (title, self.remark) if text])]
        for way in self.ways:
            source = [Preformatted(way.source.splitlines())] if way.changes else []
            sections += [
                ReportSection(f"{self.figures(way.cost, way.worth)}: {way.summary}", source)
            ]
        return Report(sections)


class _Trials:
    """Prices records that are in no source. They share one memo, so each has an id of its own."""

    def __init__(self, catalog: Catalog) -> None:
        self._records: dict[Key, Record] = {}
        self._catalog = catalog.with_rules(catalog.rules)
        self._catalog.record = lambda key: self._records.get(key) or catalog.record(key)

    def unit(self, record: Record) -> tuple[Unit, Counter[str]]:
        """Its unit, and its problems, in a form that can be compared with another trial's."""
        record = replace(record, id=f"{record.id} {len(self._records)}")
        self._records[record.key] = record
        with self._catalog.problems.collecting(found := DiagnosticList()):
            unit = self._catalog.unit(record.key, Unit)
        if unit.kind in self._catalog.game.army_kinds:
            # Its messages count its units, so they differ whenever one is added.
            return unit, Counter(one.code for one in found.all)
        return unit, Counter(one.message.replace(record.id, "") for one in found.all)


def suggestions(
    workspace: Workspace,
    catalog: Catalog,
    unit: Unit,
    target: int | None = None,
    keep: Iterable[str] = (),
    seed: int = SEED,
) -> Suggestions:
    """An army's target is by default its budget."""
    most, kept = _target(catalog, unit, target), {_field(unit, name) for name in keep}
    trials, points = _Trials(catalog), catalog.game.points or ""
    blank = _blank_variant(workspace, catalog, unit, str(most))
    _, old_problems = trials.unit(blank)

    def priced(record: Record) -> Unit | None:
        new, found = trials.unit(record)
        return new if new.cost and new.cost.value is not None and found <= old_problems else None

    def price(changes: Changes) -> int | None:
        record = blank
        for change in changes:
            record = change._replace(record=record).applied()
        new = priced(record)
        return new.cost.value if new and new.cost else None

    def compiled(ways: Iterable[Changes]) -> Iterator[Suggestion]:
        for letter, changes in zip("abcdefghij", ways, strict=False):
            # Such as a list that would be too long.
            with suppress(DiagnosticError):
                start = _blank_variant(workspace, catalog, unit, f"{most}{letter}")
                variant = _edited(catalog, start, changes)
                if (new := priced(variant)) and new.cost:
                    yield Suggestion(changes, variant, new.cost, _worth(catalog, new))

    goal = Goal(most, kept, seed, price)
    found = list(compiled(catalog.game.ways_to(goal, unit, catalog))) or list(compiled([[]]))
    met = [way for way in found if goal.is_met_by(way.cost.value or 0)]
    worth, is_an_army = _worth(catalog, unit), unit.kind in catalog.game.army_kinds
    return Suggestions(unit, worth, points, goal, met or found[:1], bool(met), is_an_army)


def in_place(catalog: Catalog, unit: Unit, way: Suggestion) -> list[Replacement] | None:
    """The edits of a unit's own source. None if only a variant can have that price."""
    record = unit.record
    if not record.layer.is_project:
        return None
    copy, _ = catalog.read_again(record, field_changes.parse_record(edits.record_text(record)))
    changed, trials = _edited(catalog, copy, way.changes), _Trials(catalog)
    (new, found), (_, before) = trials.unit(changed), trials.unit(copy)
    if not (new.cost and new.cost.value == way.cost.value and found <= before):
        return None
    return edits.replace_record(record, edits.record_text(changed))


def _target(catalog: Catalog, unit: Unit, target: int | None) -> int:
    """The price to reach. Raises if nothing can be suggested for this unit."""
    game, cost = catalog.game, unit.cost
    if unit.kind not in game.suggested_kinds or not cost:
        kinds = listed(catalog.kind(kind).plural for kind in game.suggested_kinds)
        message = f"`{unit.id}` is {a(unit.kind)}, and suggestions are only for {kinds}."
        raise DiagnosticError("no-cost", message if kinds else f"{game.title} has no suggestions.")
    if cost.computed is None or cost.calculation.missing:
        message = f"The {game.points} of a change to {unit.name} cannot be worked out."
        hint = f"First fill in: {in_one_line(cost.calculation.missing, unit.record)}."
        raise DiagnosticError("no-cost", message, hint=hint)
    is_an_army = unit.kind in game.army_kinds
    if found := target or (game.armies.spending(unit)[0] if is_an_army else None):
        return found
    message = f"{unit.name} has no budget, so say which {game.points} to reach."
    raise DiagnosticError("no-cost", message)


def _field(unit: Unit, name: str) -> str:
    fields = unit.record.kind.fields
    if (field := american(name.lower().replace(" ", "_").replace("-", "_"))) in fields:
        return field
    hint = did_you_mean(field, fields, f"Its fields are {choices(fields, 'and')}.")
    message = f"{a(unit.kind).capitalize()} has no field {quoted(name)} to keep."
    raise DiagnosticError("unknown-field", message, hint=hint)


def _blank_variant(workspace: Workspace, catalog: Catalog, unit: Unit, mark: str) -> Record:
    """A variant that changes nothing yet, as the project would read it."""
    project, stem = workspace.project, unit.id[: limits.ID_LENGTH // 2]
    id_ = creation.unused_id(catalog, unit.kind, f"{stem}_{mark}")
    name = f"{unit.name[: limits.NAME_LENGTH - 20]} ({mark})"
    declaration = field_changes.parse_record(writer.declaration(unit.kind, id_, name, unit.id, {}))
    layer = Layer(len(project.packs) + 1, project.settings.folder)
    empty = Record(unit.record.kind, id_, name, declaration, layer, base=unit.record)
    return catalog.read_again(empty, declaration)[0]


def _edited(catalog: Catalog, record: Record, changes: Changes) -> Record:
    """A record that is alone in its source, read again after the smallest edit for each change."""
    for change in changes:
        shape, texts = record.kind.fields[change.field], []
        if isinstance(shape, ListShape):
            shape, texts = shape.entry, field_changes.field_source(catalog, record, change.field)
        place = change.entry or 0
        texts[place : place + 1] = (
            [] if change.after is None else [value_source(change.after, shape)]
        )
        replacements = field_changes.change_field(catalog, record, change.field, texts)
        text = apply_replacements(record.declaration.span.source, replacements)
        record, _ = catalog.read_again(record, field_changes.parse_record(text))
    return record


def _worth(catalog: Catalog, unit: Unit) -> float | None:
    if not (valuer := catalog.valuer):
        return None
    if (lines := valuer.lines(unit)) is not None:
        each = [(line.worth and line.worth.value, line.quantity) for line in lines]
        return round(sum(worth * times for worth, times in each if worth), 2)
    worth = valuer.trial_worth(unit)
    return None if not worth or worth.value is None else round(worth.value, 2)
