"""New projects, and new records: from nothing, as copies or as variants."""

import json
import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from gkdsl.editing import field_changes
from gkdsl.editing.trials import Trial
from gkdsl.games import GAMES
from gkdsl.model.card import picture_format
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList
from gkdsl.model.record import Record
from gkdsl.model.shape import Key, Kind, ListShape, ReferenceShape
from gkdsl.resolve.ids import id_from
from gkdsl.schema.source_text import placeholder
from gkdsl.syntax import edits, writer
from gkdsl.syntax.replacements import Replacement, applied
from gkdsl.workspace import output, picture_metadata, settings
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.files import real
from gkdsl.workspace.sources import digest
from gkdsl.workspace.workspace import Workspace

# These speak of one printed card.
_CLAIMS = ("origin", "source", "erratum")
_STARTER = Path(__file__).with_name("starter")
_SAMPLES = "cards/my_units.gk"


class Created(NamedTuple):
    key: Key
    contents: dict[Path, str | bytes]  # of the files to save
    left_out: list[str]  # the fields that a copy does not have


def blank_fields(kind: Kind) -> dict[str, str]:
    needed = {*kind.required, *(group[0] for group in kind.alternatives)}
    return {name: placeholder(shape) for name, shape in kind.fields.items() if name in needed}


def blank(workspace: Workspace, catalog: Catalog, kind: str, name: str) -> Created:
    """With a `?` for each figure that it needs."""
    id_ = free_id(catalog, kind, name)
    fields = {field: [value] for field, value in blank_fields(catalog.kind(kind)).items()}
    text = writer.declaration(kind, id_, name, None, fields)
    return Created((kind, id_), {**with_record(workspace, catalog, kind, text)}, [])


def variant(workspace: Workspace, catalog: Catalog, parent: Record, name: str) -> Created:
    kind, id_ = parent.kind.name, free_id(catalog, parent.kind.name, name)
    made = Created((kind, id_), {}, [])
    with workspace.trying_edits():
        _add(workspace, catalog, made, writer.declaration(kind, id_, name, parent.id, {}))
        _copy_owned_records(workspace, catalog.game.id, made)
    return made


def copy(workspace: Workspace, catalog: Catalog, original: Record, name: str) -> Created:
    """It does not follow the original, and shares nothing that would change with it."""
    with workspace.trying_edits():
        return _copy(workspace, catalog, original, name, name)


def _copy(
    workspace: Workspace, catalog: Catalog, original: Record, name: str, id_words: str
) -> Created:
    kind, game = original.kind, catalog.game.id
    made = Created((kind.name, free_id(catalog, kind.name, id_words)), {}, [])
    picture = None
    with DiagnosticList().catching():
        picture = workspace.pictures.of(original)
    if original.layer.is_project and not original.amended:
        text = _as_written(catalog, original, made.key[1], name)
    else:
        text = _written_out(catalog, original, made, name)
    file = _add(workspace, catalog, made, text)
    for field in kind.fields:
        if kind.fields[field].sheet.names_it and field in original:
            made.left_out.append(field)
            _change(workspace, game, made, field, [])
        elif field in kind.pictures and picture:
            place = _own_picture(workspace, picture, original, made)
            relative = Path(os.path.relpath(real(place), real(file).parent)).as_posix()
            if field in workspace.catalog(game).record(made.key).given:
                _change(workspace, game, made, field, [writer.text(relative)])
    _copy_owned_records(workspace, game, made)
    return made


def _as_written(catalog: Catalog, original: Record, id_: str, name: str) -> str:
    """With its comments, and as a variant of the same parent, on which its price may rest."""
    own = Trial.of(catalog, original).declaration
    return applied(own.span.source, [Replacement(own.id.span, id_), *edits.set_name(own, name)])


def _written_out(catalog: Catalog, original: Record, made: Created, name: str) -> str:
    """A copy of a published card is a house design, and is priced as one."""
    is_published = original.text("origin") == "published"
    claims = {*_CLAIMS, catalog.game.printed_field} if is_published else set()
    fields = {}
    for field, shape in original.kind.fields.items():
        if values := field_changes.written(catalog, original, field):
            # Such a reference ties a record to the printed card that it stands for.
            is_a_tie = not shape.inherited and isinstance(shape, ReferenceShape)
            if field in claims or is_a_tie:
                made.left_out.append(field)
            else:
                fields[field] = values
    return writer.declaration(original.kind.name, made.key[1], name, None, fields)


def _own_picture(workspace: Workspace, picture: Path, original: Record, made: Created) -> Path:
    """One from a pack is copied into the project, unless the copy inherits it."""
    owner = original.set_by(original.kind.pictures[0])
    is_inherited = original.layer.is_project and not original.amended
    if is_inherited or (owner and owner.layer.is_project):
        return picture
    content = picture_metadata.stripped(workspace.files.read(picture))
    place = workspace.project.settings.folder / picture_name(made.key[1], content)
    made.contents[place] = content
    return place


def picture_name(id_: str, content: bytes) -> str:
    """From the project's folder. It is named for its content, so it never takes another's place."""
    return f"pictures/{id_}-{digest(content).hex()[:8]}.{picture_format(content)}"


def _copy_owned_records(workspace: Workspace, game: str, made: Created) -> None:
    """Or else what is written into the new record's would change the old one too."""
    catalog = workspace.catalog(game)
    record = catalog.record(made.key)
    if not (field := catalog.game.owned_records.get(made.key[0])):
        return
    shape, ids = record.kind.fields[field], []
    assert isinstance(shape, ListShape) and shape.reference
    for entry in record.entries(field):
        if entry["id"]:
            catalog = workspace.catalog(game)
            owned = catalog.record((shape.reference.kinds[0], entry["id"]))
            inner = _copy(workspace, catalog, owned, owned.name, f"{record.id} {owned.id}")
            made.contents.update(inner.contents)
            ids.append(inner.key[1])
    _change(workspace, game, made, field, ids)


def _add(workspace: Workspace, catalog: Catalog, made: Created, text: str) -> Path:
    ((path, whole),) = with_record(workspace, catalog, made.key[0], text).items()
    workspace.edit(path, whole)
    made.contents[path] = whole
    return path


def _change(workspace: Workspace, game: str, made: Created, field: str, values: list[str]) -> None:
    catalog = workspace.catalog(game)
    found = field_changes.change(catalog, catalog.record(made.key), field, values)
    made.contents.update(workspace.apply(found))


def free_id(catalog: Catalog, kind: str, name: str) -> str:
    stem, taken = id_from(name, kind), catalog.spellings()
    ids = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(id_ for id_ in ids if not catalog.names.named(id_) and id_ not in taken)


def with_record(workspace: Workspace, catalog: Catalog, kind: str, text: str) -> dict[Path, str]:
    """The file for a new record, and that file's new text."""
    game = catalog.game.id
    for path in _places(workspace, game, catalog.kind(kind).plural):
        file = workspace.source(path)
        if file is None and not workspace.files.is_file(path):
            return {path: f"game {game}\n\n" * (game != GAMES[0]) + text}
        if file and file.layer.is_project and file.tree and not file.tree.mistakes:
            first = file.tree.declarations[:1]
            if game == next((d.id.text for d in first if d.kind.text == "game"), GAMES[0]):
                return {
                    file.path: applied(file.tree.source, edits.add_record(file.tree.source, text))
                }
    message = f"Only one file is open, and a record for {catalog.game.title} cannot go in it."
    raise DiagnosticError(
        "unwritable", message, hint="Fix any mistake in it, or open its whole folder."
    )


def home(workspace: Workspace) -> Path:
    """The folder for new sources. It is a file if only that is open."""
    top = workspace.project.paths[0]
    return top / "cards" if workspace.files.is_folder(top / "cards") else top


def _places(workspace: Workspace, game: str, plural: str) -> Iterator[Path]:
    if workspace.files.is_file(folder := home(workspace)):
        yield folder
        return
    folder = folder if game == GAMES[0] else folder / game
    yield folder / f"{plural}.gk"
    yield from (folder / f"{plural}_{number}.gk" for number in count(2))


def start(folder: Path, name: str, with_samples: bool = True) -> list[Path]:
    names = [settings.NAME, _SAMPLES] if with_samples else [settings.NAME]
    if taken := [folder / file for file in names if os.path.lexists(folder / file)]:
        message = "There is a project here already, so nothing is written."
        raise DiagnosticError("file-exists", message, str(taken[0]), "Choose another folder.")
    name = "".join(c if c.isprintable() else " " for c in name)[:100].strip() or "My project"
    made = {
        file: (_STARTER / file)
        .read_text(encoding="utf-8")
        .replace('"My project"', json.dumps(name, ensure_ascii=False))
        .encode()
        for file in names
    }
    return output.write(made, folder)
