"""What follows from the source, to show beside it: each unit's cost, and its derived figures."""

from collections.abc import Iterator
from typing import NamedTuple

from gkdsl.ide.document import Document, is_sound
from gkdsl.model.cost import shown
from gkdsl.model.declaration import Declaration, SourceLine
from gkdsl.model.span import Span
from gkdsl.model.unit import Unit
from gkdsl.syntax.edits import lines_giving
from gkdsl.workspace.catalog import Catalog


class Inlay(NamedTuple):
    offset: int
    text: str
    about: str = ""


def inlays(document: Document, within: Span) -> Iterator[Inlay]:
    for record in document.records:
        _, start, end = record.declaration.span
        if start <= within.end and within.start <= end and (unit := document.unit(record)):
            found = sorted(_of(unit, record.declaration, document.catalog))
            yield from (one for one in found if within.start <= one.offset <= within.end)


def _of(unit: Unit, declaration: Declaration, catalog: Catalog) -> Iterator[Inlay]:
    game, beside = catalog.game, list(catalog.game.design.derived_figures(unit))
    heading = (declaration.parent or declaration.name or declaration.id).span
    if unit.cost and not is_sound(catalog, unit):
        yield Inlay(heading.end, f"{game.points} ?", "It rests on a line that has a mistake")
        beside = [] if unit.kind in game.army_kinds else beside
    elif cost := unit.cost:
        yield Inlay(heading.end, f"{game.points} {cost}", cost.basis_words.capitalize())
        if game.printed_field and None not in (cost.printed, cost.computed):
            computed = shown(cost.computed, cost.calculation.basis)
            beside += [(game.printed_field, f"computed {computed}")] * (
                computed != str(cost.printed)
            )
    listed = {
        line.place(span)
        for line in declaration.lines
        if not line.entry.verb or line.entry.verb.text == "add"
        for span in line.entry.value_spans
    }
    for where, words in beside:
        text = f"→ {words}"  # or `crew: 4` and `3 Actions` would read as one figure
        if isinstance(where, Span):
            yield from [Inlay(where.end, text)] * (where in listed)
        elif lines := [line for line in lines_giving(declaration, where) if not line.entry.broken]:
            yield Inlay(_end_of(lines[-1]), text)


def _end_of(line: SourceLine) -> int:
    """A list of several lines has it after its `[`."""
    brackets = line.entry.brackets
    return line.place(brackets).start + 1 if brackets and "\n" in brackets.text else line.span.end
