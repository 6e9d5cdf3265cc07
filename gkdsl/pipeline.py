"""The whole compiler.

    .gk text ─parse→ declarations ─resolve→ records ─derive→ typed units ─emit→ files

A mistake is reported where it is met and then stands as a `?`, so every stage runs to its end
and one run finds everything.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from gkdsl.model.diagnostic import Problems
from gkdsl.model.unit import Unit
from gkdsl.syntax.parser import parse
from gkdsl.workspace.own_tables import read_table
from gkdsl.workspace.project import Project

if TYPE_CHECKING:
    from gkdsl.emit.requests import Request


def compile_project(paths: Sequence[Path], config: Path | None, problems: Problems) -> Project:
    project = Project(paths, config, problems)
    for path in project.sources:
        if source := project.read_source(path):
            project.declare(parse(source, problems))
    for path in project.tables:
        with problems.catching():
            read_table(path, project)
    for catalog in project.catalogs:
        for key in catalog.names.project:
            with problems.catching():
                record = catalog.record(key)  # names, variants and the schema
                catalog.unit(key, Unit)  # derived figures, legality and the cost's ledger
                project.find_picture(record)
    return project


def build(project: Project, request: "Request", out: Path) -> list[Path]:
    """Emits every file in memory, and only then replaces the earlier ones."""
    from gkdsl.emit import requests
    from gkdsl.emit.formats import emitter
    from gkdsl.workspace import output

    made: dict[str, bytes] = {}
    for job in requests.jobs(project, request):
        for name in request.formats:
            made |= emitter(name)(job)
    return [] if project.problems.failed else output.write(made, out, keep=project.inputs)
