"""What follows from the source, to show beside it: each unit's cost, and its derived figures."""

from collections.abc import Iterator
from typing import NamedTuple

from gkdsl.games.interface import Scope
from gkdsl.ide.document import Document, is_fully_readable, is_in_effect, unit_of
from gkdsl.model.cost import shown
from gkdsl.model.declaration import Declaration, SourceLine
from gkdsl.model.span import Span
from gkdsl.model.unit import Unit
from gkdsl.resolve.declarations import Declared
from gkdsl.syntax.edits import field_lines
from gkdsl.workspace.catalog import Catalog


class InlayHint(NamedTuple):
    offset: int
    text: str
    tooltip: str = ""


def inlay_hints(document: Document, within: Span) -> Iterator[InlayHint]:
    catalog = document.catalog
    for record in document.records:
        _, start, end = record.declaration.span
        if start <= within.end and within.start <= end:
            for offset, text, tooltip in catalog.once(_hints_in, catalog, record):
                if within.start <= start + offset <= within.end:
                    yield InlayHint(start + offset, text, tooltip)


def _hints_in(_scope: Scope, catalog: Catalog, record: Declared) -> list[InlayHint]:
    """A record's hints, by offsets from its start, so that they stay right when it moves."""
    if not (unit := is_in_effect(catalog, record) and unit_of(catalog, record.key)):
        return []
    found, top = _hints_for(unit, record.declaration, catalog), record.declaration.span.start
    return sorted(InlayHint(offset - top, text, tooltip) for offset, text, tooltip in found)


def _hints_for(unit: Unit, declaration: Declaration, catalog: Catalog) -> Iterator[InlayHint]:
    game, derived = catalog.game, list(catalog.game.design.derived_figures(unit))
    heading = (declaration.parent or declaration.name or declaration.id).span
    if unit.cost and not is_fully_readable(catalog, unit):
        yield InlayHint(heading.end, f"{game.points} ?", "It depends on a line that has a mistake")
        derived = [] if unit.kind in game.army_kinds else derived
    elif cost := unit.cost:
        yield InlayHint(heading.end, f"{game.points} {cost}", cost.basis_words.capitalize())
        if game.printed_field and None not in (cost.printed, cost.computed):
            computed = shown(cost.computed, cost.calculation.basis)
            if computed != str(cost.printed):
                derived.append((game.printed_field, f"computed {computed}"))
    listed = {
        line.place(span)
        for line in declaration.lines
        if not line.entry.verb or line.entry.verb.text == "add"
        for span in line.entry.value_spans
    }
    for where, words in derived:
        text = f"→ {words}"  # or `crew: 4` and `3 Actions` would read as one figure
        if isinstance(where, Span):
            if where in listed:
                yield InlayHint(where.end, text)
        elif lines := [line for line in field_lines(declaration, where) if not line.entry.broken]:
            yield InlayHint(_hint_offset(lines[-1]), text)


def _hint_offset(line: SourceLine) -> int:
    """Where a line's hint goes: at its end, or after the `[` of a list of several lines."""
    brackets = line.entry.brackets
    return line.place(brackets).start + 1 if brackets and "\n" in brackets.text else line.span.end
