"""A project as one zip of the files that it uses, which can be unpacked or used as a pack."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Literal
from urllib.parse import unquote

from gkdsl import games
from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList, Reporter
from gkdsl.model.manuscript import all_passages
from gkdsl.model.span import Source
from gkdsl.schema import shapes
from gkdsl.syntax import markdown
from gkdsl.syntax.decoding import decode, decode_lossy
from gkdsl.workspace import picture_formats, settings
from gkdsl.workspace.files import is_file, real_path, zipped
from gkdsl.workspace.languages import language_files
from gkdsl.workspace.print_settings import THEME_PICTURES, theme_section
from gkdsl.workspace.project import find_sources, is_table
from gkdsl.workspace.workspace import Workspace

_Role = Literal["picture", "folder", "unreadable", "other"]

_FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
_CHAPTER_SUFFIXES = (".md", ".markdown", ".txt")
_PICTURE_NAME = re.compile(r"(?i).{1,300}?\.(?:png|jpe?g|svgz?)\b")
_STRING_OR_COMMENT = re.compile(r'("[^"\n]*"?)|#.*')
# A field and its text, whose colon or quotes may be missing.
_FIELD = re.compile(r"""\b(\w+)(?:[\s:=]*["“”]([^"“”\n]*)["”]?|[ :=]+['‘]?(?=([^"\n]{0,300})))""")
_YAML_COMMENT = re.compile(r"(?m)(?:^|\s)#.*")
_YAML_PUNCTUATION = re.compile(r"""(?m)[\[\]{},"\n]|^[ \t]*-|\b[a-z_]+[:=]""")
_MARKDOWN_TARGET = re.compile(r"\](?:\(|:) *<?([^\n]*)")
_ADDED_IN_THE_STUDIO = re.compile(r"\w+-[0-9a-f]{8}\.(?:png|jpg|svg)")


def zip_project(workspace: Workspace, problems: Reporter) -> bytes:
    """The project as a zip. It works whatever errors the project has, since it is also a backup."""
    project = workspace.project
    root = project.settings.folder
    for pack in project.packs:
        if not real_path(pack.layer.folder).is_relative_to(real_path(root)):
            message = "This pack is outside the project's folder, so it is not in the zip."
            problems.warn("left-out", message, pack.at, "Send it too, or move it into the folder.")
    if "fonts" in project.printing and not _name_in(root, real_path(project.printing["fonts"])):
        message = "These fonts are outside the project's folder, so they are not in the zip."
        problems.warn("left-out", message, project.settings.at("print", "fonts"))
    contents, bytes_left = {}, limits.ZIP_BYTES
    for path, role in _used_files(workspace).items():
        if not (name := _name_in(root, path)):
            continue
        try:
            content = _content(workspace, path, role)
        except DiagnosticError as error:
            message = f"{error.diagnostic.message} It is not in the zip."
            problems.warn("left-out", message, str(path))
            continue
        contents[f"{name}/" if role == "folder" else name] = content
        if (bytes_left := bytes_left - len(content)) < 0 or len(contents) > limits.ZIP_FILES:
            message = "The project is too large for a pack's zip."
            raise DiagnosticError("limit", message, hint="Make its pictures smaller.")
    return zipped(_with_inner_zips(contents, root))


def _used_files(workspace: Workspace) -> dict[Path, _Role]:
    """The files that the project uses, with those of any packs inside its folder.

    The files of a zipped pack are listed below the zip's own path.
    """
    workspace.check(problems := DiagnosticList())
    project, search = workspace.project, _FileSearch(workspace)
    root = project.settings.folder
    # With no settings to mark it, the folder may be anybody's desktop.
    if project.settings.file or workspace.files.is_file(root / settings.NAME):
        search.add_project(root, project.settings.file)
    if not project.settings.may_hide_packs:  # whose files would pass for the project's own
        read = {**project.sources, **project.tables}
        search.add_sources((path for path, layer in read.items() if layer.is_project), root)
        search.add_languages(root)
    if any(problem.severity == "error" for problem in problems.all):
        # The error may be in such a picture's name, and there may be no other copy of it.
        for name in workspace.files.sibling_names(root / "pictures" / "any"):
            if _ADDED_IN_THE_STUDIO.fullmatch(name):
                search.add_picture(f"pictures/{name}", root, root)
    return search.found


class _FileSearch:
    """Collects the files that are named in text. It reads no records, so an error hides nothing."""

    def __init__(self, workspace: Workspace) -> None:
        self._files, self._root = workspace.files, real_path(workspace.project.settings.folder)
        self.found: dict[Path, _Role] = {}
        self._projects: set[Path] = set()
        kinds = [shapes.kind(game, kind) for game in games.GAMES for kind in games.load(game).kinds]
        self._picture_fields = {field for kind in kinds for field in kind.pictures}
        self._fields = {field for kind in kinds for field in kind.fields}

    def add_project(self, folder: Path, file: Path | None = None) -> None:
        if real_path(folder) in self._projects:
            return
        self._projects.add(real_path(folder))
        if self._files.is_file(file := file or self._files.locate(folder, settings.NAME)):
            self.found[file] = "other"
            if data := settings.read(file, self._files, DiagnosticList()).data:
                book, fonts = data.get("book", {}), data.get("print", {}).get("fonts")
                for name in data.get("uses", ()):
                    self._add_pack(str(name), folder)
                for name in (*book.get("chapters", ()), *book.get("appendices", ())):
                    self._add_chapter(str(name), folder)
                self.add_picture(book.get("cover", ""), folder, folder)
                theme = theme_section(data.get("print", {}))
                for key in THEME_PICTURES:
                    self.add_picture(theme.get(key, ""), folder, folder)
                self._add_fonts(fonts or "", folder)
            else:
                self._add_from_faulty_settings(self._source(file).text, folder)
        self.add_languages(folder)
        skipped = [*self._projects - {real_path(folder)}]
        self.add_sources(find_sources([folder], self._files, DiagnosticList(), skipped), folder)

    def add_languages(self, folder: Path) -> None:
        for path in language_files(folder, self._files):
            if self._files.may_reach(folder, path):
                self.found[path] = "other"

    def _add_from_faulty_settings(self, text: str, folder: Path) -> None:
        text = _YAML_COMMENT.sub("", text)
        values = [*_YAML_PUNCTUATION.split(text), *re.findall(r"""["'](.*?)["']""", text)]
        for name in (value.strip().strip("'") for value in values):
            if name.lower().endswith(_CHAPTER_SUFFIXES):
                self._add_chapter(name, folder)
            elif _PICTURE_NAME.fullmatch(name):
                self.add_picture(name, folder, folder)
            else:
                self._add_pack(name, folder)
                self._add_fonts(name, folder, even_if_empty=False)

    def add_sources(self, paths: Iterable[Path], folder: Path) -> None:
        for path in paths:
            if path not in self.found:
                self.found[path] = "other"
                if not is_table(path):
                    for name in self._pictures_in(self._source(path).text):
                        self.add_picture(name, path.parent, folder)

    def _pictures_in(self, source: str) -> Iterator[str]:
        for field, text, unquoted in _FIELD.findall(_STRING_OR_COMMENT.sub(r"\1", source)):
            if field in self._picture_fields:
                yield text
                yield from _PICTURE_NAME.findall(text or unquoted)[:1]
            elif field not in self._fields and _PICTURE_NAME.fullmatch(text):
                yield text  # the field is misspelt

    def add_picture(self, name: str, start: Path, folder: Path) -> None:
        for path in (self._path_inside(name, base, folder) for base in (start, folder)):
            if path and self._files.is_file(path):
                self.found.setdefault(path, "picture")
                return

    def _add_chapter(self, name: str, folder: Path) -> None:
        path = self._path_inside(name, folder, folder)
        if not (path and self._files.is_file(path)):
            return
        self.found[path] = "other"
        source, problems, targets = self._source(path), DiagnosticList(), list[str]()
        with problems.catching():
            self._files.read(path, limits.CHAPTER_BYTES)
            passages = all_passages(markdown.passages(source, problems))
            targets += [run.picture.target for one in passages for run in one.runs if run.picture]
        if problems.all:
            for line in _MARKDOWN_TARGET.findall(source.text):
                targets += _PICTURE_NAME.findall(line)[:1]
        for target in targets:
            self.add_picture(unquote(target), path.parent, folder)

    def _add_pack(self, name: str, folder: Path) -> None:
        path = self._path_inside(name, folder, folder)
        if path and path.suffix.lower() == ".zip" and self._files.is_file(path):
            try:
                self._files.open_zip(path)
            except DiagnosticError:
                self.found[path] = "unreadable"
        if path and self._files.is_folder(path):
            self.add_project(path)

    def _add_fonts(self, name: str, folder: Path, even_if_empty: bool = True) -> None:
        path = self._path_inside(name, folder, folder)
        if path and self._files.is_folder(path):
            if even_if_empty:
                self.found[path] = "folder"
            for font in path.rglob("*"):
                if font.suffix.lower() in _FONT_SUFFIXES and self._files.may_reach(folder, font):
                    self.found[font] = "other"

    def _path_inside(self, name: str, base: Path, folder: Path) -> Path | None:
        """The named path. None if it is outside the project, or outside the pack in `folder`."""
        if not name or "\0" in name:
            return None
        path = self._files.locate(base, name)
        may_reach = self._files.may_reach(folder, path)
        return path if may_reach and real_path(path).is_relative_to(self._root) else None

    def _source(self, path: Path) -> Source:
        content = b""
        with suppress(DiagnosticError):
            content = self._files.read(path)
            return decode(str(path), content)
        return decode_lossy(str(path), content)


def _content(workspace: Workspace, path: Path, role: _Role) -> bytes:
    project = workspace.project
    # Until the packs are known, such a link may be a pack's, and not the project's own.
    if not project.has_all_packs and not workspace.files.may_reach(project.settings.folder, path):
        raise DiagnosticError("outside-pack", "This is a link that leads out of the project.")
    if role == "unreadable":
        raise DiagnosticError("unreadable", "This cannot be read as a pack.")
    content = b"" if role == "folder" else workspace.files.read(path, limits.ZIP_BYTES)
    try:
        return picture_formats.strip_metadata(content) if role == "picture" else content
    except ValueError:
        raise DiagnosticError("bad-image", "This cannot be read as a picture.") from None


def _with_inner_zips(contents: dict[str, bytes], root: Path) -> dict[str, bytes]:
    """Zips the files of each zipped pack again."""
    outer, inner = {}, dict[str, dict[str, bytes]]()
    for name, content in contents.items():
        zips = (str(p) for p in PurePosixPath(name).parents if p.suffix.lower() == ".zip")
        if pack := next((one for one in zips if is_file(root / one)), None):
            inner.setdefault(pack, {})[name.removeprefix(f"{pack}/")] = content
        else:
            outer[name] = content
    for pack, inside in inner.items():
        # In a folder, which is removed on reading, so that none of the pack's own folders is.
        wrapper = PurePosixPath(pack).stem.strip(".") or "pack"
        outer[pack] = zipped({f"{wrapper}/{n}": content for n, content in inside.items()})
    return outer


def _name_in(root: Path, path: Path) -> str:
    """A file's name in the zip. It is empty for a file outside. A link keeps its own name."""
    for folder, place in ((root.absolute(), path.absolute()), (real_path(root), real_path(path))):
        if place.is_relative_to(folder) and ".." not in place.relative_to(folder).parts:
            return place.relative_to(folder).as_posix().encode(errors="replace").decode()
    return ""
