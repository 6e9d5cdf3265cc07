"""The part of `rpds-py` that jsonschema uses, in plain Python. It has no wheel for the browser."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class HashTrieMap(Mapping[K, V]):
    def __init__(self, items: Mapping[K, V] | Iterable[tuple[K, V]] = ()) -> None:
        self._items = dict(items)

    @classmethod
    def convert(cls, items: Any) -> "HashTrieMap[K, V]":
        return items if isinstance(items, cls) else cls(items)

    def __getitem__(self, key: K) -> V:
        return self._items[key]

    def __iter__(self) -> Iterator[K]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def insert(self, key: K, value: V) -> "HashTrieMap[K, V]":
        return self.update({key: value})

    def update(self, others: Mapping[K, V]) -> "HashTrieMap[K, V]":
        return HashTrieMap(self._items | dict(others))

    def remove(self, key: K) -> "HashTrieMap[K, V]":
        copy = HashTrieMap(self._items)
        del copy._items[key]
        return copy


class HashTrieSet(frozenset[K]):
    def insert(self, member: K) -> "HashTrieSet[K]":
        return self.update([member])

    def update(self, others: Iterable[K]) -> "HashTrieSet[K]":
        return HashTrieSet(self.union(others))

    def discard(self, member: K) -> "HashTrieSet[K]":
        return HashTrieSet(self - {member})


class List(tuple[V, ...]):
    def push_front(self, first: V) -> "List[V]":
        return List((first, *self))
