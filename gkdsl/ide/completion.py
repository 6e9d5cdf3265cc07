"""What can be written at the cursor."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from gkdsl import games
from gkdsl.editing.creation import blank_fields
from gkdsl.games.interface import Scope
from gkdsl.ide.document import Cursor, unit_of
from gkdsl.ide.structure import display_name
from gkdsl.model.shape import (
    ChoiceShape,
    ItemShape,
    Key,
    Kind,
    ListShape,
    QuantityShape,
    ReferenceShape,
    Shape,
    SwitchShape,
    TextShape,
)
from gkdsl.model.wording import american, labelled
from gkdsl.resolve.arguments import Signature
from gkdsl.resolve.declarations import Declared
from gkdsl.resolve.list_edits import VERBS
from gkdsl.schema.descriptions import field_help
from gkdsl.schema.source_text import value_source
from gkdsl.syntax import writer
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.search import summary

_MAX_RECORDS = 150
Category = Literal["kind", "field", "argument", "record", "choice", "keyword"]


class Placeholder(str):
    """A part of a suggestion that its user is to type over."""

    __slots__ = ()


class Suggestion(NamedTuple):
    """One item in an editor's list of completions."""

    label: str
    category: Category
    detail: str = ""
    about: str = ""  # Markdown
    text: Sequence[str] = ()  # what it writes, if that is more than its label
    key: Key | None = None  # of a record, which can also be found by its name
    name: str = ""


# Stands among the suggestions for the records that were left out.
_MORE = Suggestion("", "record")


def suggestions(cursor: Cursor) -> tuple[list[Suggestion], bool]:
    """The suggestions, the likeliest first, and whether further letters would bring up more."""
    found: list[Suggestion] = []
    if cursor.token.kind == "text" and cursor.context.starts_a_value:
        quoted = (one for one in _values(cursor, cursor.expected()[0]) if one.category == "choice")
        return [one for one in quoted if one.label.startswith('"')], False
    if cursor.token.kind != "word":
        return [], False
    if cursor.context.part == "heading":
        found += _in_a_heading(cursor)
    elif cursor.kind and cursor.context.part == "label":
        found += _in_a_label(cursor, cursor.kind)
    elif cursor.kind:
        found += _in_a_value(cursor, cursor.kind)
    return [one for one in found if one is not _MORE], _MORE in found


def _rest_of_line(cursor: Cursor) -> str:
    source, _, end = cursor.token.span
    return source.text[end : source.end_of_line(end)].strip()


def _in_a_heading(cursor: Cursor) -> Iterator[Suggestion]:
    document, words = cursor.document, cursor.context.words
    kinds = document.catalog.game.kinds
    if not words:
        for kind in map(document.catalog.kind, kinds):
            text = () if _rest_of_line(cursor) else _new_record(kind)
            yield Suggestion(kind.name, "kind", "a new record", kind.description, text)
        if not any(d.span.start < cursor.token.span.start for d in document.tree.declarations):
            yield Suggestion("game", "keyword", "which game this file is for")
    elif words == ("game",):
        yield from (Suggestion(id_, "choice", games.load(id_).title) for id_ in games.GAMES)
    elif len(words) > 2 and words[-1] == "extends" and words[0] in kinds:
        yield from _records(cursor, words[:1], None)
    elif 1 < len(words) < 4 and "extends" not in words[2:] and words[0] in kinds:
        yield Suggestion("extends", "keyword", "makes it a variant", text=["extends "])


def _new_record(kind: Kind) -> list[str]:
    id_, title = Placeholder(f"my_{kind.name}"), Placeholder(f"My {labelled(kind.name)}")
    text = [f"{kind.name} ", id_, ' "', title, '" {\n']
    for name, value in blank_fields(kind).items():
        text += [f"{writer.INDENT}{name}: ", Placeholder(value), "\n"]
    return [*text, "}"] if text[5:] else [*text, writer.INDENT, Placeholder(), "\n}"]


def _in_a_label(cursor: Cursor, kind: Kind) -> Iterator[Suggestion]:
    assert cursor.record
    declaration, words, at = cursor.record.declaration, cursor.context.words, cursor.token.span
    if words and (len(words) > 1 or words[0] not in VERBS):
        return
    others = (line for line in declaration.lines if not line.span.start <= at.start < line.span.end)
    given = {american(line.entry.field.text) for line in others}
    required = set() if declaration.parent else set(kind.required)
    required.update(*(names for names in kind.alternatives if required and given.isdisjoint(names)))
    for name, shape in sorted(kind.fields.items(), key=lambda pair: pair[0] not in required):
        if isinstance(shape, ListShape) if words else name not in given:
            yield _field_or_argument(cursor, name, "field", shape, name in required)
    for verb in VERBS if declaration.parent and not words else ():
        yield Suggestion(verb, "keyword", "edits an inherited list", text=[f"{verb} "])


def _field_or_argument(
    cursor: Cursor, name: str, category: Category, shape: Shape, is_required: bool
) -> Suggestion:
    is_text = isinstance(shape, TextShape) and not shape.is_word
    text = [f'{name}: "', Placeholder(), '"'] if is_text else [f"{name}: "]
    if cursor.token.has_a_colon or (category == "argument" and isinstance(shape, SwitchShape)):
        text = []
    details = ["required"] if is_required else []
    if shape.example:
        details.append(f"such as {shape.example}")
    return Suggestion(name, category, ", ".join(details), field_help(shape, False).strip(), text)


def _in_a_value(cursor: Cursor, kind: Kind) -> Iterator[Suggestion]:
    context = cursor.context
    if not context.starts_a_value:
        if cursor.verb == "change" and not context.brackets:
            text = ["to (", Placeholder(), ")"]
            yield Suggestion("to", "keyword", "its new arguments", text=text)
        return
    shape, arguments = cursor.expected()
    may_be_named = arguments and not context.brackets[-1].name and context.after != "count"
    if arguments and may_be_named:
        for name, one in arguments.named.items():
            if name not in arguments.given and not isinstance(one, ListShape):
                yield _field_or_argument(cursor, name, "argument", one, name in arguments.required)
    if may_be_named and cursor.token.has_a_colon:
        return
    is_an_edit = cursor.verb in ("remove", "change") and not context.brackets
    if is_an_edit and shape:
        yield from _inherited(cursor, shape)
    if not is_an_edit or (isinstance(shape, ItemShape) and shape.nests):
        yield from _values(cursor, shape)
    is_optional = cursor.field in kind.fields and cursor.field not in kind.required
    is_a_variant = cursor.record and cursor.record.declaration.parent
    is_entire_value = context.after == ":" and not (context.brackets or cursor.verb)
    if is_entire_value and is_optional and is_a_variant and cursor.token.span.text:
        yield Suggestion("none", "keyword", "removes the inherited value")


def _inherited(cursor: Cursor, shape: Shape) -> Iterator[Suggestion]:
    """The entries that an edit can apply to: those inherited, as the lines above leave them."""
    assert cursor.record
    catalog, declaration = cursor.document.catalog, cursor.record.declaration
    readable = (line for line in declaration.lines if not line.entry.broken)
    above = tuple(line for line in readable if line.span.end < cursor.token.span.start)
    record = catalog.record(cursor.record.key)
    so_far, _ = catalog.read_again(record, declaration._replace(lines=above))
    found: dict[str, list[str]] = {}
    for entry in so_far.entries(cursor.field):
        head = {shape.head: entry[shape.head]} if isinstance(shape, ItemShape) else entry
        found.setdefault(value_source(head, shape), []).append(value_source(entry, shape))
    yield from (Suggestion(head, "record", "; ".join(lines)) for head, lines in found.items())
    if isinstance(shape, ItemShape):
        yield Suggestion("all", "keyword", "every entry that matches")


def _values(cursor: Cursor, shape: Shape | None) -> Iterator[Suggestion]:
    match shape:
        case ItemShape(reference=reference) if reference:
            yield from _records(cursor, reference.kinds, shape)
        case ItemShape(head=head, parts=parts) if getattr(parts[head], "suggestions", ""):
            yield from _values(cursor, parts[head])
        case ItemShape(head=head):
            text = ['"', Placeholder(labelled(head)), '"(', Placeholder(), ")"]
            yield Suggestion(f'"{labelled(head)}"(…)', "keyword", f"a {head} in quotes", text=text)
        case ReferenceShape(kinds=kinds):
            yield from _records(cursor, kinds, None)
        case ChoiceShape():
            yield from (Suggestion(one, "choice", shape.meaning(one)) for one in shape.choices)
        case SwitchShape():
            yield from (Suggestion(word, "choice") for word in ("yes", "no"))
        case TextShape(suggestions=name) if name and cursor.record:
            catalog = cursor.document.catalog
            known = catalog.game.events.choices(name, catalog.record(cursor.record.key), catalog)
            for value, label in known.items():
                detail = "" if label == value else label
                yield Suggestion(value_source(value, shape), "choice", detail, name=value)
        case QuantityShape(words=words):
            yield from (Suggestion(word, "choice") for word in words)


def _records(cursor: Cursor, kinds: Sequence[str], item: ItemShape | None) -> Iterator[Suggestion]:
    catalog = cursor.document.catalog
    keys, has_more = _likeliest_records(cursor, kinds)
    has_brackets = _rest_of_line(cursor).startswith("(")
    for key in keys:
        inside: list[str] = []
        if item and item.signature_rule:
            required = Signature.declared_by(catalog.record(key), item.signature_rule).required
            inside = [Placeholder("?")] if required else []
        elif item and len(catalog.names.kinds_of(key[1], kinds)) > 1:
            inside = [f"kind: {key[0]}"]
        elif item and item.required:
            inside = [Placeholder("?")]
        text = [f"{key[1]}(", *inside, ")"] if inside and not has_brackets else []
        detail, name = catalog.once(_detail, catalog, key), catalog.record(key).name
        yield Suggestion(key[1], "record", detail, text=text, key=key, name=name)
    if has_more:
        yield _MORE


def _likeliest_records(cursor: Cursor, kinds: Sequence[str]) -> tuple[list[Key], bool]:
    """The records to suggest, and whether there are more. Each costs time on every keystroke.

    The project's come first, and those of the wrong nation or year last.
    """
    catalog, user = cursor.document.catalog, cursor.record
    found = [one for one in catalog.names.all(kinds) if not _is_itself(one, user, catalog)]
    typed, has_more = cursor.token.span.text.lower().strip("?"), len(found) > _MAX_RECORDS
    if has_more:
        found = [d for d in found if typed in f"{d.id} {display_name(d.declaration).lower()}"]
    found.sort(key=lambda one: (not one.id.startswith(typed), -one.layer.rank, one.id))
    keys = [one.key for one in found[:_MAX_RECORDS]]
    if cursor.context.part == "value" and user and (unit := cursor.document.unit(user)):

        def is_unavailable(key: Key) -> bool:
            part = unit_of(catalog, key)
            return not (part and catalog.game.design.is_available_to(part, unit, catalog))

        keys.sort(key=is_unavailable)
    return keys, has_more


def _is_itself(one: Declared, user: Declared | None, catalog: Catalog) -> bool:
    """Whether it is the record being written, which can name itself only to amend a lower one."""
    return one is user and not catalog.names.find(one.key, below=one.layer)


def _detail(_scope: Scope, catalog: Catalog, key: Key) -> str:
    """A record in a few words."""
    if not (unit := unit_of(catalog, key)):
        return ""
    if not unit.cost:
        return " · ".join(filter(None, [unit.name, summary(catalog, unit)]))
    # Its card would say more, but takes far longer to make.
    service = " ".join([", ".join(unit.nations), str(unit.first_year or "")]).strip()
    return " · ".join(filter(None, [unit.name, f"{catalog.game.points} {unit.cost}", service]))
