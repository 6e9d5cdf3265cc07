"""`check`'s messages, sorted into the files that an editor shows them in."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types

from gkdsl.lsp.places import Places
from gkdsl.model import limits
from gkdsl.model.diagnostic import Diagnostic, Findings
from gkdsl.model.span import Source, Span
from gkdsl.workspace.files import is_file
from gkdsl.workspace.workspace import Workspace

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}
_TOP = types.Range(types.Position(0, 0), types.Position(0, 0))


def by_address(workspaces: Iterable[Workspace], places: Places) -> dict[str, list[Diagnostic]]:
    """Each once, though several projects may share a file. A file has only so many."""
    found: dict[str, dict[object, Diagnostic]] = {}
    addresses: dict[Source, str] = {}
    for workspace in workspaces:
        workspace.check(findings := Findings())
        for one in findings.all:
            if isinstance(at := one.at, Span):
                if at.source not in addresses:
                    addresses[at.source] = places.address_of(at.source)
                address, spot = addresses[at.source], at[1:]
            else:
                path, one = _without_a_span(one, at, workspace)
                address, spot = places.address(path), (0, 0)
            found.setdefault(address, {}).setdefault((one.code, one.message, spot), one)
    return {address: _most_needed(some.values()) for address, some in found.items()}


def _most_needed(found: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Errors first. Past the limit the codes take turns, so that none crowds out another."""
    ordered = sorted(found, key=lambda one: one.severity != "error")
    seen: Counter[str] = Counter()
    turns = []
    for number, one in enumerate(ordered):
        seen[one.code] += 1
        turns.append((seen[one.code], number))
    return [ordered[n] for n in sorted(n for _, n in sorted(turns)[: limits.MESSAGES])]


def _without_a_span(one: Diagnostic, at: str, workspace: Workspace) -> tuple[Path, Diagnostic]:
    """It is about a whole file, or else is shown where its project starts."""
    path = Path(at.removesuffix(":1:1"))
    if at and (is_file(path) or workspace.source(path)):
        return path, one
    first = (file.path for file in workspace.own_sources)
    home = workspace.project.settings.file or next(first, workspace.project.paths[0])
    return home, one._replace(message=f"{at}: {one.message}") if at else one


def shown(one: Diagnostic, places: Places) -> types.Diagnostic:
    related = [types.DiagnosticRelatedInformation(places.location(at), it) for at, it in one.also]
    return types.Diagnostic(
        range=places.range(one.at) if isinstance(one.at, Span) else _TOP,
        message="\n".join(filter(None, [one.message, str(one.hint)])),
        severity=_SEVERITIES[one.severity],
        code=one.code,
        source="gkdsl",
        related_information=related or None,
    )
