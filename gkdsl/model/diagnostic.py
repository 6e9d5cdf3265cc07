"""Messages about the user's input. Bad input gives these; any other exception is a bug."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from gkdsl.model import limits
from gkdsl.model.span import Span

Severity = Literal["error", "warning", "note"]
_PARTICULAR = re.compile(r"`[^`]*`|\S*[A-Z0-9]\S*")


class QuickFix(NamedTuple):
    """A change of text that a hint comes to, for an editor to make."""

    text: str
    # What it replaces: words that start in the message's span, or another span, or else that one.
    old: str | Span = ""


class Advice(str):
    """A hint that can be followed with no more thought, in any one of these ways."""

    __slots__ = ("mends",)
    mends: tuple[QuickFix, ...]


def advice(hint: str, *mends: QuickFix) -> str:
    made = Advice(hint)
    made.mends = mends
    return made


class LazyHint:
    """A hint that is costly to work out, so that is left until its message is shown."""

    __slots__ = ("work_out",)

    def __init__(self, work_out: Callable[[], str]) -> None:
        self.work_out = work_out

    def __str__(self) -> str:
        return str(self.work_out())


Hint = str | LazyHint


class Diagnostic(NamedTuple):
    code: str
    message: str
    # A span of text, or words for a place that has none: a file, a cell.
    at: Span | str = ""
    hint: Hint = ""
    severity: Severity = "error"
    also: tuple[tuple[Span, str], ...] = ()

    @property
    def mends(self) -> tuple[QuickFix, ...]:
        hint = self.hint.work_out() if isinstance(self.hint, LazyHint) else self.hint
        return hint.mends if isinstance(hint, Advice) else ()

    def data(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "severity": self.severity,
            "message": self.message,
            **_place_data(self.at),
            "hint": str(self.hint) or None,
            "related": [{**_place_data(span), "message": label} for span, label in self.also],
        }


def _place_data(at: Span | str) -> dict[str, Any]:
    if isinstance(at, str):
        return {"file": at or None, "line": None, "column": None}
    line, column = at.source.position(at.start)
    return {"file": at.source.name, "line": line, "column": column}


class DiagnosticError(Exception):
    """Stops the piece of work in hand, with the message that says why."""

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

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Takes a refusal as an error, so that the work after this piece goes on."""
        try:
            yield
        except DiagnosticError as refusal:
            self.add(refusal.diagnostic)
        except AlreadyReported:
            pass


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
        # The numbers of those, by severity, code and wording.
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
        wordings = codes.setdefault(diagnostic.code, {})
        wording = _PARTICULAR.sub("", diagnostic.message)
        if self.counts[diagnostic.severity] > limits.MESSAGES:
            sizes = {code: sum(map(len, of.values())) for code, of in codes.items()}
            largest = max(sizes, key=sizes.__getitem__)
            is_rarer = sizes[largest] > sizes[diagnostic.code] + 1
            crowd = max((codes[largest] if is_rarer else wordings).values(), key=len, default=[])
            if not is_rarer and len(crowd) <= len(wordings.get(wording, ())) + 1:
                return
            del self._kept[crowd.pop()]
        wordings.setdefault(wording, []).append(len(self._seen))
        self._kept[len(self._seen)] = diagnostic._replace(hint=str(diagnostic.hint))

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


def closest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that a word is a slip or a shortening of. Sharing some letters is not enough."""
    from difflib import SequenceMatcher, get_close_matches

    typed, by_lower = word.lower()[: limits.ID_LENGTH], {one.lower(): one for one in choices}
    if len(typed) == 1 and sum(one.startswith(typed) for one in by_lower) > 1:
        return by_lower.get(typed)
    for near in get_close_matches(typed, sorted(by_lower), 8, 0.5):
        likeness = SequenceMatcher(None, near, typed).ratio()
        # Few slips are in the first letter, and `height` is not `weight`.
        is_a_slip = likeness >= (0.75 if near[:1] == typed[:1] else 0.88)
        is_short_for_it = typed in near if len(typed) > 3 else near.startswith(typed)
        if is_a_slip or is_short_for_it or _is_one_key_off(typed, near):
            return by_lower[near]
    return None


def _is_one_key_off(typed: str, near: str) -> bool:
    """Two letters swapped, or one lost or added: in a short word, that is a large share."""
    if len(typed) == len(near):
        swaps = (near[:n] + near[n + 1] + near[n] + near[n + 2 :] for n in range(len(near) - 1))
        return typed in swaps
    short, long = sorted((typed, near), key=len)
    return any(long[:n] + long[n + 1 :] == short for n in range(len(long)))


def did_you_mean(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    found = closest(word, choices)
    return perhaps(found, word) if found else otherwise


def perhaps(text: str, old: str | Span = "") -> str:
    return advice(f"Did you mean `{text}`?", QuickFix(text, old))
