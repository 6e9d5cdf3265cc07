"""A project that is open in the studio: its workspace, and the changes that can be undone."""

import os
from collections.abc import Hashable, Mapping, Sequence, Set
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from gkdsl.editing.history import History, PlannedEdit
from gkdsl.editing.old_pictures import replaced_pictures
from gkdsl.games import GAMES
from gkdsl.games.interface import Game
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError, Problems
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
        self.banner_problems: tuple[Sequence[Diagnostic], int] = (), 0
        self.uploads: dict[str, Sequence[Upload]] = {}  # waiting to be imported, by their etag
        self.playtests: dict[str, object] = {}  # of this version of the project, by their choices
        self._new_ids: dict[str, str] = {}  # by the old, which the browser's history still has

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

    @property
    def editable_files(self) -> dict[str, Path]:
        """The project's own files of text, by name. A request can name no other."""
        project = self.workspace.project
        layers = {**project.sources, **project.tables}
        own = [path for path, layer in layers.items() if layer.is_project]
        return {self.name_of(path): path for path in filter(None, [project.settings.file, *own])}

    def problems(self) -> Problems:
        """The project's problems. Having no project is not one: the library works without it."""
        problems = Problems()
        if self.has_project:
            self.workspace.check(problems)
        return problems

    def link_to(self, problem: Diagnostic) -> tuple[str, str]:
        """The page on which a problem can be fixed, if any, and a label for the link."""
        if isinstance(at := problem.at, str):
            return "", at
        file, name = self.workspace.source(Path(at.source.name)), self.name_of(Path(at.source.name))
        by_game = file.declared if file and problem.code != "syntax" else {}
        for game, declarations in by_game.items():
            for declared in declarations:
                catalog, span = self.workspace.catalog(game), declared.declaration.span
                has_a_form = declared.kind and catalog.names.find(declared.key) is declared
                if span.start <= at.start < span.end and has_a_form and not declared.is_a_guess:
                    return design_page(catalog, declared.key), catalog.record(declared.key).name
        link = address("/file", name=name) if name in self.editable_files else ""
        return link, f"{name}, line {at.source.position(at.start)[0]}"

    def close(self) -> None:
        self.card_renderer.close()

    def reload(self) -> None:
        before = self._own_ids()
        self.workspace.reload()
        self.version, self.playtests = new_version(), {}
        after = self._own_ids()
        match [*before - after], [*after - before]:
            case [old], [new] if old.rpartition(":")[0] == new.rpartition(":")[0]:
                earlier = [id_ for id_, later in self._new_ids.items() if later == old]
                self._new_ids |= dict.fromkeys([*earlier, old], new)

    def _own_ids(self) -> set[str]:
        by_game = (pair for file in self.workspace.own_sources for pair in file.declared.items())
        return {":".join([game, *one.key]) for game, declared in by_game for one in declared}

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
        """The record that a field of the request names. A page follows a change of its id."""
        wanted = request.get(name)
        game = prefix if (prefix := wanted.partition(":")[0]) in GAMES else None
        try:
            return find_unit(self.workspace, wanted, game)
        except DiagnosticError as error:
            if request.method == "GET" and wanted in self._new_ids:
                with suppress(DiagnosticError):
                    return find_unit(self.workspace, self._new_ids[wanted], game)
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
        here: str,
        undo_group: Hashable = None,
        change: ListChange | None = None,
        being_typed: Path | Record | None = None,
        next_page: str = "",
    ) -> None:
        """Writes files as one `Edit`. Undoing it shows `here`, and redoing it any `next_page`."""
        if not self.has_project:
            message = "There is no project to save this in."
            raise DiagnosticError("no-sources", message, hint="Start one.")
        contents = {**contents, **dict.fromkeys(replaced_pictures(self.workspace, contents))}
        edit = PlannedEdit(
            label, contents, (here, next_page or here), undo_group, change, being_typed
        )
        if self.history.save_edit(self.workspace, edit):
            self.reload()
