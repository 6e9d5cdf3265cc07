"""The changes of text that a message's hint comes to."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from gkdsl.editing import events
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError
from gkdsl.model.events import NOT_RECORDED, UNIT_MOVED
from gkdsl.model.hints import QuickFix
from gkdsl.model.span import Span
from gkdsl.model.wording import quoted
from gkdsl.syntax.decoding import decode
from gkdsl.syntax.replacements import Replacement, smallest
from gkdsl.workspace.workspace import Workspace

_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class Fix(NamedTuple):
    title: str
    changes: list[Replacement]


def fixes(problem: Diagnostic, workspace: Workspace | None) -> Iterator[Fix]:
    if workspace and problem.code in (UNIT_MOVED, NOT_RECORDED):
        texts = {}
        with workspace.trying_edits(), suppress(DiagnosticError):
            texts = events.record_for(workspace, problem)
        if texts:
            yield Fix("Update the campaign's record", replacements(workspace, texts))
    for mend in problem.quick_fixes if isinstance(problem.at, Span) else ():
        assert isinstance(problem.at, Span)
        if (old := _replaced(mend, problem.at)) and old.text != mend.text:
            yield Fix(_title(old.text, mend.text), [Replacement(old, mend.text)])


def replacements(workspace: Workspace, texts: Mapping[Path, str]) -> list[Replacement]:
    """The small changes that give files these texts, so that an editor keeps its marks."""
    found = []
    for path, text in texts.items():
        source = decode(str(path), workspace.files.read(path))
        old, new = _LINE.findall(source.saved), _LINE.findall(text)
        starts = [0, *accumulate(map(len, old))]
        for tag, first, last, start, stop in SequenceMatcher(None, old, new).get_opcodes():
            if tag != "equal":
                found += smallest(
                    Span(source, starts[first], starts[last]), "".join(new[start:stop])
                )
    return found


def _replaced(mend: QuickFix, at: Span) -> Span | None:
    """None if the words are not there, as when the fault is in what a variant inherits."""
    if not isinstance(mend.old, str):
        return mend.old
    if not mend.old:
        return at
    words = re.compile(re.escape(mend.old), re.IGNORECASE)
    found = words.search(at.source.text, at.start, at.end + len(mend.old) - 1)
    return Span(at.source, *found.span()) if found else None


def _title(old: str, new: str) -> str:
    before, after = (" ".join(text.split()) for text in (old, new))
    if not after:
        return f"Delete {quoted(before)}" if before.isprintable() else "Delete it"
    return f"{'Write' if before else 'Add'} {quoted(after)}"
