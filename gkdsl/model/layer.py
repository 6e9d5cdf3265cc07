"""Where a record comes from: the library, a pack or the project. A higher layer wins."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Pack:
    """Another project, whose records this one uses."""

    name: str
    revision: int

    def __str__(self) -> str:
        return f"{self.name}, revision {self.revision}"


class Layer(NamedTuple):
    rank: int
    folder: Path
    pack: Pack | None = None
    uses: frozenset[int] = frozenset()  # the ranks of the packs that it builds on
    is_bundled: bool = False  # true of the library's files even when they are the project

    @property
    def is_library(self) -> bool:
        return self.rank == 0

    @property
    def is_project(self) -> bool:
        return self.rank > 0 and self.pack is None
