"""An entrant's army list, priced and checked under an organiser's records and rules."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, NamedTuple, TypedDict

from gkdsl import games
from gkdsl.model import diagnostic
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError, DiagnosticList, Reporter
from gkdsl.model.hints import did_you_mean
from gkdsl.model.missing import in_one_line
from gkdsl.model.record import Record
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit
from gkdsl.model.wording import choices, labelled, quoted
from gkdsl.reports import model
from gkdsl.reports.balance import UnitBalance, force_balance
from gkdsl.reports.model import Paragraph, Report, ReportSection, UnitLink, Wording
from gkdsl.resolve.declarations import Declared, clashes, library_declarations
from gkdsl.resolve.memo import Memo
from gkdsl.resolve.names import SymbolTable
from gkdsl.resolve.records import RecordResolver
from gkdsl.rules.rulebook import Rulebook
from gkdsl.schema import shapes
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.files import real_path
from gkdsl.workspace.sources import SourceFile
from gkdsl.workspace.workspace import Workspace

Topic = Literal["limit", "unpriced", "amended", "stated", "own_design", "morale", "bargain"]
_TITLES: dict[Topic, str] = {
    "limit": "Broken limits",
    "unpriced": "Prices that cannot be worked out",
    "amended": "Amended records",
    "stated": "Stated prices",
    "own_design": "Own designs",
    "morale": "Morale discounts",
    "bargain": "Bargains",
}
_FAILURES = ("limit", "unpriced")


class _SubmittedList(NamedTuple):
    catalog: Catalog  # the organiser's records, with the entrant's lists and own designs
    amended: dict[Key, list[Declared]]  # the entrant's versions of the organiser's records
    own: dict[Key, list[Declared]]  # his records that the organiser does not have


def _organisers_files(
    entrant: Workspace, organiser: Workspace | None, problems: Reporter
) -> list[SourceFile]:
    """The organiser's source files. An entrant's file must never count as one."""
    if organiser is None:
        return []
    entered = {real_path(file.path) for file in entrant.own_sources if not file.layer.is_bundled}
    shared = [file for file in organiser.own_sources if real_path(file.path) in entered]
    entrants, organisers = ({*map(real_path, one.project.paths)} for one in (entrant, organiser))
    if shared and entrants != organisers:
        message = "This file is in both the entrant's project and the organiser's."
        hint = "Keep entries outside the organiser's folder, and name only the entry's own folder."
        raise DiagnosticError("nested-project", message, str(shared[0].path), hint)
    if shared:
        message = (
            "The entrant's project is also the organiser's. Its house rules, tables and packs "
            "apply, and its records count as the entrant's."
        )
        problems.warn("nested-project", message, str(organiser.project.paths[0]))
    return [file for file in organiser.sources if file not in shared]


def _submitted_list(
    game_id: str, entrant: Workspace, organiser: Workspace | None, files: Sequence[SourceFile]
) -> _SubmittedList:
    """The entrant's records over the organiser's `files`, or else over the library alone."""
    game, memo = games.load(game_id), Memo()
    names = SymbolTable(game_id, list(game.kinds), memo, is_complete=True)
    added = [one for file in files for one in file.declared.get(game_id, ())]
    official: dict[Key, list[Declared]] = {}
    for one in (*library_declarations(game_id), *added):
        official.setdefault(one.key, []).append(one)
    top_rank = max((file.layer.rank for file in files), default=0)
    amended: dict[Key, list[Declared]] = {}
    own: dict[Key, list[Declared]] = {}
    for file in entrant.sources:
        layer = file.layer._replace(rank=top_rank + file.layer.rank)
        for one in file.declared.get(game_id, ()):
            same_key = official.get(one.key, [])
            if not one.kind or _words(one) in map(_words, same_key):
                continue  # a copy of the organiser's, as when the entrant uses his pack
            moved = Declared(one.kind, one.id, layer, one.path, one.declaration)
            (amended if same_key else own).setdefault(one.key, []).append(moved)
            # A list says what he brings, so all of that is priced, whatever its id.
            if not same_key or one.kind in game.army_kinds:
                added.append(moved)
    names.replace((), added)

    def adjust(record: Record) -> Record:
        if record.layer.rank <= top_rank:
            return record
        base = record.base
        while base and base.layer.rank > top_rank:
            base = base.base
        if organiser and record.key in amended:
            base = organiser.catalog(game_id).record(record.key)  # even if he does not extend it
        return game.armies.without_stated_prices(record, base)

    rules = organiser.catalog(game_id).rules if organiser else Rulebook(game_id, {}, {}, None)
    records = RecordResolver(names, lambda kind: shapes.kind(game_id, kind), memo, adjust)
    return _SubmittedList(Catalog(game, names, rules, memo, records), amended, own)


def _words(declared: Declared) -> list[list[str]]:
    """A record's text without its spacing. Lines stay apart, since each ends a comment."""
    return [line.split() for line in declared.declaration.span.text.splitlines()]


class FindingData(model.Identity):
    """Something that the organiser should know about a record."""

    topic: Annotated[Topic, "`limit` and `unpriced` fail the force. The rest only inform."]
    message: Annotated[str, "What is found, in words."]


class RulingData(TypedDict):
    """An entrant's force under an organiser's rules. Each reason to fail it is also an error."""

    id: Annotated[str, "The force's id."]
    name: Annotated[str, "The force's name."]
    rules: Annotated[str, "Whose rules apply, in words."]
    passes: Annotated[bool, "Whether it has a known price and keeps to every limit."]
    tv: Annotated[int | None, "Its price under those rules. Null if that is unknown."]
    basis: model.PriceBasis
    least_tv: Annotated[int, "That price, or else the sum of the lines that have one."]
    budget: Annotated[int | None, "The most that it may cost."]
    findings: Annotated[list[FindingData], "The failures come first."]


class RefereeFinding(NamedTuple):
    topic: Topic
    unit: Unit
    message: str
    on_a_form: str = ""  # in place of a message that quotes source text

    def data(self) -> FindingData:
        return {"topic": self.topic, **model.identity(self.unit), "message": self.message}


class Ruling(NamedTuple):
    catalog: Catalog
    force: Unit
    rules: str  # whose, in words
    budget: int | None
    least: int  # its cost, or else that of the lines that have one
    findings: Sequence[RefereeFinding]

    @property
    def passes(self) -> bool:
        return not any(finding.topic in _FAILURES for finding in self.findings)

    @property
    def verdict(self) -> str:
        cost = self.force.cost
        price = str(cost) if cost and cost.value is not None else f"at least {self.least}"
        budget = "no budget" if self.budget is None else f"a budget of {self.budget}"
        year = self.force.first_year or "any year"
        terms = f"{', '.join(self.force.nations) or 'any nation'}, {year}"
        result = "passes" if self.passes else "fails"
        return (
            f"{self.force.name} ({terms}) {result}. Under {self.rules}, "
            f"it costs {price} {self.catalog.game.points}, and it has {budget}."
        )

    def data(self) -> RulingData:
        cost = self.force.cost
        assert cost
        return {
            "id": self.force.id,
            "name": self.force.name,
            "rules": self.rules,
            "passes": self.passes,
            "tv": cost.value,
            "basis": cost.basis,
            "least_tv": self.least,
            "budget": self.budget,
            "findings": [finding.data() for finding in self.findings],
        }

    def report(self) -> Report:
        sections = [
            ReportSection(title, [self._paragraph(one) for one in findings], topic)
            for topic, title in _TITLES.items()
            if (findings := [one for one in self.findings if one.topic == topic])
        ]
        return Report(sections, ReportSection("", [Paragraph(self.verdict, "strong")]))

    def _paragraph(self, finding: RefereeFinding) -> Paragraph:
        topic, unit, message, on_a_form = finding
        if topic in _FAILURES:
            return Paragraph(message)
        link = UnitLink(self.catalog, unit, f"{unit.kind} {unit.id}")
        return Paragraph((link, ": ", Wording(message, on_a_form) if on_a_form else message))


def referee(
    wanted: str, entrant: Workspace, organiser: Workspace | None, problems: Reporter
) -> Ruling:
    """The ruling on one force. Each reason to fail it is also reported as an error."""
    files = _organisers_files(entrant, organiser, problems)
    _check_sources(entrant, organiser, problems)
    entry, force = _find(wanted, entrant, organiser, files)
    catalog, game = entry.catalog, entry.catalog.game
    used = catalog.with_references([force])
    budget, least = game.armies.spending(force)
    failures = list(_failures(entry, force, used, problems))
    findings = [RefereeFinding(topic, force, found.message) for topic, found in failures]
    problems.extend(found for _, found in failures)
    for unit in used:
        findings += _changes(entry, unit)
    discounts = game.armies.morale_discounts(force, catalog)
    findings += (RefereeFinding("morale", *discount) for discount in discounts)
    balance = force_balance(catalog, force)
    findings += (_bargain(one, game.points or "") for one in balance.with_verdict("bargain"))
    if balance.total and balance.total.verdict == "bargain":
        findings.append(RefereeFinding("bargain", force, balance.total.summary))
    rules = "the bundled library and the default rules"
    if organiser:
        rules = f"the rules of {organiser.project.settings.name or organiser.project.paths[0]}"
    return Ruling(catalog, force, rules, budget, least, findings)


def _check_sources(entrant: Workspace, organiser: Workspace | None, problems: Reporter) -> None:
    """Stops at an error in what is used, which the entrant's settings and tables are not."""
    found = DiagnosticList()
    if organiser:
        organiser.check(found)
    found.extend(entrant.project.file_problems)
    found.extend(one for file in entrant.sources for one in file.problems)
    _stop_on_errors(found.all, problems)
    problems.extend(entrant.project.file_problems)


def _stop_on_errors(found: Sequence[Diagnostic], problems: Reporter) -> None:
    if errors := [one for one in found if one.severity == "error"]:
        problems.extend(errors)
        raise diagnostic.AlreadyReported


def _find(
    wanted: str, entrant: Workspace, organiser: Workspace | None, files: Sequence[SourceFile]
) -> tuple[_SubmittedList, Unit]:
    *prefix, id_ = wanted.lower().split(":")
    known: list[str] = []
    for game in map(games.load, games.GAMES):
        if game.points and game.army_kinds:
            entry = _submitted_list(game.id, entrant, organiser, files)
            for kind in game.army_kinds:
                if set(prefix) <= {game.id, kind} and (kind, id_) in entry.catalog.names:
                    return entry, entry.catalog.unit((kind, id_), Unit)
            known += entry.catalog.names.ids(game.army_kinds)
    hint = did_you_mean(id_, known, "Give the force's id, and then the entrant's file or folder.")
    message = f"There is no force with points called {quoted(wanted)}."
    raise DiagnosticError("unknown-id", message, hint=hint)


def _failures(
    entry: _SubmittedList, force: Unit, used: Sequence[Unit], problems: Reporter
) -> Iterator[tuple[Topic, Diagnostic]]:
    catalog, found, allowed = entry.catalog, DiagnosticList(), DiagnosticList()
    with catalog.problems.collecting(found):
        catalog.unit(force.record.key, Unit)
    for unit in used:
        key = unit.record.key
        if key in entry.own or key in entry.amended:
            same_ids = clashes(catalog.names.named(unit.id))
            found.extend(one for one in same_ids if one.severity == "error")
        elif unit is not force:
            # What the organiser's own record does is not the entrant's fault.
            with catalog.problems.collecting(allowed):
                catalog.unit(key, Unit)
    _stop_on_errors(found.all, problems)
    seen = {one[:3] for one in allowed.all}
    for one in found.all:
        if one[:3] not in seen:
            seen.add(one[:3])
            if one.code in catalog.game.armies.illegal_codes:
                yield "limit", one._replace(severity="error")
            else:
                problems.add(one)
    at = force.record.span
    if catalog.game.armies.spending(force)[0] is None:
        message = f"{force.name} has no budget, so its cost and its limits cannot be checked."
        yield "limit", Diagnostic("no-budget", message, at, "Give it the event's `budget`.")
    if force.cost and force.cost.value is None:
        missing = in_one_line(force.cost.calculation.missing, force.record)
        message = f"The price of {force.name} cannot be worked out without: {missing}."
        hint = "To allow a record that no formula prices, put it in the organiser's project."
        yield "unpriced", Diagnostic("no-price", message, at, hint)


def _changes(entry: _SubmittedList, unit: Unit) -> Iterator[RefereeFinding]:
    game, key = entry.catalog.game, unit.record.key
    versions = entry.amended.get(key) or entry.own.get(key) or []
    lines = [line for one in versions for line in one.declaration.lines]
    price = f"{unit.cost} {game.points}" if unit.cost else unit.shown_price
    fields = list(dict.fromkeys(line.entry.field.text for line in lines))
    if key in entry.amended:
        if not all(one.amends for one in versions):
            change = "replaces it"
        else:
            change = f"changes {choices(fields, 'and')}" if fields else "amends it"
        if unit.kind in game.army_kinds:
            result = "The units that the entrant lists are priced."
        else:
            result = f"The organiser's version counts{f', at {price}' if price else ''}."
        yield RefereeFinding("amended", unit, f"The entrant {change}. {result}")
    elif versions and unit.kind not in game.army_kinds:
        parent = unit.record.parent
        what = f"A variant of {parent.name}" if parent else f"A new {unit.kind.replace('_', ' ')}"
        if parent and fields:
            what += f" that changes {choices(fields, 'and')}"
        if unit.cost:
            what += ", with no price here" if unit.cost.value is None else f", at {price}"
        yield RefereeFinding("own_design", unit, f"{what}.")
    for line in lines:
        if (name := line.entry.field.text) in game.armies.price_fields(unit.kind):
            written = " ".join(line.value_span.text.split())
            message = f"`{name}: {written}` earns no discount here."
            on_a_form = f"Its “{labelled(name)}” of {written} earns no discount here."
            yield RefereeFinding("stated", unit, message, on_a_form)


def _bargain(line: UnitBalance, points: str) -> RefereeFinding:
    times = f", {line.ratio:.1f}× that" if line.ratio else ""
    fair = f"a fair price for its kind is {line.fair_price or 0:.0f}{times}"
    message = f"`{line.label}` costs {line.shown_price} {points} each, and {fair}."
    return RefereeFinding("bargain", line.unit, message)
