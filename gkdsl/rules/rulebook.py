"""A game's bundled tables and coefficients, under a project's own tables and house rules."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from gkdsl.model.ledger import Coefficient
from gkdsl.model.numbers import exact
from gkdsl.rules import tables
from gkdsl.rules.table import Table
from gkdsl.schema.bundle import CARDS
from gkdsl.syntax.decoding import decode
from gkdsl.syntax.strict_yaml import Document

COEFFICIENTS = "coefficients"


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
        self, game: str, house_rules: Mapping[str, Any], own_tables: Mapping[str, Table]
    ) -> None:
        self.game, self.house_rules, self.own_tables = game, house_rules, own_tables
        self._tables: dict[str, Table] = {}
        self._groups: dict[str, dict[str, Coefficient]] = {}

    def is_like(self, other: "Rulebook") -> bool:
        return (self.house_rules, self.own_tables) == (other.house_rules, other.own_tables)

    def table(self, name: str) -> Table:
        """The table in force: the project's, else the chosen alternative, else the usual one."""
        if name not in self._tables:
            chosen = None if name in self.own_tables else self.setting("ruleset")
            others = (
                t for t in (self.tables() if chosen else ()) if t.alternative == (chosen, name)
            )
            self._tables[name] = next(others, None) or self._named(name)
        return self._tables[name]

    def tables(self) -> list[Table]:
        names = sorted({*bundled_names(self.game), *self.own_tables} - {COEFFICIENTS})
        return [self._named(name) for name in names]

    def _named(self, name: str) -> Table:
        return self.own_tables.get(name) or bundled_table(self.game, name)

    def coefficients(self, group: str) -> Mapping[str, Coefficient]:
        if group not in self._groups:
            house = self.house_rules.get(group, {})
            self._groups[group] = {
                name: Coefficient(f"{group}.{name}", house[name], about["mark"], usual)
                if name in house
                else Coefficient(f"{group}.{name}", usual, about["mark"])
                for name, about in bundled_data(self.game, COEFFICIENTS)[group].items()
                for usual in [exact(about["value"])]
            }
        return self._groups[group]

    def coefficient_groups(self) -> list[str]:
        has_any = COEFFICIENTS in bundled_names(self.game)
        return list(bundled_data(self.game, COEFFICIENTS)) if has_any else []

    def setting(self, name: str) -> Any:
        return self.house_rules.get(name)
