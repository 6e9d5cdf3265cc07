"""Builds a project's rulebooks from its house rules, and the tables and calibration in `rules/`.

A pack's new tables are added. Its other rules are not used, and get a warning where they differ.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse
from pathlib import Path
from typing import Any

from gkdsl import games
from gkdsl.games import GAMES
from gkdsl.model.diagnostic import DiagnosticError, Reporter
from gkdsl.model.hints import Action, source_advice
from gkdsl.model.span import Span
from gkdsl.model.wording import ID, choices, listed, quoted
from gkdsl.rules import procedures, rulebook
from gkdsl.rules.rulebook import CALIBRATION_NAME, Calibration, Rulebook, bundled_names
from gkdsl.rules.table import Table
from gkdsl.schema import bundle
from gkdsl.syntax.strict_yaml import YamlDocument
from gkdsl.workspace.files import Files
from gkdsl.workspace.project import CALIBRATION, Project
from gkdsl.workspace.settings import Settings, read_yaml, value_text, with_fractions

_CALIBRATE_AGAIN = Action("calibrate_again")


def load_rulebooks(
    project: Project, played: Callable[[int], list[str]], files: Files, problems: Reporter
) -> dict[str, Rulebook]:
    """Each game's rules in force. `played` gives the games that a layer has records for."""

    def rules_of(rank: int, settings: Settings) -> dict[str, Rulebook]:
        paths = (path for path, layer in project.tables.items() if layer.rank == rank)
        return _read_rules(paths, settings, played(rank), files, problems)

    theirs = [(pack, rules_of(pack.layer.rank, pack.settings)) for pack in project.packs]
    found = rules_of(len(project.packs) + 1, project.settings)
    for game, own in found.items():
        # A table that replaces none is content, as a record is, and not a house rule.
        added = {
            name: table
            for _, rules in theirs
            for name, table in rules[game].own_tables.items()
            if name not in bundled_names(game) and not table.alternative
        }
        found[game] = Rulebook(game, own.house_rules, {**added, **own.own_tables}, own.calibration)
    for pack, rules in theirs:
        differences = [one for game in GAMES for one in _differences(rules[game], found[game])]
        if differences and (about := pack.layer.pack):
            message = f'The pack "{about.name}" has other house rules: {listed(differences)}.'
            hint = "Your own rules price its units. To play by the pack's rules, copy them here."
            problems.warn("pack-rules", message, pack.at, hint)
    return found


def _read_rules(
    paths: Iterable[Path], settings: Settings, played: list[str], files: Files, problems: Reporter
) -> dict[str, Rulebook]:
    """Reads one layer's own rules for each game. `played` are the games of its sources."""
    tables: dict[str, dict[str, Table]] = {game: {} for game in GAMES}
    calibrations: dict[str, Calibration] = {}
    documents: dict[str, YamlDocument] = {}
    for path in filterfalse(bundle.is_bundled, paths):
        with problems.catching():
            document, name = read_yaml(path, files), path.stem.lower()
            if _is_calibration(path, document):
                calibrations |= _read_calibration(document, calibrations, problems)
                continue
            if not ID.fullmatch(name):
                hint = "Use only the letters a to z, digits and `_`, starting with a letter."
                raise DiagnosticError("bad-id", "A table's file name is its id.", str(path), hint)
            game = _declared_game(document) or _guess_game(path, name, played)
            tables[game] |= _read_table(name, game, document, tables[game], problems)
            documents[document.source.name] = document
    found = {}
    for game, own in tables.items():
        for table in own.values():
            if table.is_procedure:
                _check_quotes(table, documents[table.place], Rulebook(game, {}, own), problems)
        found[game] = Rulebook(game, settings.data.get(game, {}), own, calibrations.get(game))
    return found


def _check_quotes(
    table: Table, document: YamlDocument, rules: Rulebook, problems: Reporter
) -> None:
    """Checks the figures that a procedure quotes, once all the tables have been read."""
    for number, row in enumerate(table.rows):
        for name in procedures.quoted_names(row):
            if rules.quoted(name) is None:
                message, at = f"There is no figure `{name}`.", document.at(("rows", number))
                hint = source_advice("Write `{group.coefficient}`, or `{table.row.column}`.")
                problems.error("bad-row", message, at, hint)


def _read_table(
    name: str, game: str, document: YamlDocument, others: dict[str, Table], problems: Reporter
) -> dict[str, Table]:
    """The table by its name, or nothing if it has errors or equals the bundled one."""
    from gkdsl.rules.table_checks import check_table

    place, is_bundled = document.source.name, name in bundled_names(game)
    if is_bundled and document.data == rulebook.bundled_data(game, name):
        return {}
    if name == rulebook.COEFFICIENTS:
        hint = "Put the coefficients that you change in `gkdsl.yaml`, as house rules."
        raise DiagnosticError("bad-table", "Coefficients are not a table.", place, hint)
    if name in others:
        hint = f"The other is {others[name].place}."
        raise DiagnosticError("duplicate-id", f"There are two tables called `{name}`.", place, hint)
    replaced = rulebook.bundled_table(game, name) if is_bundled else None
    table, errors = check_table(name, document, replaced)
    problems.extend(errors)
    return {name: table} if table else {}


def _declared_game(document: YamlDocument) -> str | None:
    game = document.data.get("game") if isinstance(document.data, dict) else None
    if game and game not in GAMES:
        at, hint = document.at(["game"]), f"The games are {choices(GAMES, 'and')}."
        raise DiagnosticError("bad-game", f"There is no game {quoted(at.text)}.", at, hint)
    return str(game) if game else None


def _guess_game(path: Path, name: str, played: Sequence[str]) -> str:
    """The game of a table that names none: by its folder, its name, or the sources' game."""
    if (folder := path.absolute().parent.parent.name) in GAMES:
        return folder
    having = [game for game in GAMES if name in bundled_names(game)]
    found = [game for game in having if game in played] or having or played[:1] or GAMES[:1]
    if len(found) > 1:
        hint = source_advice(f"Add a line such as `game: {found[0]}`.")
        raise DiagnosticError("bad-game", f"Several games have a table `{name}`.", str(path), hint)
    return found[0]


def _differences(pack: Rulebook, project: Rulebook) -> Iterator[str]:
    """Describes each rule that a pack sets, and that is not in force in the project."""
    for name, theirs, ours in _house_rule_values(pack, project):
        if theirs != ours:
            yield f"`{name}` is {value_text(theirs, 4)} there and {value_text(ours, 4)} here"
    for name, table in pack.own_tables.items():
        other = project.own_tables.get(name)
        if other is None or (table.rows, table.band) != (other.rows, other.band):
            yield f"it has its own table `{name}`"
    figures = project.calibration.figures if project.calibration else None
    if pack.calibration and pack.calibration.figures != figures:
        yield "it has its own calibration"


def _house_rule_values(pack: Rulebook, project: Rulebook) -> Iterator[tuple[str, Any, Any]]:
    """Each house rule that a pack states or implies, with its value there and in the project."""
    if not (pack.house_rules or pack.calibration):
        return  # without loading the game
    implied = games.load(pack.game).implied_house_rules
    theirs, ours = ({**rules.house_rules, **implied(rules)} for rules in (pack, project))
    for name, value in theirs.items():
        if isinstance(value, dict):
            group = project.coefficients(name)
            yield from ((f"{name}.{key}", value[key], group[key].value) for key in value)
        else:
            default = bundle.load(f"{pack.game}/house_rules")["properties"][name]["default"]
            yield name, value, ours.get(name, default)


def _is_calibration(path: Path, document: YamlDocument) -> bool:
    """Whether a file is a calibration. A table can have that name too, but has rows or columns."""
    is_table = isinstance(document.data, dict) and {"rows", "columns"} & document.data.keys()
    return path.stem.lower() == CALIBRATION_NAME and not is_table


def _read_calibration(
    document: YamlDocument, others: dict[str, Calibration], problems: Reporter
) -> dict[str, Calibration]:
    """The calibration by its game, or nothing if it has errors."""
    from gkdsl.schema import validation

    if (game := _declared_game(document) or GAMES[0]) in others:
        hint = f"The other is {others[game].place}. Keep only one."
        message = "There are two calibrations."
        raise DiagnosticError("duplicate-id", message, document.source.name, hint)
    if not (bundle.SCHEMAS / game / f"{CALIBRATION_NAME}.schema.json").is_file():
        message = f"The game `{game}` has no estimate to calibrate."
        raise DiagnosticError("bad-game", message, document.at(["game"]))
    schema = bundle.load(f"{game}/{CALIBRATION_NAME}")
    data = with_fractions(validation.coerce_to_schema(document.data, schema))
    errors = list(validation.document_errors(document, (), data, schema))
    problems.extend(error._replace(hint=(error.hint, _CALIBRATE_AGAIN)) for error in errors)
    if errors:
        return {}
    _check_complete(document, data, problems)
    about = data["fitted_to"], data["cards"], data["held_out"], data["coefficients"]
    formula = data.get("formula", schema["properties"]["formula"]["default"])
    return {game: Calibration(game, formula, *about, document)}


def _check_complete(document: YamlDocument, data: Mapping[str, Any], problems: Reporter) -> None:
    """Reports a file that has lost its end, which would still be valid but give other prices."""
    if data.get("end"):
        return
    text = document.source.text
    end = len(text.rstrip())
    at = Span(document.source, document.source.start_of_line(end), end)
    add_end = source_advice("If you know that it is complete, add a last line: `end: yes`.")
    hint = _CALIBRATE_AGAIN, add_end
    truncated = DiagnosticError("cut-short", "This calibration seems to be incomplete.", at, hint)
    if data["format"] > 1:
        raise truncated
    if not text.startswith(rulebook.CALIBRATION_HEADING[:40]):
        return  # it was written by hand, so its order says nothing
    # Format 1 has no last line. Its figures are in order, and a fit moves most of the last ones.
    names = ((group, name) for group, some in data["coefficients"].items() for name in some)
    last = max(names, default=("", ""))
    if "\n" not in text[end:] or last < ("vehicle_estimate", "misc_weight"):
        raise truncated
    if last < ("vehicle_estimate", "top_speed_divisor"):
        problems.warn("cut-short", "This calibration may have lost its last lines.", at, hint)


def calibration_path(project: Project, in_force: Calibration | None, files: Files) -> Path:
    """Where a new calibration goes: over the one in force, or else with the project's tables."""
    default = project.settings.folder / "rules" / CALIBRATION
    path = Path(in_force.place) if in_force else default
    if bundle.is_bundled(path):
        message = "These cards are the bundled library, where a calibration cannot be saved."
        hint = Action("start_project"), Action("calibrate_with_library")
        raise DiagnosticError("unwritable", message, str(path), hint)
    if not in_force and files.is_file(path) and not _is_calibration(path, read_yaml(path, files)):
        message = "A calibration needs this file name, but one of your tables has it."
        raise DiagnosticError("file-exists", message, str(path), "Give the table another name.")
    return path


def save_calibration(calibration: Calibration, path: Path) -> None:
    from gkdsl.workspace import safe_writes

    content = calibration.text().encode()
    if path.is_file():
        safe_writes.rewrite(path, content)
    else:
        safe_writes.write({path.name: content}, path.parent)
