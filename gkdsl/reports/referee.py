"""An entrant's army list, priced and checked under an organiser's records and rules."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from gkdsl import games
from gkdsl.model.diagnostic import Diagnostic, Findings, Refusal, Reporter, Stopped, did_you_mean
from gkdsl.model.lacking import in_one_line
from gkdsl.model.span import Span
from gkdsl.model.unit import Unit
from gkdsl.model.wording import choices, quoted
from gkdsl.reports.balance import Judged, judge_force
from gkdsl.resolve.clashes import clashes
from gkdsl.workspace.entries import Entry, enter, organisers_files
from gkdsl.workspace.sources import SourceFile
from gkdsl.workspace.workspace import Workspace

Topic = Literal["limit", "unpriced", "amended", "stated", "own_design", "morale", "bargain"]
SECTIONS: dict[Topic, str] = {
    "limit": "Broken limits",
    "unpriced": "Prices that cannot be worked out",
    "amended": "Amended records",
    "stated": "Stated prices",
    "own_design": "Own designs",
    "morale": "Morale discounts",
    "bargain": "Outlying bargains",
}


class Finding(NamedTuple):
    topic: Topic
    unit: Unit
    message: str

    def data(self) -> dict[str, Any]:
        unit = self.unit
        names = {"id": unit.id, "kind": unit.kind, "name": unit.name}
        return {"topic": self.topic, **names, "message": self.message}


class Ruling(NamedTuple):
    force: Unit
    points: str
    rules: str  # whose, in words
    budget: int | None
    least: int  # its cost, or else that of the lines that have one
    findings: Sequence[Finding]

    def having(self, topic: Topic) -> list[Finding]:
        return [finding for finding in self.findings if finding.topic == topic]

    @property
    def passes(self) -> bool:
        return not (self.having("limit") or self.having("unpriced"))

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
            f"it costs {price} {self.points}, and it has {budget}."
        )

    def data(self) -> dict[str, Any]:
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


def referee(
    wanted: str, entrant: Workspace, organiser: Workspace | None, problems: Reporter
) -> Ruling:
    """Each reason to fail the list is also reported as an error."""
    files = organisers_files(entrant, organiser, problems)
    _check_sources(entrant, organiser, problems)
    entry, force = _find(wanted, entrant, organiser, files)
    catalog, game = entry.catalog, entry.catalog.game
    points = game.points or ""
    used = catalog.with_references([force])
    budget, least = game.spending(force)
    failures = list(_failures(entry, force, used, problems))
    findings = [Finding(topic, force, found.message) for topic, found in failures]
    problems.extend(found for _, found in failures)
    for unit in used:
        findings += _changes(entry, unit)
    findings += (Finding("morale", *found) for found in game.morale_discounts(force, catalog))
    balance = judge_force(catalog, force)
    findings += (_bargain(one, points) for one in balance.having("bargain"))
    if balance.total and balance.total.verdict == "bargain":
        findings.append(Finding("bargain", force, balance.total.summary))
    rules = "the bundled library and the default rules"
    if organiser:
        project = organiser.project
        rules = f"the rules of {project.settings.name or project.paths[0]}"
    return Ruling(force, points, rules, budget, least, findings)


def _check_sources(entrant: Workspace, organiser: Workspace | None, problems: Reporter) -> None:
    """The entrant's settings, tables and packs are not used, so their mistakes do not matter."""
    found = Findings()
    if organiser:
        organiser.check(found)
    found.extend(entrant.project.about_the_files)
    found.extend(one for file in entrant.sources for one in file.problems)
    _stop_on_errors(found.all, problems)
    problems.extend(entrant.project.about_the_files)


def _stop_on_errors(found: Sequence[Diagnostic], problems: Reporter) -> None:
    if errors := [one for one in found if one.severity == "error"]:
        problems.extend(errors)
        raise Stopped


def _find(
    wanted: str, entrant: Workspace, organiser: Workspace | None, files: Sequence[SourceFile]
) -> tuple[Entry, Unit]:
    *prefix, id_ = wanted.lower().split(":")
    known: list[str] = []
    for game in map(games.load, games.GAMES):
        if game.points and game.armies:
            entry = enter(game.id, entrant, organiser, files)
            for kind in game.armies:
                if set(prefix) <= {game.id, kind} and (kind, id_) in entry.catalog.names:
                    return entry, entry.catalog.unit((kind, id_), Unit)
            known += entry.catalog.names.ids(game.armies)
    hint = did_you_mean(id_, known, "Name the entrant's file or folder after the force's id.")
    raise Refusal(
        "unknown-id", f"There is no force with points called {quoted(wanted)}.", hint=hint
    )


def _failures(
    entry: Entry, force: Unit, used: Sequence[Unit], problems: Reporter
) -> Iterator[tuple[Topic, Diagnostic]]:
    catalog, found, allowed = entry.catalog, Findings(), Findings()
    with catalog.problems.collecting(found):
        catalog.unit(force.record.key, Unit)
    for unit in used:
        key = unit.record.key
        if key in entry.own or key in entry.amended:
            found.extend(
                one for one in clashes(catalog.names.named(unit.id)) if one.severity == "error"
            )
        elif unit is not force:
            # What the organiser's own record does is not the entrant's fault.
            with catalog.problems.collecting(allowed):
                catalog.unit(key, Unit)
    _stop_on_errors(found.all, problems)
    seen = {one[:3] for one in allowed.all}
    for one in found.all:
        if one[:3] not in seen:
            seen.add(one[:3])
            if one.code in catalog.game.illegal_codes:
                yield "limit", one._replace(severity="error")
            else:
                problems.add(one)
    at: Span = force.record.span
    if catalog.game.spending(force)[0] is None:
        message = f"{force.name} has no budget, so its cost and its limits cannot be checked."
        yield "limit", Diagnostic("no-budget", message, at, "Give it the event's `budget`.")
    if force.cost and force.cost.value is None:
        lacks = in_one_line(force.cost.missing, force.record)
        message = f"The price of {force.name} cannot be worked out without: {lacks}."
        hint = "To allow a record that no formula prices, put it in the organiser's project."
        yield "unpriced", Diagnostic("no-price", message, at, hint)


def _changes(entry: Entry, unit: Unit) -> Iterator[Finding]:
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
        if unit.kind in game.armies:
            result = "The units that the entrant lists are priced."
        else:
            result = f"The organiser's version counts{f', at {price}' if price else ''}."
        yield Finding("amended", unit, f"The entrant {change}. {result}")
    elif versions and unit.kind not in game.armies:
        parent = unit.record.parent
        what = f"A variant of {parent.name}" if parent else f"A new {unit.kind.replace('_', ' ')}"
        if parent and fields:
            what += f" that changes {choices(fields, 'and')}"
        if unit.cost:
            what += ", with no price here" if unit.cost.value is None else f", at {price}"
        yield Finding("own_design", unit, f"{what}.")
    for line in lines:
        if (name := line.entry.field.text) in game.price_fields(unit.kind):
            written = " ".join(line.value_span.text.split())
            yield Finding("stated", unit, f"`{name}: {written}` earns no discount here.")


def _bargain(line: Judged, points: str) -> Finding:
    times = f", {line.ratio:.1f}× that" if line.ratio else ""
    fair = f"a fair price for its kind is {line.fair_price or 0:.0f}{times}"
    return Finding(
        "bargain", line.unit, f"`{line.label}` costs {line.shown_price} {points} each, and {fair}."
    )
