"""Changes to records, fields and lists, as the smallest text replacements that make them.

Values are given as source text. No comment is lost, but for those inside a deleted record.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from operator import add

from lark import UnexpectedInput

from gkdsl.model.declaration import Declaration, SourceLine, Text, Value
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import source_advice
from gkdsl.model.record import Record
from gkdsl.model.span import Source, Span
from gkdsl.model.wording import american, quoted
from gkdsl.syntax import grammar, parser, writer
from gkdsl.syntax.replacements import (
    Replacement,
    as_saved,
    comments_as_lines,
    ends_a_line,
    indent_at,
    insertion,
    minimal_replacement,
    removal,
    starts_a_line,
    whole_lines,
)


def parse_value(text: str) -> Value:
    """Parses the source of one value."""
    try:
        values = grammar.parse_entry(f"field: {text}").values
    except UnexpectedInput:
        raise _not_one_value(text) from None
    except DiagnosticError as error:
        code, message, _, hint = error.diagnostic[:4]
        raise DiagnosticError(code, message, hint=hint) from None
    if [value.span.text for value in values] != [text]:
        raise _not_one_value(text)
    return values[0]


def checked_value(text: str) -> str:
    """The text, which must be one value, so that it cannot add another field or record."""
    text = text.strip()
    if (not isinstance(parse_value(text), Text) and "\n" in text) or "\r" in text:
        raise _not_one_value(text)
    return text


def _not_one_value(text: str) -> DiagnosticError:
    hint = source_advice('Text goes in "quotes".')
    return DiagnosticError("syntax", f"{quoted(text)} is not one value.", hint=hint)


def wrapped_text(value: str) -> str:
    """A field's text as source, over several lines if it is long and reads the same that way."""
    with suppress(DiagnosticError):
        read = parse_value(long := writer.long_text(value))
        if isinstance(read, Text) and read.text == value:
            return long
    return writer.text(value)


def is_readable(declaration: Declaration) -> bool:
    return not (declaration.broken or any(line.entry.broken for line in declaration.lines))


def field_lines(declaration: Declaration, name: str) -> list[SourceLine]:
    """The line that sets a field, and those that edit it."""
    return [line for line in declaration.lines if american(line.entry.field.text) == name]


def editable_field_lines(declaration: Declaration, name: str) -> list[SourceLine]:
    """The lines of a field that is to be changed. It raises if the record has a syntax error."""
    if not is_readable(declaration):
        message = "This record has a line that cannot be read, so it cannot be changed."
        raise DiagnosticError("syntax", message, declaration.id.span, "Fix that line first.")
    return field_lines(declaration, name)


def add_record(source: Source, text: str) -> list[Replacement]:
    """Adds a record at the file's end, after an empty line."""
    tree = parser.parse(Source("the new record", text.strip()))
    if tree.mistakes or len(tree.declarations) != 1:
        raise DiagnosticError("syntax", f"{quoted(text.strip())} is not one record.")
    ends = source.text[len(source.text.rstrip()) :].count("\n")
    space = "\n" * max(0, 2 - ends) if source.text.strip() else ""
    added = f"{space}{text.strip()}\n".replace("\r\n", "\n").replace("\n", source.line_end)
    return [insertion(source, len(source.text), added)]


def delete_record(declaration: Declaration) -> list[Replacement]:
    span, text = removal(declaration.span, keep_comments=False)
    source = span.source
    if span == whole_lines(declaration.span):
        # Two empty lines would be left where there was one, or one at an end of the file.
        above = whole_lines(Span(source, max(0, span.start - 1), max(0, span.start - 1)))
        below = whole_lines(Span(source, span.end, span.end))
        if span.start == 0 or not above.text.strip():
            if below.text and not below.text.strip():
                span = span.through(below)
            elif not below.text and span.start:
                span = above.through(span)
    return [Replacement(span, text)]


def set_name(declaration: Declaration, name: str) -> list[Replacement]:
    text, id_ = checked_value(writer.text(name)), declaration.id.span
    if declaration.name:
        return minimal_replacement(declaration.name.span, text)
    return [insertion(id_.source, id_.end, f" {text}")]


def set_field(declaration: Declaration, name: str, values: Sequence[str]) -> list[Replacement]:
    """Gives a field exactly these values, removing any `add`, `remove` or `change` of it."""
    lines = editable_field_lines(declaration, name)
    values = [*map(checked_value, values)] or ["none"]
    if not lines:
        return add_line(declaration, name, values)
    first, entry = lines[0], lines[0].entry
    found = [*_set_values(first, values), *(removal(line.span) for line in lines[1:])]
    if entry.verb:
        verb = first.span._replace(end=first.place(entry.field.span).start)
        found += minimal_replacement(verb, "")
    if entry.to:
        end = first.place(entry.brackets or entry.value_span).end
        found += _replace_within(first, first.span._replace(start=end), "")
    return found


def _set_values(line: SourceLine, values: Sequence[str]) -> list[Replacement]:
    entry, source = line.entry, line.source
    if len(values) == len(entry.value_spans):
        pairs = zip(line.value_spans, values, strict=True)
        return [found for span, value in pairs for found in _replace_within(line, span, value)]
    span = line.place(entry.brackets or entry.value_span)
    if "\n" not in span.text or not entry.brackets:
        text = ", ".join(values)
        return _replace_within(line, span, f"[{text}]" if entry.brackets else text)
    indent = source.line_end + indent_at(source, line.span.start)
    text = "".join(["[", *(indent + writer.INDENT + value for value in values), indent, "]"])
    return _replace_within(line, span, text)


def remove_field(declaration: Declaration, name: str) -> list[Replacement]:
    return [removal(line.span) for line in editable_field_lines(declaration, name)]


def add_line(
    declaration: Declaration, label: str, values: Sequence[str], to: str = ""
) -> list[Replacement]:
    """Adds a line at the record's end. `label` is a field, or an edit such as `add weapons`.

    `to` is the new arguments of a `change`, in their brackets.
    """
    editable_field_lines(declaration, label)
    source, braces, lines = declaration.span.source, declaration.braces, declaration.lines
    own_line = next((line.span for line in lines if starts_a_line(line.span)), None)
    indent, end = indent_at(source, own_line.start) if own_line else writer.INDENT, source.line_end
    text = writer.field(label, [*map(checked_value, values)], indent).replace("\n", end)
    if to:
        text += " to " + checked_value(f"to{to}").removeprefix("to")
    if not braces:
        return [insertion(source, declaration.span.end, f" {{{end}{text}{end}}}")]
    if starts_a_line(closer := braces._replace(start=braces.end - 1)):
        return [insertion(source, source.start_of_line(closer.start), text + end)]
    # A record on one line has room for only one field.
    last = lines[-1].span.end if lines else braces.start + 1
    found = minimal_replacement(Span(source, last, closer.start), end + text + end)
    if lines and "\n" not in (space := Span(source, braces.start + 1, lines[0].span.start)).text:
        found += minimal_replacement(space, end + indent)
    return found


def add_entry(line: SourceLine, value: str, index: int | None = None) -> list[Replacement]:
    """Adds an entry to a list, before the one at `index`, or else at the end."""
    spans, source, value = _spans(line), line.source, checked_value(value)
    if any(isinstance(old, Text) and "\n" in old.span.text for old in line.entry.values):
        message = "Text over several lines cannot be part of a list."
        raise DiagnosticError("syntax", message, line.span)
    if [span.text.lower() for span in spans] == ["none"]:
        return minimal_replacement(spans[0], value)
    index = len(spans) if index is None else index
    if line.entry.brackets:
        brackets = line.place(line.entry.brackets)
        before = spans[index - 1] if index else brackets._replace(end=brackets.start + 1)
        if rest := ends_a_line(before):
            alone = next(filter(starts_a_line, spans), None)
            indent = indent_at(source, (alone or line.span).start)
            if not alone:
                indent += writer.INDENT
            text = source.line_end + indent + value + rest[1]
            return [insertion(source, source.end_of_line(before.end), text)]
        if not spans:
            return [insertion(source, before.end, value)]
    elif wrapping := _add_and_wrap(line, value, index):
        return wrapping
    if index < len(spans):
        return [insertion(source, spans[index].start, f"{value}, ")]
    return [insertion(source, spans[-1].end, f", {value}")]


def _add_and_wrap(line: SourceLine, value: str, index: int) -> list[Replacement]:
    """Puts each entry on its own line, if the new one makes the list too long for one."""
    texts, name = [span.text for span in _spans(line)], line.entry.field.text
    texts.insert(index, value)
    is_alone = starts_a_line(line.span) and "\n" not in line.span.text and not line.entry.to
    if not (is_alone and writer.is_long(name, texts)):
        return []
    listed = writer.bracketed(texts, indent_at(line.source, line.span.start))
    span = line.place(line.entry.value_span)
    return [Replacement(span, listed.replace("\n", line.source.line_end))]


def change_entry(line: SourceLine, index: int, value: str) -> list[Replacement]:
    return _replace_within(line, _spans(line)[index], checked_value(value))


def remove_entry(line: SourceLine, index: int) -> list[Replacement]:
    spans = _spans(line)
    span = spans[index]
    if len(spans) == 1 and line.entry.verb:
        return [removal(line.span)]
    if _has_its_own_lines(line, span):
        return [removal(span)]
    if len(spans) == 1:
        return _replace_within(line, span, "none")
    if index + 1 < len(spans):
        return _replace_within(line, span._replace(end=spans[index + 1].start), "")
    return _replace_within(line, span._replace(start=spans[index - 1].end), "")


def move_entry(line: SourceLine, index: int, to: int) -> list[Replacement]:
    """Moves an entry to the index `to`. One on a line of its own takes its comment along."""
    spans = _spans(line)
    if index != to and all(_has_its_own_lines(line, spans[n]) for n in (index, to)):
        moved, passed = whole_lines(spans[index]), whole_lines(spans[to])
        place = passed.start if to < index else passed.end
        return [Replacement(moved, ""), insertion(line.source, place, as_saved(moved))]
    texts = [as_saved(span) for span in spans]
    texts.insert(to, texts.pop(index))
    pairs = zip(spans, texts, strict=True)
    return [found for span, text in pairs for found in minimal_replacement(span, text)]


def _spans(line: SourceLine) -> list[Span]:
    assert not line.entry.broken
    return line.value_spans


def _has_its_own_lines(line: SourceLine, span: Span) -> bool:
    return bool(line.entry.brackets and starts_a_line(span) and ends_a_line(span))


def _replace_within(line: SourceLine, span: Span, text: str) -> list[Replacement]:
    """Replaces part of a field's line. Any comment in that part moves above the field."""
    kept = comments_as_lines(span, line.span.start)
    moved = [insertion(span.source, line.span.start, kept)] if kept else []
    return moved + minimal_replacement(span, text)


def with_unix_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def record_text(record: Record) -> str:
    return with_unix_line_ends(as_saved(record.declaration.span))


def replace_record(record: Record, text: str) -> list[Replacement]:
    """Replaces a record's text. Each line keeps its old line end, since a file may mix them."""
    span, lines = record.declaration.span, text.split("\n")
    old_ends, ends = re.findall(r"\r\n?|\n", as_saved(span)), [span.source.line_end] * len(lines)
    matcher = SequenceMatcher(None, record_text(record).split("\n"), lines)
    for _, old_start, old_stop, start, stop in matcher.get_opcodes():
        kept = old_ends[old_start:old_stop][: stop - start]
        ends[start : start + len(kept)] = kept
    return minimal_replacement(span, "".join(map(add, lines, [*ends[:-1], ""])))
