"""Reads a project's own rules tables, each into the game that it is for."""

from pathlib import Path

from gkdsl.games import GAMES
from gkdsl.model import limits
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.wording import choices, quoted
from gkdsl.resolve.names import ID
from gkdsl.rules.rulebook import bundled_names
from gkdsl.schema import bundle
from gkdsl.syntax.decoding import decode
from gkdsl.syntax.strict_yaml import Document
from gkdsl.workspace import files
from gkdsl.workspace.project import Project


def read_table(path: Path, project: Project) -> None:
    if files.real(path).is_relative_to(bundle.CARDS):
        return
    document = Document(decode(str(path), files.read(path, limits.SETTINGS_BYTES)))
    name = path.stem.lower()
    if not ID.fullmatch(name):
        hint = "Use only the letters a to z, digits and `_`, starting with a letter."
        raise Refusal("bad-id", "A table's file name is its id.", str(path), hint)
    said = document.data.get("game") if isinstance(document.data, dict) else None
    game = said or _game_of(path, name, project)
    if game not in GAMES:
        at, hint = document.at(["game"]), f"The games are {choices(GAMES, 'and')}."
        raise Refusal("bad-game", f"There is no game {quoted(at.text)}.", at, hint)
    project.catalog(game).rules.add(name, document, project.problems)


def _game_of(path: Path, name: str, project: Project) -> str:
    """For a table that does not say: its folder's, else the one with such a table, else ours."""
    if (folder := path.absolute().parent.parent.name) in GAMES:
        return folder
    ours = [catalog.game.id for catalog in project.catalogs if catalog.names.project]
    having = [game for game in GAMES if name in bundled_names(game)]
    found = [game for game in having if game in ours] or having or ours[:1] or GAMES[:1]
    if len(found) > 1:
        hint = f"Add a line such as `game: {found[0]}`."
        raise Refusal("bad-game", f"Several games have a table `{name}`.", str(path), hint)
    return found[0]
