"""The edits that an editor can make to follow a message's hint."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from gkdsl.editing import event_logs
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError
from gkdsl.model.hints import QuickFix
from gkdsl.model.span import Span
from gkdsl.model.wording import quoted
from gkdsl.syntax.decoding import decode
from gkdsl.syntax.replacements import Replacement, minimal_replacement
from gkdsl.workspace.workspace import Workspace

_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class CodeAction(NamedTuple):
    title: str
    changes: list[Replacement]


def code_actions(problem: Diagnostic, workspace: Workspace | None) -> Iterator[CodeAction]:
    if workspace and problem.code in event_logs.FIXED_BY_UPDATE:
        texts = {}
        with workspace.temporary_edits(), suppress(DiagnosticError):
            texts = event_logs.update_logs_with_problem(workspace, problem)
        if texts:
            yield CodeAction("Update the campaign's record", replacements(workspace, texts))
    if not isinstance(problem.at, Span):
        return
    for fix in problem.quick_fixes:
        if (old := _replaced(fix, problem.at)) and old.text != fix.text:
            yield CodeAction(_title(old.text, fix.text), [Replacement(old, fix.text)])


def replacements(workspace: Workspace, texts: Mapping[Path, str]) -> list[Replacement]:
    """The small changes that give files these texts, so that an editor keeps its bookmarks."""
    found = []
    for path, text in texts.items():
        source = decode(str(path), workspace.files.read(path))
        old, new = _LINE.findall(source.saved), _LINE.findall(text)
        starts = [0, *accumulate(map(len, old))]
        for first, last, lines in _changed_lines(old, new):
            found += minimal_replacement(Span(source, starts[first], starts[last]), "".join(lines))
    return found


def _changed_lines(old: list[str], new: list[str]) -> list[tuple[int, int, list[str]]]:
    """Each range of old lines that differs, with its new lines."""
    if len(old) == len(new):  # as after a rename, which need not wait for difflib
        return [(n, n + 1, [line]) for n, line in enumerate(new) if line != old[n]]
    steps = SequenceMatcher(None, old, new).get_opcodes()
    return [(first, last, new[a:b]) for tag, first, last, a, b in steps if tag != "equal"]


def _replaced(fix: QuickFix, at: Span) -> Span | None:
    """The text that a fix replaces. None if it is not there, as when a variant inherits it."""
    if not isinstance(fix.old, str):
        return fix.old
    if not fix.old:
        return at
    words = re.compile(re.escape(fix.old), re.IGNORECASE)
    found = words.search(at.source.text, at.start, at.end + len(fix.old) - 1)
    return Span(at.source, *found.span()) if found else None


def _title(old: str, new: str) -> str:
    before, after = (" ".join(text.split()) for text in (old, new))
    if not after:
        return f"Delete {quoted(before)}" if before.isprintable() else "Delete it"
    return f"{'Write' if before else 'Add'} {quoted(after)}"
