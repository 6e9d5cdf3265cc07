"""A variant's `add`, `remove` and `change` of an inherited list."""

from collections.abc import Sequence
from typing import Any

from gkdsl.model.declaration import Entry, Value
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.record import Record, Schema
from gkdsl.model.wording import choices, quoted
from gkdsl.resolve.values import ValueReader
from gkdsl.schema.as_source import values_of

VERBS = ("add", "remove", "change")


def edit(record: Record, name: str, entry: Entry, reader: ValueReader) -> None:
    assert entry.verb
    schema = record.kind.fields[name]
    if len(record.values.get(name, ())) > schema["maxItems"]:
        return  # reported already, and copying it for each further edit would take for ever
    # The lists are the parent's until they are copied.
    record.values[name] = list(record.values.get(name, ()))
    record.item_spans[name] = list(record.item_spans.get(name, ()))
    if entry.verb.text == "add":
        added = reader.entries(entry.values, schema, name)
        record.values[name] += added
        record.item_spans[name] += [value.span for value in entry.values][: len(added)]
        return
    for value in entry.values:
        before = reader.mistakes
        pattern = reader.value(value, schema["items"], name, partial=True)
        if reader.mistakes > before or name in record.faulty or entry.broken:
            continue
        try:
            if entry.verb.text == "remove":
                _remove(record, name, pattern, value)
            else:
                _change(record, name, pattern, value, entry, reader)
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


def _find(record: Record, name: str, pattern: Any, value: Value) -> list[int]:
    found = [n for n, line in enumerate(record.values[name]) if _matches(line, pattern)]
    if not found:
        some = range(len(record.values[name]))
        hint = f"It has {_shown(record, name, some)}." if some else f"`{name}` is empty so far."
        message = f"Nothing in `{name}` matches {quoted(value.span.text)}."
        raise Refusal("no-match", message, value.span, hint)
    return found


def _remove(record: Record, name: str, pattern: Any, value: Value) -> None:
    lines, spans = record.values[name], record.item_spans[name]
    found = _find(record, name, pattern, value)
    if isinstance(pattern, dict) and "count" in pattern:
        # Plain riflemen go before the one who also has a scope.
        found.sort(key=lambda n: not _matches(pattern, lines[n]))
        left, present = pattern["count"], sum(lines[n].get("count", 1) for n in found)
        if left > present:
            message = f"It has only {present} of these, not {left}."
            raise Refusal("no-match", message, value.span)
        for n in found:
            count = lines[n].get("count", 1)
            lines[n] = {**lines[n], "count": max(0, count - left)}
            left = max(0, left - count)
        found = [n for n in found if lines[n]["count"] == 0]
    for n in sorted(found, reverse=True):
        del lines[n], spans[n]


def _change(
    record: Record, name: str, pattern: Any, value: Value, entry: Entry, reader: ValueReader
) -> None:
    schema: Schema = record.kind.fields[name]["items"]
    if not isinstance(pattern, dict):
        message = f"The entries of `{name}` have no arguments to change."
        raise Refusal("bad-edit", message, value.span, "Use `remove` and `add`.")
    head = schema["x-item"]["head"]
    own = {key: given for key, given in pattern.items() if key in (head, "kind")}
    found = _find(record, name, pattern if entry.to else own, value)
    if len(found) > 1:
        message = f"There are {len(found)} lines that this could change, and `change` needs one."
        hint = f"Write the one of {_shown(record, name, found)} that you mean, and then `to (…)`."
        raise Refusal("many-matches", message, value.span, hint)
    lines, spans, [place] = record.values[name], record.item_spans[name], found
    if not (entry.to.arguments if entry.to else pattern != own):
        hint = "Give the new arguments in brackets."
        raise Refusal("bad-edit", "This `change` changes nothing.", value.span, hint)
    if not entry.to:
        lines[place], spans[place] = lines[place] | pattern, value.span
        return
    settings = reader.arguments(entry.to, schema, lines[place][head], partial=True)
    present = lines[place].get("count", 1)
    if (picked := pattern.get("count", present)) > present:
        raise Refusal("no-match", f"It has only {present} of these, not {picked}.", value.span)
    if picked == present:
        lines[place], spans[place] = lines[place] | settings, value.span
        return
    # The count picks some of the line. What belongs to the line as a whole stays with the rest.
    whole = [key for key, about in schema["properties"].items() if about.get("x-for-the-line")]
    part = {key: given for key, given in lines[place].items() if key not in whole}
    lines[place] = lines[place] | {"count": present - picked}
    lines.insert(place + 1, part | settings | {"count": picked})
    spans.insert(place + 1, value.span)
