"""Creates projects, and records: blank ones, variants and copies."""

import json
import os
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from textwrap import wrap
from typing import NamedTuple

from gkdsl.editing import field_changes
from gkdsl.games import GAMES
from gkdsl.model.card import picture_format
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList
from gkdsl.model.record import Record
from gkdsl.model.shape import Key, Kind, ListShape, ReferenceShape
from gkdsl.model.span import Source
from gkdsl.resolve.ids import id_from
from gkdsl.schema.source_text import placeholder
from gkdsl.schema.validation import missing
from gkdsl.syntax import edits, writer
from gkdsl.syntax.replacements import Replacement, apply_replacements
from gkdsl.workspace import picture_formats, safe_writes, settings
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.files import real_path
from gkdsl.workspace.sources import digest
from gkdsl.workspace.workspace import Workspace

# These fields are true of one printed card only.
_PRINTED_CARD_FIELDS = ("origin", "source", "erratum")
_STARTER = Path(__file__).with_name("starter")
_COMMENT_WIDTH = 86
_SAMPLES = "cards/my_units.gk"


class NewRecord(NamedTuple):
    """A record that has been created, but not yet saved."""

    key: Key
    contents: dict[Path, str | bytes]  # of the files to save
    left_out: list[str]  # the fields that a copy does not have
    note: str = ""  # what was suggested for it


def blank_fields(kind: Kind, given: Iterable[str] = ()) -> dict[str, str]:
    required = {group[0] for group in missing(kind, tuple(given))}
    return {name: placeholder(shape) for name, shape in kind.fields.items() if name in required}


def create_blank(workspace: Workspace, catalog: Catalog, kind: str, name: str) -> NewRecord:
    """A new record with a `?` for each figure that it needs."""
    id_ = unused_id(catalog, kind, name)
    fields = {field: [value] for field, value in blank_fields(catalog.kind(kind)).items()}
    text = writer.declaration(kind, id_, name, None, fields)
    path, new_text = file_with_record(workspace, catalog, kind, text)
    return NewRecord((kind, id_), {path: new_text}, [])


def create_from_real_figures(
    workspace: Workspace,
    catalog: Catalog,
    kind: Kind,
    name: str,
    given: dict[str, list[str]],
    unlisted: dict[str, Key],
) -> NewRecord:
    """A new record, with any parts of its own, from the source of its kind's `real_figures`.

    `unlisted` has the kind and the name of a record to make for a field, such as a new nation.
    """
    id_, parts = unused_id(catalog, kind.name, name), []

    def add_part(of: str, part_name: str, fields: dict[str, list[str]]) -> str:
        part_id = unused_id(catalog, of, f"{id_} {of}")
        parts.append(writer.declaration(of, part_id, part_name, None, fields))
        return part_id

    for field, (of, its_name) in unlisted.items():
        given = given | {field: [its_id := unused_id(catalog, of, its_name)]}
        parts.append(writer.declaration(of, its_id, its_name, None, {}))
    added, note, lacks = catalog.game.design.from_real_figures(kind, given, add_part, catalog)
    known = given | added
    known |= {field: [value] for field, value in blank_fields(kind, known).items()}
    fields = {field: known[field] for field in kind.fields if field in known}
    comment = "".join(f"# {line}\n" for line in wrap(note, _COMMENT_WIDTH))
    text = comment + writer.declaration(kind.name, id_, name, None, fields)
    path, new_text = file_with_record(workspace, catalog, kind.name, *parts, text)
    return NewRecord((kind.name, id_), {path: new_text}, [], f"{note} {lacks}".strip())


def create_variant(workspace: Workspace, catalog: Catalog, parent: Record, name: str) -> NewRecord:
    kind, id_ = parent.kind.name, unused_id(catalog, parent.kind.name, name)
    new = NewRecord((kind, id_), {}, [])
    with workspace.temporary_edits():
        _add_record(workspace, catalog, new, writer.declaration(kind, id_, name, parent.id, {}))
        _copy_owned_records(workspace, catalog.game.id, new)
    return new


def create_amendment(workspace: Workspace, catalog: Catalog, original: Record) -> NewRecord:
    """The project's own version of a record, which all that use the original then have."""
    new, (kind, id_) = NewRecord(original.key, {}, []), original.key
    if not catalog.is_own(original.key):
        with workspace.temporary_edits():
            _add_record(workspace, catalog, new, f"{kind} {id_} extends {id_} {{}}\n")
    return new


def create_copy(workspace: Workspace, catalog: Catalog, original: Record, name: str) -> NewRecord:
    """An independent copy: later changes to the original do not reach it."""
    with workspace.temporary_edits():
        return _copy(workspace, catalog, original, name, name)


def _copy(
    workspace: Workspace, catalog: Catalog, original: Record, name: str, id_words: str
) -> NewRecord:
    kind, game = original.kind, catalog.game.id
    new = NewRecord((kind.name, unused_id(catalog, kind.name, id_words)), {}, [])
    picture = None
    with DiagnosticList().catching():
        picture = workspace.pictures.path_of(original)
    if original.layer.is_project and not original.amended:
        text = _copy_of_text(original, new.key[1], name)
    else:
        text = _copy_of_values(catalog, original, new, name)
    file = _add_record(workspace, catalog, new, text)
    for field in kind.fields:
        if kind.fields[field].sheet.names_it and field in original:
            new.left_out.append(field)
            _set_field(workspace, game, new, field, [])
        elif field in kind.pictures and picture:
            place = _copy_picture(workspace, picture, original, new)
            relative = Path(os.path.relpath(real_path(place), real_path(file).parent)).as_posix()
            if field in workspace.catalog(game).record(new.key).given:
                _set_field(workspace, game, new, field, [writer.text(relative)])
    _copy_owned_records(workspace, game, new)
    return new


def _copy_of_text(original: Record, id_: str, name: str) -> str:
    """The source with its comments. It keeps its parent, on which its price may depend."""
    own = field_changes.parse_record(edits.record_text(original))
    changes = [Replacement(own.id.span, id_), *edits.set_name(own, name)]
    return apply_replacements(own.span.source, changes)


def _copy_of_values(catalog: Catalog, original: Record, new: NewRecord, name: str) -> str:
    """Source that states every value. A copy of a published card is priced as a house design."""
    is_published = original.text("origin") == "published"
    printed_only = {*_PRINTED_CARD_FIELDS, catalog.game.printed_field} if is_published else set()
    fields = {}
    for field, shape in original.kind.fields.items():
        if values := field_changes.field_source(catalog, original, field):
            links_to_printed_card = not shape.inherited and isinstance(shape, ReferenceShape)
            if field in printed_only or links_to_printed_card:
                new.left_out.append(field)
            else:
                fields[field] = values
    return writer.declaration(original.kind.name, new.key[1], name, None, fields)


def _copy_picture(workspace: Workspace, picture: Path, original: Record, new: NewRecord) -> Path:
    """The path of the copy's picture. A pack's is copied into the project, unless inherited."""
    owner = original.set_by(original.kind.pictures[0])
    is_inherited = original.layer.is_project and not original.amended
    if is_inherited or (owner and owner.layer.is_project):
        return picture
    content = picture_formats.strip_metadata(workspace.files.read(picture))
    place = workspace.project.settings.folder / picture_name(new.key[1], content)
    new.contents[place] = content
    return place


def picture_name(id_: str, content: bytes) -> str:
    """A picture's path in the project. It has a checksum, so it never replaces another."""
    return f"pictures/{id_}-{digest(content).hex()[:8]}.{picture_format(content)}"


def _copy_owned_records(workspace: Workspace, game: str, new: NewRecord) -> None:
    """Copies the records that it owns, so that editing them does not change the original."""
    catalog = workspace.catalog(game)
    record = catalog.record(new.key)
    if not (field := catalog.game.owned_records.get(new.key[0])):
        return
    shape, ids = record.kind.fields[field], []
    assert isinstance(shape, ListShape) and shape.reference
    for entry in record.entries(field):
        if entry["id"]:
            catalog = workspace.catalog(game)
            owned = catalog.record((shape.reference.kinds[0], entry["id"]))
            owned_copy = _copy(workspace, catalog, owned, owned.name, f"{record.id} {owned.id}")
            new.contents.update(owned_copy.contents)
            ids.append(owned_copy.key[1])
    _set_field(workspace, game, new, field, ids)


def _add_record(workspace: Workspace, catalog: Catalog, new: NewRecord, text: str) -> Path:
    path, new_text = file_with_record(workspace, catalog, new.key[0], text)
    workspace.edit(path, new_text)
    new.contents[path] = new_text
    return path


def _set_field(
    workspace: Workspace, game: str, new: NewRecord, name: str, texts: list[str]
) -> None:
    catalog = workspace.catalog(game)
    replacements = field_changes.change_field(catalog, catalog.record(new.key), name, texts)
    new.contents.update(workspace.apply(replacements))


def unused_id(catalog: Catalog, kind: str, name: str) -> str:
    stem, taken = id_from(name, kind), catalog.reserved_words()
    ids = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(id_ for id_ in ids if not catalog.names.named(id_) and id_ not in taken)


def file_with_record(
    workspace: Workspace, catalog: Catalog, kind: str, *records: str
) -> tuple[Path, str]:
    """The file that a new record goes in, after any parts of its own, and that file's new text."""
    game = catalog.game.id
    for path in _candidate_files(workspace, game, catalog.kind(kind).plural):
        file = workspace.source(path)
        if file is None and not workspace.files.is_file(path):
            text = "\n".join(records)
            return path, text if game == GAMES[0] else f"game {game}\n\n{text}"
        if file and file.layer.is_project and file.tree and not file.tree.mistakes:
            source = file.tree.source
            if file.game == game and not any(p.code == "bad-game" for p in file.problems):
                for record in records:
                    text = apply_replacements(source, edits.add_record(source, record))
                    source = Source(source.name, text)
                return file.path, source.text
    message = f"Only one file is open, and a record for {catalog.game.title} cannot go in it."
    hint = "Fix any mistake in it, or open its whole folder."
    raise DiagnosticError("unwritable", message, hint=hint)


def sources_folder(workspace: Workspace) -> Path:
    """The folder for new sources, or the file if only one file is open."""
    top = workspace.project.paths[0]
    return top / "cards" if workspace.files.is_folder(top / "cards") else top


def _candidate_files(workspace: Workspace, game: str, plural: str) -> Iterator[Path]:
    if workspace.files.is_file(folder := sources_folder(workspace)):
        yield folder
        return
    folder = folder if game == GAMES[0] else folder / game
    yield folder / f"{plural}.gk"
    yield from (folder / f"{plural}_{number}.gk" for number in count(2))


def create_project(folder: Path, name: str, with_samples: bool = True) -> list[Path]:
    names = [settings.NAME, _SAMPLES] if with_samples else [settings.NAME]
    if taken := [folder / file for file in names if os.path.lexists(folder / file)]:
        message = "There is already a project here, so nothing is written."
        raise DiagnosticError("file-exists", message, str(taken[0]), "Choose another folder.")
    name = "".join(c if c.isprintable() else " " for c in name)[:100].strip() or "My project"
    quoted = json.dumps(name, ensure_ascii=False)
    texts = {file: (_STARTER / file).read_text(encoding="utf-8") for file in names}
    contents = {file: text.replace('"My project"', quoted).encode() for file, text in texts.items()}
    return safe_writes.write(contents, folder)
