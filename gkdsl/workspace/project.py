"""A project's files and settings, and the catalogs that they compile to."""

from collections.abc import Sequence
from pathlib import Path

from gkdsl import games
from gkdsl.model.declaration import Declaration
from gkdsl.model.diagnostic import Problems, closest, did_you_mean
from gkdsl.model.record import Record
from gkdsl.model.span import Source, Span
from gkdsl.model.wording import choices
from gkdsl.schema import bundle
from gkdsl.syntax.decoding import decode, salvage
from gkdsl.syntax.parser import parse
from gkdsl.workspace import files, settings
from gkdsl.workspace.catalog import Catalog


def default_paths(problems: Problems) -> list[Path]:
    has_cards = files.is_folder(Path("cards"))
    for path in sorted(Path().glob("[!.]*.gk"))[:1]:
        used = "the folder `cards`" if has_cards else "the bundled library"
        message = f"The sources here are not read: with no PATH, gkdsl uses {used}."
        problems.warn("skipped-file", message, str(path), "Put `.` after the command to use them.")
    return [Path("cards") if has_cards else bundle.CARDS]


class Project:
    def __init__(self, paths: Sequence[Path], config: Path | None, problems: Problems) -> None:
        self.problems = problems
        self.paths = list(paths) or default_paths(problems)
        start = Path() if self.paths[0] == bundle.CARDS else self.paths[0]
        self.settings = settings.find(start, config, problems)
        # The project's tables apply whichever of its sources are named.
        rules = self.settings.folder / "rules"
        found = files.find([*self.paths, *([rules] if files.is_folder(rules) else [])], problems)
        self.tables = [path for path in found if files.is_table(path)]
        self.sources = [path for path in found if not files.is_table(path)]
        self.pictures: dict[Span, Path] = {}
        self._catalogs: dict[str, Catalog] = {}
        if not found and not problems.failed and not self.settings.file:
            hint = "`gkdsl init my_project` makes a project to start from."
            problems.error("no-sources", "There are no `.gk` files here.", str(self.paths[0]), hint)

    @property
    def inputs(self) -> list[Path]:
        config = [self.settings.file] if self.settings.file else []
        return [*self.sources, *self.tables, *self.pictures.values(), *config]

    def catalog(self, game: str) -> Catalog:
        if game not in self._catalogs:
            house_rules = self.settings.data.get(game, {})
            self._catalogs[game] = Catalog(games.load(game), house_rules, self.problems)
        return self._catalogs[game]

    @property
    def catalogs(self) -> list[Catalog]:
        """Those of the games that the project has something of its own for."""
        opened = (self._catalogs[game] for game in games.GAMES if game in self._catalogs)
        return [c for c in opened if c.names.project or c.rules.has_own_tables]

    @property
    def reviewed(self) -> list[Catalog]:
        """Those too, of a project that is nothing but house rules."""
        return self.catalogs or [self.catalog(games.GAMES[0])]

    def read_source(self, path: Path) -> Source | None:
        content = b""
        with self.problems.catching():
            content = files.read(path)
            return decode(str(path), content)
        self._excuse(parse(salvage(str(path), content[:200_000]), Problems()))
        return None

    def _excuse(self, declarations: list[Declaration]) -> None:
        """Spares the users of these records a second message about a file already reported."""
        for game in games.GAMES:
            self.catalog(game).names.faulty.update(found.id.text for found in declarations)

    def declare(self, declarations: list[Declaration]) -> None:
        """Enters one file's declarations under the game that its first line names."""
        game = games.GAMES[0]
        for number, declaration in enumerate(declarations):
            if declaration.kind.text != "game":
                self.catalog(game).names.declare(declaration)
                continue
            id_ = declaration.id
            if number or declaration.name or declaration.parent or declaration.entries:
                message = "`game` and its id stand alone, once, at the top of a file."
                self.problems.error("bad-game", message, declaration.kind.span)
            if id_.text not in games.GAMES:
                hint = did_you_mean(id_.text, games.GAMES, f"The games are {choices(games.GAMES)}.")
                self.problems.error("bad-game", f"There is no game `{id_.text}`.", id_.span, hint)
            guess = closest(id_.text, games.GAMES)
            if guess is None:
                return self._excuse(declarations)
            game = guess
        return None

    def find_picture(self, record: Record) -> None:
        if (name := record.values.get("image")) and record.at("image") not in self.pictures:
            from gkdsl.workspace.pictures import locate

            at = record.at("image")
            self.pictures[at] = locate(name, at, self.settings.folder)
