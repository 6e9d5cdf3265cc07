"""Reads and edits YAML with no surprises: `no` is a word, `2:4` is text, and keys are unique."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import yaml

from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import source_advice
from gkdsl.model.numbers import Exact, exact
from gkdsl.model.span import Source, Span
from gkdsl.model.wording import composed, quoted
from gkdsl.syntax.builder import too_many_digits
from gkdsl.syntax.replacements import Replacement, apply_replacements, indent_at, insertion, removal

_Path = tuple[str | int, ...]

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_PLAIN = str.maketrans("０１２３４５６７８９．＋－−–", "0123456789.+---")
_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]+)?|\.[0-9]+)")
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_TOO_LONG = object()
_INVISIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# What a word processor puts in place of indentation and of the quotes around a value.
_ODD_SPACE = re.compile(r"(?<![^\r\n])[ \u00a0]+|(?<=[:,\-])\u00a0|\u00a0+(?![^\r\n])")
_CURLY = re.compile(r"[“„](.*)[”“]")
_BACKSLASH = "Inside double quotes, a backslash has a special meaning. Write a path with `/`."
_COMMA = re.compile(" *,")
_PLAIN_VALUE = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]*")


def as_number(text: str) -> Exact | None:
    """The number that a text is, or None if it is not one or has too many digits."""
    text = text.strip().translate(_PLAIN)
    is_a_number = _NUMBER.fullmatch(text) and sum(map(str.isdigit, text)) <= limits.DIGITS
    return exact(text) if is_a_number else None


@lru_cache(maxsize=1024)
def _unquoted(text: str) -> Any:
    """The data of a value that has no straight quotes. A table repeats a few of them."""
    if _NUMBER.fullmatch(text.translate(_PLAIN)):
        return _TOO_LONG if (value := as_number(text)) is None else value
    curly = _CURLY.fullmatch(text)
    return curly[1] if curly else _WORDS.get(text.lower(), text)


class YamlDocument:
    """The data of a YAML file, and the place of each key and value in it."""

    def __init__(self, source: Source) -> None:
        self.source = source
        # The parser's events, which become spans only when one is asked for.
        self._values: dict[_Path, Any] = {}
        self._keys: dict[_Path, Any] = {}
        self.data: Any = None
        if found := _INVISIBLE.search(source.text):
            raise self._invisible(Span(source, *found.span()))
        text = _ODD_SPACE.sub(lambda spaces: " " * len(spaces[0]), source.saved)
        try:
            self._read(iter(yaml.parse(text, Loader=_LOADER)))
        except yaml.MarkedYAMLError as error:
            raise self._unreadable(error) from None

    def at(self, path: Sequence[str | int], key: bool = False) -> Span:
        """The place of a value or its key, or of the nearest thing around it."""
        events = self._keys if key else self._values
        for length in range(len(path), -1, -1):
            if event := events.get(tuple(path[:length])):
                return self._span(event)
        return Span(self.source, 0, 1)

    def _read(self, events: Iterator[Any]) -> None:
        starts = (event for event in events if isinstance(event, yaml.DocumentStartEvent))
        for number, start in enumerate(starts):
            data = self._node(next(events), events, ())
            if number == 0:
                self.data = data
            elif data is not None:
                message = "A second document starts here, and a file holds only one."
                hint = source_advice("Delete the `---` line.")
                raise DiagnosticError("yaml", message, self._span(start), hint)

    def _node(self, event: Any, events: Iterator[Any], path: _Path) -> Any:
        self._values[path] = event
        if isinstance(event, yaml.AliasEvent) or event.anchor or event.tag:
            message = "YAML's aliases, anchors and tags (`*`, `&`, `!`) are not supported."
            hint = source_advice("Write the value in full, in quotes if it is text.")
            raise DiagnosticError("yaml", message, self._span(event), hint)
        if isinstance(event, yaml.ScalarEvent):
            return self._scalar(event)
        if len(path) >= limits.NESTING:
            message = f"This is nested more than {limits.NESTING} deep."
            raise DiagnosticError("limit", message, self._span(event))
        if isinstance(event, yaml.SequenceStartEvent):
            items: list[Any] = []
            while not isinstance(inner := next(events), yaml.SequenceEndEvent):
                items.append(self._node(inner, events, (*path, len(items))))
            return items
        return self._mapping(events, path)

    def _mapping(self, events: Iterator[Any], path: _Path) -> dict[str, Any]:
        pairs: dict[str, Any] = {}
        while not isinstance(event := next(events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent) or event.anchor or event.tag:
                raise DiagnosticError("yaml", "A key must be a plain word.", self._span(event))
            inner = (*path, event.value)
            if event.value in pairs:
                message = f"{quoted(event.value)} is given twice."
                hint = f"The first is at {self.at(inner, key=True).place}. Keep one."
                raise DiagnosticError("duplicate-key", message, self._span(event), hint)
            self._keys[inner] = event
            pairs[event.value] = self._node(next(events), events, inner)
        return pairs

    def _scalar(self, event: Any) -> Any:
        text = composed(event.value)
        if event.style:
            if _INVISIBLE.search(text):
                raise self._invisible(self._span(event))
            return text
        if (value := _unquoted(text)) is _TOO_LONG:
            raise too_many_digits(self._span(event))
        return value

    def _span(self, event: Any) -> Span:
        return Span(self.source, event.start_mark.index, event.end_mark.index)

    def _invisible(self, span: Span) -> DiagnosticError:
        hint = source_advice(_BACKSLASH) if "\\" in span.text else "Delete it."
        return DiagnosticError("yaml", "There is an invisible control character here.", span, hint)

    def _unreadable(self, error: yaml.MarkedYAMLError) -> DiagnosticError:
        mark = error.problem_mark or error.context_mark
        start = min(mark.index if mark else 0, len(self.source.text.rstrip()))
        hint = "Check the indentation, the space after each colon, and that quotes are closed."
        if self.source.text[start : start + 1] == "\t":
            hint = "Indent with spaces: YAML does not allow tabs."
        if "escape" in (error.problem or "") or "hexdecimal" in (error.problem or ""):
            hint = _BACKSLASH
        at = Span(self.source, start, start + 1)
        message = "This line cannot be read as `key: value`."
        return DiagnosticError("yaml", message, at, source_advice(hint))


def with_values(
    document: YamlDocument | None,
    section: Sequence[str],
    values: Mapping[str, str | dict[str, str]],
) -> YamlDocument:
    """The file with these keys set in a section, which must exist unless it is at the top.

    An empty value removes its key.
    """
    document = document or YamlDocument(Source("", ""))
    for key, value in values.items():
        if value or key in _section(document.data, section):
            document = _with_value(document, section, key, _written(value) if value else "")
    return document


def _written(value: str | dict[str, str]) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_written(one)}" for key, one in value.items()) + "}"
    return value if _PLAIN_VALUE.fullmatch(value) else json.dumps(value, ensure_ascii=False)


def _section(data: Any, section: Sequence[str]) -> Any:
    return _section((data or {}).get(section[0]), section[1:]) if section else data or {}


def _with_section(data: Any, section: Sequence[str], new: object) -> object:
    if not section:
        return new
    return (data or {}) | {section[0]: _with_section(_section(data, section[:1]), section[1:], new)}


def _with_value(old: YamlDocument, section: Sequence[str], key: str, text: str) -> YamlDocument:
    kept = {name: one for name, one in _section(old.data, section).items() if name != key}
    wanted = kept | ({key: YamlDocument(Source("", text)).data} if text else {})
    line = old.at([*section, key], key=True).through(old.at([*section, key]))
    if comma := _COMMA.match(old.source.text, line.end):
        line = line._replace(end=comma.end())
    edit = _assignment(old, section, key, text) if text else removal(line)
    # YAML has many layouts, so the result is read back before it is trusted.
    with suppress(DiagnosticError):
        new = YamlDocument(Source(old.source.name, apply_replacements(old.source, [edit])))
        if new.data in (_with_section(old.data, section, one) for one in (wanted, wanted or None)):
            return new
    message = f"`{key}` cannot be saved, because of the way that `{section[-1]}` is laid out."
    at = old.at(section, key=True)
    raise DiagnosticError("unwritable", message, at, "Change it in the file.")


def _assignment(document: YamlDocument, section: Sequence[str], key: str, text: str) -> Replacement:
    source, end = document.source, document.source.line_end
    if section[0] not in (document.data or {}):
        line_break = "" if source.text[-1:] in ("", "\n") else end
        added = f"{line_break}{section[0]}:{end}  {key}: {text}{end}"
        return insertion(source, len(source.text), added)
    others, start = _section(document.data, section), document.at(section)
    if key in others:
        return Replacement(document.at([*section, key]), text)
    if start.text == "{":
        return insertion(source, start.end, f"{key}: {text}, " if others else f"{key}: {text}")
    if not others:
        heading = document.at(section, key=True)
        return insertion(source, source.end_of_line(heading.end), f"{end}  {key}: {text}")
    last = [*section, list(others)[-1]]
    indent = indent_at(source, document.at(last, key=True).start)
    while isinstance(inner := _section(document.data, last), dict) and inner:
        last.append(list(inner)[-1])
    place = source.end_of_line(document.at(last).end)
    return insertion(source, place, f"{end}{indent}{key}: {text}")
