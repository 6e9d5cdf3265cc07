"""A project that is open in the studio: its workspace, and the changes that can be undone."""

import os
from collections.abc import Hashable, Mapping, Sequence, Set
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from gkdsl.editing.history import Edit, History
from gkdsl.games import GAMES
from gkdsl.games.interface import Game
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.events import ListChange
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit
from gkdsl.pipeline import open_workspace
from gkdsl.studio.card_images import CardRenderer
from gkdsl.studio.http import Request, Upload, address
from gkdsl.workspace import files
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.workspace import find_unit


def full_id(catalog: Catalog, key: tuple[str, str]) -> str:
    return ":".join([catalog.game.id, *key])


def design_page(catalog: Catalog, key: tuple[str, str]) -> str:
    return address("/design", record=full_id(catalog, key))


def etag_of(*shown: object) -> str:
    """A short hash, which a form sends back to say what its user was looking at."""
    return sha256(repr(shown).encode()).hexdigest()[:12]


def new_version() -> str:
    """A random tag, by which an open page knows that it is out of date."""
    return os.urandom(6).hex()


class Session:
    def __init__(self, path: Path, in_a_browser: bool = False) -> None:
        self.in_a_browser = in_a_browser  # with no server, and no folder that its user can see
        self.path, self.workspace = path, open_workspace([path])
        self.history, self.card_renderer = History(), CardRenderer()
        self.version = new_version()
        # `side_effects.py` keeps these: every problem that a change has caused, and, for the page
        # being rendered, the first few that it does not show itself, with their total.
        self.caused_problems: set[tuple[str, ...]] = set()
        self.banner_problems: tuple[Sequence[object], int] = (), 0
        self.uploads: dict[str, Sequence[Upload]] = {}  # waiting to be imported, by their etag

    @property
    def folder(self) -> Path:
        return self.workspace.project.settings.folder

    @property
    def has_project(self) -> bool:
        has_files = self.workspace.project.settings.file or self.workspace.own_sources
        return bool(has_files) and self.path.exists()

    @property
    def title(self) -> str:
        name = self.workspace.project.settings.name
        return (name or files.real_path(self.path).name) if self.has_project else ""

    def name_of(self, path: Path) -> str:
        """A file's path from the project's folder."""
        try:
            return Path(os.path.relpath(path, self.folder)).as_posix()
        except ValueError:  # on Windows, it is on another drive
            return path.as_posix()

    def reload(self) -> None:
        self.workspace.reload()
        self.version = new_version()

    def files_changed(self, changed: Set[Path]) -> None:
        """Reloads after a change on disk, unless the studio made that change itself."""
        written = self.history.written
        with suppress(DiagnosticError):
            if changed and all(
                p in written and files.read_if_present(p) == written.pop(p) for p in changed
            ):
                return
        self.reload()

    @property
    def games(self) -> list[Game]:
        return [self.workspace.catalog(game).game for game in GAMES]

    @property
    def default_game(self) -> str:
        return self.workspace.catalogs_or_default[0].game.id

    def catalog(self, request: Request, default: str = GAMES[0]) -> Catalog:
        """The catalog of the game that the request names."""
        choices = sorted(GAMES, key=lambda game: game != default)
        return self.workspace.catalog(request.one_of("game", choices))

    def unit(self, request: Request, name: str = "record") -> tuple[Catalog, Unit]:
        """The record that a field of the request names."""
        game = request.get(name).partition(":")[0]
        try:
            return find_unit(self.workspace, request.get(name), game if game in GAMES else None)
        except DiagnosticError as error:
            hint = "It may have been renamed or deleted."
            raise DiagnosticError(*error.diagnostic[:2], hint=hint) from None

    def own_unit(self, request: Request) -> tuple[Catalog, Unit]:
        catalog, unit = self.unit(request)
        if not unit.record.layer.is_project:
            message = f"{unit.name} does not belong to this project, so it cannot be changed."
            raise DiagnosticError("unwritable", message, hint="Make a variant or a copy of it.")
        return catalog, unit

    def save(
        self,
        label: str,
        contents: Mapping[Path, str | bytes | None],
        places: tuple[str, str],
        undo_group: Hashable = None,
        change: ListChange | None = None,
        being_typed: Path | Record | None = None,
    ) -> None:
        """Writes files, as one step to undo. The arguments are those of an `Edit`."""
        if not self.has_project:
            raise DiagnosticError(
                "no-sources", "There is no project to save this in.", hint="Start one."
            )
        edit = Edit(label, contents, places, undo_group, change, being_typed)
        if self.history.save_edit(self.workspace, edit):
            self.reload()
