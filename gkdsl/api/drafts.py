"""Drafts: records that exist only in memory, such as variants.

A draft is source text, which the compiler reads like any other. It is declared in the project only
while a question is asked about it. The memo then forgets what depended on it, and keeps the rest.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from gkdsl.api import values
from gkdsl.games import GAMES
from gkdsl.model import limits
from gkdsl.model.declaration import Entry
from gkdsl.model.diagnostic import AlreadyReported, DiagnosticError, Reporter
from gkdsl.model.record import Layer, Record
from gkdsl.model.shape import Key, Kind, ListShape
from gkdsl.model.span import Source
from gkdsl.model.wording import a, american, quoted
from gkdsl.resolve.declarations import Declared
from gkdsl.resolve.ids import check_id, id_from
from gkdsl.resolve.list_edits import VERBS
from gkdsl.resolve.records import references
from gkdsl.schema.shapes import ANY_SHAPE
from gkdsl.syntax import writer
from gkdsl.syntax.parser import parse
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.sources import parse_source
from gkdsl.workspace.workspace import Workspace

# Past this many edits of one list, a variant of a variant gives the whole list instead.
_MAX_EDITS = 8
_LONGEST_SUMMARY = 40
# A search repeats its lines, and the parser shares a line only while something still holds it.
_RECENT_ENTRIES: deque[Entry] = deque(maxlen=256)


class Line(NamedTuple):
    verb: str  # empty if it sets the field
    field: str
    values: Sequence[str]
    parts: Sequence["Draft"]  # the drafts that it names

    @property
    def label(self) -> str:
        return f"{self.verb} {self.field}".lstrip()


class Origin(NamedTuple):
    """What a new draft starts from."""

    kind: Kind
    parent: str | None = None
    parts: Sequence["Draft"] = ()  # the parent, if that is a draft
    lines: Sequence[Line] = ()
    # What its id and its name are made from, unless they are given.
    id: str = ""
    name: str = ""


class Draft:
    """A record's text, parsed. Its `origin` has its own lines too, for a variant to start from."""

    __slots__ = ("declared", "game", "origin", "parts", "text")

    def __init__(self, game: str, origin: Origin, text: str, declared: Declared) -> None:
        self.game, self.origin, self.text, self.declared = game, origin, text, declared
        named = (part for line in origin.lines for part in line.parts)
        self.parts: list[Draft] = with_parts([*origin.parts, *named])


# The record that a program's value stands for, if it is a unit, and any draft that declares it.
Identify = Callable[[object], tuple[Key, Draft | None] | None]


def with_parts(drafts: Iterable[Draft]) -> list[Draft]:
    """Each draft once, after those that it needs."""
    found: dict[tuple[str, Key], Draft] = {}
    for draft in (one for top in drafts for one in (*top.parts, top)):
        kind, id_ = key = draft.declared.key
        if found.setdefault((draft.game, key), draft).text != draft.text:
            message = f"The {kind} `{id_}` is declared twice."
            at = draft.declared.declaration.id.span
            raise DiagnosticError("duplicate-id", message, at, "Give one of them another id.")
    return list(found.values())


@contextmanager
def declaring(workspace: Workspace, drafts: Iterable[Draft]) -> Iterator[None]:
    """Makes the drafts, and those that they need, records of their project for a while."""
    declared = [(workspace.catalog(d.game), [d.declared]) for d in with_parts(drafts)]
    for catalog, one in declared:
        catalog.problems.forget(catalog.names.replace((), one))
    try:
        yield
    finally:
        for catalog, one in declared:
            catalog.problems.forget(catalog.names.replace(one, ()))


def origin_of_variant(catalog: Catalog, record: Record, draft: Draft | None) -> Origin:
    """A variant of a draft takes over its lines, so that a search can run for any generations."""
    kind = record.kind
    # A variant's price follows its parent's printed one, so that parent has to stay.
    if draft is None or catalog.game.printed_field in record.given:
        return Origin(kind, record.id, [draft] if draft else (), (), record.id, record.name)
    lines = [line for line in draft.origin.lines if kind.fields[line.field].inherited]
    for field in dict.fromkeys(line.field for line in lines if line.verb):
        if sum(line.field == field for line in lines) > _MAX_EDITS:
            write = values.ValueWriter(field, catalog.names, lambda _: None)
            entries = write.field(record.values[field], kind.fields[field])
            used = set(references(record))
            parts = [part for part in draft.parts if part.declared.key in used]
            lines = [line for line in lines if line.field != field]
            lines.append(Line("", field, entries, parts))
    return draft.origin._replace(lines=lines)


def make_draft(
    workspace: Workspace,
    catalog: Catalog,
    origin: Origin,
    given: Mapping[str, object],
    identify: Identify,
    problems: Reporter,
) -> Draft:
    """Writes and parses a record. `given` has its fields, its edits, and any `id` and `name`."""
    kind, changes = origin.kind, dict(given)
    id_, name = (_header_text(changes, key) for key in ("id", "name"))
    new = [line for pair in changes.items() for line in _lines(catalog, kind, *pair, identify)]
    fields = [line.field for line in new if not line.verb and line.field in kind.fields]
    replaced = {one for field in fields for one in (field, *kind.fields[field].replaces)}
    lines = [*(line for line in origin.lines if line.field not in replaced), *new]
    body = "".join(f"{writer.field(line.label, line.values)}\n" for line in lines)

    # Its own variants are called after the id and the name that it is given.
    stem = id_ or origin.id or id_from(name or kind.name)
    called = name or origin.name or stem
    if origin.id and name is None:
        name = _name(called, lines)
    origin = origin._replace(id=stem, name=called)
    if id_ is None:
        id_ = _unused_id(catalog, origin, f"{name} {origin.parent} {body}")
    elif not values.is_word(id_):
        hint = f"Try `{id_from(id_)}`. The name can still be anything."
        raise DiagnosticError("bad-id", f"{quoted(id_)} is not an id.", "id", hint)
    words = kind.name, id_, None if name is None else values.text(name)
    header = " ".join(filter(None, [*words, origin.parent and f"extends {origin.parent}"]))
    text = f"{header} {{\n{body}}}\n"
    declared = _parse(workspace, catalog, id_, text, len(lines), problems)
    return Draft(catalog.game.id, origin._replace(lines=lines), text, declared)


def _header_text(changes: dict[str, object], key: str) -> str | None:
    value = changes.pop(key, None)
    if value is None or isinstance(value, str):
        return value
    raise DiagnosticError("bad-value", f"`{key}` takes a string.", key)


def _lines(
    catalog: Catalog, kind: Kind, label: str, value: object, identify: Identify
) -> list[Line]:
    """The lines for one of a program's arguments, such as `armor` or `add_weapons`."""
    if not values.is_word(label):
        message = f"{a(kind.name).capitalize()} has no field {quoted(str(label))}."
        raise DiagnosticError("unknown-field", message)
    verb, _, field = (label := american(label.lower())).partition("_")
    if label in kind.fields or verb not in VERBS or not values.is_word(field):
        verb, field = "", label
    parts: list[Draft] = []

    def key_of(value: object) -> Key | None:
        key, draft = identify(value) or (None, None)
        parts.extend([draft] if draft else [])
        return key

    write, shape = values.ValueWriter(label, catalog.names, key_of), kind.fields.get(field)
    if shape is None:
        shown = value if isinstance(value, (int, str)) else None
        # The compiler rejects it, and says what it may have meant.
        return [Line(verb, field, [write.value(shown, ANY_SHAPE)], ())]
    if not verb:
        return [Line(verb, field, write.field(value, shape), parts)]
    entry = shape.entry if isinstance(shape, ListShape) else ANY_SHAPE
    if verb == "change":
        changes = (write.change(one, entry) for one in values.as_entries(value))
        return [Line(verb, field, [change], parts) for change in changes]
    entries = [write.value(one, entry) for one in values.as_entries(value)]
    return [Line(verb, field, entries, parts)] if entries else []


def _name(parent: str, lines: Sequence[Line]) -> str:
    """Such as `Tank (armor 14)`, if its changes are few and short."""
    summary = ", ".join(f"{line.label} {', '.join(line.values)}" for line in lines)
    if not 0 < len(summary) <= _LONGEST_SUMMARY or '"' in summary or "(" in summary:
        summary = "variant"
    return f"{parent[: limits.NAME_LENGTH - _LONGEST_SUMMARY - 3]} ({summary})"


def _unused_id(catalog: Catalog, origin: Origin, content: str) -> str:
    """An id that follows from the content, so that it is the same in every run."""
    while True:
        content = sha256(content.encode(errors="replace")).hexdigest()
        id_ = f"{origin.id[: limits.ID_LENGTH - 9]}_{content[:8]}"
        if not catalog.names.named(id_):
            return id_


def _parse(
    workspace: Workspace, catalog: Catalog, id_: str, text: str, lines: int, problems: Reporter
) -> Declared:
    project, game = workspace.project, catalog.game.id
    layer = Layer(len(project.packs) + 1, project.settings.folder)
    content = (_game_line(game) + text).encode(errors="surrogatepass")
    file = parse_source(Path(f"<{id_}>"), layer, content)
    problems.extend(file.problems)
    if any(one.severity == "error" for one in file.problems):
        raise AlreadyReported
    declared, *others = file.declared[game]
    at = declared.declaration.id.span
    if others or len(declared.declaration.lines) != lines:
        raise DiagnosticError("syntax", "A cell holds more than the value of its own field.", at)
    check_id(id_, at)
    _RECENT_ENTRIES.extend(line.entry for line in declared.declaration.lines)
    if declared.key in catalog.names:
        message = f"There is already {a(declared.kind)} called `{id_}`."
        raise DiagnosticError("duplicate-id", message, at, "Give this one another id.")
    return declared


def _game_line(game: str) -> str:
    return "" if game == GAMES[0] else f"game {game}\n\n"


def formatted(game: str, records: Iterable[str]) -> str:
    """Some records' texts as one tidy file."""
    from gkdsl.syntax.formatter import format_tree

    return format_tree(parse(Source("", _game_line(game) + "\n".join(records))))
