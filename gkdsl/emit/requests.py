"""From a workspace and a user's request to the emitters' jobs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any, NamedTuple

from gkdsl.emit import formats
from gkdsl.emit.job import Job
from gkdsl.games import GAMES
from gkdsl.model.diagnostic import Progress
from gkdsl.model.language import ENGLISH, speaking
from gkdsl.model.layout import Layout
from gkdsl.model.unit import Unit
from gkdsl.model.wording import choices
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.workspace import Workspace, find_unit


class BuildRequest(NamedTuple):
    formats: Sequence[str] = formats.DEFAULT_FORMATS
    only: Sequence[str] = ()
    printing: Mapping[str, Any] = {}  # print settings that win over the project's
    progress: Progress = lambda _task, _done, _total: None
    library: bool = False  # whether the library's and the packs' records come too
    worth: bool = False  # whether the exported units have their worth, which is slow to work out


def make_jobs(workspace: Workspace, request: BuildRequest) -> list[Job]:
    """One job for each game."""
    chosen: dict[Catalog, list[Unit]] = {}
    for wanted in request.only:
        catalog, unit = find_unit(workspace, wanted)
        if unit not in chosen.setdefault(catalog, []):
            chosen[catalog].append(unit)
    if not chosen and request.library:
        chosen = {catalog: catalog.all_units() for catalog in _catalogs_in_use(workspace)}
    if not formats.need_records(request.formats):
        chosen = {catalog: [] for catalog in chosen or workspace.catalogs}
    elif not chosen:
        chosen = {catalog: catalog.own_units for catalog in workspace.catalogs}
    return [make_job(workspace, catalog, units, request) for catalog, units in chosen.items()]


def _catalogs_in_use(workspace: Workspace) -> list[Catalog]:
    """The catalogs of the games that the project or its packs have anything for, or else all."""
    named = {*(catalog.game.id for catalog in workspace.catalogs), *workspace.project.settings.data}
    sources = workspace.sources
    in_use = [game for game in GAMES if game in named or any(f.has_records(game) for f in sources)]
    return [workspace.catalog(game) for game in in_use or GAMES]


def _library_units(catalog: Catalog) -> list[Unit]:
    """The library's and the packs' records, each as the project has it, amended or not."""
    names = catalog.names
    declared = (one for id_ in names.ids(catalog.game.kinds) for one in names.named(id_))
    return catalog.units({one.key for one in declared if one.kind and not one.layer.is_project})


def make_layout(workspace: Workspace, printing: Mapping[str, Any]) -> Layout:
    layout = Layout(**{**workspace.project.printing, **printing})
    own_theme = tuple(workspace.own_theme().items())
    return layout._replace(words=workspace.languages.get(layout.language), own_theme=own_theme)


def make_job(
    workspace: Workspace, catalog: Catalog, units: Sequence[Unit], request: BuildRequest
) -> Job:
    project = workspace.project
    library = _library_units(catalog) if request.library else []
    included = catalog.with_references([*units, *library])
    workspace.stop_if_blocked()
    return Job(
        game=catalog.game,
        catalog=catalog,
        units=units,
        included=included,
        units_are_named=bool(request.only),
        project=project.settings.name,
        revision=project.settings.revision,
        layout=make_layout(workspace, request.printing),
        pictures=workspace.pictures,
        languages=workspace.languages,
        read_manuscript=lambda: workspace.manuscript,
        progress=request.progress,
        with_worth=request.worth,
    )


def emit_files(jobs: Iterable[Job], wanted: Sequence[str]) -> dict[str, bytes]:
    """Every file, by its path in the output folder."""
    files: dict[str, bytes] = {}
    translated = []
    for job in jobs:
        if job.with_worth and not {*wanted} & {*formats.WORTH_FORMATS}:
            message = f"Only the formats {choices(formats.WORTH_FORMATS, 'and')} have worth."
            job.catalog.problems.note("nothing-to-write", message)
        words, in_english = job.layout.words, job
        if words is not ENGLISH:
            in_english = replace(job, layout=job.layout._replace(words=ENGLISH))
            if {*wanted} & {*formats.TRANSLATED_FORMATS}:
                translated.append(job)
        for name in wanted:
            one = job if name in formats.TRANSLATED_FORMATS else in_english
            with speaking(one.layout.words):
                files |= import_module(f"gkdsl.emit.{formats.BY_NAME[name].module}").emit(one)
    for job in translated[:1]:
        job.layout.words.missing.update(*(other.layout.words.missing for other in translated))
        job.languages.report_on(job.layout.words, job.catalog.problems)
    return files
