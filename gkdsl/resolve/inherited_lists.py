"""A variant's `add`, `remove` and `change` of an inherited list."""

from collections.abc import Sequence
from typing import Any

from gkdsl.model.declaration import Entry, Line
from gkdsl.model.diagnostic import Refusal, Reporter
from gkdsl.model.record import Record
from gkdsl.model.shape import ItemShape, ListShape, Shape
from gkdsl.model.span import Span
from gkdsl.model.wording import choices, quoted
from gkdsl.resolve.dropped import dropped
from gkdsl.resolve.values import ValueReader
from gkdsl.schema.as_source import values_of

VERBS = ("add", "remove", "change")


def edit(
    record: Record, name: str, shape: ListShape, line: Line, reader: ValueReader, warnings: Reporter
) -> None:
    """Errors go to the reader, and leave the field faulty. Warnings do not."""
    entry = line.entry
    assert entry.verb
    if name not in record.edited:
        record.edited[name] = record.places(name)
    if len(record.values.get(name, ())) > shape.most:
        return  # reported already, and copying it for each further edit would take for ever
    # The list is the parent's, or is shared with equal lines, until it is copied.
    record.values[name] = list(record.values.get(name, ()))
    if entry.verb.text == "add":
        added = reader.entries(entry.values, shape, name)
        record.values[name] += added
        record.edited[name] += [line.place(value.span) for value in entry.values][: len(added)]
        return
    for value in entry.values:
        before = len(reader.mistakes)
        pattern = reader.value(value, shape.entry, name, partial=True)
        if len(reader.mistakes) > before or name in record.faulty or entry.broken:
            continue
        at = line.place(value.span)
        try:
            if entry.verb.text == "remove":
                _remove(record, name, pattern, at)
            else:
                _change(record, name, shape.entry, pattern, at, entry, reader, warnings)
        except Refusal as refusal:
            reader.report(refusal)


def _matches(line: Any, pattern: Any) -> bool:
    if isinstance(pattern, dict):
        return all(
            _matches(line.get(key, False if wanted is False else ()), wanted)
            for key, wanted in pattern.items()
            if key != "count"
        )
    if isinstance(pattern, list):
        return all(any(_matches(entry, wanted) for entry in line) for wanted in pattern)
    if isinstance(pattern, str) and isinstance(line, str):
        return line.casefold() == pattern.casefold()
    return bool(line == pattern)


def _shown(record: Record, name: str, numbers: Sequence[int]) -> str:
    lines = [record.values[name][n] for n in numbers[:8]]
    return choices(values_of(lines, record.kind.fields[name]), "and")


def _find(record: Record, name: str, pattern: Any, at: Span) -> list[int]:
    found = [n for n, line in enumerate(record.values[name]) if _matches(line, pattern)]
    if not found:
        some = range(len(record.values[name]))
        hint = f"It has {_shown(record, name, some)}." if some else f"`{name}` is empty so far."
        message = f"Nothing in `{name}` matches {quoted(at.text)}."
        raise Refusal("no-match", message, at, hint)
    return found


def _remove(record: Record, name: str, pattern: Any, at: Span) -> None:
    lines, spans = record.values[name], record.edited[name]
    found = _find(record, name, pattern, at)
    if isinstance(pattern, dict) and "count" in pattern:
        # Plain riflemen go before the one who also has a scope.
        found.sort(key=lambda n: not _matches(pattern, lines[n]))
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


def _change(
    record: Record,
    name: str,
    shape: Shape,
    pattern: Any,
    at: Span,
    entry: Entry,
    reader: ValueReader,
    warnings: Reporter,
) -> None:
    if not isinstance(shape, ItemShape):
        message = f"The entries of `{name}` have no arguments to change."
        raise Refusal("bad-edit", message, at, "Use `remove` and `add`.")
    head = shape.head
    own = {key: given for key, given in pattern.items() if key in (head, "kind")}
    found = _find(record, name, pattern if entry.to else own, at)
    if len(found) > 1:
        message = f"There are {len(found)} lines that this could change, and `change` needs one."
        hint = f"Write the one of {_shown(record, name, found)} that you mean, and then `to (…)`."
        raise Refusal("many-matches", message, at, hint)
    lines, spans, [place] = record.values[name], record.edited[name], found
    if not (entry.to.arguments if entry.to else pattern != own):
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
