"""Exact chances, as a table that belongs to no game."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

Row = Mapping[str, str | int | Fraction]


class OddsFlag(NamedTuple):
    """A flag of `gkdsl odds`. With nothing but its help, it is a switch."""

    flag: str
    help: str
    choices: Sequence[str] = ()
    least: int = 0
    most: int | None = None
    repeats: bool = False  # it takes a word that the game checks, any number of times
    names: str = ""  # it takes the id of a record of this kind, or of any `unit`

    @property
    def key(self) -> str:
        return self.flag.replace("-", "_")


class Odds(NamedTuple):
    title: str
    settings: Mapping[str, Any]
    keys: Sequence[str]  # the columns that say which shot a row is
    outcomes: Sequence[str]  # the columns whose chances add up to 1
    rows: Sequence[Row]
    notes: Sequence[str] = ()
    unapplied: Sequence[str] = ()  # rules on the cards that the figures do not apply
    chances: Sequence[str] = ()  # other columns that are chances
    means: Sequence[str] = ()  # columns that are expected values
    turns: Sequence[float] = ()  # the chance that the target is out of action by each

    @staticmethod
    def heading(column: str) -> str:
        return column.replace("_", " ").capitalize()

    def labels(self) -> list[list[str]]:
        """Each row's keys, without those that only repeat the row above."""
        found, above = [], [""] * len(self.keys)
        for row in self.rows:
            words = [str(row[key]).replace("_", " ") for key in self.keys]
            same = [words[: n + 1] == above[: n + 1] for n in range(len(words))]
            found.append(["" if is_same else w for w, is_same in zip(words, same, strict=True)])
            above = words
        return found

    def footnotes(self) -> list[str]:
        chosen = {
            key.replace("_", " "): ", ".join(value) if isinstance(value, list) else value
            for key, value in self.settings.items()
            if value not in (None, []) and value is not False
        }
        settings = "; ".join(k if v is True else f"{k} {v}" for k, v in chosen.items())
        unapplied = f"The figures leave out: {', '.join(self.unapplied)}." if self.unapplied else ""
        return list(filter(None, [settings and f"With {settings}.", *self.notes, unapplied]))
