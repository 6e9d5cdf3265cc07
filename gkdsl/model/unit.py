"""What every game's typed records share. Their fields are the exported keys."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from gkdsl.model.cost import INTERNAL, Cost
from gkdsl.model.ledger import Term
from gkdsl.model.record import Record

NEUTRAL = "#4a4f54"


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
    unknown: tuple[str, ...]
    record: Record = field(metadata=INTERNAL)

    @property
    def kind(self) -> str:
        return self.record.kind.name

    @property
    def cost(self) -> Cost | None:
        """The unit's points, in a game and of a kind that has them."""
        return None

    @property
    def price(self) -> Term | None:
        """What a part, such as a rifle, adds to the unit that has it."""
        return None

    @property
    def multiplies(self) -> bool:
        """Whether `price` is a multiplier."""
        return False

    @property
    def other_ledgers(self) -> tuple[Term, ...]:
        """Working that can be shown though the cost itself is not known."""
        return ()

    @property
    def nations(self) -> tuple[str, ...]:
        return ()

    @property
    def first_year(self) -> int | None:
        return None


def unit_fields(record: Record, **renamed: str) -> dict[str, Any]:
    """The arguments that every unit takes. `renamed` has the fields exported under other keys."""
    return {
        "id": record.id,
        "name": record.name,
        "extends": record.parent.id if record.parent else None,
        "origin": record["origin"],
        "house_design": record["origin"] == "house",
        "bundled": record.bundled,
        "amended": record.amended,
        "source": record["source"],
        "notes": record["notes"],
        "unknown": tuple(renamed.get(path.split(".")[0], path) for path in record.unknown()),
        "record": record,
    }


def origin_words(unit: Unit) -> list[str]:
    """What a card must say, so that nobody takes its figures for a publisher's."""
    return ["House design"] if unit.house_design else ["Amended"] if unit.amended else []


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Nation(Unit):
    """A nation, or an alliance of them."""

    color: str | None
    alliance: str | None


def color_of(nations: Iterable[Nation]) -> str:
    return next(filter(None, (nation.color for nation in nations)), NEUTRAL)


def build_nation(record: Record, _scope: object) -> Nation:
    return Nation(**unit_fields(record), color=record["color"], alliance=record["alliance"])
