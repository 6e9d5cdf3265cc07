"""Changes to the entries of one line's list, as the smallest text replacements that make them."""

from gkdsl.model.declaration import Line, Text
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.span import Span
from gkdsl.syntax import writer
from gkdsl.syntax.edits import checked_value, replace_within
from gkdsl.syntax.replacing import (
    Replacement,
    as_saved,
    ends_a_line,
    indent_at,
    insertion,
    removal,
    smallest,
    starts_a_line,
    whole_lines,
)


def add_entry(line: Line, value: str, index: int | None = None) -> list[Replacement]:
    """Before the entry at `index`, or else at the end."""
    spans, source, value = _spans(line), line.source, checked_value(value)
    if any(isinstance(old, Text) and "\n" in old.span.text for old in line.entry.values):
        raise Refusal("syntax", "Text over several lines cannot be part of a list.", line.span)
    if [span.text.lower() for span in spans] == ["none"]:
        return smallest(spans[0], value)
    index = len(spans) if index is None else index
    if line.entry.brackets:
        brackets = line.place(line.entry.brackets)
        before = spans[index - 1] if index else brackets._replace(end=brackets.start + 1)
        if rest := ends_a_line(before):
            alone = next(filter(starts_a_line, spans), None)
            indent = indent_at(source, (alone or line.span).start) + writer.INDENT * (not alone)
            text = source.line_end + indent + value + rest[1]
            return [insertion(source, source.end_of_line(before.end), text)]
        if not spans:
            return [insertion(source, before.end, value)]
    elif longer := _too_long_for_a_line(line, value, index):
        return longer
    if index < len(spans):
        return [insertion(source, spans[index].start, f"{value}, ")]
    return [insertion(source, spans[-1].end, f", {value}")]


def _too_long_for_a_line(line: Line, value: str, index: int) -> list[Replacement]:
    """Then the list goes into brackets, with an entry on each line."""
    texts, name = [span.text for span in _spans(line)], line.entry.field.text
    texts.insert(index, value)
    is_alone = starts_a_line(line.span) and "\n" not in line.span.text and not line.entry.to
    if not (is_alone and writer.is_long(name, texts)):
        return []
    listed = writer.bracketed(texts, indent_at(line.source, line.span.start))
    span = line.place(line.entry.value_span)
    return [Replacement(span, listed.replace("\n", line.source.line_end))]


def change_entry(line: Line, index: int, value: str) -> list[Replacement]:
    return replace_within(line, _spans(line)[index], checked_value(value))


def remove_entry(line: Line, index: int) -> list[Replacement]:
    spans = _spans(line)
    span = spans[index]
    if len(spans) == 1 and line.entry.verb:
        return [removal(line.span)]
    if _has_its_own_lines(line, span):
        return [removal(span)]
    if len(spans) == 1:
        return replace_within(line, span, "none")
    if index + 1 < len(spans):
        return replace_within(line, span._replace(end=spans[index + 1].start), "")
    return replace_within(line, span._replace(start=spans[index - 1].end), "")


def move_entry(line: Line, index: int, to: int) -> list[Replacement]:
    """`to` is its new index. An entry on a line of its own takes that line's comment along."""
    spans = _spans(line)
    if index != to and all(_has_its_own_lines(line, spans[n]) for n in (index, to)):
        moved, passed = whole_lines(spans[index]), whole_lines(spans[to])
        place = passed.start if to < index else passed.end
        return [Replacement(moved, ""), insertion(line.source, place, as_saved(moved))]
    texts = [as_saved(span) for span in spans]
    texts.insert(to, texts.pop(index))
    return [
        found for span, text in zip(spans, texts, strict=True) for found in smallest(span, text)
    ]


def _spans(line: Line) -> list[Span]:
    assert not line.entry.broken
    return [line.place(span) for span in line.entry.value_spans]


def _has_its_own_lines(line: Line, span: Span) -> bool:
    return bool(line.entry.brackets and starts_a_line(span) and ends_a_line(span))
