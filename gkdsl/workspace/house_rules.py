"""The rules in force: tables, calibration and house rules. Those of a pack are only compared."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gkdsl.games import GAMES
from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError, Reporter
from gkdsl.model.numbers import decimal
from gkdsl.model.wording import ID, choices, listed, quoted
from gkdsl.rules import procedures
from gkdsl.rules.rulebook import (
    COEFFICIENTS,
    Calibration,
    Rulebook,
    bundled_data,
    bundled_names,
    bundled_table,
)
from gkdsl.rules.table import Table
from gkdsl.schema import bundle
from gkdsl.syntax.decoding import decode
from gkdsl.syntax.strict_yaml import YamlDocument
from gkdsl.workspace import calibration_file
from gkdsl.workspace.files import Files
from gkdsl.workspace.project import Project, UsedPack


class OwnRules(NamedTuple):
    tables: dict[str, dict[str, Table]]  # by game and by id
    calibrations: dict[str, Calibration]  # by game


def read_rules(
    paths: Iterable[Path], played: Sequence[str], files: Files, problems: Reporter
) -> OwnRules:
    """`played` are the games that the sources beside them are for."""
    found = OwnRules({game: {} for game in GAMES}, {})
    documents: dict[str, YamlDocument] = {}
    for path in paths:
        if not bundle.is_bundled(path):
            with problems.catching():
                document = YamlDocument(decode(str(path), files.read(path, limits.SETTINGS_BYTES)))
                if calibration_file.is_calibration(path, document):
                    _add_calibration(document, found.calibrations, problems)
                    continue
                name = path.stem.lower()
                if not ID.fullmatch(name):
                    hint = "Use only the letters a to z, digits and `_`, starting with a letter."
                    raise DiagnosticError(
                        "bad-id", "A table's file name is its id.", str(path), hint
                    )
                game = _game_said(document) or _game_of(path, name, played)
                found.tables[game] |= _table(name, game, document, found.tables[game], problems)
                documents[document.source.name] = document
    for game, tables in found.tables.items():
        rules = Rulebook(game, {}, tables)
        for table in tables.values():
            if table.is_procedure:
                _check_quotes(table, documents[table.place], rules, problems)
    return found


def _check_quotes(
    table: Table, document: YamlDocument, rules: Rulebook, problems: Reporter
) -> None:
    """It waits for all the tables, since a step may quote any of them."""
    for number, row in enumerate(table.rows):
        for name in procedures.quotes(row):
            if rules.quoted(name) is None:
                message, at = f"There is no figure `{name}`.", document.at(("rows", number))
                hint = "Write `{group.coefficient}`, or `{table.row.column}`."
                problems.error("bad-row", message, at, hint)


def _add_calibration(
    document: YamlDocument, found: dict[str, Calibration], problems: Reporter
) -> None:
    game = _game_said(document) or GAMES[0]
    if game in found:
        message, hint = (
            "There are two calibrations.",
            f"The other is {found[game].place}. Keep one.",
        )
        raise DiagnosticError("duplicate-id", message, document.source.name, hint)
    if calibration := calibration_file.read(document, game, problems):
        found[game] = calibration


def _table(
    name: str, game: str, document: YamlDocument, others: dict[str, Table], problems: Reporter
) -> dict[str, Table]:
    from gkdsl.rules.table_checks import checked

    place, is_bundled = document.source.name, name in bundled_names(game)
    if is_bundled and document.data == bundled_data(game, name):
        return {}
    if name == COEFFICIENTS:
        hint = "Put the coefficients that you change in `gkdsl.yaml`, as house rules."
        raise DiagnosticError("bad-table", "Coefficients are not a table.", place, hint)
    if name in others:
        hint = f"The other is {others[name].place}."
        raise DiagnosticError("duplicate-id", f"There are two tables called `{name}`.", place, hint)
    table, faults = checked(name, document, bundled_table(game, name) if is_bundled else None)
    problems.extend(faults)
    return {name: table} if table else {}


def _game_said(document: YamlDocument) -> str | None:
    game = document.data.get("game") if isinstance(document.data, dict) else None
    if game and game not in GAMES:
        at, hint = document.at(["game"]), f"The games are {choices(GAMES, 'and')}."
        raise DiagnosticError("bad-game", f"There is no game {quoted(at.text)}.", at, hint)
    return str(game) if game else None


def _game_of(path: Path, name: str, played: Sequence[str]) -> str:
    """For a table that does not say: its folder's, else the one with such a table, else ours."""
    if (folder := path.absolute().parent.parent.name) in GAMES:
        return folder
    having = [game for game in GAMES if name in bundled_names(game)]
    found = [game for game in having if game in played] or having or played[:1] or GAMES[:1]
    if len(found) > 1:
        hint = f"Add a line such as `game: {found[0]}`."
        raise DiagnosticError("bad-game", f"Several games have a table `{name}`.", str(path), hint)
    return found[0]


def rulebooks(
    project: Project, played: Callable[[int], list[str]], files: Files, problems: Reporter
) -> dict[str, Rulebook]:
    """By game. `played` gives the games that the layer of some rank has records for."""

    def rules_of(rank: int) -> OwnRules:
        paths = (path for path, layer in project.tables.items() if layer.rank == rank)
        return read_rules(paths, played(rank), files, problems)

    theirs = [(pack, rules_of(pack.layer.rank)) for pack in project.packs]
    ours, found = rules_of(len(project.packs) + 1), {}
    for game in GAMES:
        # A table that replaces none is content, as a record is, and not a house rule.
        added = {
            name: table
            for _, rules in theirs
            for name, table in rules.tables[game].items()
            if name not in bundled_names(game) and not table.alternative
        }
        house, tables = project.settings.data.get(game, {}), added | ours.tables[game]
        found[game] = Rulebook(game, house, tables, ours.calibrations.get(game))
    for pack, rules in theirs:
        _compare(pack, rules, found, problems)
    return found


def _compare(
    pack: UsedPack, its: OwnRules, in_force: dict[str, Rulebook], problems: Reporter
) -> None:
    differences = []
    for game, rules in in_force.items():
        differences += [
            f"`{name}` is {_shown(theirs)} there and {_shown(ours)} here"
            for name, theirs, ours in _house_rules(pack.settings.data.get(game, {}), rules)
            if theirs != ours
        ]
        differences += [
            f"it has its own table `{name}`"
            for name, table in its.tables[game].items()
            if not _is_alike(table, rules.own_tables.get(name))
        ]
        if calibration := its.calibrations.get(game):
            is_ours = rules.calibration and rules.calibration.figures == calibration.figures
            differences += [] if is_ours else ["it has its own calibration"]
    if differences:
        assert pack.layer.pack
        message = f'The pack "{pack.layer.pack.name}" has other house rules: {listed(differences)}.'
        hint = "This project's rules price its units. To play by the pack's, copy them here."
        problems.warn("pack-rules", message, pack.at, hint)


def _house_rules(given: dict[str, Any], rules: Rulebook) -> Iterator[tuple[str, Any, Any]]:
    """Each with its value in the pack, and the one in force."""
    for name, value in given.items():
        if isinstance(value, dict):
            ours = rules.coefficients(name)
            yield from ((f"{name}.{key}", value[key], ours[key].value) for key in value)
        else:
            usual = bundle.load(f"{rules.game}/house_rules")["properties"][name]["default"]
            yield name, value, rules.house_rules.get(name, usual)


def _is_alike(table: Table, other: Table | None) -> bool:
    return other is not None and (table.rows, table.band) == (other.rows, other.band)


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else decimal(value, 4)
