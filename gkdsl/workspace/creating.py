"""New records, from nothing, as copies or as variants, and the file that each goes in."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from gkdsl.games import GAMES
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.record import Record
from gkdsl.model.shape import Key, Kind
from gkdsl.resolve.ids import id_from
from gkdsl.schema.as_source import placeholder
from gkdsl.syntax import writer
from gkdsl.syntax.edits import add_record
from gkdsl.syntax.replacing import applied
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.changing import written
from gkdsl.workspace.workspace import Workspace


def _free_id(catalog: Catalog, kind: str, name: str) -> str:
    stem, taken = id_from(name, kind), catalog.spellings()
    ids = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(id_ for id_ in ids if not catalog.names.named(id_) and id_ not in taken)


def blank_fields(kind: Kind) -> dict[str, str]:
    needed = {*kind.required, *(group[0] for group in kind.alternatives)}
    return {name: placeholder(shape) for name, shape in kind.fields.items() if name in needed}


def blank(catalog: Catalog, kind: str, name: str) -> tuple[Key, str]:
    """With a `?` for each figure that it needs."""
    id_ = _free_id(catalog, kind, name)
    fields = {field: [value] for field, value in blank_fields(catalog.kind(kind)).items()}
    return (kind, id_), writer.declaration(kind, id_, name, None, fields)


def variant(catalog: Catalog, parent: Record, name: str) -> tuple[Key, str]:
    kind = parent.kind.name
    id_ = _free_id(catalog, kind, name)
    return (kind, id_), writer.declaration(kind, id_, name, parent.id, {})


def copy(catalog: Catalog, original: Record, name: str) -> tuple[Key, str]:
    """All that a variant would inherit, written out. A pack's picture stays with the pack."""
    kind, fields = original.kind, {}
    for field, shape in kind.fields.items():
        setter = original.set_by(field)
        is_out_of_reach = field in kind.pictures and not (setter and setter.layer.is_project)
        if (
            shape.inherited
            and not is_out_of_reach
            and (values := written(catalog, original, field))
        ):
            fields[field] = values
    id_ = _free_id(catalog, kind.name, name)
    return (kind.name, id_), writer.declaration(kind.name, id_, name, None, fields)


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
                return {file.path: applied(file.tree.source, add_record(file.tree.source, text))}
    message = f"Only one file is open, and a record for {catalog.game.title} cannot go in it."
    raise Refusal("unwritable", message, hint="Mend any mistake in it, or open its whole folder.")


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
