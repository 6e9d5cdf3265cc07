"""What a game offers a designer: changes to try, and parameters to calibrate."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from gkdsl.model.ledger import Term
from gkdsl.model.numbers import Exact
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit

# Each field's values, as source text.
SourceFields = Mapping[str, Sequence[str]]
# Takes a new part's kind, name and fields, and gives its id.
AddPart = Callable[[str, str, dict[str, list[str]]], str]


class Completed(NamedTuple):
    """What a record gains from its real figures."""

    fields: dict[str, list[str]]
    note: str = ""  # what was suggested or assumed, and from what
    lacks: str = ""  # what must still be given, if it cannot be priced


class DesignChange(NamedTuple):
    """One small change to a record, to be priced."""

    record: Record  # the unit's own, or a part's
    field: str
    before: Any  # the field's value, or one entry's if `entry` gives its place
    after: Any  # None takes the entry away
    entry: int | None = None
    label: str = ""  # where the field's name and the two values would not say it well

    def applied(self) -> Record:
        """The record as it would be if its own source said so."""
        record, field = self.record, self.field
        if self.entry is None:
            changed = record.with_values({field: self.after}, {field: record.span})
            for rival in set(record.kind.fields[field].replaces) - record.given.keys():
                changed.values.pop(rival, None)
            return changed
        entries = list(record.entries(field))
        entries[self.entry : self.entry + 1] = [] if self.after is None else [self.after]
        changed = record.with_values({field: entries}, {field: record.span})
        changed.edited[field] = [record.span] * len(entries)
        return changed


class Parameter(NamedTuple):
    """A coefficient that a fit may move."""

    name: str  # as the ledgers have it: `group.name`
    default: Exact
    least: float = 0.001
    most: float = 100_000
    # How far it is likely to move: the standard deviation of log(value + offset).
    spread: float = 0.5
    offset: float = 0
    least_cards: int = 1  # it stays as it is unless so many use it
    is_integer: bool = False  # then each value in its range is tried
    # For a row of a table: the parameter of the row before it. The fit then moves the step between
    # the two, which keeps its direction, and `least`, `most` and `spread` are that step's.
    follows: str | None = None


class Fitting(NamedTuple):
    """The estimates that a calibration fits, and the parameters that it may move."""

    noun: str  # what the units are
    formula: str
    ledgers: Mapping[Unit, Term | None]  # each unit's own estimate, or None if it lacks a figure
    parameters: Sequence[Parameter]
