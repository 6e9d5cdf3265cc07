"""The projects that an editor has open, each a workspace with the unsaved text laid over it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gkdsl.ide.document import Document
from gkdsl.model.diagnostic import DiagnosticList
from gkdsl.pipeline import open_workspace
from gkdsl.schema import bundle
from gkdsl.workspace import discovery, settings
from gkdsl.workspace.files import Files, is_file, real
from gkdsl.workspace.workspace import Workspace


class Home(NamedTuple):
    path: Path  # a folder, or a file that stands alone
    settings: Path | None = None


def marked(folder: Path) -> Home | None:
    """The project that a folder is in, by its `gkdsl.yaml`, or else by the name `cards`."""
    return _home(discovery.enclosing_project(folder))


def _home(project: Path | None) -> Home | None:
    if project is None or bundle.is_bundled(project):
        return None
    return Home(project, file if is_file(file := project / settings.NAME) else None)


def unmarked(file: Path, folders: Sequence[Path]) -> Home:
    """The editor's folder, unless it only holds other projects. Or else the file alone."""
    around = [folder for folder in folders if file.is_relative_to(folder)]
    folder = max(around, key=lambda one: len(one.parts), default=None)
    if not folder or discovery.is_home(folder) or bundle.is_bundled(file):
        return Home(file)
    if discovery.project_at(folder) == folder:
        return Home(folder)
    places = {path.parent for path in discovery.find([folder], Files({}), DiagnosticList())}
    return Home(file if any(bundle.is_bundled(p) or marked(p) for p in places) else folder)


def in_a_window(folder: Path) -> Iterator[Home]:
    """Those to check before any file is opened: the folder's own, and those directly in it."""
    own = _home(discovery.project_at(folder))
    inside = (file.parent for file in folder.glob(f"[!.]*/{settings.NAME}") if is_file(file))
    yield from filter(None, [own, *map(_home, sorted(inside))])


class _Open:
    def __init__(self, home: Home) -> None:
        self.workspace = open_workspace([home.path], home.settings)
        self.workspace.limits_unsaved_text = True
        self._laid: dict[Path, str] = {}

    def reads(self, path: Path) -> bool:
        if _is_yaml(path):
            return real(path) in map(real, self.workspace.inputs)
        return self.workspace.source(path) is not None

    def lay(self, texts: dict[Path, str]) -> None:
        """Just these texts."""
        for path in self._laid.keys() - texts.keys():
            self.workspace.edit(path, None)
        for path, text in texts.items():
            if self._laid.get(path) is not text:
                # The mark that starts a file is dropped, and this one has a place in the editor.
                self.workspace.edit(path, "\ufeff" * text.startswith("\ufeff") + text)
        self._laid = texts


def _is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


class OpenProjects:
    """Changes are only noted, so a burst of keys costs one parse."""

    def __init__(self) -> None:
        self._folders: list[Path] = []
        self._texts: dict[Path, str] = {}
        self._open: dict[Home, _Open] = {}
        self._homes: dict[Path, Home] = {}  # of the open files
        self._is_grouped = self._is_laid = False

    def set_folders(self, folders: list[Path]) -> None:
        self._folders, self._is_grouped = folders, False

    def set_text(self, path: Path, text: str | None) -> None:
        """None closes it."""
        self._is_grouped &= text is not None and path in self._texts
        self._is_laid = False
        if text is None:
            self._texts.pop(path, None)
        else:
            self._texts[path] = text

    def follow_the_disk(self) -> bool:
        """Whether anything had changed there."""
        stale = [one.workspace for one in self._open.values() if one.workspace.files.have_changed()]
        for workspace in stale:
            workspace.reload()
        self._is_grouped &= not stale
        return bool(stale)

    def all(self) -> list[Workspace]:
        if not self._is_grouped:
            self._group()
        if not self._is_laid:
            for home in self._open:
                self._lay(home)
        self._is_grouped = self._is_laid = True
        return [one.workspace for one in self._open.values()]

    def workspace_of(self, path: Path) -> Workspace | None:
        having = (workspace for workspace in self.all() if workspace.source(path))
        return (
            self._open[self._homes[path]].workspace if path in self._homes else next(having, None)
        )

    def document(self, path: Path) -> Document | None:
        workspace = self.workspace_of(path)
        file = workspace.source(path) if workspace else None
        return Document(workspace, file, file.tree) if workspace and file and file.tree else None

    def _lay(self, home: Home) -> None:
        one = self._open[home]
        # Settings go first, since they may bring in a pack whose files are open too.
        for _ in range(2):
            texts = self._texts.items()
            one.lay({p: text for p, text in texts if self._homes.get(p) == home or one.reads(p)})

    def _group(self) -> None:
        earlier, self._open, self._homes = self._open, {}, {}

        def keep(home: Home) -> _Open:
            if home not in self._open:
                self._open[home] = earlier.get(home) or _Open(home)
            return self._open[home]

        for home in (home for folder in self._folders for home in in_a_window(folder)):
            keep(home)
        marks = {path: marked(path.parent) for path in self._texts}
        # A file with no project of its own may be in a pack of another's.
        for path in sorted(marks, key=lambda path: marks[path] is None):
            for home in self._likely_homes(path, marks[path]):
                one, self._homes[path] = keep(home), home
                self._lay(home)
                if one.reads(path):
                    break
        self._is_laid = False

    def _likely_homes(self, path: Path, marked: Home | None) -> Iterator[Home]:
        """In order. A project passes over some files, such as hidden ones."""
        yield from filter(None, [marked])
        yield from [home for home, one in self._open.items() if one.reads(path)]
        if not _is_yaml(path):
            yield from [] if marked else [unmarked(path, self._folders)]
            yield Home(path)
