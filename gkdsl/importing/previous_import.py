"""The file that an import writes over: which of its records are the import's own to replace.

An import ends its file with a checksum for each record: of its id and name, of the row that it
was made from, and of its text. Any text that no checksum matches is the user's, and is kept.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gkdsl.editing.history import on_disk
from gkdsl.importing.drafts import Draft
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.shape import Key
from gkdsl.schema.spreadsheet import checksum
from gkdsl.workspace import sources
from gkdsl.workspace.sources import SourceFile
from gkdsl.workspace.workspace import Workspace

HEADING = "# Imported from a spreadsheet by gkdsl.\n"
_ABOUT = "# By these checksums, a later import knows what you have changed since."
_LINE = re.compile(r"# import:((?: [a-z]{18})+)")
_TO_A_LINE = 4


class Checksums(NamedTuple):
    origin: str
    row: str
    text: str


class _Piece(NamedTuple):
    """A record with its comments, or a line of comment that stands apart."""

    text: str
    key: Key | None = None
    name: str | None = None


def row_checksum(draft: Draft) -> str:
    """Ask before the draft is completed."""
    id_ = draft.row.text("id") if draft.row else ""
    return checksum(repr((draft.kind, id_, draft.name, draft.parent, sorted(draft.fields.items()))))


def _origin_checksum(key: Key, name: str | None) -> str:
    return checksum(repr((*key, name)))


def _text_checksum(text: str) -> str:
    return checksum(" ".join(text.split()))


def _checksums_in(file: SourceFile) -> Iterator[Checksums]:
    for line in _LINE.finditer(file.tree.source.text if file.tree else ""):
        yield from (Checksums(word[:6], word[6:12], word[12:]) for word in line[1].split())


class PreviousImport:
    def __init__(self, workspace: Workspace, path: Path, game: str) -> None:
        """`path` is an empty buffer in the workspace. The file that it covers need not exist."""
        self._workspace, self._path = workspace, path
        buffer = workspace.source(path)
        assert buffer
        file = sources.source_file(path, buffer.layer, on_disk(path) or b"")
        if (
            not file.tree
            or file.tree.mistakes
            or (file.game != game and any(file.declared.values()))
        ):
            why = "is for another game" if file.game != game else "has mistakes"
            message = f"This file {why}, so an import cannot keep what is in it."
            raise DiagnosticError("file-exists", message, str(path), "Choose another file name.")
        self.text = file.tree.source.saved
        self._checksums = list(_checksums_in(file))
        # With no checksums, nothing tells an import's record from one that was edited.
        self.is_unknown = not self._checksums and file.tree.source.text.startswith(HEADING.strip())
        everywhere = [c for other in workspace.own_sources for c in _checksums_in(other)]
        self._origins = {one.origin for one in (*self._checksums, *everywhere)}
        self._rows = {one.row for one in (*self._checksums, *everywhere)}
        self._own_rows = {one[:2] for one in self._checksums}
        texts = {one.text for one in self._checksums}
        self._kept: list[_Piece] = []
        self._untouched: dict[Key, _Piece] = {}
        for piece in _pieces(file, game):
            if _text_checksum(piece.text) not in texts:
                self._kept.append(piece)
            elif piece.key:
                self._untouched[piece.key] = piece

    def made(self, key: Key, name: str) -> bool:
        """Whether an import gave this id to this name, whatever the record is called now."""
        return _origin_checksum(key, name) in self._origins

    def has_row(self, row: str) -> bool:
        return row in self._rows

    def was_deleted(self, draft: Draft, row: str) -> bool:
        """Whether the file had a record from just this row, and no longer does."""
        had_it = (_origin_checksum(draft.key, draft.name), row) in self._own_rows
        return had_it and draft.key not in self._untouched

    @property
    def kept(self) -> list[Key]:
        return [piece.key for piece in self._kept if piece.key]

    def kept_texts(self) -> dict[Key, str]:
        return {piece.key: piece.text for piece in self._kept if piece.key}

    def former_ids(self) -> dict[Key, str]:
        """Of the import's own records, by kind and name, where no two share that."""
        named = [((kind, p.name), id_) for (kind, id_), p in self._untouched.items() if p.name]
        counts = Counter(name for name, _ in named)
        return {name: id_ for name, id_ in named if counts[name] == 1}

    def kept_text(self, heading: Collection[str] = ()) -> str:
        """Without the comments that the new heading has."""
        pieces = (p for p in self._kept if p.key or p.text.strip() not in heading)
        return "".join(f"\n{piece.text}" for piece in pieces)

    def replace(self, keys: Collection[Key]) -> None:
        self._kept = [piece for piece in self._kept if piece.key not in keys]

    def remove_the_rest(self, drafts: Sequence[Draft]) -> list[Key]:
        """Of the import's own records, those whose rows have gone and that nothing else uses."""
        keys = {draft.key for draft in drafts}
        gone = {key: piece for key, piece in self._untouched.items() if key not in keys}
        ours = {one.origin for one in self._checksums}
        rows = (draft for draft in drafts if draft.row and not draft.is_a_part)
        # A sheet that shares no record with the earlier one is another sheet.
        is_the_same_sheet = any(_origin_checksum(d.key, d.name) in ours for d in rows)
        texts = [file.tree.source.text for file in self._workspace.own_sources if file.tree]
        while texts and gone:
            words = {word for text in texts for word in re.findall(r"\w+", text)}
            used = [gone.pop(k) for k in list(gone) if k[1] in words or not is_the_same_sheet]
            self._kept += used
            texts = [piece.text for piece in used]
        return list(gone)

    def footer(
        self, records: Mapping[Draft, str], rows: Mapping[Draft, str], comments: Iterable[str]
    ) -> str:
        """`records` have their new text, and `rows` their rows' checksums."""
        found = [
            Checksums(_origin_checksum(draft.key, draft.name), rows[draft], _text_checksum(text))
            for draft, text in records.items()
        ]
        origins = {_origin_checksum(d.key, d.name) for d in rows if d not in records}
        texts = {_text_checksum(piece.text) for piece in self._kept}
        found += (one for one in self._checksums if one.origin in origins or one.text in texts)
        found += (Checksums(*[_text_checksum(line)] * 3) for line in comments)
        words = ["".join(one) for one in dict.fromkeys(found)]
        lines = (words[n : n + _TO_A_LINE] for n in range(0, len(words), _TO_A_LINE))
        return f"\n{_ABOUT}\n" + "".join(f"# import: {' '.join(line)}\n" for line in lines)


def _pieces(file: SourceFile, game: str) -> Iterator[_Piece]:
    assert file.tree
    source, reached = file.tree.source, 0
    kinds = {one.declaration.span: one.key for one in file.declared.get(game, ())}
    for declaration in file.tree.declarations:
        span = declaration.span
        *loose, above = re.split(r"\n\s*\n", "\n" + source.text[reached : span.start])
        rest = source.text[span.end : source.end_of_line(span.end)]
        reached = span.end + (len(rest) if rest.lstrip().startswith("#") else 0)
        if declaration.kind.text == "game":
            yield from _apart([*loose, above, source.text[span.end : reached]])
            continue
        yield from _apart(loose)
        text = re.sub(r"\r\n?", "\n", source.saved[span.start : reached])
        key = kinds.get(span, (declaration.kind.text, declaration.id.text))
        name = declaration.name.text if declaration.name else None
        yield _Piece(f"{''.join(_comments(above))}{text}\n", key, name)
    yield from _apart([source.text[reached:]])


def _apart(paragraphs: Iterable[str]) -> Iterator[_Piece]:
    return (_Piece(line) for text in paragraphs for line in _comments(text))


def _comments(text: str) -> list[str]:
    """Without the import's own."""
    lines = (line.strip() for line in text.split("\n"))
    ours = ("", HEADING.strip(), _ABOUT)
    return [f"{line}\n" for line in lines if line not in ours and not _LINE.fullmatch(line)]
