"""Importing again: which records in the file are the import's own to replace.

An import ends its file with checksums for each record: of its id and name, of the row that it was
made from, and of its text. Any text that no checksum matches is the user's, and is kept.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gkdsl.importing.new_source.comparison import differences
from gkdsl.importing.new_source.drafts import Draft
from gkdsl.importing.update.merge import PreferredSide
from gkdsl.model.diagnostic import DiagnosticError, Reporter
from gkdsl.model.hints import Action
from gkdsl.model.shape import Key
from gkdsl.model.wording import choices
from gkdsl.schema.spreadsheet import checksum
from gkdsl.workspace import sources
from gkdsl.workspace.files import read_if_present
from gkdsl.workspace.sources import SourceFile
from gkdsl.workspace.workspace import Workspace

# Users' files have these lines, so they must not change.
IMPORT_HEADING = "# Imported from a spreadsheet by gkdsl.\n"
_FOOTER_TITLE = "# By these checksums, a later import knows what you have changed since."
_CHECKSUM_LINE = re.compile(r"# import:((?: [a-z]{18})+)")
_RECORDS_PER_LINE = 4
_MOST_COMPARED = 10_000  # pairs of a row and a record, in the search for renamed rows


class _Checksums(NamedTuple):
    """What an imported file's footer has for one record."""

    origin: str  # of its kind, id and name
    row: str
    text: str


class _Piece(NamedTuple):
    """A record with its comments, or a line of comment that stands apart."""

    text: str
    key: Key | None = None
    name: str | None = None


def row_checksum(draft: Draft) -> str:
    """The checksum of a row as it was read, before its draft is completed."""
    id_ = draft.row.text("id") if draft.row else ""
    return checksum(repr((draft.kind, id_, draft.name, draft.parent, sorted(draft.fields.items()))))


def _origin_checksum(key: Key, name: str | None) -> str:
    return checksum(repr((*key, name)))


def _text_checksum(text: str) -> str:
    return checksum(" ".join(text.split()))


def _checksums_in(file: SourceFile) -> Iterator[_Checksums]:
    for line in _CHECKSUM_LINE.finditer(file.tree.source.text if file.tree else ""):
        yield from (_Checksums(word[:6], word[6:12], word[12:]) for word in line[1].split())


class PreviousImport:
    """The file that an import writes over, split into the import's records and the user's."""

    def __init__(self, workspace: Workspace, path: Path, game: str) -> None:
        """`path` is an empty buffer in the workspace. The file that it covers need not exist."""
        self._workspace, self._catalog = workspace, workspace.catalog(game)
        buffer = workspace.source(path)
        assert buffer
        file = sources.parse_source(path, buffer.layer, read_if_present(path) or b"")
        is_another_games = file.game != game and any(file.declared.values())
        if not file.tree or file.tree.mistakes or is_another_games:
            why = "is for another game" if file.game != game else "has errors"
            message = f"This file {why}, so nothing can be imported into it."
            raise DiagnosticError("file-exists", message, str(path), "Choose another file name.")
        self.text = file.tree.source.saved
        self._checksums = list(_checksums_in(file))
        # With no checksums, an import's record cannot be distinguished from an edited one.
        is_imported = file.tree.source.text.startswith(IMPORT_HEADING.strip())
        self.lacks_checksums = is_imported and not self._checksums
        everywhere = [c for one in (file, *workspace.own_sources) for c in _checksums_in(one)]
        self._origins = {one.origin for one in everywhere}
        self.row_checksums = {one.row for one in everywhere}  # of every row imported so far
        self._own_rows = {one[:2] for one in self._checksums}
        texts = {one.text for one in self._checksums}
        self._kept: list[_Piece] = []
        self._untouched: dict[Key, _Piece] = {}
        for piece in _pieces(file, game):
            if _text_checksum(piece.text) not in texts:
                self._kept.append(piece)
            elif piece.key:
                self._untouched[piece.key] = piece

    def was_imported(self, key: Key, name: str) -> bool:
        """Whether an import gave this id to this name, whatever the record is called now."""
        return _origin_checksum(key, name) in self._origins

    def was_deleted(self, draft: Draft, row: str) -> bool:
        """Whether the file had a record from just this row, and no longer does."""
        had_it = (_origin_checksum(draft.key, draft.name), row) in self._own_rows
        return had_it and draft.key not in self._untouched

    @property
    def kept(self) -> list[Key]:
        return [piece.key for piece in self._kept if piece.key]

    def is_the_same_part(self, part: Draft, id_: str) -> bool:
        """Whether a part is the record with this id. Two guns of one name are often different."""
        known = replace(part, id=id_)
        if self.was_imported(known.key, part.name or "") and known.key in self.kept:
            return True  # the user has edited it
        return row_checksum(known) in self.row_checksums or not differences(known, self._catalog)

    def renamed_rows(self, drafts: Sequence[Draft]) -> dict[Key, str]:
        """The old ids of renamed rows, by kind and new name, for a file with no checksums."""
        texts = {piece.key: piece.text for piece in self._kept if piece.key}
        rows = [draft for draft in drafts if draft.row and not draft.is_a_part]
        new = [d for d in rows if d.key not in texts and d.name and d.row and not d.row.text("id")]
        taken = {draft.key for draft in drafts}
        unclaimed = [key for key in texts if key not in taken and key in self._catalog.names]
        # Another sheet may have other units with the same figures.
        can_compare = not taken.isdisjoint(texts) and len(new) * len(unclaimed) <= _MOST_COMPARED

        def candidates(draft: Draft) -> list[Key]:
            # An import that left part of a name out kept the whole cell as a comment.
            comment = f"# name: {draft.name}\n".lower()
            found = [key for key in texts if key[0] == draft.kind and comment in texts[key].lower()]
            if found or not can_compare:
                return found
            ids = (id_ for kind, id_ in unclaimed if kind == draft.kind)
            trials = (replace(draft, id=id_, name=None) for id_ in ids)
            return [trial.key for trial in trials if not differences(trial, self._catalog)]

        found = {draft: candidates(draft) for draft in new}
        claims = Counter(key for keys in found.values() for key in keys)
        return {
            (draft.kind, draft.name or ""): keys[0][1]
            for draft, keys in found.items()
            if len(keys) == 1 and claims[keys[0]] == 1
        }

    def former_ids(self) -> dict[Key, str]:
        """The ids of the import's own records, by kind and name, where no two share those."""
        named = [((kind, p.name), id_) for (kind, id_), p in self._untouched.items() if p.name]
        counts = Counter(name for name, _ in named)
        return {name: id_ for name, id_ in named if counts[name] == 1}

    def kept_text(self, heading: Collection[str] = ()) -> str:
        """The user's records and comments, without the comments that `heading` has."""
        pieces = (p for p in self._kept if p.key or p.text.strip() not in heading)
        return "".join(f"\n{piece.text}" for piece in pieces)

    def discard(self, keys: Collection[Key]) -> None:
        self._kept = [piece for piece in self._kept if piece.key not in keys]

    def remove_unused(self, drafts: Sequence[Draft]) -> list[Key]:
        """Removes the import's own records that have no row now, and that nothing uses."""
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
        """The checksums for the end of the file.

        `records` has the new text of each draft, and `rows` the checksum of its row.
        """
        found = [
            _Checksums(_origin_checksum(draft.key, draft.name), rows[draft], _text_checksum(text))
            for draft, text in records.items()
        ]
        origins = {_origin_checksum(d.key, d.name) for d in rows if d not in records}
        texts = {_text_checksum(piece.text) for piece in self._kept}
        found += (one for one in self._checksums if one.origin in origins or one.text in texts)
        found += (_Checksums(*[_text_checksum(line)] * 3) for line in comments)
        words = ["".join(one) for one in dict.fromkeys(found)]
        lines = (words[n : n + _RECORDS_PER_LINE] for n in range(0, len(words), _RECORDS_PER_LINE))
        return f"\n{_FOOTER_TITLE}\n" + "".join(f"# import: {' '.join(line)}\n" for line in lines)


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
            yield from _loose_comments([*loose, above, source.text[span.end : reached]])
            continue
        yield from _loose_comments(loose)
        text = re.sub(r"\r\n?", "\n", source.saved[span.start : reached])
        key = kinds.get(span, (declaration.kind.text, declaration.id.text))
        name = declaration.name.text if declaration.name else None
        yield _Piece(f"{''.join(_comments(above))}{text}\n", key, name)
    yield from _loose_comments([source.text[reached:]])


def _loose_comments(paragraphs: Iterable[str]) -> Iterator[_Piece]:
    return (_Piece(line) for text in paragraphs for line in _comments(text))


def _comments(text: str) -> list[str]:
    """The lines of comment in some text, without the import's heading and footer."""
    ours = ("", IMPORT_HEADING.strip(), _FOOTER_TITLE)
    lines = (line for line in map(str.strip, text.split("\n")) if line not in ours)
    return [f"{line}\n" for line in lines if not _CHECKSUM_LINE.fullmatch(line)]


class Reimport(NamedTuple):
    """Decides what an import may replace, and what it leaves out, in the previous one's file."""

    previous: PreviousImport
    row_checksums: Mapping[Draft, str]  # of every draft
    prefer: PreferredSide | None
    problems: Reporter

    def replacements(self, changed: Iterable[Draft]) -> list[Draft]:
        """Of the rows that differ from the project's own records, those that replace them."""
        previous, prefer, in_file = self.previous, self.prefer, set(self.previous.kept)
        sheet_wins = prefer == "sheet" or (previous.lacks_checksums and not prefer)
        replacing, duplicates = [], []
        for draft in changed:
            if draft.key in in_file and sheet_wins:
                replacing.append(draft)
            elif self.row_checksums[draft] in previous.row_checksums or prefer == "source":
                message = f"`{draft.id}` has been edited in the project, so it is not changed."
                self.problems.note("left-out", message, draft.place("name"))
            elif draft.key in in_file:
                message = f"This row would overwrite your own edits to `{draft.id}`."
                hint = Action("update_records"), Action("prefer_one_side")
                self.problems.error("conflict", message, draft.place("name"), hint)
            else:
                duplicates.append(draft)
        if duplicates:
            ids = choices((draft.id for draft in duplicates[:5]), "and")
            more = f", and {len(duplicates) - 5} more" if len(duplicates) > 5 else ""
            message = f"The sheet changes records that the project already has: {ids}{more}."
            advice = Action("update_records"), "To keep both, give the rows other names or ids."
            self.problems.error("duplicate-id", message, duplicates[0].place("id"), advice)
        return replacing

    def without_deleted(self, new: Sequence[Draft]) -> list[Draft]:
        """Leaves out what the user has deleted from the file, unless another row needs it."""
        deleted = {d for d in new if d.row and self.previous.was_deleted(d, self.row_checksums[d])}
        if not deleted or self.prefer == "sheet":
            return list(new)
        used, wanted = _ids_used_by(new), []
        for draft in new:
            if draft.row and draft in deleted and draft.id not in used:
                message = f"`{draft.id}` has been deleted since it was imported, so it is left out."
                hint = "To bring it back, import the sheet into a file with another name."
                self.problems.note("left-out", message, draft.row.place(), hint)
            else:
                wanted.append(draft)
        return wanted

    def report_records_without_rows(self, file: Path) -> None:
        used = _ids_used_by(self.row_checksums) | {draft.id for draft in self.row_checksums}
        if ids := [id_ for _, id_ in self.previous.kept if id_ not in used]:
            they_are = "they are" if len(ids) > 1 else "it is"
            message = f"No row has {choices(ids)}, so {they_are} kept unchanged."
            hint = (
                "If a row has been renamed or removed, delete its old record. "
                "Or, to keep that record's id, give the row that `id` and delete the new record."
            )
            self.problems.note("assumed-reading", message, str(file), hint)


def _ids_used_by(drafts: Iterable[Draft]) -> set[str]:
    values = (f"{draft.parent} {draft.fields.values()}" for draft in drafts)
    return {word for text in values for word in re.findall(r"\w+", text)}
