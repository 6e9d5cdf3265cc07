"""An import's messages: grouped by column, and separated from those that the project had before."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator

from gkdsl.importing.files.worksheet import SheetPlace
from gkdsl.model.diagnostic import Diagnostic, DiagnosticList, Reporter
from gkdsl.model.events import UNIT_MOVED
from gkdsl.model.wording import listed, quoted
from gkdsl.workspace.workspace import Workspace

# How many of a group are shown in full. Each error must be found and fixed, so it is a few.
_IN_FULL = {"error": 3, "warning": 1, "note": 1}
_MORE_PLACES = 5


class GroupedMessages(Reporter):
    """Collects messages, and shows those with one code in one column as a few and a count."""

    def __init__(self, keep_going: bool) -> None:
        """With `keep_going`, an error in a row or a cell is only a warning."""
        self._keep_going = keep_going
        self._groups: dict[Hashable, list[Diagnostic]] = {}
        self._counts: Counter[Hashable] = Counter()
        self._seen: set[int] = set()
        self._at_place: Counter[int] = Counter()
        self.failed = self.has_warned = False

    def add(self, diagnostic: Diagnostic) -> None:
        at = diagnostic.at
        identity = hash((diagnostic.code, diagnostic.message, at))
        if identity in self._seen:
            return
        self._seen.add(identity)
        group: Hashable = identity
        if isinstance(at, SheetPlace) and not at.is_whole_sheet:
            # Two messages about one cell have different causes, so they go in different groups.
            self._at_place[place := hash((diagnostic.code, at))] += 1
            group = diagnostic.code, diagnostic.severity, at.column, self._at_place[place]
            if diagnostic.severity == "error" and self._keep_going:
                diagnostic = diagnostic._replace(severity="warning")
        self.failed |= diagnostic.severity == "error"
        self.has_warned |= diagnostic.severity == "warning"
        self._counts[group] += 1
        if self._counts[group] <= _IN_FULL[diagnostic.severity] + _MORE_PLACES:
            self._groups.setdefault(group, []).append(diagnostic)

    def all(self) -> Iterator[Diagnostic]:
        for group, diagnostics in self._groups.items():
            shown = _IN_FULL[diagnostics[0].severity]
            *first, last = diagnostics[:shown]
            yield from first
            if places := [_short_place(other) for other in diagnostics[shown:]]:
                total = self._counts[group]
                count = total - shown
                where = f"{', '.join(places)} and so on" if count > len(places) else listed(places)
                more = f"There {'is' if count == 1 else 'are'} {count} more like this"
                last = last._replace(message=f"{last.message} {more}, making {total}: {where}.")
            yield last


def _short_place(diagnostic: Diagnostic) -> str:
    at = diagnostic.at
    assert isinstance(at, SheetPlace)
    return f"{at.short} ({quoted(at.content)})" if at.content else at.short


def diagnostics_of(workspace: Workspace) -> list[Diagnostic]:
    """The project's problems, pinned, since the import's later edits may never be saved."""
    workspace.check(found := DiagnosticList())
    return [one.pinned() for one in found.all]


def errors_of(workspace: Workspace) -> list[Diagnostic]:
    return [found for found in diagnostics_of(workspace) if found.severity == "error"]


def except_for(known: Iterable[Diagnostic], found: Iterable[Diagnostic]) -> list[Diagnostic]:
    """The diagnostics that are not among `known`. Places do not count, since edits move them."""
    identities = {(one.code, one.message) for one in known}
    return [one for one in found if (one.code, one.message) not in identities]


def with_two_step_hint(diagnostic: Diagnostic) -> Diagnostic:
    """Replaces the hint to record a campaign, since a failed import leaves nothing to record."""
    if diagnostic.code != UNIT_MOVED:
        return diagnostic
    hint = (
        "An import cannot change both the units and the log that names them. Do it in two steps: "
        "first import the changes to the log, with the old labels, and then those to the units."
    )
    return diagnostic._replace(hint=hint, also=())
