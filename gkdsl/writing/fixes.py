"""The changes of text that a message's hint comes to."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gkdsl.model.diagnostic import Diagnostic, Mend
from gkdsl.model.span import Span
from gkdsl.model.wording import quoted
from gkdsl.syntax.replacing import Replacement


class Fix(NamedTuple):
    title: str
    change: Replacement


def fixes(problem: Diagnostic) -> Iterator[Fix]:
    for mend in problem.mends if isinstance(problem.at, Span) else ():
        assert isinstance(problem.at, Span)
        if (old := _replaced(mend, problem.at)) and old.text != mend.text:
            yield Fix(_title(old.text, mend.text), Replacement(old, mend.text))


def _replaced(mend: Mend, at: Span) -> Span | None:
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
