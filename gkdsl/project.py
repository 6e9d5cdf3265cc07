"""A project's files and settings, and the catalogs that they compile to."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from gkdsl import bundle, files, games, settings
from gkdsl.analysis.catalog import Catalog
from gkdsl.analysis.names import ID
from gkdsl.analysis.rules import bundled_names
from gkdsl.model import limits
from gkdsl.model.declaration import Declaration
from gkdsl.model.diagnostic import Problems, Refusal, closest, did_you_mean
from gkdsl.model.record import Record
from gkdsl.model.span import Source, Span
from gkdsl.model.unit import Unit
from gkdsl.model.wording import choices, quoted
from gkdsl.syntax.decoding import decode, salvage
from gkdsl.syntax.parser import parse
from gkdsl.syntax.strict_yaml import Document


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
        try:
            content = files.read(path)
        except Refusal as refusal:
            self.problems.add(refusal.diagnostic)
            return None
        try:
            return decode(str(path), content)
        except Refusal as refusal:
            self.problems.add(refusal.diagnostic)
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

    def read_table(self, path: Path) -> None:
        if files.real(path).is_relative_to(bundle.CARDS):
            return
        try:
            document = Document(decode(str(path), files.read(path, limits.SETTINGS_BYTES)))
            name = path.stem.lower()
            if not ID.fullmatch(name):
                hint = "Use only the letters a to z, digits and `_`, starting with a letter."
                raise Refusal("bad-id", "A table's file name is its id.", str(path), hint)
            said = document.data.get("game") if isinstance(document.data, dict) else None
            game = said or self._game_of_table(path, name)
            if game not in games.GAMES:
                at, hint = document.at(["game"]), f"The games are {choices(games.GAMES, 'and')}."
                raise Refusal("bad-game", f"There is no game {quoted(at.text)}.", at, hint)
            self.catalog(game).rules.add(name, document, self.problems)
        except Refusal as refusal:
            self.problems.add(refusal.diagnostic)

    def _game_of_table(self, path: Path, name: str) -> str:
        """For one that does not say: its folder's, else the one with such a table, else ours."""
        if (folder := path.absolute().parent.parent.name) in games.GAMES:
            return folder
        ours = [catalog.game.id for catalog in self.catalogs if catalog.names.project]
        having = [game for game in games.GAMES if name in bundled_names(game)]
        found = [game for game in having if game in ours] or having or ours[:1] or games.GAMES[:1]
        if len(found) > 1:
            hint = f"Add a line such as `game: {found[0]}`."
            raise Refusal("bad-game", f"Several games have a table `{name}`.", str(path), hint)
        return found[0]

    def find_picture(self, record: Record) -> None:
        if (name := record.values.get("image")) and record.at("image") not in self.pictures:
            from gkdsl.pictures import locate

            at = record.at("image")
            self.pictures[at] = locate(name, at, self.settings.folder)

    def lookup(self, wanted: str, game: str | None = None) -> tuple[Catalog, Unit]:
        """The record that `id`, `kind:id` or `game:kind:id` names: the project's, if it has one."""
        *prefix, id_ = wanted.lower().split(":")
        catalogs = [
            self.catalog(name)
            for name in games.GAMES
            if game in (None, name) and not (set(prefix) & set(games.GAMES)) - {name}
        ]
        for in_project in (True, False):
            if found := list(self._matches(catalogs, prefix, id_, in_project)):
                break
        if not found:
            known = [other for c in catalogs for other in c.names.ids(c.names.kinds)]
            hint = did_you_mean(id_, known, "`gkdsl list` shows the ids.")
            raise Refusal("unknown-id", f"There is no record {quoted(wanted)}.", hint=hint)
        if len(found) > 1:
            one_game = len({catalog.game.id for catalog, _ in found}) == 1
            full = [f"{'' if one_game else c.game.id + ':'}{kind}:{id_}" for c, kind in found]
            hint = f"Write {choices(full)}."
            raise Refusal("ambiguous-id", f"Several records are called `{id_}`.", hint=hint)
        catalog, kind = found[0]
        return catalog, catalog.unit((kind, id_), Unit)

    @staticmethod
    def _matches(
        catalogs: list[Catalog], prefix: list[str], id_: str, in_project: bool
    ) -> Iterator[tuple[Catalog, str]]:
        for catalog in catalogs:
            keys = catalog.names.project if in_project else catalog.names.library
            for kind in catalog.names.kinds:
                if (kind, id_) in keys and set(prefix) <= {kind, catalog.game.id}:
                    yield catalog, kind
