"""A project's calibration: figures fitted to its cards, between the defaults and house rules."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.span import Span
from gkdsl.syntax.strict_yaml import Document

NAME = "calibration"
FORMAT = 2
HEADING = """\
# Written by `gkdsl calibrate --write`. Delete this file to undo it.
# House rules win over it, so make your own changes in gkdsl.yaml.
"""


class Calibration(NamedTuple):
    game: str
    formula: str
    fitted_to: str
    cards: int
    held_out: Mapping[str, Exact]  # errors, in percent
    figures: Mapping[str, Mapping[str, Exact]]  # by group and by name
    document: Document | None = None

    @property
    def place(self) -> str:
        return self.document.source.name if self.document else ""

    def at(self, group: str, name: str) -> Span | str:
        return self.document.at(("coefficients", group, name), key=True) if self.document else ""

    @property
    def identity(self) -> object:
        """Equal for two readings of a file that has not changed."""
        return self[:-1], self.place, self.document and self.document.source.text

    def text(self) -> str:
        data = {
            "format": FORMAT,
            "game": self.game,
            "formula": self.formula,
            "fitted_to": self.fitted_to,
            "cards": self.cards,
            "held_out": self.held_out,
            "coefficients": self.figures,
            "end": "yes",
        }
        return HEADING + "".join(_lines(data, ""))


def _lines(data: Mapping[str, Any], indent: str) -> Iterator[str]:
    for key, value in data.items():
        if isinstance(value, Mapping):
            yield f"{indent}{key}:\n"
            yield from _lines(value, indent + "  ")
        else:
            yield f"{indent}{key}: {value if isinstance(value, str) else decimal(value, 6)}\n"
