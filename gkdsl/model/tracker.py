"""A record sheet for a screen, in terms that belong to no game.

A unit's whole state is a count on each of its dials. Every figure that can follow from those is
worked out here beforehand, so the page only counts and looks up. `emit/web/tally.js` reads these
classes by name.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gkdsl.model.card import Stat


class Entry(NamedTuple):
    """What a dial adds to the result. In `parts`, `{n}` is how far it has moved in this game."""

    field: str
    parts: str
    when_full: str = ""  # in place of `parts`
    group: str = ""  # a unit's entries of one group are written as one


class Dial(NamedTuple):
    label: str
    most: int
    start: int = 0
    look: str = "count"  # or `boxes`, `rounds`, or `switch`
    steps: Sequence[int] = (1,)  # a button for each
    entry: Entry | None = None


class Figure(NamedTuple):
    """Its value is found by adding up its dials, each times its weight. The last value goes on."""

    label: str
    values: Sequence[str]
    dials: Mapping[str, int] = {}
    counts_full: bool = False  # a dial is 1 if it is full, and otherwise 0


class Mark(NamedTuple):
    """A move of a dial. For each count it has how far, and what that adds to the hit's entry."""

    dial: str
    steps: Sequence[tuple[int, str]]
    slot: str = ""  # an entry has room for one mark of each


class Option(NamedTuple):
    label: str
    marks: Sequence[Mark] = ()
    menus: Sequence[str] = ()  # to be asked next
    die: str = ""


class Menu(NamedTuple):
    title: str
    options: Sequence[Option]
    takes_many: bool = False


class Blow(NamedTuple):
    """A hit: an option that starts an entry. Marks that have no room in it go in `further` ones."""

    option: Option
    entry: Entry | None = None
    further: str = ""


class Row(NamedTuple):
    title: str
    note: str = ""
    figures: Sequence[Figure] = ()
    dials: Sequence[str] = ()  # those that are moved by hand
    gone: Sequence[str] = ()  # it is struck out when all of these are full


class Section(NamedTuple):
    title: str
    rows: Sequence[Row]


class Design(NamedTuple):
    """All of a unit but its label, so that equal units can share it."""

    title: str
    subtitle: str
    color: str
    silhouette: str
    dials: Mapping[str, Dial]
    points: Figure  # what it is still worth, in whole numbers, or `?`
    headline: Sequence[Figure]  # for the list of units
    states: Sequence[Figure]  # each is shown unless its value is empty
    panels: Sequence[Row]
    blows: Sequence[Blow]
    at_hand: Sequence[Row]  # shown with the blows, under the thumb
    menus: Mapping[str, Menu]
    sections: Sequence[Section]
    rules: Sequence[Stat]
    outs: Sequence[Sequence[str]]  # it is out when all the dials of any one of these are full
    when_out: str  # the field that then lists it, if any


class Tracked(NamedTuple):
    label: str
    source: str  # its label, as the result has it
    design_id: str  # the result has it too, in case the label passes to another unit
    formation: str
    design: Design


class Tracker(NamedTuple):
    army: str  # its id
    title: str
    color: str
    units: Sequence[Tracked]
    subtitle: str = ""
    battle: str = ""  # its id
    past: Sequence[str] = ()  # what tells this game from others that start alike
