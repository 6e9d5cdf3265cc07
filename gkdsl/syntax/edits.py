"""Changes to fields and records, as the smallest text replacements that make them.

Values are given as source text. No comment is lost, but for those inside a deleted record.
"""

from collections.abc import Sequence
from contextlib import suppress

from lark import UnexpectedInput

from gkdsl.model.declaration import Declaration, Line, Text, Value
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.span import Source, Span
from gkdsl.model.wording import quoted
from gkdsl.syntax import engine, parser, writer
from gkdsl.syntax.replacing import (
    Replacement,
    comments_as_lines,
    indent_at,
    insertion,
    removal,
    smallest,
    starts_a_line,
    whole_lines,
)
from gkdsl.syntax.spelling import american


def is_readable(declaration: Declaration) -> bool:
    return not (declaration.broken or any(line.entry.broken for line in declaration.lines))


def lines_giving(declaration: Declaration, name: str) -> list[Line]:
    """The line that gives a field, and those that edit it."""
    return [line for line in declaration.lines if american(line.entry.field.text) == name]


def lines_for(declaration: Declaration, name: str) -> list[Line]:
    """The same, for a record that is to be changed."""
    if not is_readable(declaration):
        message = "This record has a line that cannot be read, so it cannot be changed."
        raise Refusal("syntax", message, declaration.id.span, "Mend that line first.")
    return lines_giving(declaration, name)


def set_name(declaration: Declaration, name: str) -> list[Replacement]:
    text, id_ = checked_value(writer.text(name)), declaration.id.span
    if declaration.name:
        return smallest(declaration.name.span, text)
    return [insertion(id_.source, id_.end, f" {text}")]


def set_field(declaration: Declaration, name: str, values: Sequence[str]) -> list[Replacement]:
    """Any `add`, `remove` or `change` of it goes, so that it has just these values."""
    lines, values = lines_for(declaration, name), [*map(checked_value, values)] or ["none"]
    if not lines:
        return add_line(declaration, name, values)
    first, entry = lines[0], lines[0].entry
    found = [*_set_values(first, values), *(removal(line.span) for line in lines[1:])]
    if entry.verb:
        found += smallest(first.span._replace(end=first.place(entry.field.span).start), "")
    if entry.to:
        end = first.place(entry.brackets or entry.value_span).end
        found += replace_within(first, first.span._replace(start=end), "")
    return found


def remove_field(declaration: Declaration, name: str) -> list[Replacement]:
    return [removal(line.span) for line in lines_for(declaration, name)]


def add_line(
    declaration: Declaration, label: str, values: Sequence[str], to: str = ""
) -> list[Replacement]:
    """At the record's end. `label` is a field, or an edit such as `add weapons`.

    `to` is the new arguments of a `change`, in their brackets.
    """
    lines_for(declaration, label)
    source, braces, lines = declaration.span.source, declaration.braces, declaration.lines
    own_line = next((line.span for line in lines if starts_a_line(line.span)), None)
    indent, end = indent_at(source, own_line.start) if own_line else writer.INDENT, source.line_end
    text = writer.field(label, [*map(checked_value, values)], indent).replace("\n", end)
    text += to and " to " + checked_value(f"to{to}").removeprefix("to")
    if not braces:
        return [insertion(source, declaration.span.end, f" {{{end}{text}{end}}}")]
    if starts_a_line(closer := braces._replace(start=braces.end - 1)):
        return [insertion(source, source.start_of_line(closer.start), text + end)]
    # A record on one line has room for only one field.
    last = lines[-1].span.end if lines else braces.start + 1
    found = smallest(Span(source, last, closer.start), end + text + end)
    if lines and "\n" not in (gap := Span(source, braces.start + 1, lines[0].span.start)).text:
        found += smallest(gap, end + indent)
    return found


def add_record(source: Source, text: str) -> list[Replacement]:
    """At the file's end, after an empty line."""
    tree = parser.parse(Source("the new record", text.strip()))
    if tree.mistakes or len(tree.declarations) != 1:
        raise Refusal("syntax", f"{quoted(text.strip())} is not one record.")
    ends = source.text[len(source.text.rstrip()) :].count("\n")
    gap = "\n" * max(0, 2 - ends) if source.text.strip() else ""
    added = f"{gap}{text.strip()}\n".replace("\r\n", "\n").replace("\n", source.line_end)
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


def checked_value(text: str) -> str:
    """So that nothing typed into a form can become another field or record."""
    text = text.strip()
    if (not isinstance(parsed(text), Text) and "\n" in text) or "\r" in text:
        raise _not_one_value(text)
    return text


def parsed(text: str) -> Value:
    try:
        values = engine.entry(f"field: {text}").values
    except UnexpectedInput:
        raise _not_one_value(text) from None
    except Refusal as refusal:
        code, message, _, hint = refusal.diagnostic[:4]
        raise Refusal(code, message, hint=hint) from None
    if [value.span.text for value in values] != [text]:
        raise _not_one_value(text)
    return values[0]


def _not_one_value(text: str) -> Refusal:
    return Refusal("syntax", f"{quoted(text)} is not one value.", hint='Text goes in "quotes".')


def wrapped(value: str) -> str:
    """A field's text as source, over several lines if it is long and reads the same that way."""
    with suppress(Refusal):
        if isinstance(read := parsed(long := writer.long_text(value)), Text) and read.text == value:
            return long
    return writer.text(value)


def replace_within(line: Line, span: Span, text: str) -> list[Replacement]:
    """A comment that stood in the way goes above the field."""
    kept = comments_as_lines(span, line.span.start)
    return [*[insertion(span.source, line.span.start, kept)] * bool(kept), *smallest(span, text)]


def _set_values(line: Line, values: Sequence[str]) -> list[Replacement]:
    entry, source = line.entry, line.source
    if len(values) == len(entry.value_spans):
        pairs = zip(map(line.place, entry.value_spans), values, strict=True)
        return [found for span, value in pairs for found in replace_within(line, span, value)]
    span = line.place(entry.brackets or entry.value_span)
    if "\n" not in span.text or not entry.brackets:
        text = ", ".join(values)
        return replace_within(line, span, f"[{text}]" if entry.brackets else text)
    indent = source.line_end + indent_at(source, line.span.start)
    text = "".join(["[", *(indent + writer.INDENT + value for value in values), indent, "]"])
    return replace_within(line, span, text)
