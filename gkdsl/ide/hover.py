"""What to say of the word under the pointer: a kind, a field, an argument or a record."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from gkdsl.ide.document import Cursor, Document, is_fully_readable, unit_of
from gkdsl.ide.references import reference_at
from gkdsl.model.ledger import bill
from gkdsl.model.shape import FiguresShape, ItemShape, Key, ListShape, Shape
from gkdsl.model.span import Span
from gkdsl.model.wording import american, choices
from gkdsl.reports.description import Description, description, origin_in_words, rules_text
from gkdsl.reports.explanation import explanation, title
from gkdsl.schema.descriptions import field_help, range_text
from gkdsl.syntax import writer
from gkdsl.workspace.catalog import Catalog

_MAX_LINES = 20


class HoverText(NamedTuple):
    """One passage of a hover. Any style but `markdown` may hold an author's text."""

    style: Literal["title", "prose", "item", "markdown", "source", "table"]
    text: str


def hover(document: Document, offset: int) -> tuple[Span, list[HoverText]] | None:
    if named := reference_at(document, offset):
        return named.at, describe_record(document.catalog, named.declared.key)
    cursor = Cursor.at(document, offset)
    if cursor.token.kind not in ("word", "number") or not cursor.token.span.text:
        return None
    found = list(_describe_word(cursor))
    return (cursor.token.span, found) if found else None


def _describe_word(cursor: Cursor) -> Iterator[HoverText]:
    context, kind = cursor.context, cursor.kind
    word = american(cursor.token.span.text.lower())
    if not kind:
        return
    if context.part == "heading":
        if word == kind.name and not context.words:
            yield from [HoverText("title", kind.name), HoverText("markdown", kind.description)]
        return
    name = word if context.part == "label" else cursor.field
    if context.brackets and (arguments := cursor.expected()[1]):
        unlabelled = word if word in arguments.named else arguments.positional
        name = context.brackets[-1].name or unlabelled
        if shape := arguments.named.get(american(name)):
            yield from _describe_field(name, shape, name in arguments.required)
    elif name in kind.fields:
        yield from _describe_field(name, kind.fields[name], name in kind.required)


def _describe_field(name: str, shape: Shape, is_required: bool) -> Iterator[HoverText]:
    sentences = [field_help(shape, is_required)]
    if isinstance(shape, FiguresShape):
        sentences += (f"`{part}` runs from {range_text(of)}." for part, of in shape.parts.items())
    entry = shape.entry if isinstance(shape, ListShape) else shape
    if isinstance(entry, ItemShape) and not entry.signature_rule:
        names = [name for name in entry.named if name not in ("kind", entry.rest)]
        if names:
            sentences.append(f"An entry can take {choices(names, 'and')}.")
    yield HoverText("title", name)
    if any(sentences):
        yield HoverText("markdown", " ".join(sentences).strip())
    if shape.example:
        yield HoverText("source", f"{name}: {shape.example}")


def describe_record(catalog: Catalog, key: Key) -> list[HoverText]:
    if not (unit := unit_of(catalog, key)):
        return [HoverText("title", " ".join(key)), HoverText("prose", "It has a mistake.")]
    found = description(catalog, unit)
    is_complete = is_fully_readable(catalog, unit)
    caveat = "" if is_complete else " This may leave out a line that has a mistake."
    parent = f", a variant of {unit.extends}" if unit.extends else ""
    passages = [
        HoverText("title", title(unit, catalog.game.points)),
        HoverText("prose", f"In {origin_in_words(unit.record)}{parent}.{caveat}"),
        *_cost(found),
        *_fields(found),
        *(HoverText("item", f"{taken.name}: {taken.about}") for taken in found.arguments or ()),
        *(HoverText("item", f"{one.name}: {rules_text(one)}") for one in found.parts[:_MAX_LINES]),
    ]
    if len(found.parts) > _MAX_LINES:
        passages.append(HoverText("item", "…"))
    return passages


def _fields(found: Description) -> Iterator[HoverText]:
    """A record's fields as source. Long text follows as prose, since editors do not wrap source."""
    unit, lines, prose = found.unit, [], []
    derived = dict(found.catalog.game.design.derived_figures(unit))
    for name, value, text, setters in found.fields:
        if isinstance(value, str) and len(value) > 60:
            prose.append(HoverText("prose", f"{name.capitalize()}: {value}"))
        elif setters:
            shown = [*text[:_MAX_LINES], "…"] if len(text) > _MAX_LINES else text
            first, *rest = writer.field(name, shown, "").split("\n")
            lines.append(f"{first}  # {derived[name]}" if name in derived else first)
            lines += (line if line == "]" else writer.INDENT + line for line in rest)
    if lines:
        yield HoverText("source", "\n".join(lines))
    yield from prose


def _cost(found: Description) -> Iterator[HoverText]:
    if not found.unit.cost:
        return
    working = explanation(found.catalog, found.unit)
    yield from (HoverText("prose", line) for line in working.remarks())
    if working.ledger:
        total = bill(working.ledger)
        rows = [(line.label, line.figure) for line in total.lines]
        if len(rows) > _MAX_LINES:
            rows[_MAX_LINES:] = [("…", "")]
        rows.append((f"= {total.label}", total.figure))
        width = max(len(label) for label, _ in rows)
        lines = (f"{label:{width}} {figure:>8}" for label, figure in rows)
        yield HoverText("table", "\n".join(lines))
