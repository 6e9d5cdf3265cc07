"""A game's bundled tables and coefficients, under a project's calibration and house rules."""

from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from gkdsl.model.ledger import Coefficient, Mark
from gkdsl.model.numbers import Exact, decimal, exact
from gkdsl.model.span import Span
from gkdsl.rules import procedures, table
from gkdsl.rules.table import Table
from gkdsl.schema.bundle import CARDS
from gkdsl.syntax.decoding import decode
from gkdsl.syntax.strict_yaml import YamlDocument

CALIBRATION_NAME = "calibration"
_CALIBRATION_FORMAT = 2
# Stored files are recognised by how this starts, so its first line must not change.
CALIBRATION_HEADING = """\
# Written by `gkdsl calibrate --write`. Delete this file to undo it.
# House rules override it, so make your own changes in gkdsl.yaml.
"""
COEFFICIENTS = "coefficients"
_ALL_TABLES = "*"


class Calibration(NamedTuple):
    """A project's fitted coefficients, as in its calibration file."""

    game: str
    formula: str
    fitted_to: str
    cards: int
    held_out: Mapping[str, Exact]  # errors, in percent
    figures: Mapping[str, Mapping[str, Exact]]  # by group and by name
    document: YamlDocument | None = None

    @property
    def place(self) -> str:
        return self.document.source.name if self.document else ""

    def at(self, group: str, name: str) -> Span | str:
        return self.document.at(("coefficients", group, name), key=True) if self.document else ""

    @property
    def identity(self) -> object:
        """A value that is equal for two readings of a file that has not changed."""
        return self[:-1], self.place, self.document and self.document.source.text

    def text(self) -> str:
        data = {
            "format": _CALIBRATION_FORMAT,
            "game": self.game,
            "formula": self.formula,
            "fitted_to": self.fitted_to,
            "cards": self.cards,
            "held_out": self.held_out,
            "coefficients": self.figures,
            "end": "yes",
        }
        return CALIBRATION_HEADING + "".join(_yaml_lines(data, ""))


def _yaml_lines(data: Mapping[str, Any], indent: str) -> Iterator[str]:
    for key, value in data.items():
        if isinstance(value, Mapping):
            yield f"{indent}{key}:\n"
            yield from _yaml_lines(value, indent + "  ")
        else:
            yield f"{indent}{key}: {value if isinstance(value, str) else decimal(value, 6)}\n"


@cache
def bundled_data(game: str, name: str) -> Any:
    path = CARDS / game / "rules" / f"{name}.yaml"
    return YamlDocument(decode(path.name, path.read_bytes())).data


@cache
def bundled_names(game: str) -> list[str]:
    return sorted(path.stem for path in (CARDS / game / "rules").glob("*.yaml"))


@cache
def bundled_table(game: str, name: str) -> Table:
    # The tests check the bundled tables, so a run need not.
    return table.read(name, bundled_data(game, name))


class Rulebook:
    """The tables and coefficients in force. It never changes: other rules need another one."""

    def __init__(
        self,
        game: str,
        house_rules: Mapping[str, Any],
        own_tables: Mapping[str, Table],
        calibration: Calibration | None = None,
    ) -> None:
        self.game, self.house_rules, self.own_tables = game, house_rules, own_tables
        self.calibration = calibration
        self._tables: dict[str, Table] = {}
        self._used: set[str] = set()
        self._groups: dict[str, dict[str, Coefficient]] = {}

    def has_same_rules(self, other: "Rulebook") -> bool:
        ours, theirs = (
            (rules.house_rules, rules.own_tables, rules.calibration and rules.calibration.identity)
            for rules in (self, other)
        )
        return ours == theirs

    def calibrated(self, calibration: Calibration | None) -> "Rulebook":
        """The same rules with another calibration, or with none."""
        other = Rulebook(self.game, self.house_rules, self.own_tables, calibration)
        other._used = self._used
        return other

    def forget_use(self) -> None:
        self._used.clear()
        self._tables.clear()

    def has_used(self, names: Collection[str]) -> bool:
        """Whether any of these tables has been asked for, on its own or in a list of all."""
        return any(name in self._used or _ALL_TABLES in self._used for name in names)

    def table(self, name: str) -> Table:
        """The table in force: the project's, else the chosen alternative, else the usual one."""
        if name not in self._tables:
            self._tables[name] = self._filled(self._in_force(name))
        return self._tables[name]

    def tables(self) -> list[Table]:
        return [self._filled(self._named(name)) for name in self._names()]

    def _names(self) -> list[str]:
        self._used.add(_ALL_TABLES)
        return sorted({*bundled_names(self.game), *self.own_tables} - {COEFFICIENTS})

    def _in_force(self, name: str) -> Table:
        self._used.add(name)
        chosen = None if name in self.own_tables else self.setting("ruleset")
        tables = map(self._named, self._names() if chosen else ())
        others = (table for table in tables if table.alternative == (chosen, name))
        return next(others, None) or self._named(name)

    def _filled(self, table: Table) -> Table:
        return procedures.with_figures(table, self.quoted) if table.is_procedure else table

    def quoted(self, name: str) -> str | None:
        """A coefficient, as `group.name`, or a cell, as `table.row.column`, as it prints."""
        first, second, *column = name.split(".")
        if not column:
            group = self.coefficients(first) if first in self.coefficient_groups() else {}
            return procedures.figure_text(group[second].value) if second in group else None
        if first not in self._names():
            return None
        if (found := procedures.cell(self._in_force(first), second, *column)) is not None:
            return found
        # A row that only another rule set has is taken from there.
        tables = map(self._named, self._names())
        others = (t for t in tables if t.alternative and t.alternative[1] == first)
        return next(filter(None, (procedures.cell(t, second, *column) for t in others)), None)

    def _named(self, name: str) -> Table:
        return self.own_tables.get(name) or bundled_table(self.game, name)

    def coefficients(self, group: str) -> Mapping[str, Coefficient]:
        if group not in self._groups:
            self._groups[group] = {
                name: self._coefficient(group, name, exact(about["value"]), about["mark"])
                for name, about in bundled_data(self.game, COEFFICIENTS)[group].items()
            }
        return self._groups[group]

    def _coefficient(self, group: str, name: str, usual: Exact, mark: Mark) -> Coefficient:
        full_name = f"{group}.{name}"
        if name in (house := self.house_rules.get(group, {})):
            return Coefficient(full_name, house[name], mark, usual)
        if self.calibration and name in (fitted := self.calibration.figures.get(group, {})):
            return Coefficient(full_name, fitted[name], "calibrated")
        return Coefficient(full_name, usual, mark)

    def calibrated_prices(self) -> dict[str, Mapping[str, Exact]]:
        """The calibration's other groups, which replace prices in records."""
        figures = self.calibration.figures if self.calibration else {}
        return {
            group: figures[group] for group in figures if group not in self.coefficient_groups()
        }

    def coefficient_groups(self) -> list[str]:
        has_any = COEFFICIENTS in bundled_names(self.game)
        return list(bundled_data(self.game, COEFFICIENTS)) if has_any else []

    def setting(self, name: str) -> Any:
        return self.house_rules.get(name)
