"""Problems, as a program sees them."""

from collections.abc import Iterable, Mapping
from typing import Any

from gkdsl.model.diagnostic import DiagnosticError, Problems
from gkdsl.reports.diagnostics import ProblemData, diagnostic_data, format_problems

Problem = ProblemData


class SourceError(Exception):
    """The sources have mistakes. Its text is the report, and `problems` lists them."""

    _cause: DiagnosticError | None = None  # what stopped the work, if one error did

    def __init__(self, message: str, problems: Iterable[Mapping[str, Any]] = ()) -> None:
        super().__init__(message)
        self.problems = [dict(problem) for problem in problems]

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """It can pass from one process to another."""
        return SourceError, (str(self), self.problems)


def source_error(problems: Problems) -> SourceError:
    return SourceError(format_problems(problems), map(diagnostic_data, problems.in_order()))
