"""The rules in force. The project's price everything, so a pack's own are only compared."""

from collections.abc import Callable, Iterator
from typing import Any

from gkdsl.games import GAMES
from gkdsl.model.diagnostic import Reporter
from gkdsl.model.numbers import decimal
from gkdsl.model.wording import listed
from gkdsl.rules.rulebook import Rulebook, bundled_names
from gkdsl.rules.table import Table
from gkdsl.schema import loading
from gkdsl.workspace.files import Files
from gkdsl.workspace.own_tables import OwnRules, read_rules
from gkdsl.workspace.packs import Used
from gkdsl.workspace.project import Project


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


def _compare(pack: Used, its: OwnRules, in_force: dict[str, Rulebook], problems: Reporter) -> None:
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
            usual = loading.load(f"{rules.game}/house_rules")["properties"][name]["default"]
            yield name, value, rules.house_rules.get(name, usual)


def _is_alike(table: Table, other: Table | None) -> bool:
    return other is not None and (table.rows, table.band) == (other.rows, other.band)


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else decimal(value, 4)
