"""A program's values as source text. A string is only ever one word, one figure or one text."""

import re
from collections.abc import Callable, Iterator, KeysView, Mapping, Sequence, ValuesView
from decimal import Decimal
from fractions import Fraction
from math import isfinite
from typing import Any

from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.numbers import exact
from gkdsl.model.shape import (
    FiguresShape,
    ItemShape,
    Key,
    ListShape,
    QuantityShape,
    Shape,
    TextShape,
)
from gkdsl.model.wording import RESERVED, american, choices, listed, quoted
from gkdsl.resolve.names import SymbolTable
from gkdsl.schema.shapes import ANY_SHAPE
from gkdsl.syntax import writer

_WORD = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_FIGURE = r"(?:[-+x]?[0-9]+(?:\.[0-9]+)?(?: ?(?:km/h|m/s|ft/s|[a-z]+))?)"
_FIGURES = re.compile(rf"{_FIGURE}(?:/{_FIGURE})*")


class SourceText(str):
    """A cell of a row, which holds a list as source."""


def is_word(value: object) -> bool:
    return isinstance(value, str) and bool(_WORD.fullmatch(value))


def text(value: str) -> str:
    return writer.text(value.replace("\r\n", "\n").replace("\r", "\n"))


def as_entries(value: Any) -> Sequence[object]:
    """The entries of a list. Anything else is a list of one."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    is_a_list = isinstance(value, (Sequence, Iterator, KeysView, ValuesView))
    return list(value) if is_a_list and not isinstance(value, (str, bytes)) else [value]


class ValueWriter:
    """Writes one field's values. Whether they suit the field is left to the compiler."""

    def __init__(
        self, place: str, names: SymbolTable, key_of: Callable[[object], Key | None]
    ) -> None:
        """`key_of` tells which record a value stands for, if it is a unit."""
        self._place, self._names, self._key_of = place, names, key_of
        self._depth = 0

    def field(self, value: object, shape: Shape) -> list[str]:
        if isinstance(value, SourceText):
            return [value]
        if isinstance(shape, ListShape):
            return [self.value(entry, shape.entry) for entry in as_entries(value)] or ["none"]
        return [self.value(value, shape)]

    def change(self, value: object, shape: Shape) -> str:
        """One `change` of a list. A mapping may have the new arguments under `to`."""
        if not (isinstance(value, Mapping) and "to" in value and isinstance(shape, ItemShape)):
            return self.value(value, shape)
        if not isinstance(new := value["to"], Mapping):
            raise self._error("`to` takes a mapping of the new arguments.")
        old = self.value({name: value[name] for name in value if name != "to"}, shape)
        return f"{old} to ({', '.join(self._arguments(new, shape))})"

    def value(self, value: Any, shape: Shape) -> str:
        if value is None:
            return "?"
        if isinstance(value, str):
            return self._string(value, shape)
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, (int, float, Fraction, Decimal)):
            return self._number(value, shape)
        if key := self._key_of(value):
            if isinstance(shape, ItemShape):
                return self._item({shape.head: value}, shape)
            return key[1]
        if isinstance(value, (Mapping, list, tuple)):
            if not value:
                return "none"
            if isinstance(shape, FiguresShape):
                return self._figures(value, shape)
            if isinstance(shape, ItemShape) and isinstance(value, Mapping):
                return self._item(value, shape)
        elif hasattr(value, "tolist"):  # NumPy's numbers and arrays
            return self.value(value.tolist(), shape)
        example = f"In source, it is like `{shape.example}`." if shape.example else ""
        raise self._error(f"A value of the type `{type(value).__name__}` cannot go here.", example)

    def _string(self, value: str, shape: Shape) -> str:
        if isinstance(shape, ItemShape):
            shape = shape.parts[shape.head]
        if isinstance(shape, TextShape) and not shape.is_word:
            return text(value)
        if isinstance(shape, QuantityShape) and shape.unit and _NUMBER.fullmatch(value):
            return self._number(Decimal(value), shape)  # as a CSV has it, in the field's own unit
        if isinstance(shape, (QuantityShape, FiguresShape)) and _FIGURES.fullmatch(value):
            return value
        # A bare word is read in lower case, so one with a capital stays text wherever it can.
        keeps_case = shape is ANY_SHAPE or (isinstance(shape, TextShape) and shape.suggestions)
        is_bare = is_word(value) and not RESERVED.fullmatch(value.lower())
        return value if is_bare and (value.islower() or not keeps_case) else text(value)

    def _number(self, value: float | Fraction | Decimal, shape: Shape) -> str:
        is_finite = isinstance(value, (int, Fraction)) or isfinite(value)
        if not (is_finite and -(10**limits.DIGITS) < value < 10**limits.DIGITS):
            message = f"A number must be finite, and have at most {limits.DIGITS} digits."
            raise self._error(message, "For a figure that is not known, give None.")
        number = value if isinstance(value, int) else exact(str(value))
        return writer.number(number, shape.unit if isinstance(shape, QuantityShape) else "")

    def _figures(self, value: Mapping[Any, object] | Sequence[object], shape: FiguresShape) -> str:
        if isinstance(value, Mapping):
            forms = [form for form in shape.forms if set(form) == value.keys()]
            figures = [value[name] for name in forms[0]] if forms else []
        else:
            forms, figures = [form for form in shape.forms if len(form) == len(value)], [*value]
        if not forms:
            ways = listed((choices(form, "and") for form in shape.forms), "or else")
            raise self._error("These are not the figures that it takes.", f"It takes {ways}.")
        parts = (shape.parts[name] for name in forms[0])
        return "/".join(map(self.value, figures, parts))

    def _item(self, value: Mapping[Any, object], shape: ItemShape) -> str:
        given = dict(value)
        count, head = given.pop("count", None), given.pop(shape.head, ...)
        times = "" if count is None else self.value(count, ANY_SHAPE)
        if times and not times.isdigit():
            raise self._error("A `count` must be a whole number.")
        # With no head, it is a pattern that any entry may match.
        if head is ... and not self._place.startswith(("remove_", "change_")):
            raise self._error(f"Each entry needs the key `{shape.head}`.")
        word = "all" if head is ... else self.value(head, shape.parts[shape.head])
        kinds = shape.reference.kinds if shape.reference else ()
        kind = key[0] if (key := self._key_of(head)) else given.get("kind")
        if kind in kinds:
            is_obvious = self._names.kinds_of(word, kinds) in ([], [kind])
            given.pop("kind", None)
            given |= {} if is_obvious else {"kind": kind}
        arguments = self._arguments(given, shape)
        # `1 x` stays, since an edit with no count is for the whole line.
        return (times and f"{times} x ") + writer.item(word, None, arguments)

    def _arguments(self, given: Mapping[Any, object], shape: ItemShape) -> list[str]:
        self._depth += 1
        if self._depth > limits.NESTING:
            raise self._error(f"Values can be nested at most {limits.NESTING} deep.")
        found = []
        for name, value in given.items():
            if not is_word(name):
                raise self._error(f"{quoted(str(name))} is not the name of an argument.")
            part = shape.parts.get(american(name), ANY_SHAPE)
            # An inner list needs no name once the arguments that go by position are all given.
            is_bare = name == shape.rest and given.keys() >= set(shape.positional)
            for entry in self.field(value, part):
                found.append(entry if is_bare and entry != "none" else f"{name}: {entry}")
        self._depth -= 1
        return found

    def _error(self, message: str, hint: str = "") -> DiagnosticError:
        return DiagnosticError("bad-value", message, self._place, hint)
