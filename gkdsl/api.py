"""The public functions. Each imports what it needs, so that `import gkdsl` costs nothing."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gkdsl.workspace.project import Project

AnyPath = str | PathLike[str]


class SourceError(Exception):
    """The sources have mistakes. `problems` lists them, as `check` does."""

    def __init__(self, message: str, problems: Sequence[dict[str, Any]] = ()) -> None:
        super().__init__(message)
        self.problems = list(problems)


def check(*paths: AnyPath, config: AnyPath | None = None) -> list[dict[str, Any]]:
    """Every error and warning in the sources."""
    try:
        with _compiled(paths, config) as project:
            return [found.data() for found in project.problems.in_order()]
    except SourceError as error:
        return error.problems


def load(*paths: AnyPath, config: AnyPath | None = None) -> dict[str, dict[str, Any]]:
    """The data of each game in the sources, by the game's id: just what its JSON file holds."""
    from gkdsl.emit.data.json_data import export
    from gkdsl.emit.requests import Request, jobs

    with _compiled(paths, config) as project:
        return {job.game.id: export(job) for job in jobs(project, Request())}


def explain(id: str, *paths: AnyPath, config: AnyPath | None = None) -> dict[str, Any]:
    """A unit's cost with its ledger, as `gkdsl explain --json` gives it."""
    from gkdsl.reports.explanation import explanation
    from gkdsl.workspace.lookup import lookup

    with _compiled(paths, config) as project:
        return explanation(*lookup(project, id, priced=True)).data()


def build(
    *paths: AnyPath,
    out: AnyPath = "build",
    formats: Iterable[str] = ("json", "python", "pdf"),
    only: Iterable[str] = (),
    config: AnyPath | None = None,
) -> list[Path]:
    """Writes the outputs, and returns their paths."""
    from gkdsl import pipeline
    from gkdsl.emit.formats import chosen
    from gkdsl.emit.requests import Request

    wanted, ids = ([words] if isinstance(words, str) else list(words) for words in (formats, only))
    request = Request(chosen(",".join(wanted)), ids)
    with _compiled(paths, config) as project:
        return pipeline.build(project, request, Path(out))


@contextmanager
def _compiled(paths: Sequence[AnyPath], config: AnyPath | None) -> Iterator["Project"]:
    from gkdsl.model.diagnostic import Problems
    from gkdsl.pipeline import compile_project
    from gkdsl.reports.diagnostics import report

    problems = Problems()
    with problems.catching():
        project = compile_project([*map(Path, paths)], Path(config) if config else None, problems)
        if not problems.failed:
            yield project
    if problems.failed:
        raise SourceError(report(problems), [found.data() for found in problems.in_order()])
