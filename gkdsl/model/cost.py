"""What a unit costs: the printed figure, the computed one, and which of them counts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from gkdsl.model.ledger import Term
from gkdsl.model.numbers import Exact

Basis = Literal["printed", "rules", "estimate", "unknown"]
_WEAKEST_FIRST: tuple[Basis, ...] = ("unknown", "estimate", "rules", "printed")
_BASIS_WORDS = {
    "printed": "as printed",
    "rules": "by the rules",
    "estimate": "an estimate",
    "unknown": "not known",
}

# Marks a dataclass field as the compiler's own, to be left out of the exports.
INTERNAL: dict[str, Any] = {"internal": True}


class MissingFigure(NamedTuple):
    """A `?` that a result needs. As a string, it is an entry of an export's `missing`."""

    path: str  # such as `weapons[1].ammo`
    owner: str = ""  # the id of the record that has it, if that is another one
    owner_kind: str = ""
    members: tuple[str, ...] = ()  # the units of a group that lead to it, from the innermost
    description: str = ""  # in place of a path, for a figure that no record has

    @classmethod
    def described(cls, description: str) -> "MissingFigure":
        return cls("", description=description)

    def inside(self, member: str) -> "MissingFigure":
        return self._replace(members=(*self.members, member))

    def __str__(self) -> str:
        owner = ("of", self.owner_kind, self.owner) if self.owner else ()
        members = (f"({member})" for member in self.members)
        return " ".join(filter(None, (self.description, self.path, *owner, *members)))


class Calculation:
    """A result and its ledger, or else the fields that it lacks."""

    __slots__ = ("_ledger", "basis", "missing", "value")

    def __init__(
        self, ledger: Term | None, basis: Basis, missing: tuple[MissingFigure, ...] = ()
    ) -> None:
        self._ledger: Term | Callable[[], Calculation] | None = ledger
        self.value = ledger.value if ledger else None
        self.basis, self.missing = basis, missing

    @property
    def integer(self) -> int | None:
        return None if self.value is None else int(self.value)

    @property
    def ledger(self) -> Term | None:
        return self._ledger().ledger if callable(self._ledger) else self._ledger

    def drop_ledger(self, again: Callable[[], "Calculation"]) -> None:
        """Frees the ledger, which is large and seldom read. `again` must give the same result."""
        self._ledger = self._ledger and again


@dataclass(frozen=True, slots=True)
class Cost:
    """A points value. `value` is the one to play with.

    `stated` is true if `printed`, or a `value` on that basis, is an author's and not a publisher's.
    """

    value: int | None
    basis: Basis
    printed: int | None
    computed: int | None
    missing: tuple[str, ...]
    calculation: Calculation = field(metadata=INTERNAL)
    stated: bool = False

    @classmethod
    def of(
        cls, calculation: Calculation, printed: int | None = None, prefer_computed: bool = False
    ) -> "Cost":
        computed, missing = calculation.integer, tuple(map(str, calculation.missing))
        if printed is not None and (computed is None or not prefer_computed):
            return cls(printed, "printed", printed, computed, missing, calculation)
        return cls(computed, calculation.basis, printed, computed, missing, calculation)

    @property
    def basis_words(self) -> str:
        return "stated" if self.stated and self.basis == "printed" else _BASIS_WORDS[self.basis]

    @property
    def printed_word(self) -> str:
        """What to call the `printed` figure."""
        return "stated" if self.stated else "printed"

    def __str__(self) -> str:
        return shown(self.value, self.basis)


def shown(value: int | None, basis: Basis) -> str:
    if value is None:
        return "?"
    return f"≈{value}" if basis == "estimate" else str(value)


def weakest(bases: Iterable[Basis]) -> Basis:
    return min(bases, key=_WEAKEST_FIRST.index, default="rules")


class MissingFigures:
    """Notes each `?` that a calculation meets, so that one pass can name them all.

    The calculation runs on with a stand-in, and `settle` then throws its result away.
    """

    def __init__(self) -> None:
        self._missing: dict[MissingFigure, None] = {}

    def __call__(self, value: Exact | None, path: str, owner: str = "", kind: str = "") -> Exact:
        if value is None:
            self.lacks(MissingFigure(path, owner, kind))
            return 1
        return value

    def lacks(self, *figures: MissingFigure | str) -> None:
        """A string is a path in the record in hand."""
        for figure in figures:
            found = MissingFigure(figure) if isinstance(figure, str) else figure
            self._missing[found._replace(path=found.path.replace("].id", "]"))] = None

    @property
    def missing(self) -> tuple[MissingFigure, ...]:
        return tuple(self._missing)

    def settle(self, ledger: Term, basis: Basis) -> Calculation:
        if self._missing:
            return Calculation(None, "unknown", self.missing)
        return Calculation(ledger, basis)
