"""Messages about the user's input. Bad input gives these; any other exception is a bug."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from gkdsl.model import limits
from gkdsl.model.hints import Advice, Hint, QuickFix, hint_parts
from gkdsl.model.span import Span

Severity = Literal["error", "warning", "note"]
Progress = Callable[[str, int, int], None]  # the task, how many are done, and of how many
_DETAILS = re.compile(r"`[^`]*`|\S*[A-Z0-9]\S*")


class Diagnostic(NamedTuple):
    code: str
    message: str
    # A span of text, or words for a place that has none: a file, a cell.
    at: Span | str = ""
    hint: Hint = ""
    severity: Severity = "error"
    also: tuple[tuple[Span, str], ...] = ()

    @property
    def quick_fixes(self) -> list[QuickFix]:
        parts = (part for part in hint_parts(self.hint) if isinstance(part, Advice))
        return [fix for part in parts for fix in part.fixes]

    def pinned(self) -> "Diagnostic":
        """The message at its places now, which no later edit moves."""
        at = self.at.pinned() if isinstance(self.at, Span) else self.at
        return self._replace(at=at, also=tuple((span.pinned(), why) for span, why in self.also))


class DiagnosticError(Exception):
    """Stops the current piece of work, with the message that says why."""

    def __init__(
        self,
        code: str,
        message: str,
        at: Span | str = "",
        hint: Hint = "",
        severity: Severity = "error",
    ) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic(code, message, at, hint, severity)


class AlreadyReported(Exception):
    """The work cannot go on, for reasons that have been reported already."""


class Reporter(ABC):
    """Somewhere to send diagnostics."""

    @abstractmethod
    def add(self, diagnostic: Diagnostic) -> None: ...

    def extend(self, diagnostics: Iterable[Diagnostic]) -> None:
        for diagnostic in diagnostics:
            self.add(diagnostic)

    def error(self, code: str, message: str, at: Span | str = "", hint: Hint = "") -> None:
        self.add(Diagnostic(code, message, at, hint))

    def warn(self, code: str, message: str, at: Span | str = "", hint: Hint = "") -> None:
        self.add(Diagnostic(code, message, at, hint, "warning"))

    def note(self, code: str, message: str, at: Span | str = "", hint: Hint = "") -> None:
        self.add(Diagnostic(code, message, at, hint, "note"))

    def catching(self) -> "_Catching":
        """Reports a `DiagnosticError` and goes on with the work after the block."""
        return _Catching(self)


class _Catching:
    """A class and not a generator, so that mypy sees from `__exit__` that it swallows errors."""

    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, DiagnosticError):
            self._reporter.add(error.diagnostic)
        return isinstance(error, (DiagnosticError, AlreadyReported))


class DiagnosticList(Reporter):
    """Everything that one piece of work reports."""

    def __init__(self) -> None:
        self.all: list[Diagnostic] = []

    def add(self, diagnostic: Diagnostic) -> None:
        self.all.append(diagnostic)


class Problems(Reporter):
    """What the user is shown: each diagnostic once, and only so many of each severity.

    Past that number, the commonest kind of message makes room for a rarer one.
    """

    def __init__(self) -> None:
        self.counts: Counter[Severity] = Counter()
        self._kept: dict[int, Diagnostic] = {}  # by the order that they came in
        # The numbers of those, by severity, code, and message without its details.
        self._kinds: dict[Severity, dict[str, dict[str, list[int]]]] = {}
        self._seen: set[tuple[str, str, Span | str]] = set()

    def add(self, diagnostic: Diagnostic) -> None:
        # A parent's mistake is met again in each of its variants.
        key = (diagnostic.code, diagnostic.message, diagnostic.at)
        if key in self._seen:
            return
        self._seen.add(key)
        self.counts[diagnostic.severity] += 1
        codes = self._kinds.setdefault(diagnostic.severity, {})
        templates = codes.setdefault(diagnostic.code, {})
        template = _DETAILS.sub("", diagnostic.message)
        if self.counts[diagnostic.severity] > limits.MESSAGES:
            sizes = {code: sum(map(len, of.values())) for code, of in codes.items()}
            largest = max(sizes, key=sizes.__getitem__)
            is_rarer = sizes[largest] > sizes[diagnostic.code] + 1
            crowded = codes[largest] if is_rarer else templates
            commonest = max(crowded.values(), key=len, default=[])
            if not is_rarer and len(commonest) <= len(templates.get(template, ())) + 1:
                return
            del self._kept[commonest.pop()]
        templates.setdefault(template, []).append(len(self._seen))
        self._kept[len(self._seen)] = diagnostic._replace(hint=tuple(hint_parts(diagnostic.hint)))

    @property
    def failed(self) -> bool:
        return self.counts["error"] > 0

    @property
    def left_out(self) -> int:
        return self.counts.total() - len(self._kept)

    def in_order(self) -> list[Diagnostic]:
        return sorted(
            self._kept.values(),
            key=lambda d: ("", 0) if isinstance(d.at, str) else (d.at.source.name, d.at.start),
        )
