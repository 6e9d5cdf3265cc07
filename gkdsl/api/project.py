"""`Project`: a method for each question, which its command calls too.

To add one, work out the answer in `reports/`, and wrap it in a `Result` as `show` does.
"""

import builtins
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from fractions import Fraction
from math import inf
from operator import index
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from gkdsl import pipeline
from gkdsl.api import results
from gkdsl.api.arguments import (
    UnitOrId,
    as_list,
    drafts_of,
    find_kind,
    find_units,
    id_of,
    odds_options,
    unknown_word,
)
from gkdsl.api.results import AnyPath, Result
from gkdsl.api.state import ProjectBound, ProjectState
from gkdsl.api.units import Unit, new_unit, own_unit
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList, Progress
from gkdsl.model.wording import counted
from gkdsl.reports.diagnostics import tally
from gkdsl.schema import bundle
from gkdsl.workspace import settings
from gkdsl.workspace.workspace import find_unit

if TYPE_CHECKING:
    from gkdsl.api import outputs
    from gkdsl.reports.diagnostics import ProblemsData

# Empty settings in a folder that does not exist, so that the current folder has no say.
_NO_SETTINGS = Path("<memory>", settings.NAME)
_Figure = float | Fraction


class Project(ProjectBound):
    """A project's records, over its packs' and the library's. It belongs to one thread.

    It reads its files once. A question raises SourceError if an error could change its answer.
    """

    def __init__(
        self, *paths: AnyPath, config: AnyPath | None = None, progress: Progress | None = None
    ) -> None:
        """Opens files or folders, which must exist. With none, it is the bundled library.

        `progress(task, done, total)` is called during long work.
        """
        self._open([*map(Path, paths)] or [bundle.CARDS], bool(paths), config, progress, {})

    @classmethod
    def from_source(
        cls, text: str, *, config: AnyPath | None = None, progress: Progress | None = None
    ) -> "Project":
        """A project of this source text, which needs no files."""
        project, path = cls.__new__(cls), Path("<source>")
        project._open([path], False, config, progress, {path: text})
        return project

    def _open(
        self,
        paths: builtins.list[Path],
        has_a_folder: bool,
        config: AnyPath | None,
        progress: Progress | None,
        texts: dict[Path, str],
    ) -> None:
        file = Path(config) if config else None
        if not (has_a_folder or file):
            file, texts = _NO_SETTINGS, {_NO_SETTINGS: ""} | texts
        self._state = ProjectState(paths, file, progress, texts)
        with self._state.reporting() as problems:
            # Any other error waits for a question, so that `check` can list it.
            self._state.workspace.check_project(found := DiagnosticList())
            found.extend(one for own in self._state.workspace.own_sources for one in own.problems)
            given = [str(path) for path in (*paths, file)]
            problems.extend(d for d in found.all if d.code == "no-such-file" and d.at in given)

    def __repr__(self) -> str:
        project = self._state.workspace.project
        name = project.settings.name or ", ".join(map(str, project.paths))
        title = "the bundled library" if project.is_the_library else repr(name)
        return f"<Project {title}: {counted(self._record_count(), 'record')}>"

    def _record_count(self) -> int:
        files = self._state.workspace.own_sources
        return sum(len(found) for file in files for found in file.declared.values())

    # Records

    def unit(self, id: str) -> Unit:
        """A record of any kind, by its `id`, `kind:id` or `game:kind:id`."""
        with self._state.looking_up():
            return Unit(self._state, *find_unit(self._state.workspace, id_of(id), priced=True))

    def units(self, kind: str, *, library: bool = False) -> builtins.list[Unit]:
        """The project's own records of a kind, such as `vehicles`. `library` adds all others."""
        with self._state.checked(whole_project=True) as (workspace, _):
            catalog, found = find_kind(workspace, kind)
            keys = ((found.name, id_) for id_ in catalog.ids(found.name))
            units = catalog.units(key for key in keys if library or catalog.is_own(key))
            return [Unit(self._state, catalog, unit) for unit in units]

    def rows(
        self, kind: UnitOrId | Iterable[UnitOrId], *, library: bool = False, worth: bool = False
    ) -> builtins.list[dict[str, Any]]:
        """A flat row for each of `units(kind)`, or for each of some units, for a data frame."""
        from gkdsl.api.rows import flat_row

        if isinstance(kind, str):
            units = self.units(kind, library=library)
        else:
            units = [one if isinstance(one, Unit) else self.unit(one) for one in as_list(kind)]
        rows = [flat_row(own_unit(self._state, unit)._model) for unit in units]
        for done, (row, unit) in enumerate(zip(rows, units, strict=True), 1) if worth else ():
            row["worth"] = unit.worth
            self._state.progress("Working out worth", done, len(units))
        return rows

    def record(self, kind: str, fields: Mapping[str, object]) -> Unit:
        """A new record in memory. Beside what `variant` takes, `fields` may have `extends`."""
        from gkdsl.api.drafts import Origin

        given = dict(fields)
        parent = given.pop("extends", None)
        catalog, found = find_kind(self._state.workspace, kind, parent)
        if parent is None:
            return new_unit(self._state, catalog, Origin(found), given)
        if isinstance(parent, str):
            parent = self.unit(f"{catalog.game.id}:{found.name}:{parent}")
        if not isinstance(parent, Unit):
            raise TypeError(f"extends: expected a Unit or an id, not {type(parent).__name__}")
        if own_unit(self._state, parent)._model.record.kind is not found:
            raise ValueError(f"`{parent.id}` is not of the kind `{found.name}`")
        return parent.variant(**given)

    def record_from_row(self, kind: str, row: Mapping[str, object]) -> Unit:
        """A new record in memory, from a row like those of `rows`. Its lists are source text."""
        from gkdsl.api.rows import row_fields

        _, found = find_kind(self._state.workspace, kind, row.get("extends"))
        return self.record(kind, row_fields(row, found))

    def export(self, *, library: bool = False, worth: bool = False) -> dict[str, dict[str, Any]]:
        """The data of each game, by the game's id: just what its JSON file holds."""
        from gkdsl.emit.data.json_data import export
        from gkdsl.emit.requests import BuildRequest, make_jobs

        request = BuildRequest(progress=self._state.progress, library=library, worth=worth)
        with self._state.checked(whole_project=True) as (workspace, _):
            return {job.game.id: export(job) for job in make_jobs(workspace, request)}

    def dice(self, skill: int, modifier: int = 0) -> results.Dice:
        """The game's roll of so many dice, with a modifier."""
        with self._state.reporting():
            for catalog in self._state.workspace.catalogs_or_default:
                if (combat := catalog.game.combat) and (totals := combat.totals(skill, modifier)):
                    return results.Dice(totals)
            raise DiagnosticError("no-odds", "The project's games have no roll of this sort.")

    # The commands

    def check(self, *, strict: bool = False) -> "Result[ProblemsData]":
        """Every problem. It never raises for them. With `strict`, a warning is an error."""
        with self._state.reporting(may_fail=True) as problems:
            workspace = self._state.workspace
            workspace.check(found := DiagnosticList())
            for one in found.all:
                is_promoted = strict and one.severity == "warning"
                problems.add(one._replace(severity="error") if is_promoted else one)
        project, files = workspace.project, counted(len(workspace.own_sources), "file")
        where = "the bundled library" if project.is_the_library else files
        packs = f", with {counted(len(project.packs), 'pack')}" if project.packs else ""
        records, outcome = counted(self._record_count(), "record"), tally(problems) or "no problems"
        return Result(problems, lines=[f"Checked {records} in {where}{packs}: {outcome}."])

    def list(
        self,
        words: str = "",
        *,
        carries: str | Iterable[str] = (),
        moves: str | Iterable[str] = (),
        tv: tuple[_Figure | None, _Figure | None] | None = None,
        year: int | None = None,
    ) -> results.Listing:
        """Searches the project and the library. `tv` is the least and the most, or None for any."""
        from gkdsl.model.hints import did_you_mean
        from gkdsl.reports.search import SearchFilters, SearchResult, all_records, filter_records

        least, most = (None if end is None else Fraction(end) for end in tv or (None, None))
        filters = SearchFilters(words, as_list(carries), as_list(moves), tv and (least, most), year)
        with self._state.reporting(may_fail=True) as problems:
            workspace = self._state.workspace
            workspace.check(diagnostics := DiagnosticList())
            with workspace.collecting(diagnostics):
                records = all_records(workspace)
            # An author looks an id up while his file is still wrong, so errors do not stop this.
            problems.extend(one for one in diagnostics.all if one.severity == "error")
            found = filter_records(records, filters)
            if not found and filter_records(records, SearchFilters(words)):
                problems.note("unknown-id", "Nothing matches all of those filters.")
            elif not found:
                hint = did_you_mean(words, [record.unit.id for record in records])
                problems.note("unknown-id", f"Nothing matches `{words}`.", hint=hint)
        units = [Unit(self._state, one.catalog, one.unit) for one in found]
        return results.Listing(problems, SearchResult(found), units)

    def show(self, unit: UnitOrId) -> "Result[outputs.ShowOutput]":
        """A record's values and rules, and where each comes from."""
        from gkdsl.reports.description import description

        with self._state.checked(drafts := drafts_of(self._state, unit)) as (workspace, problems):
            found = description(*find_unit(workspace, id_of(unit), priced=True))
            return Result(problems, found, drafts)

    @overload
    def explain(
        self, unit: UnitOrId, *, steps: Literal[False] = False
    ) -> "Result[outputs.ExplainOutput]": ...
    @overload
    def explain(self, unit: UnitOrId, *, steps: Literal[True]) -> "Result[outputs.StepsOutput]": ...
    @overload
    def explain(self, unit: UnitOrId, *, steps: bool) -> Result: ...
    def explain(self, unit: UnitOrId, *, steps: bool = False) -> Result:
        """How a cost is worked out. With `steps`, what each small change would cost instead."""
        from gkdsl.reports import design_changes, explanation

        explain = design_changes.steps if steps else explanation.explanation
        with self._state.checked(drafts := drafts_of(self._state, unit)) as (workspace, problems):
            found = explain(*find_unit(workspace, id_of(unit), priced=True))
            return Result(problems, found, drafts)

    def suggest(
        self,
        unit: UnitOrId,
        *,
        tv: int | None = None,
        keep: str | Iterable[str] = (),
        seed: int = 1,
    ) -> "Result[outputs.SuggestOutput]":
        """Ways to bring a vehicle to a cost, or fill a force. If there is none, it is not `ok`."""
        from gkdsl.reports.suggestions import MOST_POINTS, suggestions

        if tv is not None and not 1 <= (tv := index(tv)) <= MOST_POINTS:
            raise ValueError(f"tv: expected a whole number from 1 to {MOST_POINTS}")
        with self._state.checked(drafts := drafts_of(self._state, unit)) as (workspace, problems):
            catalog, chosen = find_unit(workspace, id_of(unit), priced=True)
            found = suggestions(workspace, catalog, chosen, tv, as_list(keep), index(seed))
        problems.extend(found.problems)
        return Result(problems, found, drafts)

    def compare(
        self, *units: UnitOrId, against: UnitOrId | None = None
    ) -> "Result[outputs.CompareOutput]":
        """Units side by side, and each in a fight `against` an enemy."""
        from gkdsl.reports.compare import compare

        if not units:
            raise ValueError("there are no units to compare")
        drafts = drafts_of(self._state, *units, against)
        with self._state.checked(drafts) as (workspace, problems):
            catalog, found = find_units(workspace, [*units, against] if against else units)
            enemy = found.pop() if against else None
            return Result(problems, compare(catalog, found, enemy), drafts)

    def odds(self, attacker: UnitOrId, target: UnitOrId, /, **options: object) -> results.Odds:
        """The exact chances of an attack. The options are the command's, such as `range=10`."""
        from gkdsl.reports.odds import combat_of, odds_of

        drafts = drafts_of(self._state, attacker, target, *options.values())
        with self._state.checked(drafts) as (workspace, problems):
            catalog, (ours, theirs) = find_units(workspace, [attacker, target], priced=False)
            combat_of(catalog.game)
            found = odds_of(workspace, catalog, ours, theirs, odds_options(catalog.game, options))
            return results.Odds(problems, found, drafts, self._state)

    def playtest(
        self,
        a: UnitOrId,
        b: UnitOrId | None = None,
        /,
        *,
        games: int = 400,
        seed: int = 1,
        terrain: str | None = None,
        turns: int | None = None,
        mission: str | None = None,
        light: str | None = None,
        handicap: bool = False,
        replay: int | None = None,
    ) -> results.Playtest:
        """Plays two forces or units against each other, or else the two sides of one scenario."""
        from gkdsl.api.workers import Recipe, on_several_cores
        from gkdsl.model.playtest import PlaytestSettings
        from gkdsl.reports.playtest import play_out, replay_of, start_playtest

        if handicap and replay is not None:
            raise ValueError("a replay is of one game, and cannot have a handicap")
        state, given = self._state, [a] if b is None else [a, b]
        drafts = drafts_of(state, *given)
        with state.checked(drafts) as (workspace, problems):
            catalog, sides = find_units(workspace, given, priced=False)
            settings = PlaytestSettings(terrain, turns, mission, light)
            found = start_playtest(catalog, sides, settings, games, seed, handicap)
            if replay is not None:
                return results.Playtest(problems, replay_of(found, replay), drafts, state)
            recipe = Recipe(state.paths, state.config, list(map(id_of, given)), settings)
            with on_several_cores(found.series, recipe) if state.uses_every_core else nullcontext():
                play_out(found, state.progress)
            return results.Playtest(problems, found, drafts, state)

    def balance(self, *units: UnitOrId, library: bool = False) -> results.Balance:
        """Price against worth: of these units, of one force's lines, or else of the project."""
        from gkdsl.reports.balance import Balance, UnitBalance, balance, force_balance, unit_balance

        state, drafts = self._state, drafts_of(self._state, *units)
        with state.checked(drafts, whole_project=not units) as (workspace, problems):
            if not units:
                found = balance(workspace, library, state.progress)
                return results.Balance(problems, found, drafts, state)
            catalog, chosen = find_units(workspace, units)
            judged: list[UnitBalance] = []
            for done, unit in enumerate(chosen, 1):
                judged += filter(None, [unit_balance(catalog, unit)])
                state.progress("Working out worth", done, len(chosen))
            if len(judged) == len(units) and catalog.valuer:
                found = Balance(catalog, judged, catalog.valuer)
            elif len(units) == 1:
                found = force_balance(catalog, chosen[0])
            else:
                raise ValueError("expected one force, or only units that have a worth")
            return results.Balance(problems, found, drafts, state)

    def audit(
        self, *, library: bool = False, all: bool = False, tolerance: _Figure | None = None
    ) -> "Result[outputs.AuditOutput]":
        """Printed costs against computed ones. Each that differs is an error of the result."""
        from gkdsl.reports.audit import audit, under_review

        if tolerance is not None and not 0 <= tolerance < inf:
            raise ValueError("tolerance: expected a percentage, such as 15")
        with self._state.checked(whole_project=True) as (workspace, problems):
            units = under_review(workspace, library)
        percent = None if tolerance is None else Fraction(str(tolerance))
        return Result(problems, audit(units, problems, all, percent))

    def referee(
        self, force: UnitOrId, *, rules: AnyPath | None = None
    ) -> "Result[outputs.RefereeOutput]":
        """A force under the `rules` of an organiser's project. It passes if the result is `ok`."""
        from gkdsl.reports.referee import referee

        with self._state.reporting(may_fail=True) as problems:
            files = self._unsaved_files(force)
            ours = self._state.open(files) if files else self._state.workspace
            theirs = pipeline.open_organiser_workspace(Path(rules), ours) if rules else None
            return Result(problems, referee(id_of(force), ours, theirs, problems))

    def _unsaved_files(self, *values: object) -> dict[Path, str]:
        """The units in memory as files, for the questions that read files and not records."""
        from gkdsl.api.drafts import formatted, with_parts

        if not any(isinstance(value, Unit) for value in values):
            return {}
        with self._state.reporting():
            drafts = enumerate(with_parts(drafts_of(self._state, *values).all))
        return {Path(f"<record {n + 1}>"): formatted(one.game, [one.text]) for n, one in drafts}

    def diff(
        self, old: "Project | AnyPath", *, library: bool = False
    ) -> "Result[outputs.DiffOutput]":
        """What has changed since `old`: a project, its path, or a JSON export."""
        state = self._state
        config = None if state.config == _NO_SETTINGS else state.config
        with state.reporting() as problems:
            if isinstance(old, Project):
                return results.diff_of(old._state.workspace, state.workspace, library, problems)
            before = pipeline.open_version(Path(old), config)
            return results.diff_of(before, state.workspace, library, problems)

    def calibrate(
        self,
        *,
        to: Literal["printed", "worth"] = "printed",
        library: bool = False,
        write: bool = False,
    ) -> "Result[outputs.CalibrateOutput]":
        """Fits the estimate to the cards. `write` saves a better fit, which is then in force."""
        from gkdsl.calibration import calibrate
        from gkdsl.calibration.results import TARGETS
        from gkdsl.reports.calibration import CalibrationReport
        from gkdsl.workspace import rule_files

        if to not in TARGETS:
            raise unknown_word("target", to, TARGETS)
        with self._state.checked(whole_project=True) as (workspace, problems):
            catalog, path = calibrate.catalog_to_calibrate(workspace), None
            if write:
                self._state.require_files()
                saved = catalog.rules.calibration
                path = rule_files.calibration_path(workspace.project, saved, workspace.files)
            fit = calibrate.calibrate(workspace, to, library, self._state.progress)
        if written := path if fit.is_better else None:
            with self._state.reporting():
                rule_files.save_calibration(fit.calibration, written)
            self._state.reopen()
        return Result(problems, CalibrationReport(catalog, fit, written))

    def scenario(
        self,
        fields: Mapping[str, object] | None = None,
        *,
        seed: int | None = None,
        name: str | None = None,
        out: AnyPath | None = None,
        force: bool = False,
    ) -> results.Scenario:
        """Rolls a scenario, with these fields as the command's flags give them, and any `out`."""
        from gkdsl.api import events

        given = {key: value for key, value in (fields or {}).items() if value is not None}
        files, path = self._unsaved_files(*given.values()), Path(out) if out else None
        return events.scenario(self._state, given, seed, name, path, force, files)

    def campaign(
        self,
        unit: UnitOrId,
        *,
        results: AnyPath | Iterable[AnyPath] = (),
        replace: bool = False,
        record: bool = False,
        roll: bool = False,
        seed: int | None = None,
    ) -> Result:
        """A campaign's state. Trackers' `results`, `record` and `roll` first write its sources."""
        from gkdsl.api import events

        if drafts_of(self._state, unit).all:
            raise ValueError("a campaign must be in the project's sources")
        paths = [*map(Path, [results] if isinstance(results, (str, PathLike)) else results)]
        return events.campaign(self._state, id_of(unit), paths, replace, record, roll, seed)

    def build(
        self,
        out: AnyPath = "build",
        *,
        formats: str | Iterable[str] = ("json", "python", "pdf"),
        only: UnitOrId | Iterable[UnitOrId] = (),
        library: bool = False,
        worth: bool = False,
        force: bool = False,
    ) -> results.Build:
        """Writes the outputs. A unit in memory is in them only if it is in `only`."""
        from gkdsl.emit.formats import parse_formats
        from gkdsl.emit.requests import BuildRequest

        state, wanted, units = self._state, parse_formats(",".join(as_list(formats))), as_list(only)
        ids = [id_of(unit) for unit in units]
        request = BuildRequest(wanted, ids, state.printing, state.progress, library, worth=worth)
        with state.reporting() as problems, drafts_of(state, *units).in_force():
            paths = pipeline.build(state.workspace, request, Path(out), problems, force)
        return results.Build(problems, paths)


def project_of(state: ProjectState) -> Project:
    """A project that reads its files only when it is first asked, as a command's does."""
    project = Project.__new__(Project)
    project._state = state
    return project
