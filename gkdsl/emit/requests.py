"""From a compiled project and a user's request to the emitters' jobs."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from gkdsl.emit import formats
from gkdsl.emit.job import Job, Progress
from gkdsl.model.layout import Layout
from gkdsl.model.unit import Unit
from gkdsl.workspace import files
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.lookup import lookup
from gkdsl.workspace.project import Project


class Request(NamedTuple):
    formats: Sequence[str] = formats.DEFAULT
    only: Sequence[str] = ()
    printing: Mapping[str, Any] = {}  # print settings that win over the project's
    progress: Progress = lambda _task, _done, _total: None


def jobs(project: Project, request: Request) -> list[Job]:
    """One for each game."""
    chosen: dict[Catalog, list[Unit]] = {}
    for wanted in request.only:
        catalog, unit = lookup(project, wanted)
        if unit not in chosen.setdefault(catalog, []):
            chosen[catalog].append(unit)
    everything = chosen or {catalog: catalog.own for catalog in project.catalogs}
    return [job(project, catalog, units, request) for catalog, units in everything.items()]


def job(project: Project, catalog: Catalog, units: Sequence[Unit], request: Request) -> Job:
    read = cache(files.read)

    def picture(unit: Unit) -> bytes:
        path = project.pictures.get(unit.record.at("image"))
        return read(path) if path and unit.record.values.get("image") else b""

    return Job(
        game=catalog.game,
        scope=catalog,
        kinds={name: catalog.kind(name) for name in catalog.game.kinds},
        units=units,
        included=catalog.with_references(units),
        picked=bool(request.only),
        project=project.settings.name,
        revision=project.settings.revision,
        layout=Layout(**{**project.settings.printing, **request.printing}),
        picture=picture,
        progress=request.progress,
    )
