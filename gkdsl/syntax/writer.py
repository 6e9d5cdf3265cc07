"""Source text from values, laid out as a person would write it."""

import re
from collections.abc import Sequence

from gkdsl.model.numbers import Exact, decimal

_WIDTH = 88
_PLAIN_WORD = re.compile(r"(?!(all|none|x\d*)$)[a-z][a-z0-9_]*")


def text(value: str) -> str:
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def word_or_text(value: str) -> str:
    return value if _PLAIN_WORD.fullmatch(value) else text(value)


def number(value: Exact, unit: str = "") -> str:
    digits = decimal(value, max(0, 12 - len(str(abs(int(value))))))
    return f"x{digits}" if unit == "x" else digits + unit


def item(head: str, count: int | None, arguments: Sequence[str]) -> str:
    inside = f"({', '.join(arguments)})" if arguments else ""
    return (f"{count} x " if count not in (None, 1) else "") + head + inside


def declaration(
    kind: str, id_: str, name: str | None, parent: str | None, fields: dict[str, list[str]]
) -> str:
    words = [kind, id_, text(name) if name else "", f"extends {parent}" if parent else ""]
    header = " ".join(filter(None, words))
    if not fields:
        return header + "\n"
    return "\n".join([header + " {", *(_field(*pair) for pair in fields.items()), "}\n"])


def _field(name: str, values: list[str]) -> str:
    line = f"  {name}: {', '.join(values)}"
    if len(values) < 2 or (len(line) <= _WIDTH and sum("(" in v for v in values) < 2):
        return line
    return "\n".join([f"  {name}: [", *(f"    {value}" for value in values), "  ]"])
