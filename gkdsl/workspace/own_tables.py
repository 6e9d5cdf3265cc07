"""Reads the tables and the calibration of a project or a pack, each into its game."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from gkdsl.games import GAMES
from gkdsl.model import limits
from gkdsl.model.diagnostic import Refusal, Reporter
from gkdsl.model.wording import choices, quoted
from gkdsl.rules import procedures
from gkdsl.rules.calibration import Calibration
from gkdsl.rules.rulebook import COEFFICIENTS, Rulebook, bundled_data, bundled_names, bundled_table
from gkdsl.rules.table import Table
from gkdsl.schema import bundle
from gkdsl.syntax.decoding import decode
from gkdsl.syntax.spelling import ID
from gkdsl.syntax.strict_yaml import Document
from gkdsl.workspace import calibration_file
from gkdsl.workspace.files import Files


class OwnRules(NamedTuple):
    tables: dict[str, dict[str, Table]]  # by game and by id
    calibrations: dict[str, Calibration]  # by game


def read_rules(
    paths: Iterable[Path], played: Sequence[str], files: Files, problems: Reporter
) -> OwnRules:
    """`played` are the games that the sources beside them are for."""
    found = OwnRules({game: {} for game in GAMES}, {})
    documents: dict[str, Document] = {}
    for path in paths:
        if not bundle.is_bundled(path):
            with problems.catching():
                document = Document(decode(str(path), files.read(path, limits.SETTINGS_BYTES)))
                if calibration_file.is_calibration(path, document):
                    _add_calibration(document, found.calibrations, problems)
                    continue
                name = path.stem.lower()
                if not ID.fullmatch(name):
                    hint = "Use only the letters a to z, digits and `_`, starting with a letter."
                    raise Refusal("bad-id", "A table's file name is its id.", str(path), hint)
                game = _game_said(document) or _game_of(path, name, played)
                found.tables[game] |= _table(name, game, document, found.tables[game], problems)
                documents[document.source.name] = document
    for game, tables in found.tables.items():
        rules = Rulebook(game, {}, tables)
        for table in tables.values():
            if table.is_procedure:
                _check_quotes(table, documents[table.place], rules, problems)
    return found


def _check_quotes(table: Table, document: Document, rules: Rulebook, problems: Reporter) -> None:
    """It waits for all the tables, since a step may quote any of them."""
    for number, row in enumerate(table.rows):
        for name in procedures.quotes(row):
            if rules.quoted(name) is None:
                message, at = f"There is no figure `{name}`.", document.at(("rows", number))
                hint = "Write `{group.coefficient}`, or `{table.row.column}`."
                problems.error("bad-row", message, at, hint)


def _add_calibration(document: Document, found: dict[str, Calibration], problems: Reporter) -> None:
    game = _game_said(document) or GAMES[0]
    if game in found:
        message, hint = (
            "There are two calibrations.",
            f"The other is {found[game].place}. Keep one.",
        )
        raise Refusal("duplicate-id", message, document.source.name, hint)
    if calibration := calibration_file.read(document, game, problems):
        found[game] = calibration


def _table(
    name: str, game: str, document: Document, others: dict[str, Table], problems: Reporter
) -> dict[str, Table]:
    from gkdsl.rules.table_checks import checked

    place, is_bundled = document.source.name, name in bundled_names(game)
    if is_bundled and document.data == bundled_data(game, name):
        return {}
    if name == COEFFICIENTS:
        hint = "Put the coefficients that you change in `gkdsl.yaml`, as house rules."
        raise Refusal("bad-table", "Coefficients are not a table.", place, hint)
    if name in others:
        hint = f"The other is {others[name].place}."
        raise Refusal("duplicate-id", f"There are two tables called `{name}`.", place, hint)
    table, faults = checked(name, document, bundled_table(game, name) if is_bundled else None)
    problems.extend(faults)
    return {name: table} if table else {}


def _game_said(document: Document) -> str | None:
    game = document.data.get("game") if isinstance(document.data, dict) else None
    if game and game not in GAMES:
        at, hint = document.at(["game"]), f"The games are {choices(GAMES, 'and')}."
        raise Refusal("bad-game", f"There is no game {quoted(at.text)}.", at, hint)
    return str(game) if game else None


def _game_of(path: Path, name: str, played: Sequence[str]) -> str:
    """For a table that does not say: its folder's, else the one with such a table, else ours."""
    if (folder := path.absolute().parent.parent.name) in GAMES:
        return folder
    having = [game for game in GAMES if name in bundled_names(game)]
    found = [game for game in having if game in played] or having or played[:1] or GAMES[:1]
    if len(found) > 1:
        hint = f"Add a line such as `game: {found[0]}`."
        raise Refusal("bad-game", f"Several games have a table `{name}`.", str(path), hint)
    return found[0]
