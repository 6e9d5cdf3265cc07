"""Source text to declarations."""

from lark import UnexpectedInput

from gkdsl.model.declaration import Declaration, Entry
from gkdsl.model.diagnostic import Problems, Refusal
from gkdsl.model.span import Source, Span
from gkdsl.syntax import engine


def parse(source: Source, problems: Problems) -> list[Declaration]:
    """Every declaration that can be read, with each syntax error reported once."""
    try:
        return engine.run(source.text, source, 0)
    except (UnexpectedInput, Refusal) as error:
        from gkdsl.syntax.recovery import recover

        return recover(source, error, problems)


def parse_span(span: Span) -> Declaration:
    """One declaration out of a file that is known to be sound."""
    return engine.run(span.text, span.source, span.start)[0]


def parse_entry(span: Span, lead: str = "", tail: str = "") -> Entry:
    """One field's line, alone. `lead` and `tail` complete a line that is only part of one."""
    opening = "kind id {\n" + lead
    offset = span.start - len(opening)
    try:
        found = engine.run(f"{opening}{span.text}{tail}\n}}", span.source, offset)
    except UnexpectedInput as error:
        from gkdsl.syntax.mistakes import entry_mistake

        raise entry_mistake(error, span, offset, whole=not lead) from None
    if len(found) != 1 or len(found[0].entries) != 1:
        raise Refusal("syntax", "Expected one field here.", span, "Write one field a line.")
    return found[0].entries[0]
