"""The workspace: a project's sources, layered over its packs' and the library's.

It stays open while files change. After a change, it works out again only what depends on that.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import AbstractContextManager, contextmanager
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gkdsl import games
from gkdsl.model import limits
from gkdsl.model.diagnostic import (
    AlreadyReported,
    Diagnostic,
    DiagnosticError,
    DiagnosticList,
    Reporter,
)
from gkdsl.model.hints import Action, did_you_mean
from gkdsl.model.record import Layer
from gkdsl.model.shape import Key
from gkdsl.model.span import Source
from gkdsl.model.unit import Unit
from gkdsl.model.wording import choices, quoted
from gkdsl.resolve.declarations import Declared, clashes
from gkdsl.resolve.memo import Memo
from gkdsl.resolve.names import SymbolTable
from gkdsl.syntax.replacements import Replacement, apply_replacements
from gkdsl.workspace import rule_files, sources
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.files import Files, is_file, real_path, within_limit
from gkdsl.workspace.languages import Languages
from gkdsl.workspace.pictures import CanDraw, Pictures
from gkdsl.workspace.project import Project, find_project
from gkdsl.workspace.sources import SourceFile

if TYPE_CHECKING:
    from gkdsl.model.manuscript import Manuscript

BOOK = "the book's chapters"  # the memo key that the book depends on


class Workspace:
    """An open project. It belongs to one thread."""

    project: Project
    # Whether unsaved text has a file's size limit. An import's has none, so that it is not lost.
    limits_unsaved_text = False

    def __init__(
        self,
        paths: Sequence[Path],
        config: Path | None,
        can_draw: CanDraw,
        opens_zips: bool = False,
    ) -> None:
        """`config` is a `gkdsl.yaml` to use. With `opens_zips`, a path may be a zip, read-only."""
        self._paths, self._config = paths, config
        self._zips = [p for p in paths if opens_zips and p.suffix.lower() == ".zip" and is_file(p)]
        self._buffers: dict[Path, bytes] = {}
        self._sources: dict[Path, SourceFile] = {}
        self._catalogs: dict[str, Catalog] = {}
        self._memo = Memo()
        self._unreliable: tuple[Set[Hashable], Set[str]] | None = None
        self.pictures = Pictures(self._memo, can_draw)
        self.reload()

    def reload(self) -> None:
        """Reads the disk again. A record whose text is the same is not parsed again."""
        self._load(self._sources)

    def _load(self, earlier: Mapping[Path, SourceFile]) -> None:
        self._problems, self.files = DiagnosticList(), Files(self._buffers)
        for path in self._zips:
            self.files.open_zip(path)
        self.project = find_project(self._paths, self._config, self.files, self._problems)
        folders = [
            *(pack.layer.folder for pack in self.project.packs),
            self.project.settings.folder,
        ]
        self.languages = Languages(folders, self.files)
        self.pictures.reset(self.files)
        self._book: tuple[Manuscript, DiagnosticList] | None = None
        old = self._sources
        self._sources = {
            path: self._read(path, layer, earlier.get(path))
            for path, layer in self.project.sources.items()
        }
        self._by_real_path = {self.project.real_paths[path]: path for path in self._sources}
        self._rules = rule_files.load_rulebooks(
            self.project, self._games_in_layer, self.files, self._problems
        )
        if not all(
            c.rules.has_same_rules(self._rules[game])
            and c.names.is_complete == self.project.has_all_packs
            for game, c in self._catalogs.items()
        ):
            self._catalogs.clear()
            self._memo.clear()
        self._swap_sources(set(old.values()), set(self._sources.values()), Pictures.ON_DISK)

    def edit(self, path: Path, text: str | None) -> None:
        """Puts unsaved text in place of a file. None removes the unsaved text."""
        place = real_path(path)
        if text is None:
            self._buffers.pop(place, None)
        else:
            self._buffers[place] = text.encode(errors="surrogatepass")
        known = self._by_real_path.get(place)
        if known is None or text is None:
            self.reload()
            return
        old = self._sources[known]
        new = self._sources[known] = self._read(known, old.layer, old)
        self._swap_sources({old}, {new})
        if old.declared.keys() != new.declared.keys():
            self.reload()  # a table that names no game belongs to the game of the sources

    @contextmanager
    def temporary_edits(self) -> Iterator[None]:
        """Restores the unsaved text afterwards, so that edits can be tried."""
        before, files = dict(self._buffers), dict(self._sources)
        try:
            yield
        finally:
            if self._buffers != before or self._sources != files:
                self._buffers.clear()
                self._buffers.update(before)
                # From the files as they were, so that every span from before is back in its place.
                self._load(files)

    def apply(self, replacements: Iterable[Replacement]) -> dict[Path, str]:
        """Makes edits in unsaved buffers, and returns the new text of each file."""
        texts = self.texts_after(replacements)
        for path, text in texts.items():
            self.edit(path, text)
        return texts

    def texts_after(self, replacements: Iterable[Replacement]) -> dict[Path, str]:
        """The text that these replacements would give each file. Nothing is changed."""
        by_source: dict[Source, list[Replacement]] = {}
        for replacement in replacements:
            by_source.setdefault(replacement.span.source, []).append(replacement)
        paths = {file.tree.source: file.path for file in self.own_sources if file.tree}
        if not by_source.keys() <= paths.keys():
            message = "This edit is for text that has changed since, or is not the project's own."
            raise DiagnosticError("unwritable", message)
        return {paths[old]: apply_replacements(old, found) for old, found in by_source.items()}

    def _read(self, path: Path, layer: Layer, earlier: SourceFile | None) -> SourceFile:
        try:
            content = self.files.read(path)
            if self.limits_unsaved_text:
                within_limit(path, content, limits.FILE_BYTES)
        except DiagnosticError as error:
            return SourceFile(path, layer, b"", None, {}, [error.diagnostic])
        if not earlier or earlier.layer != layer:
            return sources.parse_source(path, layer, content)
        if earlier is self._sources.get(path) and earlier.digest == sources.digest(content):
            return earlier
        return sources.parse_source(path, layer, content, earlier)

    def _swap_sources(self, old: set[SourceFile], new: set[SourceFile], *also: Hashable) -> None:
        """Updates the catalogs' names, and forgets the answers that depended on the old files."""
        changed: set[Hashable] = {*also, *(old - new)}
        for game, catalog in self._catalogs.items():
            before, after = _declared(old - new, game), _declared(new - old, game)
            kept = set(before).intersection(after)
            removed, added = (filterfalse(kept.__contains__, some) for some in (before, after))
            changed |= catalog.names.replace(removed, added) | catalog.names.reorder()
        self._memo.forget(changed)

    def source(self, path: Path) -> SourceFile | None:
        known = self._by_real_path.get(real_path(path))
        return self._sources[known] if known else None

    @property
    def sources(self) -> Iterable[SourceFile]:
        return self._sources.values()

    @property
    def own_sources(self) -> list[SourceFile]:
        return [file for file in self.sources if file.layer.is_project]

    @property
    def inputs(self) -> list[Path]:
        """Every file that has been read."""
        chapters = [*self._book[0].chapters, *self._book[0].appendices] if self._book else []
        others = [*self.pictures.found, *self.languages.paths, *(one.file for one in chapters)]
        return [*self.project.inputs, *others]

    @property
    def manuscript(self) -> "Manuscript":
        from gkdsl.model.manuscript import Manuscript

        self._memo.depend_on(BOOK)
        return self._read_book()[0] if "book" in self.project.settings.data else Manuscript()

    def _read_book(self) -> "tuple[Manuscript, DiagnosticList]":
        from gkdsl.workspace import book_files

        if self._book is None:
            with self.collecting(found := DiagnosticList()):
                book = book_files.read_book(self.project.settings, self.files, self.pictures, found)
            self._book = book, found
        return self._book

    def own_theme(self, problems: Reporter | None = None) -> dict[str, Any]:
        """What the project changes of its theme, less any picture that cannot be used."""
        if "theme" not in self.project.printing:
            return {}
        from gkdsl.workspace.print_settings import own_theme

        with self.collecting(problems := problems or DiagnosticList()):
            return own_theme(self.project.settings, self.pictures, problems)

    def catalog(self, game: str) -> Catalog:
        if game not in self._catalogs:
            loaded = games.load(game)
            names = SymbolTable(game, list(loaded.kinds), self._memo, self.project.has_all_packs)
            names.replace((), _declared(self.sources, game))
            self._catalogs[game] = Catalog(loaded, names, self._rules[game], self._memo)
        return self._catalogs[game]

    def _games_in_layer(self, rank: int) -> list[str]:
        files = [file for file in self.sources if file.layer.rank == rank]
        return [game for game in games.GAMES if any(file.has_records(game) for file in files)]

    @property
    def own_games(self) -> list[str]:
        """The games that the project has records of its own for."""
        return self._games_in_layer(len(self.project.packs) + 1)

    @property
    def catalogs(self) -> list[Catalog]:
        """The catalogs of the games that the project has its own records or tables for."""
        tables = {str(path) for path, layer in self.project.tables.items() if layer.is_project}
        return [
            self.catalog(game)
            for game, rules in self._rules.items()
            if game in self.own_games or any(t.place in tables for t in rules.own_tables.values())
        ]

    @property
    def catalogs_or_default(self) -> list[Catalog]:
        """The project's catalogs, or the default game's if it has only house rules."""
        return self.catalogs or [self.catalog(games.GAMES[0])]

    def collecting(self, problems: Reporter) -> AbstractContextManager[None]:
        """Reports the diagnostics of every record, unit and card that is asked for meanwhile."""
        return self._memo.collecting(problems)

    @contextmanager
    def stop_if_using(self, facts: Set[Hashable], tables: Set[str]) -> Iterator[None]:
        """Raises AlreadyReported if the work inside uses any of these memo keys or tables."""
        if tables:
            # The memo does not know which tables an answer used, so all is worked out afresh.
            self._memo.clear()
            for catalog in self._catalogs.values():
                catalog.rules.forget_use()
        self._memo.start_tracking()
        self._unreliable = facts, tables
        try:
            yield
            self.stop_if_blocked()
        finally:
            self._unreliable = None

    def stop_if_blocked(self) -> None:
        """Makes the check of `stop_if_using` now, so that later work meets no faulty records."""
        if self._unreliable:
            facts, tables = self._unreliable
            uses_a_table = any(c.rules.has_used(tables) for c in self._catalogs.values())
            if uses_a_table or not facts.isdisjoint(self._memo.tracked_facts()):
                raise AlreadyReported

    def check(self, problems: Reporter) -> None:
        """Reports every problem of the project, and the errors of its packs."""
        self.check_project(problems)
        for file in self.sources:
            self.check_file(file, problems)
        problems.extend(clash for _, clash in self.clashes())
        self.check_book(problems)
        self.languages.check(problems)

    def clashes(self) -> Iterator[tuple[str, Diagnostic]]:
        """The messages about ids that are declared more than once, each with its id."""
        for catalog in self._catalogs.values():
            for rivals in catalog.names.duplicates():
                yield from ((rivals[0].id, clash) for clash in clashes(rivals))

    def check_book(self, problems: Reporter) -> None:
        if "book" in self.project.settings.data:
            from gkdsl.workspace.book_files import check_order

            book, found = self._read_book()
            problems.extend(found.all)
            if self.project.has_all_packs:
                check_order(book, map(self.catalog, games.GAMES), problems)

    def check_project(self, problems: Reporter) -> None:
        """Reports the problems of the settings and tables, and of finding the files."""
        problems.extend([*self.project.file_problems, *self._problems.all])
        self.own_theme(problems)

    def check_file(self, file: SourceFile, problems: Reporter) -> None:
        found = DiagnosticList()
        with self.collecting(found):
            self._memo.ask(self._derive_all, file)
        # A pack's warnings are its author's business, until the project uses that record.
        wanted = (d for d in found.all if file.layer.is_project or d.severity == "error")
        problems.extend([*file.problems, *wanted])
        if file.path in self.project.outside_cards:
            self._warn_of_overrides(file, problems)

    def _warn_of_overrides(self, file: SourceFile, problems: Reporter) -> None:
        for game in filter(file.has_records, file.declared):
            names = self.catalog(game).names
            for one in file.declared[game]:
                if one.kind and (lower := names.find(one.key, below=file.layer)):
                    whose = "the library's" if lower.layer.is_library else "a pack's"
                    verb = "amends" if one.amends else "replaces"
                    effect = f"{verb} {whose} {one.kind} `{one.id}` for the whole project"
                    message = f"This file is outside `cards`, but it still {effect}."
                    hint = "If you want that, move it into `cards`, or else out of the project."
                    problems.warn("replaces-library", message, one.declaration.id.span, hint)

    def check_record(self, catalog: Catalog, key: Key, problems: Reporter) -> None:
        """Reports the problems of one record, and of all that it depends on."""
        with self.collecting(problems), self._memo.catching():
            self.pictures.path_of(catalog.unit(key, Unit).record)

    def _derive_all(self, file: SourceFile) -> None:
        self._memo.depend_on(file)
        for game in filter(file.has_records, file.declared):
            catalog = self.catalog(game)
            for declared in file.declared[game]:
                self._memo.ask(_check_declared, self, catalog, declared)

    def records_in(self, file: SourceFile) -> Iterator[tuple[Catalog, Key]]:
        """The records of a file that are in force: those that no other declaration replaces."""
        for game in filter(file.has_records, file.declared):
            catalog = self.catalog(game)
            for declared in file.declared[game]:
                if declared.kind and catalog.names.find(declared.key) is declared:
                    yield catalog, declared.key


def _check_declared(workspace: Workspace, catalog: Catalog, declared: Declared) -> None:
    if catalog.names.find(key := declared.key) is declared and declared.kind:
        try:
            catalog.game.check(record := catalog.record(key), catalog)
            workspace.pictures.path_of(record)
        except DiagnosticError as error:
            catalog.problems.add(error.diagnostic)


def _declared(files: Iterable[SourceFile], game: str) -> list[Declared]:
    return [declared for file in files for declared in file.declared.get(game, ())]


def find_unit(
    workspace: Workspace, wanted: str, game: str | None = None, priced: bool = False
) -> tuple[Catalog, Unit]:
    """Finds the unit that a user names as `id`, `kind:id` or `game:kind:id`.

    With `priced`, a game that has points is preferred to one that has none.
    """
    *prefix, id_ = wanted.lower().split(":")
    catalogs = [workspace.catalog(name) for name in games.GAMES if game in (None, name)]
    places = [(c, kind) for c in catalogs for kind in c.names.kinds]
    places = [(c, kind) for c, kind in places if set(prefix) <= {kind, c.game.id}]
    ranks = {
        (catalog, kind): declared.layer.rank
        for catalog, kind in places
        if (declared := catalog.names.find((kind, id_)))
    }
    if not ranks:
        known = [other for catalog, kind in places for other in catalog.names.ids([kind])]
        hint = did_you_mean(id_, known, Action("list_ids"))
        raise DiagnosticError("unknown-id", f"There is no record {quoted(wanted)}.", hint=hint)
    # The highest layer's record comes first, and then that of a game that the project plays.
    found = [place for place, rank in ranks.items() if rank == max(ranks.values())]
    found = [(c, kind) for c, kind in found if c.game.id in workspace.own_games] or found
    found = [(c, kind) for c, kind in found if priced and c.game.points] or found
    if len(found) > 1:
        one_game = len({catalog for catalog, _ in found}) == 1
        full = [f"{'' if one_game else c.game.id + ':'}{kind}:{id_}" for c, kind in found]
        hint = f"Write {choices(full)}."
        raise DiagnosticError("ambiguous-id", f"Several records are called `{id_}`.", hint=hint)
    [(catalog, kind)] = found
    unit = catalog.unit((kind, id_), Unit)
    workspace.stop_if_blocked()
    return catalog, unit
