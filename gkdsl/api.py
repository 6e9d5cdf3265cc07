"""The public functions. Each imports what it needs, so that `import gkdsl` costs nothing."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gkdsl.model.diagnostic import Problems
    from gkdsl.workspace.workspace import Workspace

AnyPath = str | PathLike[str]


class SourceError(Exception):
    """The sources have mistakes. `problems` lists them, as `check` does."""

    def __init__(self, message: str, problems: Sequence[dict[str, Any]] = ()) -> None:
        super().__init__(message)
        self.problems = list(problems)


def check(*paths: AnyPath, config: AnyPath | None = None) -> list[dict[str, Any]]:
    """Every error and warning in the sources."""
    from gkdsl.reports.diagnostics import diagnostic_data

    try:
        with _opened(paths, config) as (workspace, problems):
            workspace.check(problems)
            return [diagnostic_data(found) for found in problems.in_order()]
    except SourceError as error:
        return error.problems


def load(
    *paths: AnyPath, library: bool = False, config: AnyPath | None = None
) -> dict[str, dict[str, Any]]:
    """The data of each game in the sources, by the game's id: just what its JSON file holds."""
    from gkdsl.emit.data.json_data import export
    from gkdsl.emit.requests import BuildRequest, make_jobs
    from gkdsl.pipeline import checked

    with _opened(paths, config) as opened, checked(*opened) as workspace:
        jobs = make_jobs(workspace, BuildRequest(library=library))
        return {job.game.id: export(job) for job in jobs}


def explain(id: str, *paths: AnyPath, config: AnyPath | None = None) -> dict[str, Any]:
    """A unit's cost with its ledger, as `gkdsl explain --json` gives it."""
    from gkdsl.pipeline import checked
    from gkdsl.reports.explanation import explanation
    from gkdsl.workspace.workspace import find_unit

    with _opened(paths, config) as opened, checked(*opened, whole_project=False) as workspace:
        return explanation(*find_unit(workspace, id, priced=True)).data()


def build(
    *paths: AnyPath,
    out: AnyPath = "build",
    formats: Iterable[str] = ("json", "python", "pdf"),
    only: Iterable[str] = (),
    library: bool = False,
    config: AnyPath | None = None,
) -> list[Path]:
    """Writes the outputs, and returns their paths."""
    from gkdsl import pipeline
    from gkdsl.emit.formats import parse_formats
    from gkdsl.emit.requests import BuildRequest

    wanted, ids = ([words] if isinstance(words, str) else list(words) for words in (formats, only))
    request = BuildRequest(parse_formats(",".join(wanted)), ids, library=library)
    with _opened(paths, config) as (workspace, problems):
        return pipeline.build(workspace, request, Path(out), problems)


@contextmanager
def _opened(
    paths: Sequence[AnyPath], config: AnyPath | None
) -> Iterator[tuple["Workspace", "Problems"]]:
    from gkdsl.model.diagnostic import Problems
    from gkdsl.pipeline import open_workspace
    from gkdsl.reports.diagnostics import diagnostic_data, format_problems

    problems = Problems()
    with problems.catching():
        yield open_workspace([*map(Path, paths)], Path(config) if config else None), problems
    if problems.failed:
        data = [diagnostic_data(found) for found in problems.in_order()]
        raise SourceError(format_problems(problems), data)
