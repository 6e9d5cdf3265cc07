"""Works out which unit is which, between two lists of the same force."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from gkdsl.games.gear_krieg.forces.labels import folded


class Identity(NamedTuple):
    """All that tells one unit of a force from another."""

    label: str
    design: Hashable
    options: Hashable
    is_named: bool = False  # its label is its author's choice, and not its place
    series: Hashable = None  # the line that names it and others, by counting up

    @property
    def formation(self) -> str:
        """As a label that is made from its place says it."""
        return self.label.partition(" #")[0] if " #" in self.label else ""

    @property
    def line(self) -> Hashable:
        return self.design, self.options


def pair(old: Mapping[int, Identity], new: Mapping[int, Identity]) -> dict[int, int]:
    """The new unit that each old one has become, by their keys. One that has gone has none.

    A label is trusted unless another reading keeps more units as they were.
    """
    by_label = _Pairs(old, new)
    by_label.match(lambda one: folded(one.label))
    if by_label.score == 2 * len(old):
        return by_label.found
    by_line = _Pairs(old, new)
    named = _trusted_names(old.values(), new.values())
    by_line.match(lambda one: folded(one.label) if folded(one.label) in named else None)
    by_line.set_newcomers_aside()
    # Each copy of a platoon has the same lines, so a unit is looked for in its own first.
    for formation in dict.fromkeys(one.formation for one in old.values() if one.formation):
        by_line.match_runs(formation)
    by_line.match(lambda one: (one.formation, one.line) if one.formation else None)
    by_line.match_runs()
    by_line.match(lambda one: one.line)
    by_line.match(lambda one: (folded(one.label), one.design))
    by_line.match(lambda one: one.design)
    by_line.match(lambda one: folded(one.label))
    return by_line.found if by_line.score > by_label.score else by_label.found


def _trusted_names(old: Collection[Identity], new: Collection[Identity]) -> set[str]:
    """A series that has as many units as before, and a new label, has been renumbered."""
    known = {folded(one.label) for one in old}
    before, after = (Counter(one.line for one in side) for side in (old, new))
    strangers = (one for one in new if one.series and folded(one.label) not in known)
    renumbered = {one.series for one in strangers if before[one.line] == after[one.line]}
    return {folded(one.label) for one in new if one.is_named and one.series not in renumbered}


class _Pairs:
    def __init__(self, old: Mapping[int, Identity], new: Mapping[int, Identity]) -> None:
        self._old, self._new = dict(old), dict(new)  # those still without a partner
        self.found: dict[int, int] = {}
        self.score = 0

    def _add(self, first: int, second: int) -> None:
        old, new = self._old.pop(first), self._new.pop(second)
        self.found[first] = second
        self.score += (old.design == new.design) + (old.line == new.line)

    def match(self, key: Callable[[Identity], Hashable]) -> None:
        """Pairs those with the same key, in order. None is no key."""
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for number, one in self._new.items():
            waiting[key(one)].append(number)
        waiting.pop(None, None)
        for number, one in list(self._old.items()):
            if alike := waiting.get(key(one)):
                self._add(number, alike.popleft())

    def set_newcomers_aside(self) -> None:
        """Where there are now more units of one sort, those with new names are the new ones."""
        surplus = Counter(one.line for one in self._new.values())
        surplus.subtract(one.line for one in self._old.values())
        designs = Counter(one.design for one in self._new.values())
        designs.subtract(one.design for one in self._old.values())
        for number, one in reversed([*self._new.items()]):
            if one.is_named and surplus[one.line] > 0 and designs[one.design] > 0:
                surplus[one.line] -= 1
                designs[one.design] -= 1
                del self._new[number]

    def match_runs(self, formation: str | None = None) -> None:
        """Pairs runs of equal lines, so that a unit is known by its neighbours."""
        sides = [
            {n: one.line for n, one in side.items() if formation in (None, one.formation)}
            for side in (self._old, self._new)
        ]
        old, new = map(list, sides)
        for first, second in _runs(*([*side.values()] for side in sides)):
            self._add(old[first], new[second])


def _runs(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    shortest = min(len(old), len(new))
    same = next((n for n in range(shortest) if old[n] != new[n]), shortest)
    yield from ((n, n) for n in range(same))
    for first, second, size in SequenceMatcher(None, old[same:], new[same:]).get_matching_blocks():
        yield from ((same + first + n, same + second + n) for n in range(size))
