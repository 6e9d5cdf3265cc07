"""What a cost lacks, in words: `weapons[1].ammo` is "its second weapon's ammo"."""

import re
from collections.abc import Iterable

from gkdsl.model.cost import MissingFigure
from gkdsl.model.record import Record
from gkdsl.model.shape import ItemShape, ListShape
from gkdsl.model.wording import listed, ordinal_ending

_PATH = re.compile(r"(\w+)(?:\[(\d+)\])?\.?(.*)")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


def in_words(missing: Iterable[MissingFigure], record: Record | None = None) -> list[str]:
    """`record` is the one that a path with no owner is in."""
    own: list[str] = []
    others: dict[str, dict[str, None]] = {}
    for figure in missing:
        if not (found := _PATH.fullmatch(figure.path)):
            own.append(str(figure))
            continue
        field, index, part = found.groups()
        if owner := figure.owner or next(iter(figure.members), ""):
            whose = f"the {figure.owner_kind} {owner}" if figure.owner_kind else owner
            others.setdefault(whose, {})[_name(field)] = None
        elif index:
            own.append(_entry(field, int(index), part, record))
        else:
            own.append(_figure(field, part, record))
    # The plain figures go first, or "its" would seem to cover them.
    own = sorted(dict.fromkeys(own), key=lambda words: words.startswith(("its ", "the ")))
    return [*own, *(f"the {listed(names)} of {whose}" for whose, names in others.items())]


def in_one_line(missing: Iterable[MissingFigure], record: Record | None = None) -> str:
    phrases = in_words(missing, record)
    return "; ".join(phrases) if any(" and " in p for p in phrases) else listed(phrases)


def _name(field: str) -> str:
    return "TV" if field == "tv" else field.replace("_", " ")


def _figure(field: str, part: str | None, record: Record | None) -> str:
    given = record.values.get(field) if record else None
    partly_known = isinstance(given, dict) and any(v is not None for v in given.values())
    return f"{_name(field)} ({_name(part)})" if part and partly_known else _name(field)


def _entry(field: str, index: int, part: str | None, record: Record | None) -> str:
    shape = record.kind.fields.get(field) if record else None
    entry = shape.entry if isinstance(shape, ListShape) else None
    if isinstance(entry, ItemShape) and part == entry.head:
        part = None
    name = _name(field)
    if record and not part and len(record.entries(field)) == 1:
        return f"its {name}"  # a lone `?` stands for the whole list
    one = re.sub("ies$", "y", name).removesuffix("s") if name.endswith("s") else f"item of {name}"
    which = f"its {_ordinal(index + 1)} {one}"
    if not part:
        return which
    return f"the details of {which}" if "[" in part else f"{which}'s {_name(part)}"


def _ordinal(number: int) -> str:
    if number <= len(_ORDINALS):
        return _ORDINALS[number - 1]
    return f"{number}{ordinal_ending(number)}"
