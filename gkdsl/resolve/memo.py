"""Remembers the answer to each question, with its own diagnostics and what it depends on.

When a fact changes, only the answers that depend on it are forgotten.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import takewhile
from typing import Any, TypeVar, TypeVarTuple

from gkdsl.model.diagnostic import Diagnostic, DiagnosticError, DiagnosticList, Reporter

_MAX_TRANSIENT = 10_000
_SEARCH = object()  # a fact that marks the answers that depend on it as searches

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
_Question = tuple[Any, ...]  # a function and its arguments
# An answer's own diagnostics, and among them the answers that it used that have any.
_Log = list["Diagnostic | _Answer"]


class _Answer:
    __slots__ = ("error", "log", "needs", "question", "value")
    question: _Question | None  # set once it is indexed by its needs
    needs: tuple[Hashable, ...]  # facts and other answers
    error: Diagnostic | None
    log: _Log | None
    value: Any


class Memo(Reporter):
    """A cache with dependencies, for one thread. Diagnostics go to the current question."""

    def __init__(self) -> None:
        # In the order of finishing, so each comes after all that it needs.
        self._answers: dict[_Question, _Answer] = {}
        self._dependents: dict[Hashable, set[_Answer]] = {}
        self._transient: dict[_Question, _Answer] = {}
        self._needs: set[Hashable] = set()
        self._log: _Log | None = None

    def add(self, diagnostic: Diagnostic) -> None:
        if self._log is not None:
            self._log.append(diagnostic)

    def depend_on(self, fact: Hashable) -> None:
        self._needs.add(fact)

    def knows(self, function: Hashable, *arguments: Hashable) -> bool:
        return (function, arguments) in self._answers

    def ask(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """`function(*arguments)`, computed only once. A `DiagnosticError` is remembered too."""
        question = (function, arguments)
        answer = self._answers.get(question)
        if answer is None:
            answer = self._answers[question] = self._compute(function, arguments)
        self._needs.add(answer)
        value: T = self._take(answer) if answer.log or answer.error else answer.value
        return value

    def ask_transient(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Like `ask`, but any change forgets the answer. For arguments that may never recur."""
        question = (function, arguments)
        answer = self._transient.get(question)
        if answer is None:
            if len(self._transient) == _MAX_TRANSIENT:
                self._transient.clear()
            answer = self._transient[question] = self._compute(function, arguments)
        self._needs.update(answer.needs)
        value: T = self._take(answer) if answer.log or answer.error else answer.value
        return value

    def _take(self, answer: _Answer) -> Any:
        if answer.log and self._log is not None:
            self._log.append(answer)
        if answer.error:
            raise DiagnosticError(*answer.error[:5])
        return answer.value

    def _compute(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> _Answer:
        outer, answer = (self._needs, self._log), _Answer()
        self._needs, self._log, answer.question = set(), [], None
        try:
            answer.value, answer.error = function(*arguments), None
        except DiagnosticError as error:
            answer.value, answer.error = None, error.diagnostic
        finally:
            answer.needs, answer.log = tuple(self._needs), self._log or None
            self._needs, self._log = outer
        return answer

    @contextmanager
    def collecting(self, reporter: Reporter) -> Iterator[None]:
        """Afterwards, hands over the diagnostics of everything that was asked meanwhile."""
        outer, log = self._log, _Log()
        self._log = log
        try:
            yield
        finally:
            self._log = outer
            reporter.extend(_diagnostics(log))

    def searching(self) -> AbstractContextManager[None]:
        """A context for reading many records only to pick some. Their errors are dropped."""
        self.depend_on(_SEARCH)
        return self.collecting(DiagnosticList())

    def start_tracking(self) -> None:
        self._needs.clear()

    def tracked_facts(self) -> set[Hashable]:
        """The facts that the answers since `start_tracking` depend on, apart from searches."""
        found, waiting = set(self._needs), list(self._needs)
        while waiting:
            need = waiting.pop()
            if isinstance(need, _Answer) and _SEARCH not in need.needs:
                waiting += (inner for inner in need.needs if inner not in found)
                found.update(need.needs)
        return found

    def clear(self) -> None:
        self._answers.clear()
        self._dependents.clear()
        self.forget(())

    def forget(self, facts: Iterable[Hashable]) -> None:
        """Forgets every answer that depends on one of these facts."""
        newest = [*takewhile(lambda pair: not pair[1].question, reversed(self._answers.items()))]
        stale = set(facts)
        self._forget_indexed(stale)
        # Only an answer that outlasts a change is indexed, so a run with no edit pays nothing.
        for question, answer in reversed(newest):
            if stale.isdisjoint(answer.needs):
                answer.question = question
                for need in answer.needs:
                    self._dependents.setdefault(need, set()).add(answer)
            else:
                stale.add(answer)
                del self._answers[question]
        self._transient.clear()
        self._needs.clear()

    def _forget_indexed(self, stale: set[Hashable]) -> None:
        """Forgets the indexed answers that depend on anything stale, and adds them to that."""
        waiting, dependents = list(stale), self._dependents
        while waiting:
            for answer in list(dependents.get(waiting.pop(), ())):
                assert answer.question
                del self._answers[answer.question]
                for need in answer.needs:
                    dependents[need].remove(answer)
                    if not dependents[need]:
                        del dependents[need]
                stale.add(answer)
                waiting.append(answer)


def _diagnostics(log: _Log) -> Iterator[Diagnostic]:
    seen: set[_Answer] = set()
    # Not recursive, since a chain of variants can be deeper than Python's stack.
    waiting = log[::-1]
    while waiting:
        found = waiting.pop()
        if isinstance(found, Diagnostic):
            yield found
        elif found not in seen:
            seen.add(found)
            waiting += reversed(found.log or ())
