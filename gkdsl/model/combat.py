"""Odds and worth, in a form that belongs to no game."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, Protocol

from gkdsl.model.cost import Basis, MissingFigure
from gkdsl.model.numbers import whole_number
from gkdsl.model.unit import Unit
from gkdsl.model.wording import labelled, listed

OddsRow = Mapping[str, str | int | Fraction]


class OddsOption(NamedTuple):
    """Something to say about a fight: a flag of `gkdsl odds`, and a control in the studio.

    With nothing but its help, it is a switch. The help is shown in both, so it names no flag.
    """

    flag: str
    help: str
    choices: Sequence[str] = ()
    least: int = 0
    most: int | None = None
    repeats: bool = False  # it takes a word that the game checks, any number of times
    record_kind: str = ""  # it takes the id of a record of this kind, or of any `unit`
    default: str = ""  # what holds if it is not given
    title: str = ""  # its label on a form, where the flag's own words are not enough

    @property
    def key(self) -> str:
        return self.flag.replace("-", "_")

    @property
    def label(self) -> str:
        return self.title or labelled(self.key)

    @property
    def is_switch(self) -> bool:
        return not (self.choices or self.most is not None or self.repeats or self.record_kind)

    def parse(self, texts: Sequence[str]) -> bool | int | str | list[str]:
        """Its value, from a text for each time that it is given. Raises ValueError with why not."""
        text = texts[-1]
        if self.choices:
            if text.lower() not in self.choices:
                raise ValueError(f"expected {listed(self.choices, 'or')}")
            return text.lower()
        if self.most is not None:
            return whole_number(text, self.least, self.most)
        if self.repeats:
            return [word for one in texts for word in one.lower().split(",")]
        return text if self.record_kind else True


class Odds(NamedTuple):
    """The chances of an attack, with a row for each shot."""

    title: str
    settings: Mapping[str, Any]
    keys: Sequence[str]  # the columns that say which shot a row is
    outcomes: Sequence[str]  # the columns whose chances add up to 1
    rows: Sequence[OddsRow]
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


class Worth(NamedTuple):
    """The price at which a unit would break even, or else the figures that it lacks."""

    value: float | None
    missing: tuple[MissingFigure, ...] = ()
    # The points that it destroys a turn, and the turns it lasts, over the panel's usual ones.
    damage: float = 0
    endurance: float = 0
    remarks: Sequence[str] = ()
    is_armed: bool = True


class Norm(NamedTuple):
    """What is usual for a kind of unit, over a fixed set of them at the prices in force."""

    ratio: float  # the median of worth ÷ price
    # Geometric means, which together describe the usual unit.
    worth: float
    damage: float
    endurance: float


class ValuedLine(NamedTuple):
    """Units that a force fields alike. The price and worth are those of one of them."""

    unit: Unit
    quantity: int
    options: Sequence[str]  # what the force gives it, in words
    price: int | None
    basis: Basis
    worth: Worth | None  # None for a kind that has no worth


class ChartPoint(NamedTuple):
    """A unit on a chart."""

    name: str
    kind: str
    price: int
    fair_price: float
    id: str


class Valuer(Protocol):
    """A game's model of what units are worth in a fight."""

    @property
    def range_unit(self) -> str:
        """What `kill_rates` measures range in."""

    @property
    def panel(self) -> Mapping[Unit, int]:
        """The fixed enemy that every unit is set against, each with its price."""

    @property
    def leaves_out(self) -> Sequence[str]:
        """The rules that worth does not count, in words."""

    def worth(self, unit: Unit) -> Worth | None:
        """A unit's worth, or None for a kind that has none."""

    def trial_worth(self, unit: Unit) -> Worth | None:
        """The worth of an altered unit, which is not the one that the project has under its id."""

    def norm(self, kind: str) -> Norm:
        """What is usual for a kind. It must be one that has a worth."""

    def lines(self, force: Unit) -> Sequence[ValuedLine] | None:
        """All that a force buys, however deeply nested. None if it is not a force."""

    def kill_rates(self, attacker: Unit, target: Unit) -> Mapping[int, float] | None:
        """Targets put out of action a turn, by range. None unless both have a worth."""
