"""What to say of the word under the pointer: a kind, a field, an argument or a record."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from gkdsl.ide.document import Cursor, Document, is_sound, unit_of
from gkdsl.ide.references import named_at
from gkdsl.model.ledger import bill
from gkdsl.model.shape import FiguresShape, ItemShape, Key, ListShape, Shape
from gkdsl.model.span import Span
from gkdsl.model.wording import american, choices
from gkdsl.reports.description import Description, description, rules_of, whose
from gkdsl.reports.explanation import explanation, title
from gkdsl.schema.facts import bounds, facts
from gkdsl.syntax import writer
from gkdsl.workspace.catalog import Catalog

_MOST_LINES = 20


class HoverText(NamedTuple):
    """Only `markdown` is ours. The others may have an author's words in them."""

    sort: Literal["title", "words", "item", "markdown", "source", "table"]
    text: str


def hover(document: Document, offset: int) -> tuple[Span, list[HoverText]] | None:
    if named := named_at(document, offset):
        return named.at, about_a_record(document.catalog, named.declared.key)
    cursor = Cursor.at(document, offset)
    if cursor.token.sort not in ("word", "number") or not cursor.token.span.text:
        return None
    found = list(_about_a_word(cursor))
    return (cursor.token.span, found) if found else None


def _about_a_word(cursor: Cursor) -> Iterator[HoverText]:
    standing, kind = cursor.standing, cursor.kind
    word = american(cursor.token.span.text.lower())
    if not kind:
        return
    if standing.part == "heading":
        if word == kind.name and not standing.words:
            yield from [HoverText("title", kind.name), HoverText("markdown", kind.description)]
        return
    name = word if standing.part == "label" else cursor.field
    if standing.brackets and (arguments := cursor.wanted()[1]):
        name = standing.brackets[-1].name or (word if word in arguments.named else arguments.due)
        if shape := arguments.named.get(american(name)):
            yield from _about_a_field(name, shape, name in arguments.required)
    elif name in kind.fields:
        yield from _about_a_field(name, kind.fields[name], name in kind.required)


def _about_a_field(name: str, shape: Shape, is_needed: bool) -> Iterator[HoverText]:
    said = [facts(shape, is_needed)]
    if isinstance(shape, FiguresShape):
        said += (f"`{part}` runs from {bounds(of)}." for part, of in shape.parts.items())
    entry = shape.entry if isinstance(shape, ListShape) else shape
    if isinstance(entry, ItemShape) and not entry.takes:
        names = [name for name in entry.named if name not in ("kind", entry.rest)]
        said += [f"An entry can take {choices(names, 'and')}."] * bool(names)
    yield HoverText("title", name)
    yield from [HoverText("markdown", " ".join(said).strip())] * any(said)
    yield from [HoverText("source", f"{name}: {shape.example}")] * bool(shape.example)


def about_a_record(catalog: Catalog, key: Key) -> list[HoverText]:
    if not (unit := unit_of(catalog, key)):
        return [HoverText("title", " ".join(key)), HoverText("words", "It has a mistake.")]
    found = description(catalog, unit)
    doubt = "" if is_sound(catalog, unit) else " A line with a mistake may be left out of this."
    parent = f", a variant of {unit.extends}" if unit.extends else ""
    passages = [
        HoverText("title", title(unit, catalog.game.points)),
        HoverText("words", f"In {whose(unit.record)}{parent}.{doubt}"),
        *_cost(found),
        *_figures(found),
        *(HoverText("item", f"{taken.name}: {taken.about}") for taken in found.takes or ()),
        *(HoverText("item", f"{one.name}: {rules_of(one)}") for one in found.parts[:_MOST_LINES]),
    ]
    return passages + [HoverText("item", "…")] * (len(found.parts) > _MOST_LINES)


def _figures(found: Description) -> Iterator[HoverText]:
    """Prose follows the figures, since an editor does not wrap source."""
    unit, lines, prose = found.unit, [], []
    beside = dict(found.catalog.game.design.derived_figures(unit))
    for name, value, text, setters in found.settings:
        if isinstance(value, str) and len(value) > 60:
            prose.append(HoverText("words", f"{name.capitalize()}: {value}"))
        elif setters:
            shown = text[:_MOST_LINES] + ["…"] * (len(text) > _MOST_LINES)
            first, *rest = writer.field(name, shown, "").split("\n")
            lines.append(f"{first}  # {beside[name]}" if name in beside else first)
            lines += (line if line == "]" else writer.INDENT + line for line in rest)
    yield from [HoverText("source", "\n".join(lines))] * bool(lines)
    yield from prose


def _cost(found: Description) -> Iterator[HoverText]:
    if not found.unit.cost:
        return
    working = explanation(found.catalog, found.unit)
    remarks = (line for line in [*working.heading()][1:] if not line.startswith("Source"))
    yield from (HoverText("words", line) for line in remarks)
    if working.ledger:
        total = bill(working.ledger)
        rows = [(line.label, line.figure) for line in total.lines]
        rows[_MOST_LINES:] = [("…", "")] * (len(rows) > _MOST_LINES)
        rows.append((f"= {total.label}", total.figure))
        width = max(len(label) for label, _ in rows)
        yield HoverText(
            "table", "\n".join(f"{label:{width}} {figure:>8}" for label, figure in rows)
        )
