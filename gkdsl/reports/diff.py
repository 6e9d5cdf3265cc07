"""What changed between two files, folders or exports."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypedDict

from gkdsl import games
from gkdsl.emit import requests
from gkdsl.emit.data.exported_types import ADDED_KEYS
from gkdsl.emit.data.json_data import FORMAT, HEADER_KEYS, export, unit_data
from gkdsl.games import GAMES
from gkdsl.games.interface import Game
from gkdsl.model import limits
from gkdsl.model.cost import shown
from gkdsl.model.diagnostic import AlreadyReported, DiagnosticError, Problems
from gkdsl.model.span import Span
from gkdsl.reports.model import Bullets, GameId, Report, ReportSection
from gkdsl.syntax.decoding import decode
from gkdsl.workspace import files
from gkdsl.workspace.workspace import Workspace

Exports = Mapping[str, Mapping[str, Any]]  # by game
# Where a record is declared is no change to it. The added keys only echo a change that is shown.
_BOOKKEEPING = ("bundled", "amended", "pack", *ADDED_KEYS)
# Keys inside a field that earlier releases did not export.
_NEWER_KEYS = ("stated", "paid")
Change = Literal["added", "removed", "changed"]
_SIGNS: dict[Change, str] = {"added": "+", "removed": "-", "changed": "~"}
_LONGEST_VALUE = 70


class FieldChangeData(TypedDict):
    """One exported value that changes."""

    field: Annotated[str, "A path in the record, such as `weapons[rifle].ammo`."]
    old: Annotated[Any, "As the export has it. Null for an entry that is added."]
    new: Annotated[Any, "As the export has it. Null for an entry that is removed."]


class DifferenceData(TypedDict):
    """A record, a table or a group of coefficients."""

    game: GameId
    section: Annotated[str, "The key of the export that it is under, such as `tables`."]
    id: Annotated[str, "Its key there."]
    name: Annotated[str, "Its name or its title, or else its id."]
    changes: Annotated[list[FieldChangeData], "Empty if the whole is added or removed."]


class DiffData(TypedDict):
    """What changed between two sources or exports."""

    added: Annotated[list[DifferenceData], "What only the new one has."]
    removed: Annotated[list[DifferenceData], "What only the old one has."]
    changed: Annotated[list[DifferenceData], "What both have, with different values."]


class FieldChange(NamedTuple):
    field: str  # a path, such as `weapons[rifle].ammo`
    old: Any
    new: Any
    is_entry: bool = False  # whether the path is that of a whole entry of a list

    def __str__(self) -> str:
        if self.is_entry:
            return f"{self.field}: {'added' if self.old is None else 'removed'}"
        texts = (json.dumps(value, ensure_ascii=False) for value in (self.old, self.new))
        old, new = (t if len(t) <= _LONGEST_VALUE else t[: _LONGEST_VALUE - 1] + "…" for t in texts)
        return f"{self.field}: {old} → {new}"


class Difference(NamedTuple):
    """One record that is added, removed or changed."""

    status: Change
    game: str
    section: str  # the export's key, such as `vehicles`
    id: str
    old: Mapping[str, Any]
    new: Mapping[str, Any]
    changes: list[FieldChange]

    @property
    def name(self) -> str:
        either = self.new or self.old
        return str(either.get("name") or either.get("title") or self.id)

    def data(self) -> DifferenceData:
        return {
            "game": self.game,
            "section": self.section,
            "id": self.id,
            "name": self.name,
            "changes": [{"field": c.field, "old": c.old, "new": c.new} for c in self.changes],
        }

    def block(self) -> ReportSection:
        title = f"{_SIGNS[self.status]} {self.section} {self.id}"
        if self.name != self.id:
            title += f" ({self.name})"
        if costs := dict.fromkeys(filter(None, (_cost(self.old), _cost(self.new)))):
            points = games.load(self.game).points if self.game in GAMES else None
            title += f": {points or 'cost'} {' → '.join(costs)}"
        # The computed cost is worth a line only if a printed one hides its change.
        in_title = ("tv", "tv.value", "tv.computed") if len(costs) > 1 else ("tv", "tv.value")
        lines = [str(change) for change in self.changes if change.field not in in_title]
        return ReportSection(title, [Bullets(lines)])


def _cost(record: Mapping[str, Any]) -> str:
    cost = record.get("tv")
    if isinstance(cost, dict):
        return shown(cost.get("value"), cost.get("basis", "rules"))
    return "" if cost is None else str(cost)


class Diff(NamedTuple):
    differences: Sequence[Difference]

    def data(self) -> DiffData:
        added, removed, changed = (
            [one.data() for one in self.differences if one.status == status] for status in _SIGNS
        )
        return {"added": added, "removed": removed, "changed": changed}

    def report(self) -> Report:
        if not self.differences:
            return Report([], ReportSection("No differences.", []))
        counts = Counter(one.status for one in self.differences)
        tally = ", ".join(f"{counts[status]} {status}" for status in _SIGNS)
        records = ReportSection("", [one.block() for one in self.differences])
        return Report([records], ReportSection(f"{tally}.", []))


def diff(sides: list[Workspace | Exports], library: bool, problems: Problems) -> Diff:
    """`sides` are the old and the new. An error in either stops the work."""
    workspaces = [side for side in sides if isinstance(side, Workspace)]
    for workspace in workspaces:
        workspace.check(problems)
    if problems.failed:
        raise AlreadyReported
    with ExitStack() as stack:
        for workspace in workspaces:
            stack.enter_context(workspace.collecting(problems))
        return Diff(list(_differences(*_as_exports(sides, library))))


def read_export(path: Path) -> Exports:
    source = decode(str(path), files.read(path, limits.EXPORT_BYTES))
    hint = "Name a JSON file that gkdsl has built, or source files."
    message = "This is not one of gkdsl's JSON exports."
    not_an_export = DiagnosticError("bad-export", message, str(path), hint)
    try:
        data = json.loads(source.text, parse_constant=int)
    except json.JSONDecodeError as error:
        at = Span(source, error.pos, error.pos + 1)
        raise DiagnosticError("bad-export", "This JSON is not valid here.", at, hint) from None
    except (RecursionError, ValueError):
        raise not_an_export from None
    if not (isinstance(data, dict) and isinstance(data.get("game"), str) and "format" in data):
        raise not_an_export
    if data["format"] != FORMAT:
        message = f"This export is not of format {FORMAT}, the one that this gkdsl reads."
        hint = "A later gkdsl may have written it."
        raise DiagnosticError("bad-export", message, str(path), hint)
    sections = [section for key, section in data.items() if key not in HEADER_KEYS]
    if _too_deep(data) or not all(
        isinstance(section, dict) and all(isinstance(entry, dict) for entry in section.values())
        for section in sections
    ):
        raise not_an_export
    return {data["game"]: data}


def _too_deep(data: Any) -> bool:
    level = [data]
    for _ in range(limits.NESTING):
        inner = (part.values() if isinstance(part, dict) else part for part in level)
        level = [value for values in inner for value in values if isinstance(value, (dict, list))]
    return bool(level)


def _as_exports(sides: list[Workspace | Exports], library: bool) -> list[Exports]:
    wanted = _under_review(sides, library)
    found = [_exports(side, wanted) if isinstance(side, Workspace) else side for side in sides]
    # An export holds one game, so it says nothing of a project's others.
    compared = {game for side in sides if not isinstance(side, Workspace) for game in side} or GAMES
    return [{game: data for game, data in side.items() if game in compared} for side in found]


def _under_review(sides: list[Workspace | Exports], library: bool) -> dict[str, set[str]]:
    """The ids on either side, by game. Each project is asked for all of them that it knows."""
    wanted: dict[str, set[str]] = defaultdict(set)
    for side in sides:
        if isinstance(side, Workspace):
            for catalog in side.catalogs_or_default:
                wanted[catalog.game.id] |= {unit.id for unit in catalog.units_to_review(library)}
        else:
            for game, data in side.items():
                wanted[game].update(*(part for part in data.values() if isinstance(part, dict)))
    return wanted


def _exports(workspace: Workspace, wanted: dict[str, set[str]]) -> Exports:
    exports = {}
    for game in (game for game in GAMES if game in wanted):
        catalog = workspace.catalog(game)
        declared = catalog.names.all(catalog.game.kinds)
        keys = [d.key for d in declared if d.layer.is_project or d.id in wanted[game]]
        job = requests.make_job(workspace, catalog, [], requests.BuildRequest())
        exports[game] = export(replace(job, included=catalog.units(keys)), unit_data)
    return exports


def _differences(old: Exports, new: Exports) -> Iterator[Difference]:
    for game in dict.fromkeys([*old, *new]):
        rules = games.load(game) if game in GAMES else Game()
        before, after = old.get(game, {}), new.get(game, {})
        for section in dict.fromkeys([*before, *after]):
            if section in HEADER_KEYS or (section == "coefficients" and not (before and after)):
                continue
            was, now = before.get(section, {}), after.get(section, {})
            for id_ in sorted({*was, *now}):
                first, second = was.get(id_, {}), now.get(id_, {})
                either = first or second
                if first and second:
                    if changes := list(_changes(first, second, "", rules)):
                        yield Difference("changed", game, section, id_, first, second, changes)
                elif _is_own(either) and (section != "coefficients" or _is_set(either)):
                    status: Change = "added" if second else "removed"
                    yield Difference(status, game, section, id_, first, second, [])


def _is_own(record: Mapping[str, Any]) -> bool:
    """Whether it is the project's. Others come and go with the units that refer to them."""
    return not record.get("bundled") and bool(record.get("amended") or not record.get("pack"))


def _is_set(group: Mapping[str, Any]) -> bool:
    """Whether the project sets any of these coefficients, and they are not just a release's."""
    figures = (figure for figure in group.values() if isinstance(figure, dict))
    return any(it.get("overridden") or it.get("mark") == "calibrated" for it in figures)


def _changes(old: Any, new: Any, path: str, game: Game) -> Iterator[FieldChange]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in dict.fromkeys([*old, *new]):
            # A key that only a later release exports is no change either.
            if (not path or key in _NEWER_KEYS) and not (key in old and key in new):
                continue
            if path or key not in _BOOKKEEPING:
                yield from _changes(old.get(key), new.get(key), f"{path}.{key}".lstrip("."), game)
    elif _are_lines(old) and _are_lines(new):
        was, now = _by_name(old, game), _by_name(new, game)
        for name in dict.fromkeys([*was, *now]):
            if name in was and name in now:
                yield from _changes(was[name], now[name], f"{path}[{name}]", game)
            else:
                yield FieldChange(f"{path}[{name}]", was.get(name), now.get(name), is_entry=True)
    else:
        yield FieldChange(path, old, new)


def _are_lines(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(entry, dict) for entry in value)


def _by_name(lines: list[dict[str, Any]], game: Game) -> dict[str, Any]:
    """Lines by their ids, so that one added at the top does not shift all the others."""
    seen: Counter[str] = Counter()
    named = {}
    for number, line in enumerate(lines, 1):
        name = game.line_label(line, number)
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} #{seen[name]}"] = line
    return named
