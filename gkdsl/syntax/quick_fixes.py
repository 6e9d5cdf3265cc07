"""Quick fixes that depend on how the source text is laid out."""

import re
from collections.abc import Mapping

from gkdsl.model.declaration import Declaration
from gkdsl.model.hints import QuickFix
from gkdsl.model.span import Span
from gkdsl.syntax import writer
from gkdsl.syntax.replacements import indent_at, removal, starts_a_line

_OPENS = re.compile(r"[^\S\n]*+\([^\S\n]*+(?=(\)?))").match


def after(span: Span, text: str) -> QuickFix:
    return QuickFix(text, span._replace(start=span.end))


def line_after(span: Span, text: str) -> QuickFix:
    """Adds a line below a span's last one, indented like its first."""
    source, end = span.source, span.source.end_of_line(span.end)
    return QuickFix(source.line_end + indent_at(source, span.start) + text, Span(source, end, end))


def without(line: Span) -> QuickFix:
    span, text = removal(line)
    return QuickFix(text, span)


def with_argument(item: Span, argument: str) -> QuickFix:
    """Adds an argument to an item. The span is the whole item, or only its head."""
    if item.text.endswith(")"):
        start = item.text[:-1].rstrip()
        return QuickFix(f"{start}{'' if start.endswith('(') else ', '}{argument})")
    if opened := _OPENS(item.source.text, item.end):
        return QuickFix(f"{item.text}({argument}{'' if opened[1] else ', '}", item.text + opened[0])
    return QuickFix(f"{item.text}({argument})")


def with_fields(record: Declaration, fields: Mapping[str, str]) -> QuickFix:
    """Adds fields at a record's end."""
    source, lines = record.span.source, record.lines
    own_line = next((line.span for line in lines if starts_a_line(line.span)), None)
    end = source.line_end
    start = end + (indent_at(source, own_line.start) if own_line else writer.INDENT)
    text = "".join(f"{start}{name}: {value}" for name, value in fields.items())
    if not source.text.endswith("}", 0, record.span.end):
        return after(record.span, text if lines else f" {{{text}{end}}}")
    inside = source.text[: record.span.end - 1]
    space = Span(source, len(inside.rstrip()), len(inside))
    return QuickFix(text + end, space)
