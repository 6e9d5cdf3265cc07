"""What each field takes: a kind's JSON Schema, compiled into typed shapes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from gkdsl.model.numbers import Exact

Schema = dict[str, Any]
Key = tuple[str, str]  # kind and id


class OwnSheet(NamedTuple):
    """How a list is read from a sheet that has a row for each of its entries."""

    amount: str  # the argument that a pool replaces
    line_only: tuple[str, ...]  # what stays on the line, when a row declares a new record
    pool: str  # the field for an amount that several lines share
    pool_label: str  # what a row for that is called


class SheetHints(NamedTuple):
    """How an import finds a field."""

    labels: tuple[str, ...] = ()
    loose_labels: tuple[str, ...] = ()  # used only if no other column has the field
    near: tuple[str, ...] = ()  # these may mean something else, so they get only a hint
    part_labels: Mapping[str, str] = {}
    rating_columns: Mapping[str, str] = {}
    shared_column: str = ""
    shared_default: bool = False
    shared_example: str = ""
    same_row: bool = False
    priced: bool = False
    names_it: bool = False  # its value is another name for the record
    filler: tuple[str, ...] = ()  # words that a card prints beside the figure
    followed_by: str = ""  # the field that a second figure, after a slash, is for
    has_a_scale: bool = False  # the game converts a real measure to it
    is_a_date: bool = False  # of which it takes the year
    is_a_count: bool = False  # a cell may say what it counts, as in `2 x MG 34`
    is_a_plate: bool = False  # of `16-80` or `80/30/30`, it takes the front
    is_real: bool = False  # a real figure, from which the game works out its own
    own_sheet: OwnSheet | None = None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Shape:
    """What a field or an argument takes. The base class is for one that no schema describes."""

    checks: Schema  # what jsonschema checks of the value itself, without its parts
    title: str = ""  # a label, if its name is not a good one
    description: str = ""
    example: str = ""
    default: Exact | str | None = None
    may_be_unknown: bool = False
    inherited: bool = True
    is_kept: bool = False  # by a record that replaces this one, and does not give it
    replaces: tuple[str, ...] = ()
    derived: bool = False  # it is worked out if it is not given
    is_per_line: bool = False  # an argument that a split line does not copy
    only_for: tuple[str, ...] = ()  # the kinds of head that take this argument, if not all
    sheet: SheetHints


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class QuantityShape(Shape):
    """A number, which may have a unit."""

    is_integer: bool
    minimum: Exact | None
    maximum: Exact | None
    unit: str  # "" for a plain number, "x" for a multiplier
    unsigned: bool  # a rating: 2, R2 and -2 are the same
    words: tuple[str, ...] = ()  # those that may be given in place of a number

    def contains(self, value: Exact) -> bool:
        """Whether it has a range, and the value is in it."""
        low, high = self.minimum, self.maximum
        return low is not None and high is not None and low <= value <= high


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ChoiceShape(Shape):
    """One of a few words."""

    choices: tuple[str, ...]
    spellings: Mapping[str, str]  # every way to write each choice, in lower case

    def meaning(self, choice: str) -> str:
        """What a code such as `FF` stands for. It is empty for a choice that is a plain word."""
        words = [word for word, meant in self.spellings.items() if meant == choice]
        longest = max(words, key=len).replace("_", " ")
        return "" if choice.islower() or longest == choice.lower() else longest


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SwitchShape(Shape):
    """`yes` or `no`."""

    uses: Key | None  # the record that it brings in


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TextShape(Shape):
    """Text in quotes, or any word."""

    is_word: bool
    is_picture: bool
    suggestions: str = ""  # the name of the game's list of suggestions for it


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ReferenceShape(Shape):
    """The id of another record."""

    kinds: tuple[str, ...]
    spellings: Mapping[str, str]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class FiguresShape(Shape):
    """Figures with slashes between them, such as `3/6`."""

    forms: tuple[tuple[str, ...], ...]
    parts: Mapping[str, QuantityShape]
    may_be_none: bool  # `none` is a value of its own


class SignatureRule(NamedTuple):
    """How the record that an item names, such as a perk, declares the item's arguments."""

    field: str
    implied: Mapping[str, str]  # a field of that record, and the argument that it brings
    required: tuple[str, ...]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ItemShape(Shape):
    """An entry with a head and arguments, such as `2 x light_mg(arc: T)`."""

    head: str
    parts: Mapping[str, Shape]
    named: tuple[str, ...]  # the parts that are arguments
    positional: tuple[str, ...]
    required: tuple[str, ...]
    rest: str | None  # the list that takes the other arguments
    signature_rule: SignatureRule | None
    # Only a head of this kind takes `rest`, which is then the very list that this is an entry of.
    nests: str | None = None

    @cached_property
    def reference(self) -> ReferenceShape | None:
        """Its head, if that is an id."""
        head = self.parts[self.head]
        return head if isinstance(head, ReferenceShape) else None

    def named_for(self, kind: str) -> tuple[str, ...]:
        """The arguments that a head of this kind takes."""
        takers = {name: self.parts[name].only_for for name in self.named if name != "kind"}
        takers |= {str(self.rest): (self.nests,)} if self.nests else {}
        return tuple(name for name, kinds in takers.items() if not kinds or kind in kinds)

    @cached_property
    def switches(self) -> tuple[str, ...]:
        """The arguments that a bare name turns on."""
        return tuple(name for name in self.named if isinstance(self.parts[name], SwitchShape))

    @cached_property
    def rest_list(self) -> "ListShape | None":
        rest = self.parts.get(self.rest or "")
        return rest if isinstance(rest, ListShape) else None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ListShape(Shape):
    """Any number of entries of one shape."""

    entry: Shape
    max_entries: int
    unique: bool  # no id twice

    @property
    def reference(self) -> ReferenceShape | None:
        """The head of its entries, if that is an id."""
        return self.entry.reference if isinstance(self.entry, ItemShape) else None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Kind:
    """One kind of record."""

    name: str
    plural: str
    description: str
    fields: Mapping[str, Shape]
    required: tuple[str, ...]
    alternatives: tuple[tuple[str, ...], ...]  # it needs one field of each
    pictures: tuple[str, ...]  # the fields that name one
    sections: Mapping[str, tuple[str, ...]]  # how a form groups its fields
    # What a reference book gives, for a new record. Some are fields, and the game takes the rest.
    real_figures: Mapping[str, Shape]

    def with_stand_ins(self, names: Sequence[str]) -> list[str]:
        """These fields, and those that can be given in place of one of them."""
        others = (name for name, shape in self.fields.items() if {*shape.replaces} & {*names})
        return [*names, *others]
