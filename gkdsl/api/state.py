"""What a `Project` and its units share: the workspace, and the ways to ask it a question."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence, Set
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, Self

from gkdsl import pipeline
from gkdsl.api.errors import source_error
from gkdsl.model.diagnostic import (
    AlreadyReported,
    DiagnosticError,
    DiagnosticList,
    Problems,
    Progress,
)
from gkdsl.workspace.workspace import Workspace

if TYPE_CHECKING:
    from gkdsl.api.drafts import Draft


class ProjectBound:
    """Part of one open project. A program cannot change it, so it is its own copy."""

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            f"cannot pickle {type(self).__name__!r} object. Open a Project in each process, "
            "and pass a unit's `source` or a result's `data()`."
        )


class Drafts(NamedTuple):
    """The records in memory that a question is about, and the workspace that answers it."""

    workspace: Workspace
    all: Sequence["Draft"]

    def in_force(self) -> AbstractContextManager[None]:
        if not self.all:
            return nullcontext()
        from gkdsl.api.drafts import declaring

        return declaring(self.workspace, self.all)


class ProjectState:
    """An open project. The command line sets the attributes below, and a program does not."""

    # Where every question reports. Otherwise, each has problems of its own.
    problems: Problems | None = None
    # Print settings that win over the project's.
    printing: Mapping[str, Any] = {}
    # Whether long work may start other processes.
    uses_every_core = False
    # What a message calls the argument that sets a field.
    argument_name: Callable[[str], str] = str

    def __init__(
        self,
        paths: Sequence[Path],
        config: Path | None = None,
        progress: Progress | None = None,
        texts: Mapping[Path, str] | None = None,
    ) -> None:
        """`texts` stand in for files. With no `paths`, it is the current folder's project."""
        self.paths, self.config, self.texts = paths, config, texts or {}
        self.progress: Progress = progress or (lambda _task, _done, _total: None)

    @cached_property
    def workspace(self) -> Workspace:
        return self.open({})

    def open(self, new_files: Mapping[Path, str]) -> Workspace:
        """Another workspace, from the files as they are now, and these unsaved ones."""
        workspace = pipeline.open_workspace([*self.paths, *new_files], self.config)
        for path, text in {**self.texts, **new_files}.items():
            workspace.edit(path, text)
        return workspace

    def reopen(self) -> None:
        """Makes the next question read the files again."""
        for name in ("workspace", "_doubts"):
            vars(self).pop(name, None)

    def require_files(self) -> None:
        if self.texts:
            raise ValueError("this project has no folder, so nothing can be saved in it")

    @contextmanager
    def reporting(self, may_fail: bool = False) -> Iterator[Problems]:
        """Raises SourceError if the work is stopped, or reports an error when it may not fail."""
        problems = self.problems or Problems()
        try:
            yield problems
        except DiagnosticError as error:
            problems.add(error.diagnostic)
            failure = source_error(problems)
            failure._cause = error
            raise failure from None
        except AlreadyReported:
            raise source_error(problems) from None
        if problems.failed and not may_fail:
            raise source_error(problems)

    @contextmanager
    def checked(
        self, drafts: Drafts | None = None, whole_project: bool = False
    ) -> Iterator[tuple[Workspace, Problems]]:
        """A command's question: it has all the project's problems, and some errors stop it."""
        with (
            self.reporting() as problems,
            drafts.in_force() if drafts else nullcontext(),
            pipeline.checked(self.workspace, problems, whole_project),
        ):
            yield self.workspace, problems

    @contextmanager
    def looking_up(self, drafts: Sequence["Draft"] = ()) -> Iterator[Problems]:
        """A quick question about one record, which works out nothing that it does not use."""
        workspace = self.workspace
        with self.reporting() as problems:
            try:
                doubts = self._doubts
                with (
                    Drafts(workspace, drafts).in_force(),
                    workspace.stop_if_using(*doubts) if doubts else nullcontext(),
                    workspace.collecting(problems),
                ):
                    yield problems
            except (AlreadyReported, DiagnosticError):
                # A syntax error may be hiding the record, or what it needs.
                if self._has_unreadable_parts():
                    workspace.check(problems)
                raise

    @cached_property
    def _doubts(self) -> tuple[Set[Hashable], Set[str]] | None:
        """What is unreliable because of errors that working out a record would not show."""
        if not self._has_unreadable_parts():
            return None
        from gkdsl.workspace.blockers import affected_by_errors

        return affected_by_errors(self.workspace, whole_project=False)

    def _has_unreadable_parts(self) -> bool:
        workspace, found = self.workspace, DiagnosticList()
        workspace.check_project(found)
        for file in () if pipeline.is_the_plain_library(workspace) else workspace.sources:
            found.extend(file.problems)
            for game in file.declared:
                workspace.catalog(game)  # only an open catalog knows its clashes
        found.extend(clash for _, clash in workspace.clashes())
        return any(one.severity == "error" for one in found.all)
