"""Four questions in one call each. With no paths they use the current project, as commands do."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from gkdsl.api.errors import SourceError
from gkdsl.api.project import Project, project_of
from gkdsl.api.results import AnyPath
from gkdsl.api.state import ProjectState
from gkdsl.model.diagnostic import Problems
from gkdsl.reports.diagnostics import problems_data


def check(*paths: AnyPath, config: AnyPath | None = None) -> list[dict[str, Any]]:
    """Every error and warning in the sources."""
    try:
        return [dict(problem) for problem in _project(paths, config).check().problems]
    except SourceError as error:
        return error.problems


def load(
    *paths: AnyPath, library: bool = False, worth: bool = False, config: AnyPath | None = None
) -> dict[str, dict[str, Any]]:
    """The data of each game in the sources, by the game's id: just what its JSON file holds."""
    return _project(paths, config).export(library=library, worth=worth)


def explain(id: str, *paths: AnyPath, config: AnyPath | None = None) -> dict[str, Any]:
    """A unit's cost with its ledger, as `gkdsl explain --json` gives it, without its problems."""
    data, left_out = _project(paths, config).explain(id).data(), problems_data(Problems())
    return {key: value for key, value in data.items() if key not in left_out}


def build(
    *paths: AnyPath,
    out: AnyPath = "build",
    formats: Iterable[str] = ("json", "python", "pdf"),
    only: Iterable[str] = (),
    library: bool = False,
    worth: bool = False,
    config: AnyPath | None = None,
) -> list[Path]:
    """Writes the outputs, and returns their paths."""
    project = _project(paths, config)
    return project.build(out, formats=formats, only=only, library=library, worth=worth).paths


def _project(paths: Sequence[AnyPath], config: AnyPath | None) -> Project:
    return project_of(ProjectState([*map(Path, paths)], Path(config) if config else None))
