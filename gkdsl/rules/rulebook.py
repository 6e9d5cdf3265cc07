"""A game's bundled tables and coefficients, under a project's own tables and house rules."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from gkdsl.model.diagnostic import Problems
from gkdsl.model.ledger import Coefficient
from gkdsl.model.numbers import exact
from gkdsl.model.table import Table
from gkdsl.rules import tables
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
def _bundled_table(game: str, name: str) -> Table:
    # The tests check the bundled tables, so a run need not.
    return tables.read(name, bundled_data(game, name))


class ProjectRules:
    def __init__(self, game: str, house_rules: Mapping[str, Any]) -> None:
        self._game, self._house = game, house_rules
        self._own: dict[str, Table] = {}
        self._groups: dict[str, dict[str, Coefficient]] = {}

    @property
    def has_own_tables(self) -> bool:
        return bool(self._own)

    def add(self, name: str, document: Document, problems: Problems) -> None:
        """Takes one of the project's own tables."""
        from gkdsl.rules.table_checks import checked

        place = document.source.name
        bundled = name in bundled_names(self._game)
        if bundled and document.data == bundled_data(self._game, name):
            return
        if name == COEFFICIENTS:
            hint = "Put the coefficients that you change in `gkdsl.yaml`, as house rules."
            problems.error("bad-table", "Coefficients are not a table.", place, hint)
        elif name in self._own:
            hint = f"The other is {self._own[name].place}."
            problems.error("duplicate-id", f"There are two tables called `{name}`.", place, hint)
        elif table := checked(
            name, document, problems, _bundled_table(self._game, name) if bundled else None
        ):
            self._own[name] = table

    def table(self, name: str) -> Table:
        """The table in force: the project's, else the chosen alternative, else the usual one."""
        if name not in self._own and (chosen := self.setting("ruleset")):
            for table in self.tables():
                if table.alternative == (chosen, name):
                    return table
        return self._own.get(name) or _bundled_table(self._game, name)

    def tables(self) -> list[Table]:
        names = sorted({*bundled_names(self._game), *self._own} - {COEFFICIENTS})
        return [self._own.get(name) or _bundled_table(self._game, name) for name in names]

    def coefficients(self, group: str) -> Mapping[str, Coefficient]:
        if group not in self._groups:
            house = self._house.get(group, {})
            self._groups[group] = {
                name: Coefficient(f"{group}.{name}", house[name], about["mark"], usual)
                if name in house
                else Coefficient(f"{group}.{name}", usual, about["mark"])
                for name, about in bundled_data(self._game, COEFFICIENTS)[group].items()
                for usual in [exact(about["value"])]
            }
        return self._groups[group]

    def coefficient_groups(self) -> list[str]:
        has_any = COEFFICIENTS in bundled_names(self._game)
        return list(bundled_data(self._game, COEFFICIENTS)) if has_any else []

    def setting(self, name: str) -> Any:
        return self._house.get(name)
