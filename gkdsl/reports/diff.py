"""What changed between two exports."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from gkdsl import games
from gkdsl.emit.data.exported_types import BY_QUALITY
from gkdsl.emit.data.json_data import HEADING
from gkdsl.games.interface import Game
from gkdsl.reports.exports import Exports

# Where a record is declared is no change to it. Its other costs only echo a change that is shown.
_BOOKKEEPING = ("bundled", "amended", "pack", BY_QUALITY)
# Keys inside a field that earlier releases did not export.
_ADDED_INSIDE = ("stated", "paid")


class Change(NamedTuple):
    field: str
    old: Any
    new: Any


class Difference(NamedTuple):
    status: str  # added, removed or changed
    game: str
    section: str  # the export's key, such as `vehicles`
    id: str
    old: Mapping[str, Any]
    new: Mapping[str, Any]
    changes: list[Change]

    @property
    def name(self) -> str:
        either = self.new or self.old
        return str(either.get("name") or either.get("title") or self.id)

    def data(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "section": self.section,
            "id": self.id,
            "name": self.name,
            "changes": [change._asdict() for change in self.changes],
        }


def differences(old: Exports, new: Exports) -> Iterator[Difference]:
    for game in dict.fromkeys([*old, *new]):
        rules = games.load(game) if game in games.GAMES else Game()
        before, after = old.get(game, {}), new.get(game, {})
        for section in dict.fromkeys([*before, *after]):
            if section in HEADING or (section == "coefficients" and not (before and after)):
                continue
            was, now = before.get(section, {}), after.get(section, {})
            for id_ in sorted({*was, *now}):
                first, second = was.get(id_, {}), now.get(id_, {})
                if first and second:
                    if changes := list(_changes(first, second, "", rules)):
                        yield Difference("changed", game, section, id_, first, second, changes)
                elif _is_own(first or second) and (
                    section != "coefficients" or _is_set(first or second)
                ):
                    status = "added" if second else "removed"
                    yield Difference(status, game, section, id_, first, second, [])


def _is_own(record: Mapping[str, Any]) -> bool:
    """A record of the library or a pack comes and goes with the units that refer to it."""
    return not record.get("bundled") and bool(record.get("amended") or not record.get("pack"))


def _is_set(group: Mapping[str, Any]) -> bool:
    """A later release's own new coefficients are no change to the project."""
    figures = (figure for figure in group.values() if isinstance(figure, dict))
    return any(it.get("overridden") or it.get("mark") == "calibrated" for it in figures)


def _changes(old: Any, new: Any, path: str, game: Game) -> Iterator[Change]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in dict.fromkeys([*old, *new]):
            # A key that only a later release exports is no change either.
            if (not path or key in _ADDED_INSIDE) and not (key in old and key in new):
                continue
            if path or key not in _BOOKKEEPING:
                yield from _changes(old.get(key), new.get(key), f"{path}.{key}".lstrip("."), game)
    elif _are_lines(old) and _are_lines(new):
        was, now = _by_name(old, game), _by_name(new, game)
        for name in dict.fromkeys([*was, *now]):
            yield from _changes(was.get(name), now.get(name), f"{path}[{name}]", game)
    else:
        yield Change(path, old, new)


def _are_lines(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(entry, dict) for entry in value)


def _by_name(lines: list[dict[str, Any]], game: Game) -> dict[str, Any]:
    """Lines by their ids, so that one added at the top does not shift all the others."""
    seen: Counter[str] = Counter()
    named = {}
    for number, line in enumerate(lines, 1):
        name = game.line_label(line, number)
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} #{seen[name]}"] = line
    return named
