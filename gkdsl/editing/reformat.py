"""Finds the project's sources that are not in the standard layout, and reformats them."""

from collections.abc import Iterator
from os.path import commonprefix
from pathlib import Path
from typing import NamedTuple

from gkdsl.model import limits
from gkdsl.model.diagnostic import Reporter
from gkdsl.model.span import Span
from gkdsl.syntax.decoding import encode_like
from gkdsl.syntax.formatter import format_tree
from gkdsl.workspace import files, safe_writes
from gkdsl.workspace.sources import digest
from gkdsl.workspace.workspace import Workspace


class UnformattedFile(NamedTuple):
    path: Path
    content: bytes  # after formatting
    first_change: Span

    def save(self) -> None:
        safe_writes.rewrite(self.path, self.content)


def unformatted_files(workspace: Workspace, problems: Reporter) -> Iterator[UnformattedFile]:
    """The files to reformat. One with a syntax error is reported, and left out."""
    for file in workspace.own_sources:
        if file.tree is None or file.tree.mistakes:
            problems.extend(file.tree.mistakes if file.tree else file.problems)
            continue
        source, text = file.tree.source, format_tree(file.tree)
        if text == source.saved:
            continue
        with problems.catching():
            old = workspace.files.read(file.path)
            if digest(old) != file.digest:
                problems.error("unwritable", "This file has just been changed.", str(file.path))
                continue
            content = files.within_limit(file.path, encode_like(old, text), limits.FILE_BYTES)
            start = len(commonprefix([source.saved, text]))
            yield UnformattedFile(file.path, content, Span(source, start, start + 1))
