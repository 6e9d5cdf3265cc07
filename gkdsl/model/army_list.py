"""What an army builder needs to know of a unit."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Profile(NamedTuple):
    key: str  # stays the same when the name or the figures change
    type: str
    name: str
    figures: Mapping[str, str]


class Rule(NamedTuple):
    key: str
    name: str
    text: str


class Choice(NamedTuple):
    key: str
    name: str
    cost: int  # added to the entry's own


class Group(NamedTuple):
    """Choices of which exactly one is taken."""

    key: str
    name: str
    choices: Sequence[Choice]
    default: str


class Listing(NamedTuple):
    category: str
    cost: int
    profiles: Sequence[Profile]
    rules: Sequence[Rule] = ()
    groups: Sequence[Group] = ()
    extras: Sequence[Choice] = ()
