"""Changes values in a YAML file, and leaves its comments and its layout alone."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress

from gkdsl.model.diagnostic import Refusal
from gkdsl.model.span import Source
from gkdsl.syntax.replacing import Replacement, applied, indent_at, insertion, removal
from gkdsl.syntax.strict_yaml import Document

_PLAIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]*")


def with_values(document: Document | None, section: str, values: Mapping[str, str]) -> str:
    """The file's new text. An empty value takes its key away."""
    document = document or Document(Source("", ""))
    for key, value in values.items():
        document = _with_value(document, section, key, value)
    return document.source.saved


def _with_value(old: Document, section: str, key: str, value: str) -> Document:
    text = value if _PLAIN.fullmatch(value) else json.dumps(value, ensure_ascii=False)
    whole = old.data or {}
    kept = {name: one for name, one in (whole.get(section) or {}).items() if name != key}
    wanted = kept | ({key: Document(Source("", text)).data} if value else {})
    edit = _setting(old, section, key, text) if value else _removal(old, section, key)
    # YAML has many layouts, so the result is read back before it is trusted.
    with suppress(Refusal):
        new = Document(Source(old.source.name, applied(old.source, [edit])))
        if new.data in (whole | {section: wanted}, whole | {section: wanted or None}):
            return new
    message = f"`{key}` cannot be saved, because of the way that `{section}` is laid out."
    raise Refusal("unwritable", message, old.at([section], key=True), "Change it in the file.")


def _removal(document: Document, section: str, key: str) -> Replacement:
    return removal(document.at([section, key], key=True).through(document.at([section, key])))


def _setting(document: Document, section: str, key: str, text: str) -> Replacement:
    source, end = document.source, document.source.line_end
    if section not in (document.data or {}):
        gap = end * (source.text[-1:] not in ("", "\n"))
        return insertion(source, len(source.text), f"{gap}{section}:{end}  {key}: {text}{end}")
    others, start = document.data[section] or {}, document.at([section])
    if key in others:
        return Replacement(document.at([section, key]), text)
    if start.text == "{":
        return insertion(source, start.end, f"{key}: {text}" + ", " * bool(others))
    if not others:
        heading = document.at([section], key=True)
        return insertion(source, source.end_of_line(heading.end), f"{end}  {key}: {text}")
    last = [section, list(others)[-1]]
    indent = indent_at(source, document.at(last, key=True).start)
    return insertion(
        source, source.end_of_line(document.at(last).end), f"{end}{indent}{key}: {text}"
    )
