"""One message for each cause, with a count and the first few places."""

import re
from collections.abc import Container, Hashable, Iterator

from gkdsl.importing.files.worksheet import Place
from gkdsl.model.diagnostic import Diagnostic, Reporter
from gkdsl.model.wording import listed

_PLACES = 5
# Each error must be found and mended, so a few are given in full.
_IN_FULL = {"error": 3, "warning": 1, "note": 1}
_QUOTED = re.compile(r"`([^`]*)`")
_PARTICULAR = re.compile(r"`[^`]*`| \S*[A-Z0-9]\S*")


class Grouped(Reporter):
    def __init__(self, fields: Container[str], keeps_going: bool) -> None:
        """Messages that name different `fields` have different causes."""
        self._fields, self._keeps_going = fields, keeps_going
        self._first: dict[Hashable, list[Diagnostic]] = {}
        self._counts: dict[Hashable, int] = {}
        self._seen: set[int] = set()
        self.failed = self.has_warned = False

    def add(self, diagnostic: Diagnostic) -> None:
        code, message, at, _, severity, _ = diagnostic
        if (mark := hash((code, message, at))) in self._seen:
            return
        self._seen.add(mark)
        if severity == "error" and self._keeps_going and isinstance(at, Place) and at.is_a_part:
            diagnostic = diagnostic._replace(severity="warning")
        self.failed |= diagnostic.severity == "error"
        self.has_warned |= diagnostic.severity == "warning"
        cause: Hashable = mark
        if isinstance(at, Place):
            words = _PARTICULAR.sub(lambda w: w[0] * (w[0].strip("`") in self._fields), message)
            cause = code, severity, at.series, words
        self._counts[cause] = self._counts.get(cause, 0) + 1
        if self._counts[cause] <= _IN_FULL[diagnostic.severity] + _PLACES:
            self._first.setdefault(cause, []).append(diagnostic)

    def all(self) -> Iterator[Diagnostic]:
        for cause, found in self._first.items():
            shown = _IN_FULL[found[0].severity]
            *before, last = found[:shown]
            yield from before
            if others := found[shown:]:
                count = self._counts[cause] - shown
                places = [_briefly(other, last) for other in others]
                where = f"{', '.join(places)} and so on" if count > len(others) else listed(places)
                more = f"The same goes for {count} more, making {self._counts[cause]}: {where}."
                last = last._replace(message=f"{last.message} {more}")
            yield last


def _briefly(other: Diagnostic, like: Diagnostic) -> str:
    """Its place, and the first of its words that is different."""
    assert isinstance(other.at, Place)
    usual = _QUOTED.findall(like.message)
    own = next((word for word in _QUOTED.findall(other.message) if word not in usual), None)
    return f"{other.at.short} (`{own}`)" if own else other.at.short
