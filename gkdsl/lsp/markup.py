"""Passages and suggestions in the forms that an editor takes. An author's text stays text."""

import re
from collections.abc import Iterable, Sequence
from itertools import count

from lsprotocol import types

from gkdsl.writing.completion import Blank
from gkdsl.writing.hover import Passage

_SPECIAL = re.compile(r"[\\`*\[\]<>&~$|]|(?<![^\W_])_|_(?![^\W_])|^[#+\-]|(?<=^[0-9])[.)]")


def content(passages: Iterable[Passage], formats: Sequence[str] | None) -> types.MarkupContent:
    """`formats` are those that the editor has said it can show."""
    if types.MarkupKind.Markdown not in (formats or ()):
        text = "\n\n".join(passage.text for passage in passages)
        return types.MarkupContent(types.MarkupKind.PlainText, text)
    blocks, last = [], ""
    for passage in passages:
        blocks += ["\n" if passage.sort == last == "item" else "\n\n", _markdown(passage)]
        last = passage.sort
    return types.MarkupContent(types.MarkupKind.Markdown, "".join(blocks[1:]))


def _markdown(passage: Passage) -> str:
    sort, text = passage
    if sort == "markdown":
        return text
    if sort in ("source", "table"):
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        return f"{fence}{'gk' if sort == 'source' else 'text'}\n{text}\n{fence}"
    text = _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))
    return {"title": f"**{text}**", "item": f"- {text}"}.get(sort, text)


def snippet(parts: Sequence[str]) -> str:
    stops = count(1)
    return "".join(
        f"${{{next(stops)}:{_escaped(part, '$}')}}}"
        if isinstance(part, Blank)
        else _escaped(part, "$")
        for part in parts
    )


def _escaped(text: str, signs: str) -> str:
    return re.sub(rf"[{signs}\\]", r"\\\g<0>", text)
