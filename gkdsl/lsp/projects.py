"""The projects that an editor has open, each a workspace with the unsaved text laid over it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gkdsl.ide.document import Document
from gkdsl.model.diagnostic import DiagnosticList
from gkdsl.pipeline import open_workspace
from gkdsl.schema import bundle
from gkdsl.workspace import project, settings
from gkdsl.workspace.files import Files, is_file, real_path
from gkdsl.workspace.workspace import Workspace


class _Root(NamedTuple):
    """Where a project is."""

    path: Path  # a folder, or a file that stands alone
    settings: Path | None = None


def _enclosing_root(folder: Path) -> _Root | None:
    """The project that a folder is in, by its `gkdsl.yaml`, or else by the name `cards`."""
    return _root_of(project.enclosing_project(folder))


def _root_of(folder: Path | None) -> _Root | None:
    if folder is None or bundle.is_bundled(folder):
        return None
    return _Root(folder, file if is_file(file := folder / settings.NAME) else None)


def _fallback_root(file: Path, folders: Sequence[Path]) -> _Root:
    """The project of a file that is in none: the editor's folder, or else the file alone.

    A folder that only holds other projects does not count.
    """
    around = [folder for folder in folders if file.is_relative_to(folder)]
    folder = max(around, key=lambda one: len(one.parts), default=None)
    if not folder or project.is_home(folder) or bundle.is_bundled(file):
        return _Root(file)
    if project.project_at(folder) == folder:
        return _Root(folder)
    parents = {path.parent for path in project.find_sources([folder], Files({}), DiagnosticList())}
    holds_projects = any(bundle.is_bundled(one) or _enclosing_root(one) for one in parents)
    return _Root(file if holds_projects else folder)


def _roots_in(folder: Path) -> Iterator[_Root]:
    """The projects to check before any file is opened: a folder's own, and those directly in it."""
    own = _root_of(project.project_at(folder))
    inside = (file.parent for file in folder.glob(f"[!.]*/{settings.NAME}") if is_file(file))
    yield from filter(None, [own, *map(_root_of, sorted(inside))])


class _OpenProject:
    def __init__(self, root: _Root) -> None:
        self.workspace = open_workspace([root.path], root.settings)
        self.workspace.limits_unsaved_text = True
        self._overlaid: dict[Path, str] = {}

    def reads(self, path: Path) -> bool:
        if _is_yaml(path):
            return real_path(path) in map(real_path, self.workspace.inputs)
        return self.workspace.source(path) is not None

    def overlay(self, texts: dict[Path, str]) -> None:
        """Lays these unsaved texts over the files, and takes any others away."""
        for path in self._overlaid.keys() - texts.keys():
            self.workspace.edit(path, None)
        for path, text in texts.items():
            if self._overlaid.get(path) is not text:
                # Reading drops one byte order mark, but the editor counts this one as a character.
                self.workspace.edit(path, f"\ufeff{text}" if text.startswith("\ufeff") else text)
        self._overlaid = texts


def _is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


class OpenProjects:
    """Every open project. Changes are applied lazily, so a burst of keys costs one parse."""

    def __init__(self) -> None:
        self._folders: list[Path] = []
        self._texts: dict[Path, str] = {}
        self._open: dict[_Root, _OpenProject] = {}
        self._roots: dict[Path, _Root] = {}  # of the open files
        self._is_grouped = self._is_overlaid = False

    def set_folders(self, folders: list[Path]) -> None:
        self._folders, self._is_grouped = folders, False

    def set_text(self, path: Path, text: str | None) -> None:
        """Sets a file's unsaved text. None closes the file."""
        self._is_grouped &= text is not None and path in self._texts
        self._is_overlaid = False
        if text is None:
            self._texts.pop(path, None)
        else:
            self._texts[path] = text

    def reload_if_changed(self) -> bool:
        """Reloads each project whose files have changed, and returns whether there was any."""
        stale = [one.workspace for one in self._open.values() if one.workspace.files.have_changed()]
        for workspace in stale:
            workspace.reload()
        self._is_grouped &= not stale
        return bool(stale)

    def all(self) -> list[Workspace]:
        if not self._is_grouped:
            self._group()
        if not self._is_overlaid:
            for root in self._open:
                self._overlay(root)
        self._is_grouped = self._is_overlaid = True
        return [one.workspace for one in self._open.values()]

    def workspace_of(self, path: Path) -> Workspace | None:
        workspaces = self.all()
        if path in self._roots:
            return self._open[self._roots[path]].workspace
        return next((workspace for workspace in workspaces if workspace.source(path)), None)

    def document(self, path: Path) -> Document | None:
        workspace = self.workspace_of(path)
        file = workspace.source(path) if workspace else None
        return Document(workspace, file, file.tree) if workspace and file and file.tree else None

    def _overlay(self, root: _Root) -> None:
        one, texts = self._open[root], self._texts.items()
        # Settings go first, since they may bring in a pack whose files are open too.
        for _ in range(2):
            one.overlay({p: new for p, new in texts if self._roots.get(p) == root or one.reads(p)})

    def _group(self) -> None:
        earlier, self._open, self._roots = self._open, {}, {}

        def keep(root: _Root) -> _OpenProject:
            if root not in self._open:
                self._open[root] = earlier.get(root) or _OpenProject(root)
            return self._open[root]

        for root in (root for folder in self._folders for root in _roots_in(folder)):
            keep(root)
        enclosing = {path: _enclosing_root(path.parent) for path in self._texts}
        # A file with no project of its own may be in a pack of another's.
        for path in sorted(enclosing, key=lambda path: enclosing[path] is None):
            for root in self._possible_roots(path, enclosing[path]):
                one, self._roots[path] = keep(root), root
                self._overlay(root)
                if one.reads(path):
                    break
        self._is_overlaid = False

    def _possible_roots(self, path: Path, enclosing: _Root | None) -> Iterator[_Root]:
        """Where a file may belong, in order. A project skips some files, such as hidden ones."""
        if enclosing:
            yield enclosing
        yield from [root for root, one in self._open.items() if one.reads(path)]
        if not _is_yaml(path):
            if not enclosing:
                yield _fallback_root(path, self._folders)
            yield _Root(path)
