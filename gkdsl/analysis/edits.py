"""A variant's `add`, `remove` and `change` of an inherited list."""

from typing import Any

from gkdsl.analysis.values import ValueReader
from gkdsl.model.declaration import Entry, Value
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.record import Record, Schema
from gkdsl.model.wording import choices, quoted

VERBS = ("add", "remove", "change")


def edit(record: Record, name: str, entry: Entry, reader: ValueReader) -> None:
    assert entry.verb
    schema = record.kind.fields[name]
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


def _find(record: Record, name: str, pattern: Any, value: Value) -> list[int]:
    found = [n for n, line in enumerate(record.values[name]) if _matches(line, pattern)]
    if not found:
        lines = [span.text for span in record.item_spans[name]]
        hint = f"It has {choices(lines[:8], 'and')}." if lines else f"`{name}` is empty so far."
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
            message = f"There are only {present} of these to remove, not {left}."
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
    picks = (head, "kind")
    settings = {key: given for key, given in pattern.items() if key not in picks}
    if entry.to:
        settings = {"count": pattern["count"]} if "count" in pattern else {}
    else:
        pattern = {key: given for key, given in pattern.items() if key in picks}
    found = _find(record, name, pattern, value)
    if len(found) > 1:
        lines = choices((record.item_spans[name][n].text for n in found[:8]), "and")
        hint = f"It matches {lines}. Pick one by its arguments, then write `to (…)`."
        message = f"{quoted(value.span.text)} matches {len(found)} lines, and `change` needs one."
        raise Refusal("many-matches", message, value.span, hint)
    line = record.values[name][found[0]]
    if entry.to:
        settings |= reader.arguments(entry.to, schema, line[head], partial=True)
    if not settings and not (entry.to and entry.to.arguments):
        hint = "Give the new arguments in brackets."
        raise Refusal("bad-edit", "This `change` changes nothing.", value.span, hint)
    record.values[name][found[0]] = line | settings
    record.item_spans[name][found[0]] = value.span
