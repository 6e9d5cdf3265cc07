"""A three-way merge: makes a change to a file that has been edited since the change was planned.

Edits are compared word by word, so two on one line can both stand. A record is merged with the
record of the same id, wherever that now is, since records are alike enough to mislead a diff.
"""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from os.path import commonprefix
from pathlib import Path
from typing import NamedTuple

from gkdsl.model.declaration import Declaration
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.shape import Key
from gkdsl.model.span import Source
from gkdsl.syntax.decoding import decode, encode_like
from gkdsl.syntax.edits import delete_record
from gkdsl.syntax.parser import parse
from gkdsl.syntax.replacements import Replacement, apply_replacements, as_saved

_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_LINE_END = re.compile(r"\r\n?|\n")
_TEXT = r'"(?:[^"\\\r\n]|\\.)*+"'
_TOKEN = re.compile(rf"{_TEXT}|(?<!\S)#[^\r\n]*+|\r\n|[^\S\r\n]++|[\w.+-]++|.", re.DOTALL)
_WORD = re.compile(r"[^\W\d]\w*+")
_COMMENT = re.compile(r"(?<!\S)#[^\r\n]*+")
# Comparing words takes quadratic time, so a longer run of changed lines counts as one edit.
_MAX_TOKENS = 3000


class MergeConflictError(Exception):
    """Both sides have changed the same part of a file."""


class _Hunk(NamedTuple):
    """A run of the base text, and what replaces it."""

    start: int
    end: int
    text: str


def merge_file(
    path: Path, base: bytes | None, current: bytes | None, wanted: bytes | None
) -> bytes | None:
    """Applies the change from `base` to `wanted` to `current`. None means no file."""
    if current in (base, wanted):
        return wanted
    if base == wanted:
        return current
    if current is None:
        raise MergeConflictError
    try:
        old, now, new = (decode("", content or b"") for content in (base, current, wanted))
        if old.line_end != now.line_end:
            old, new = (Source("", _LINE_END.sub(now.line_end, one.saved)) for one in (old, new))
        if path.suffix.lower() == ".gk":
            text = _merge_records(old, now, new)
        else:
            text = _merge_text(old.saved, now.saved, new.saved)
    except DiagnosticError:  # a picture cannot be decoded
        raise MergeConflictError from None
    return None if wanted is None and not text.strip() else encode_like(current, text)


def _merge_records(base: Source, current: Source, wanted: Source) -> str:
    old, now, new = map(_Records.of, (base, current, wanted))
    changed = old.changed_keys(new)
    shared = changed & old.keys & now.keys & new.keys
    merged = {key: _merge_text(old.text(key), now.text(key), new.text(key)) for key in shared}
    deleted = [key for key in changed - new.keys if old.text(key) == now.text(key)]

    def edited(source: Source, records: _Records, texts: dict[Key, str]) -> str:
        found = [Replacement(records.declarations[key].span, texts[key]) for key in shared]
        found += [edit for key in deleted for edit in delete_record(records.declarations[key])]
        return apply_replacements(source, found)

    new_base = edited(base, old, {key: new.text(key) for key in shared})
    text = _merge_text(new_base, edited(current, now, merged), wanted.saved)
    # The rest was merged as plain text, which could have taken one record for another.
    result = _Records.of(Source("", text))
    touched_another = (now.changed_keys(result) & old.keys) - changed
    still_there = (changed - new.keys) & result.keys
    not_restored = changed - old.keys - result.keys
    is_broken = result.mistakes > now.mistakes + new.mistakes
    if touched_another or still_there or not_restored or is_broken:
        raise MergeConflictError
    return text


class _Records(NamedTuple):
    """The records of one version of a file."""

    declarations: dict[Key, Declaration]  # those that the file declares just once
    mistakes: int  # syntax errors, and fields that are given twice

    @classmethod
    def of(cls, source: Source) -> "_Records":
        tree = parse(source)
        found = [((one.kind.text, one.id.text), one) for one in tree.declarations]
        counts = Counter(key for key, _ in found)
        fields = [
            (key, line.entry.field.text)
            for key, one in found
            for line in one.lines
            if not line.entry.verb
        ]
        given_twice = len(fields) - len(set(fields))
        single = {key: one for key, one in found if counts[key] == 1}
        return cls(single, len(tree.mistakes) + given_twice)

    @property
    def keys(self) -> set[Key]:
        return set(self.declarations)

    def text(self, key: Key) -> str:
        return as_saved(self.declarations[key].span) if key in self.declarations else ""

    def changed_keys(self, other: "_Records") -> set[Key]:
        return {key for key in self.keys | other.keys if self.text(key) != other.text(key)}


def _merge_text(base: str, current: str, wanted: str) -> str:
    theirs = list(_hunks(base, current))
    ours = [_shift(base, edit, theirs) for edit in _hunks(base, wanted) if edit not in theirs]
    for edit in ours:
        for other in [other for other in theirs if _in_conflict(base, edit, other)]:
            if base[other.start : other.end].strip() or not _is_layout_only(base, other):
                raise MergeConflictError
            # A comment that was added there outlives that text, on a line of its own.
            start = max(base.rfind(end, 0, edit.start) for end in "\r\n") + 1
            line_end = Source("", current).line_end
            comments = "".join(one + line_end for one in _COMMENT.findall(other.text))
            theirs[theirs.index(other)] = _Hunk(start, start, comments)

    # Where both insert at one place, their lines come first, unless they end the file.
    def order(edit: _Hunk) -> tuple[int, int, int]:
        leads = _is_whole_lines(base, edit) and (edit.start < len(base) or not base)
        their_turn = 0 if leads else 2
        return edit.start, edit.end, 1 if edit in ours else their_turn

    parts, reached = [], 0
    for start, end, text in sorted([*ours, *theirs], key=order):
        if start < reached:
            raise MergeConflictError
        parts += [base[reached:start], text]
        reached = end
    return "".join([*parts, base[reached:]])


def _shift(base: str, ours: _Hunk, theirs: list[_Hunk]) -> _Hunk:
    """Moves inserted lines past any empty lines that were deleted with a neighbour."""
    if ours.start == ours.end and _is_whole_lines(base, ours):
        for other in (other for other in theirs if other.start < ours.start < other.end):
            for edge in (other.start, other.end):
                between = base[min(edge, ours.start) : max(edge, ours.start)]
                if _starts_a_line(base, edge) and not between.strip():
                    return _Hunk(edge, edge, ours.text)
    return ours


def _in_conflict(base: str, ours: _Hunk, theirs: _Hunk) -> bool:
    if ours.start < theirs.end and theirs.start < ours.end:
        return True
    if ours.end != theirs.start and theirs.end != ours.start:
        return False
    # Edits that touch within a line may be of one value: `16` to `14`, and `16` to `16/32/48`.
    place = max(ours.start, theirs.start)
    is_between_lines = _starts_a_line(base, place) or theirs.text.startswith(("\r", "\n"))
    return not (is_between_lines or _is_layout_only(base, theirs) or theirs.text.startswith(","))


def _starts_a_line(text: str, offset: int) -> bool:
    return offset == 0 or text[offset - 1] in "\r\n"


def _is_whole_lines(base: str, edit: _Hunk) -> bool:
    places = ((base, edit.start), (base, edit.end), (edit.text, len(edit.text)))
    return all(_starts_a_line(*place) for place in places)


def _is_layout_only(base: str, edit: _Hunk) -> bool:
    return not any(_COMMENT.sub("", t).strip() for t in (base[edit.start : edit.end], edit.text))


def _hunks(old: str, new: str) -> Iterator[_Hunk]:
    """The differences, by lines, and then by words within the lines that changed."""
    for block in _diff(_LINE.findall(old), _LINE.findall(new)):
        before, after = _TOKEN.findall(old[block.start : block.end]), _TOKEN.findall(block.text)
        if not (before and after) or len(before) + len(after) > _MAX_TOKENS:
            yield block
            continue
        found = list(_diff(before, after, block.start))
        # Entries that have changed places look like entries that have changed their names.
        removed, added = (
            {word for text in texts for word in _WORD.findall(_COMMENT.sub("", text))}
            for texts in ([old[one.start : one.end] for one in found], [one.text for one in found])
        )
        yield from [block] if len(found) > 1 and removed & added else found


def _diff(old: list[str], new: list[str], offset: int = 0) -> Iterator[_Hunk]:
    starts = list(accumulate(map(len, old), initial=offset))
    head = len(commonprefix([old, new]))
    tail = len(commonprefix([old[head:][::-1], new[head:][::-1]]))
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    matcher = SequenceMatcher(None, old, new, autojunk=len(new) > _MAX_TOKENS)
    for tag, first, last, start, stop in matcher.get_opcodes():
        if tag != "equal":
            yield _Hunk(starts[head + first], starts[head + last], "".join(new[start:stop]))
