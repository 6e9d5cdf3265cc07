"""One `add`, `remove` or `change` of the entries of a list."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gkdsl.model.declaration import Entry
from gkdsl.model.diagnostic import Refusal, Reporter
from gkdsl.model.shape import ItemShape, ListShape
from gkdsl.model.span import Span
from gkdsl.model.wording import choices, quoted
from gkdsl.resolve.dropped import dropped
from gkdsl.resolve.values import ValueReader
from gkdsl.schema.as_source import values_of


class Draft(NamedTuple):
    """A copy of a list, which edits change in place."""

    name: str  # for messages
    shape: ListShape
    lines: list[Any]
    spans: list[Span]


class Edit(NamedTuple):
    """One value of an edit's line. Errors are raised or go to the reader."""

    entry: Entry
    pattern: Any
    naming: tuple[str, ...]  # the parts of the pattern that say what it is
    at: Span
    reader: ValueReader
    warnings: Reporter

    @property
    def verb(self) -> str:
        assert self.entry.verb
        return self.entry.verb.text

    @property
    def sought(self) -> Any:
        """Without `to`, the arguments of a `change` are the new ones."""
        if self.verb != "change" or self.entry.to or not isinstance(self.pattern, dict):
            return self.pattern
        return {key: given for key, given in self.pattern.items() if key in self.naming}

    def apply(self, draft: Draft) -> None:
        if self.verb == "add":
            draft.lines.append(self.pattern)
            draft.spans.append(self.at)
        elif self.verb == "remove":
            _remove(draft, self.pattern, self.at)
        else:
            _change(draft, self)


def matches(line: Any, pattern: Any) -> bool:
    if isinstance(pattern, dict):
        return isinstance(line, dict) and all(
            matches(line.get(key, False if wanted is False else ()), wanted)
            for key, wanted in pattern.items()
            if key != "count"
        )
    if isinstance(pattern, list):
        return all(any(matches(entry, wanted) for entry in line) for wanted in pattern)
    if isinstance(pattern, str) and isinstance(line, str):
        return line.casefold() == pattern.casefold()
    return bool(line == pattern)


def _shown(draft: Draft, numbers: Sequence[int]) -> str:
    item, lines = draft.shape.entry, [draft.lines[n] for n in numbers[:8]]
    if isinstance(item, ItemShape) and item.nests:
        lines = [{key: given for key, given in line.items() if key != item.rest} for line in lines]
    return choices(values_of(lines, draft.shape), "and")


def _find(draft: Draft, pattern: Any, at: Span) -> list[int]:
    found = [n for n, line in enumerate(draft.lines) if matches(line, pattern)]
    if not found:
        some = range(len(draft.lines))
        hint = f"It has {_shown(draft, some)}." if some else f"`{draft.name}` is empty so far."
        message = f"Nothing in `{draft.name}` matches {quoted(at.text)}."
        raise Refusal("no-match", message, at, hint)
    return found


def _remove(draft: Draft, pattern: Any, at: Span) -> None:
    lines, spans = draft.lines, draft.spans
    found = _find(draft, pattern, at)
    if isinstance(pattern, dict) and "count" in pattern:
        # Plain riflemen go before the one who also has a scope.
        found.sort(key=lambda n: not matches(pattern, lines[n]))
        left, present = pattern["count"], sum(lines[n].get("count", 1) for n in found)
        if left > present:
            message = f"It has only {present} of these, not {left}."
            raise Refusal("no-match", message, at)
        for n in found:
            count = lines[n].get("count", 1)
            lines[n] = {**lines[n], "count": max(0, count - left)}
            left = max(0, left - count)
        found = [n for n in found if lines[n]["count"] == 0]
    for n in sorted(found, reverse=True):
        del lines[n], spans[n]


def _change(draft: Draft, edit: Edit) -> None:
    name, shape, lines, spans = draft.name, draft.shape.entry, draft.lines, draft.spans
    entry, pattern, _, at, reader, warnings = edit
    if not isinstance(shape, ItemShape):
        message = f"The entries of `{name}` have no arguments to change."
        raise Refusal("bad-edit", message, at, "Use `remove` and `add`.")
    head = shape.head
    found = _find(draft, edit.sought, at)
    if len(found) > 1:
        message = f"There are {len(found)} lines that this could change, and `change` needs one."
        hint = f"Write the one of {_shown(draft, found)} that you mean, and then `to (…)`."
        raise Refusal("many-matches", message, at, hint)
    [place] = found
    if not (entry.to.arguments if entry.to else pattern != edit.sought):
        hint = "Give the new arguments in brackets."
        raise Refusal("bad-edit", "This `change` changes nothing.", at, hint)
    if not entry.to:
        warnings.extend(dropped(lines[place], {}, pattern, shape, at))
        lines[place], spans[place] = lines[place] | pattern, at
        return
    before = len(reader.mistakes)
    settings = reader.arguments(entry.to, shape, lines[place][head], partial=True)
    present = lines[place].get("count", 1)
    if (picked := pattern.get("count", present)) > present:
        raise Refusal("no-match", f"It has only {present} of these, not {picked}.", at)
    if len(reader.mistakes) == before:
        warnings.extend(dropped(lines[place], pattern, settings, shape, at))
    if picked == present:
        lines[place], spans[place] = lines[place] | settings, at
        return
    # The count picks some of the line. What belongs to the line as a whole stays with the rest.
    whole = [key for key, part in shape.parts.items() if part.for_the_line]
    part = {key: given for key, given in lines[place].items() if key not in whole}
    lines[place] = lines[place] | {"count": present - picked}
    lines.insert(place + 1, part | settings | {"count": picked})
    spans.insert(place + 1, at)
