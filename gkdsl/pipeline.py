"""The whole compiler.

    .gk text ─parse→ declarations ─resolve→ records ─derive→ typed units ─emit→ files

The workspace runs the first three stages as their results are asked for. A mistake is reported
where it is met and then stands as a `?`, so every stage runs to its end and one run finds all.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from gkdsl.model.diagnostic import DiagnosticList, Problems
from gkdsl.workspace import settings
from gkdsl.workspace.files import is_folder, real_path
from gkdsl.workspace.project import enclosing_project
from gkdsl.workspace.workspace import Workspace

if TYPE_CHECKING:
    from gkdsl.emit.requests import BuildRequest
    from gkdsl.reports.diff import Exports


def open_workspace(paths: Sequence[Path], config: Path | None = None) -> Workspace:
    return Workspace(paths, config, _can_draw)


def open_organiser_workspace(path: Path, entrant: Workspace) -> Workspace:
    """Opens an organiser's project, by its folder, its zip or its `gkdsl.yaml`."""
    folder = path.parent if path.name == settings.NAME else path
    workspace = Workspace([folder], None, _can_draw, opens_zips=True)
    found = workspace.project.settings.file
    if found is None or real_path(found).is_relative_to(real_path(folder)):
        return workspace
    # It has no settings of its own, and must not take the entrant's from a folder above.
    if any(real_path(found).is_relative_to(real_path(one)) for one in entrant.project.paths):
        workspace = Workspace([folder], folder / settings.NAME, _can_draw, opens_zips=True)
        workspace.edit(folder / settings.NAME, "")
    return workspace


def open_version(path: Path, config: Path | None) -> "Workspace | Exports":
    """One side of a diff: sources, or a JSON export."""
    from gkdsl.reports.diff import read_export

    return read_export(path) if path.suffix.lower() == ".json" else open_workspace([path], config)


def paths_for_new_file(new_source: Path, with_its_folder: bool = False) -> list[Path]:
    """The folder of the project that a new file would join, if there is one."""
    project = enclosing_project(new_source.parent)
    folder = project or (new_source.parent if with_its_folder else None)
    return [folder] if folder and is_folder(folder) else []


def workspace_for_new_file(new_source: Path, with_its_folder: bool = False) -> Workspace:
    """The project that a new file would join, if any, with that file in it and empty."""
    workspace = open_workspace([*paths_for_new_file(new_source, with_its_folder), new_source])
    workspace.edit(new_source, "")
    return workspace


def _can_draw(picture: bytes) -> bool:
    from gkdsl.typeset.typesetter import can_draw

    return can_draw(picture)


@contextmanager
def checked(
    workspace: Workspace, problems: Problems, whole_project: bool = True
) -> Iterator[Workspace]:
    """Reports the project's problems, and stops the work if an error could change its result.

    Any other error is reported as a warning. `whole_project` is false for work on named records.
    """
    check = workspace.check_project if is_the_plain_library(workspace) else workspace.check
    check(found := DiagnosticList())
    if all(one.severity != "error" for one in found.all):
        problems.extend(found.all)
        with workspace.collecting(problems):
            yield workspace
        return
    from gkdsl.workspace.blockers import affected_by_errors, as_unrelated

    try:
        doubts = affected_by_errors(workspace, whole_project)
        with workspace.stop_if_using(*doubts), workspace.collecting(problems):
            yield workspace
        if not problems.failed:
            problems.extend(map(as_unrelated, found.all))
    finally:
        problems.extend(found.all)  # `Problems` drops duplicates


def is_the_plain_library(workspace: Workspace) -> bool:
    """Whether it is the library under its own rules. The tests check that, so a run need not."""
    project = workspace.project
    layers = [*project.sources.values(), *project.tables.values()]
    is_plain = not project.settings.data and all(layer.is_bundled for layer in layers)
    return project.is_the_library and is_plain and not any(f.problems for f in workspace.sources)


def build(
    workspace: Workspace,
    request: "BuildRequest",
    out: Path,
    problems: Problems,
    force: bool = False,
) -> list[Path]:
    """Emits every file in memory, and only then replaces the earlier ones.

    Only with `force` does it replace a sheet whose edits have not been imported.
    """
    from gkdsl.emit import formats, requests
    from gkdsl.emit.battlescribe import revisions
    from gkdsl.importing.update.edited_sheets import protect_edited_sheets
    from gkdsl.workspace import safe_writes

    whole_project = not request.only and formats.need_records(request.formats)
    with checked(workspace, problems, whole_project):
        outputs = requests.emit_files(requests.make_jobs(workspace, request), request.formats)
    if problems.failed:
        return []
    extra_files, notes = protect_edited_sheets(outputs, out, workspace, force, problems)
    if problems.failed:
        return []
    safe_writes.warn_of_reserved_names(outputs, out, problems)
    revision_warnings = list(revisions.warnings(outputs, out, bool(request.only)))
    safe_writes.delete_leftovers(out)
    safe_writes.write(extra_files | outputs, out, keep=workspace.inputs)
    problems.extend([*revision_warnings, *notes.all])
    return [out / name for name in outputs]
