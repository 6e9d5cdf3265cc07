"""Remembers the answer to each question, with its own diagnostics and what it depends on.

When a fact changes, just the answers that rest on it are forgotten.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TypeVar, TypeVarTuple

from gkdsl.model.diagnostic import Diagnostic, DiagnosticError, DiagnosticList, Reporter

_MOST_PASSING = 10_000
_SEARCH = object()  # a fact that marks the answers that depend on it as searches

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
Question = tuple[Any, ...]  # a function and its arguments
# An answer's own diagnostics, and among them the answers that it used that have any.
Trail = list["Diagnostic | _Answer"]


class _Answer:
    __slots__ = ("needs", "refusal", "trail", "value")
    needs: tuple[Hashable, ...]  # facts and other answers
    refusal: Diagnostic | None
    trail: Trail | None
    value: Any


class Memo(Reporter):
    """What is reported to it belongs to the question in hand. Only one thread may use it."""

    def __init__(self) -> None:
        # In the order of finishing, so each comes after all that it needs.
        self._answers: dict[Question, _Answer] = {}
        self._passing: dict[Question, _Answer] = {}
        self._needs: set[Hashable] = set()
        self._trail: Trail | None = None

    def add(self, diagnostic: Diagnostic) -> None:
        if self._trail is not None:
            self._trail.append(diagnostic)

    def depend_on(self, fact: Hashable) -> None:
        self._needs.add(fact)

    def knows(self, work: Hashable, *arguments: Hashable) -> bool:
        return (work, arguments) in self._answers

    def ask(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """`work(*arguments)`, worked out only if it is not known. A refusal is remembered too."""
        question = (work, arguments)
        answer = self._answers.get(question)
        if answer is None:
            answer = self._answers[question] = self._work_out(work, arguments)
        self._needs.add(answer)
        value: T = self._take(answer) if answer.trail or answer.refusal else answer.value
        return value

    def ask_in_passing(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """The same, for questions that no fact would ever retire: any change forgets them."""
        question = (work, arguments)
        answer = self._passing.get(question)
        if answer is None:
            if len(self._passing) == _MOST_PASSING:
                self._passing.clear()
            answer = self._passing[question] = self._work_out(work, arguments)
        self._needs.update(answer.needs)
        value: T = self._take(answer) if answer.trail or answer.refusal else answer.value
        return value

    def _take(self, answer: _Answer) -> Any:
        if answer.trail and self._trail is not None:
            self._trail.append(answer)
        if answer.refusal:
            raise DiagnosticError(*answer.refusal[:5])
        return answer.value

    def _work_out(self, work: Callable[..., Any], arguments: tuple[Any, ...]) -> _Answer:
        outer, answer = (self._needs, self._trail), _Answer()
        self._needs, self._trail = set(), []
        try:
            answer.value, answer.refusal = work(*arguments), None
        except DiagnosticError as refusal:
            answer.value, answer.refusal = None, refusal.diagnostic
        finally:
            answer.needs, answer.trail = tuple(self._needs), self._trail or None
            self._needs, self._trail = outer
        return answer

    @contextmanager
    def collecting(self, reporter: Reporter) -> Iterator[None]:
        """Afterwards, hands over the diagnostics of everything that was asked meanwhile."""
        outer, trail = self._trail, Trail()
        self._trail = trail
        try:
            yield
        finally:
            self._trail = outer
            reporter.extend(_diagnostics(trail))

    def searching(self) -> AbstractContextManager[None]:
        """For a question that reads many records only to pick some: their errors are not its."""
        self.depend_on(_SEARCH)
        return self.collecting(DiagnosticList())

    def start_tracking(self) -> None:
        self._needs.clear()

    def tracked_facts(self) -> set[Hashable]:
        """What all the answers given since `start_tracking` rest on, searches aside."""
        found, waiting = set(self._needs), list(self._needs)
        while waiting:
            need = waiting.pop()
            if isinstance(need, _Answer) and _SEARCH not in need.needs:
                waiting += (inner for inner in need.needs if inner not in found)
                found.update(need.needs)
        return found

    def clear(self) -> None:
        self._answers.clear()
        self.forget(())

    def forget(self, facts: Iterable[Hashable]) -> None:
        stale = set(facts)
        gone = []
        for question, answer in self._answers.items():
            if not stale.isdisjoint(answer.needs):
                stale.add(answer)
                gone.append(question)
        for question in gone:
            del self._answers[question]
        self._passing.clear()
        self._needs.clear()


def _diagnostics(trail: Trail) -> Iterator[Diagnostic]:
    seen: set[_Answer] = set()
    # A stack of our own, since a line of variants can be longer than Python's.
    waiting = trail[::-1]
    while waiting:
        found = waiting.pop()
        if isinstance(found, Diagnostic):
            yield found
        elif found not in seen:
            seen.add(found)
            waiting += reversed(found.trail or ())
