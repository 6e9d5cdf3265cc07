"""What every game's typed records share. Their fields are the exported keys."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gkdsl.model.cost import INTERNAL, Cost
from gkdsl.model.ledger import Term
from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.record import Pack, Record
from gkdsl.model.shape import Key
from gkdsl.model.span import Span

NEUTRAL_COLOR = "#4a4f54"


class PrintedCost(NamedTuple):
    """The place of a unit's printed cost, and any erratum that explains it."""

    at: Span
    erratum: str | None
    erratum_at: Span


class Question(NamedTuple):
    """A figure that only the author can give. It is a `part` of the entry for `subject`."""

    text: str
    record: Key  # the one that takes the answer
    field: str
    subject: Key
    part: str


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Unit:
    id: str
    name: str
    extends: str | None
    origin: Literal["published", "house"]
    house_design: bool
    bundled: bool
    amended: bool
    source: str | None
    notes: str | None
    lore: str | None
    unknown: tuple[str, ...]
    pack: Pack | None
    record: Record = field(metadata=INTERNAL)

    @property
    def kind(self) -> str:
        return self.record.kind.name

    @property
    def cost(self) -> Cost | None:
        """The unit's points, in a game and of a kind that has them."""
        return None

    @property
    def printed(self) -> PrintedCost:
        return PrintedCost(self.record.span, None, self.record.span)

    @property
    def is_evidence(self) -> bool:
        """Whether it can test a formula. One whose lost figures are guessed cannot."""
        return True

    @property
    def price(self) -> Term | None:
        """What a part, such as a rifle, adds to the unit that has it."""
        return None

    @property
    def multiplies(self) -> bool:
        """Whether `price` is a multiplier."""
        return False

    @property
    def in_points(self) -> Exact | None:
        """Its cost, or else its price as a part, if that is in points."""
        if self.cost:
            return self.cost.value
        return self.price.value if self.price and not self.multiplies else None

    @property
    def shown_price(self) -> str:
        """Its cost, or else its price as a part, as text."""
        if self.cost:
            return str(self.cost)
        if not self.price:
            return ""
        return f"×{decimal(self.price.value)}" if self.multiplies else decimal(self.price.value)

    @property
    def other_ledgers(self) -> tuple[Term, ...]:
        """Calculations that can be shown even though the cost itself is not known."""
        return ()

    @property
    def nations(self) -> tuple[str, ...]:
        return ()

    @property
    def first_year(self) -> int | None:
        return None

    @property
    def years(self) -> set[int]:
        """The years in which it enters some nation's service."""
        return set()

    @property
    def questions(self) -> Sequence[Question]:
        """The figures that it is waiting for."""
        return ()

    def allowed(self, field: str, part: str, head: str | None) -> Collection[str] | None:
        """The only ids or words that a part of an entry with this head can be. None for any.

        `part` is empty for a value that has no parts.
        """
        return None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Nation(Unit):
    """A nation, or an alliance of them."""

    color: str | None
    insignia: str | None
    alliance: str | None
    aliases: tuple[str, ...]
