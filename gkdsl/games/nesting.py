"""Groups inside groups, such as forces: their cycles, their depth and their counts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from gkdsl.games.interface import Scope
from gkdsl.model import limits
from gkdsl.model.diagnostic import Diagnostic
from gkdsl.model.record import Parts, places_inside
from gkdsl.model.shape import Key
from gkdsl.model.span import Span


def may_contain(outer: Key, field: str, inner: str, scope: Scope) -> bool:
    """Whether a group's line may be followed into another group. If not, that is reported."""
    cut = scope.once(_Nesting, outer[0], field).cut
    if (outer[1], inner) not in cut:
        return True
    scope.problems.extend(cut[outer[1], inner])
    return False


class _Nesting:
    """Walks every group in the order of their ids, so a cycle is always cut at one place."""

    def __init__(self, scope: Scope, kind: str, field: str) -> None:
        self._scope, self._kind, self._field = scope, kind, field
        self._height: dict[str, int] = {}
        self.cut: dict[tuple[str, str], list[Diagnostic]] = {}
        with scope.problems.searching():
            for id_ in scope.ids(kind):
                if id_ not in self._height:
                    self._walk(id_)

    def _inner(self, id_: str) -> Iterator[tuple[str, Span, int]]:
        return self._groups(self._scope.record((self._kind, id_)).lines(self._field), 1)

    def _groups(
        self, lines: Iterable[tuple[Parts, Span]], depth: int
    ) -> Iterator[tuple[str, Span, int]]:
        """The groups among some lines, with their depths. A line may have its own edited list."""
        for given, at in lines:
            if given["id"] and given.get("kind", self._kind) == self._kind:
                yield given["id"], at, depth
                if own := given.get(self._field):
                    own_lines = zip(own, places_inside(own, at), strict=True)
                    yield from self._groups(own_lines, depth + 1)

    def _walk(self, start: str) -> None:
        # A stack of our own, since the depth is not known to be safe yet.
        path = {start: self._inner(start)}
        while path:
            outer, lines = next(reversed(path.items()))
            for inner, at, _ in lines:
                if inner in path:
                    ids = list(path)
                    cycle = [*ids[ids.index(inner) :], inner]
                    cycle = cycle if len(cycle) < 10 else [*cycle[:4], "…", *cycle[-2:]]
                    message = f"The {self._kind} `{inner}` contains itself: {' → '.join(cycle)}."
                    self.cut.setdefault((outer, inner), []).append(Diagnostic("cycle", message, at))
                elif inner not in self._height:
                    path[inner] = self._inner(inner)
                    break
            else:
                del path[outer]
                self._height[outer] = self._measure(outer)

    def _measure(self, outer: str) -> int:
        height = 0
        for inner, at, depth in self._inner(outer):
            below = 0 if (outer, inner) in self.cut else self._height[inner] + depth
            if below > limits.NESTING:
                message = f"A {self._kind} can be nested at most {limits.NESTING} deep."
                is_first = self._height[inner] <= limits.NESTING
                self.cut[outer, inner] = [Diagnostic("limit", message, at)] if is_first else []
            height = max(height, below)
        return height


class Counts(Mapping[str, int]):
    """How many of each id a group has, with the groups inside it, in the order of the ids.

    They are added up only when they are read, since many groups may share one large one.
    """

    def __init__(
        self, own: Mapping[str, int], inner: Sequence[tuple[Mapping[str, int], int]]
    ) -> None:
        self._own, self._inner = own, inner

    @cached_property
    def _added(self) -> dict[str, int]:
        counts = Counter(self._own)
        for inner, times in self._inner:
            counts.update({id_: times * count for id_, count in inner.items()})
        return dict(sorted(counts.items()))

    def __getitem__(self, id_: str) -> int:
        return self._added[id_]

    def __iter__(self) -> Iterator[str]:
        return iter(self._added)

    def __len__(self) -> int:
        return len(self._added)
