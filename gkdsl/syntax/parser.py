"""Source text to declarations."""

import re

from lark import UnexpectedInput

from gkdsl.model import limits
from gkdsl.model.declaration import Declaration, Entry
from gkdsl.model.diagnostic import Problems, Refusal
from gkdsl.model.span import Source, Span
from gkdsl.syntax import engine
from gkdsl.syntax.builder import too_deep, too_long

# A larger file takes seconds to parse, so it is first searched for what would be refused anyway.
_LARGE = 200_000
_SUSPECT = re.compile(
    rf"\((?:[^()\n]*+\(){{{limits.NESTING}}}|[0-9](?<![\w.][0-9])(?:\.?[0-9]){{{limits.DIGITS}}}"
)


def parse(source: Source, problems: Problems) -> list[Declaration]:
    """Every declaration that can be read, with each syntax error reported once."""
    if len(source.text) > _LARGE and _is_past_a_limit(source, problems):
        return []
    try:
        return engine.run(source.text, source, 0)
    except (UnexpectedInput, Refusal) as error:
        from gkdsl.syntax.recovery import recover

        return recover(source, error, problems)


def _is_past_a_limit(source: Source, problems: Problems) -> bool:
    from gkdsl.syntax.mistakes import masked

    found = _SUSPECT.search(masked(source.text))
    if found:
        at = Span(source, *found.span())
        problems.add((too_deep if found[0][0] == "(" else too_long)(at).diagnostic)
    return bool(found)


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
