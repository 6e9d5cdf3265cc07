"""Source text from values, laid out as a person would write it."""

import re
from collections.abc import Sequence

from gkdsl.model.numbers import Exact, decimal

INDENT = "  "
_WIDTH = 88
_PLAIN_WORD = re.compile(r"(?!(all|none|x\d*)$)[a-z][a-z0-9_]*")


def text(value: str) -> str:
    """Text in quotes, on one line."""
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def long_text(value: str) -> str:
    """Text in quotes, wrapped over several lines."""
    from textwrap import wrap

    inside = text(value)[1:-1]
    lines = (
        "\n".join(wrap(paragraph, _WIDTH, break_long_words=False, break_on_hyphens=False))
        for paragraph in inside.split("\\n\\n")
    )
    return '"' + re.sub(r"\n(?=.)", "\n" + INDENT * 2, "\n\n".join(lines)) + '"'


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
    """A whole record. `fields` has the source of each field's values."""
    words = [kind, id_, text(name) if name else "", f"extends {parent}" if parent else ""]
    header = " ".join(filter(None, words))
    if not fields:
        return header + "\n"
    return "\n".join([header + " {", *(field(*pair) for pair in fields.items()), "}\n"])


def field(label: str, values: Sequence[str], indent: str = INDENT) -> str:
    listed = bracketed(values, indent) if needs_brackets(label, values) else ", ".join(values)
    return f"{indent}{label}: {listed}"


def bracketed(values: Sequence[str], indent: str) -> str:
    return "\n".join(["[", *(indent * 2 + value for value in values), f"{indent}]"])


def needs_brackets(label: str, values: Sequence[str]) -> bool:
    """Whether a list goes one entry to a line: if it is long, or several have arguments."""
    have_arguments = sum("(" in value for value in values)
    return len(values) > 1 and (is_long(label, values) or have_arguments > 1)


def is_long(label: str, values: Sequence[str]) -> bool:
    return len(f"{INDENT}{label}: {', '.join(values)}") > _WIDTH
