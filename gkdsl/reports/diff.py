"""What changed between two exports."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from gkdsl.emit.data.json_data import FORMAT
from gkdsl.model import limits
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.span import Span
from gkdsl.syntax.decoding import decode
from gkdsl.workspace import files

Exports = Mapping[str, Mapping[str, Any]]  # by game
# Where a record is declared is no change to it.
_BOOKKEEPING = ("bundled", "amended")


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


def read_export(path: Path) -> Exports:
    source = decode(str(path), files.read(path, limits.EXPORT_BYTES))
    hint = "Give a file that `gkdsl build --format json` wrote, or sources."
    refusal = Refusal("bad-export", "This is not one of gkdsl's JSON exports.", str(path), hint)
    try:
        data = json.loads(source.text, parse_constant=int)
    except json.JSONDecodeError as error:
        at = Span(source, error.pos, error.pos + 1)
        raise Refusal("bad-export", "This JSON is damaged here.", at, hint) from None
    except (RecursionError, ValueError):
        raise refusal from None
    if not (isinstance(data, dict) and isinstance(data.get("game"), str) and "format" in data):
        raise refusal
    if data["format"] != FORMAT:
        message = f"This export is not of format {FORMAT}, the one that this gkdsl reads."
        raise Refusal("bad-export", message, str(path), "A later gkdsl may have written it.")
    sections = [section for key, section in data.items() if key not in ("format", "game")]
    if _too_deep(data) or not all(
        isinstance(section, dict) and all(isinstance(entry, dict) for entry in section.values())
        for section in sections
    ):
        raise refusal
    return {data["game"]: data}


def _too_deep(data: Any) -> bool:
    level = [data]
    for _ in range(limits.NESTING):
        inner = (part.values() if isinstance(part, dict) else part for part in level)
        level = [value for values in inner for value in values if isinstance(value, (dict, list))]
    return bool(level)


def differences(old: Exports, new: Exports) -> Iterator[Difference]:
    for game in dict.fromkeys([*old, *new]):
        before, after = old.get(game, {}), new.get(game, {})
        for section in dict.fromkeys([*before, *after]):
            if section in ("format", "game") or (
                section == "coefficients" and not (before and after)
            ):
                continue
            was, now = before.get(section, {}), after.get(section, {})
            for id_ in sorted({*was, *now}):
                first, second = was.get(id_, {}), now.get(id_, {})
                if first and second:
                    if changes := list(_changes(first, second, "")):
                        yield Difference("changed", game, section, id_, first, second, changes)
                # A library record comes and goes with the units that refer to it.
                elif not (first or second).get("bundled"):
                    status = "added" if second else "removed"
                    yield Difference(status, game, section, id_, first, second, [])


def _changes(old: Any, new: Any, path: str) -> Iterator[Change]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in dict.fromkeys([*old, *new]):
            # A key that only a later release exports is no change either.
            if path or (key not in _BOOKKEEPING and key in old and key in new):
                yield from _changes(old.get(key), new.get(key), f"{path}.{key}".lstrip("."))
    elif _are_lines(old) and _are_lines(new):
        was, now = _by_name(old), _by_name(new)
        for name in dict.fromkeys([*was, *now]):
            yield from _changes(was.get(name), now.get(name), f"{path}[{name}]")
    else:
        yield Change(path, old, new)


def _are_lines(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(entry, dict) for entry in value)


def _by_name(lines: list[dict[str, Any]]) -> dict[str, Any]:
    """Lines by their ids, so that one added at the top does not shift all the others."""
    seen: Counter[str] = Counter()
    named = {}
    for number, line in enumerate(lines, 1):
        name = str(line.get("id") or line.get("role") or number)
        name += f" {line['arc']}" if line.get("arc") else ""
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} #{seen[name]}"] = line
    return named
