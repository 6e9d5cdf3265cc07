"""A game's bundled tables and coefficients, under a project's own rules."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

from gkdsl.model.ledger import Coefficient
from gkdsl.model.numbers import Exact, exact
from gkdsl.rules import procedures, tables
from gkdsl.rules.calibration import Calibration
from gkdsl.rules.table import Table
from gkdsl.schema.bundle import CARDS
from gkdsl.syntax.decoding import decode
from gkdsl.syntax.strict_yaml import Document

COEFFICIENTS = "coefficients"
_ALL_TABLES = "*"


@cache
def bundled_data(game: str, name: str) -> Any:
    path = CARDS / game / "rules" / f"{name}.yaml"
    return Document(decode(path.name, path.read_bytes())).data


@cache
def bundled_names(game: str) -> list[str]:
    return sorted(path.stem for path in (CARDS / game / "rules").glob("*.yaml"))


@cache
def bundled_table(game: str, name: str) -> Table:
    # The tests check the bundled tables, so a run need not.
    return tables.read(name, bundled_data(game, name))


class Rulebook:
    """It never changes. Other rules are another rulebook."""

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

    def is_like(self, other: "Rulebook") -> bool:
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
        every = map(self._named, self._names() if chosen else ())
        others = (table for table in every if table.alternative == (chosen, name))
        return next(others, None) or self._named(name)

    def _filled(self, table: Table) -> Table:
        return procedures.filled(table, self.quoted) if table.is_procedure else table

    def quoted(self, name: str) -> str | None:
        """A coefficient, as `group.name`, or a cell, as `table.row.column`, as it prints."""
        first, second, *column = name.split(".")
        if not column:
            group = self.coefficients(first) if first in self.coefficient_groups() else {}
            return procedures.shown(group[second].value) if second in group else None
        is_table = first in self._names()
        return procedures.cell(self._in_force(first), second, *column) if is_table else None

    def _named(self, name: str) -> Table:
        return self.own_tables.get(name) or bundled_table(self.game, name)

    def coefficients(self, group: str) -> Mapping[str, Coefficient]:
        if group not in self._groups:
            self._groups[group] = {
                name: self._coefficient(group, name, about)
                for name, about in bundled_data(self.game, COEFFICIENTS)[group].items()
            }
        return self._groups[group]

    def _coefficient(self, group: str, name: str, about: Any) -> Coefficient:
        whole_name, usual = f"{group}.{name}", exact(about["value"])
        if name in (house := self.house_rules.get(group, {})):
            return Coefficient(whole_name, house[name], about["mark"], usual)
        if self.calibration and name in (fitted := self.calibration.figures.get(group, {})):
            return Coefficient(whole_name, fitted[name], "calibrated")
        return Coefficient(whole_name, usual, about["mark"])

    def calibrated_prices(self) -> dict[str, Mapping[str, Exact]]:
        """The calibration's other groups, which stand in for prices in records."""
        figures = self.calibration.figures if self.calibration else {}
        return {
            group: figures[group] for group in figures if group not in self.coefficient_groups()
        }

    def coefficient_groups(self) -> list[str]:
        has_any = COEFFICIENTS in bundled_names(self.game)
        return list(bundled_data(self.game, COEFFICIENTS)) if has_any else []

    def setting(self, name: str) -> Any:
        return self.house_rules.get(name)
