"""Finds the lines at which groups, such as forces, contain themselves or nest too deep."""

from collections.abc import Iterator
from typing import Any

from gkdsl.games.interface import Scope
from gkdsl.model import limits
from gkdsl.model.span import Span


class Nesting:
    """A game subclasses this to name the kind of group, and its field that holds others."""

    kind: str
    field: str

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._height: dict[str, int] = {}
        self._cut: set[tuple[str, str]] = set()

    def is_sound(self, outer: str, inner: str) -> bool:
        """Whether one group may be followed into another. A fault is reported once."""
        if outer not in self._height:
            self._walk(outer)
        return (outer, inner) not in self._cut

    def _inner(self, id_: str) -> Iterator[tuple[Any, Span]]:
        lines = self._scope.record((self.kind, id_)).lines(self.field)
        return (
            (given["id"], at)
            for given, at in lines
            if given["id"] and given.get("kind", self.kind) == self.kind
        )

    def _walk(self, start: str) -> None:
        # A stack of our own, since the depth is not known to be safe yet.
        path = {start: self._inner(start)}
        while path:
            outer, lines = next(reversed(path.items()))
            for inner, at in lines:
                if inner in path:
                    ids = list(path)
                    ring = [*ids[ids.index(inner) :], inner]
                    ring = ring if len(ring) < 10 else [*ring[:4], "…", *ring[-2:]]
                    message = f"The {self.kind} `{inner}` contains itself: {' → '.join(ring)}."
                    self._scope.problems.error("cycle", message, at)
                    self._cut.add((outer, inner))
                elif inner not in self._height:
                    path[inner] = self._inner(inner)
                    break
            else:
                del path[outer]
                self._height[outer] = self._measure(outer)

    def _measure(self, outer: str) -> int:
        height = 0
        for inner, at in self._inner(outer):
            below = 0 if (outer, inner) in self._cut else self._height[inner] + 1
            if below == limits.NESTING + 1:
                message = f"A {self.kind} can be nested at most {limits.NESTING} deep."
                self._scope.problems.error("limit", message, at)
            if below > limits.NESTING:
                self._cut.add((outer, inner))
            height = max(height, below)
        return height
