"""Cells that hold lists, in the language's syntax or as a card prints them."""

import re
from collections.abc import Callable, Sequence

from gkdsl.importing import figures
from gkdsl.importing.vocabulary import Vocabulary
from gkdsl.importing.worksheet import BadCell
from gkdsl.model import limits
from gkdsl.model.record import Key, Schema
from gkdsl.model.wording import quoted
from gkdsl.schema.schemas import allows, is_number
from gkdsl.syntax import writer

_TOKEN = re.compile(r'(?<![0-9])["“](?:[^"”\\]++|\\.)*+["”]|[0-9],(?=[0-9])|.', re.DOTALL)
_QUOTED = re.compile(r'["“]((?:[^"”\\]|\\.|”(?=.*"))*)["”]', re.DOTALL)
_COUNT = re.compile(r"([0-9]{1,12}) ?(?:[x×] |×|x(?=[A-Z\"]))\s*")
_COUNT_AFTER = re.compile(r"(.+) [x×] ?([0-9]{1,12})")
_NAMED = re.compile(r"([A-Za-z][A-Za-z0-9_]*)\s*:\s*(.+)", re.DOTALL)
_RATING = re.compile(r"(?:r|rating)? ?[-+−–]?([0-9]{1,12})\b[ ,]*(?:armou?r on )?(.*)", re.I)
_RATED_NAME = re.compile(r"(.*?[^\W\d])( R?[-+−–]?| ?)([0-9]{1,12})")


def split(text: str) -> list[str]:
    """Parts a list at the commas, semicolons and line ends that are outside brackets and quotes."""
    entries: list[list[str]] = [[]]
    depth = 0
    for token in _TOKEN.findall(text):
        depth += (token == "(") - (token == ")")
        if not 0 <= depth <= limits.NESTING:
            break
        if token in ",;\n" and not depth:
            entries.append([])
        else:
            entries[-1].append(token)
    if depth:
        raise BadCell(f"The brackets in {quoted(text)} do not pair up.")
    return [entry for tokens in entries if (entry := "".join(tokens).strip())]


def unquoted(text: str) -> str:
    found = _QUOTED.fullmatch(text)
    return re.sub(r"\\(.)", lambda m: "\n" if m[1] == "n" else m[1], found[1]) if found else text


def _head_and_arguments(text: str) -> tuple[str, list[str]]:
    start = 0
    for token in _TOKEN.findall(text):
        if token == "(" and text.endswith(")"):
            return text[:start].strip(), split(text[start + 1 : -1])
        if token == ":":
            return text[:start].strip(), split(text[start + 1 :])
        start += len(token)
    return text, []


class ItemReader:
    def __init__(self, words: Vocabulary, decimal_comma: bool, warn: Callable[[str, str], None]):
        self._words, self._decimal_comma, self._warn = words, decimal_comma, warn

    def reference(self, text: str, heads: Sequence[Schema], arguments: int = 0) -> Key:
        if text == "?":
            return heads[0]["x-ref"][0], "?"
        if key := self._words.find(text, heads):
            return key
        key, message, hint = self._words.invent(text, heads, arguments)
        self._warn(message, hint)
        return key

    def entry(self, text: str, schemas: Sequence[Schema]) -> tuple[int, str]:
        """One entry as source text, and which of the lists that share the column it is for."""
        if "x-item" not in schemas[0]:
            return 0, self._argument(text, schemas[0])
        heads = [schema["properties"][schema["x-item"]["head"]] for schema in schemas]
        refers = "x-ref" in heads[0]
        counted = _COUNT.match(text) or (None if refers else re.match(r"([0-9]{1,12}) +", text))
        count, text = (int(counted[1]), text[counted.end() :]) if counted else (None, text)
        head, arguments = _head_and_arguments(text)
        if count is None and (after := _COUNT_AFTER.fullmatch(head)):
            head, count = after[1], int(after[2])
        if not refers:
            arguments = arguments or self._named_for_its_gear(head, schemas[0])
            role = "?" if head == "?" else writer.text(unquoted(head))
            arguments = [] if [a.lower() for a in arguments] == ["none"] else arguments
            return 0, writer.item(role, count, self._arguments(arguments, schemas[0], []))
        if arguments and self._is_a_whole_name(text, head, heads):
            head, arguments = text, []
        rated = _RATED_NAME.fullmatch(head) if "x-takes" in schemas[0] else None
        if rated and not self._words.find(head, heads) and self._words.find(rated[1], heads):
            head, arguments = rated[1], [rated[3], *arguments]
        key = self.reference(head, heads, len(arguments))
        which = next(n for n, one in enumerate(heads) if key[0] in one["x-ref"])
        schema = schemas[which]
        order = schema["x-item"].get("positional", [])
        if "x-takes" in schema:
            order = self._words.arguments_of(key, schema["x-takes"])
            count, arguments = _as_printed(count, arguments, order)
        return which, writer.item(key[1], count, self._arguments(arguments, schema, order))

    def _named_for_its_gear(self, head: str, schema: Schema) -> list[str]:
        """`9 Rifles` are nine men with rifles, not nine unarmed men."""
        gear = schema["properties"][schema["x-item"]["rest"]]["items"]["properties"]["id"]
        key = None if _QUOTED.fullmatch(head) else self._words.find(head, [gear])
        return [key[1]] if key else []

    def _is_a_whole_name(self, text: str, head: str, heads: Sequence[Schema]) -> bool:
        """`Walking Bomb (wire-guided)` has no arguments."""
        return not self._words.find(head, heads) and bool(self._words.find(text, heads))

    def _arguments(self, given: list[str], schema: Schema, order: list[str]) -> list[str]:
        properties, rest = schema["properties"], schema["x-item"].get("rest")
        waiting, found = list(order), []
        for text in given:
            if named := _NAMED.fullmatch(text):
                name = named[1].lower()
                waiting = [other for other in waiting if other != name]
                found.append(f"{name}: {self._argument(named[2], properties.get(name, {}))}")
            elif waiting:
                found.append(self._argument(text, properties.get(waiting.pop(0), {})))
            elif rest and not allows(properties.get(text.lower(), {}), "boolean"):
                found.append(self._bare(text, properties, rest))
            else:
                found.append(self._argument(text, {}))
        return found

    def _bare(self, text: str, properties: Schema, rest: str) -> str:
        for name, schema in properties.items():
            if text.upper() in (word.upper() for word in schema.get("enum", ()) if word):
                return f"{name}: {self._argument(text, schema)}"
        return self.entry(text, [properties[rest]["items"]])[1]

    def _argument(self, text: str, schema: Schema) -> str:
        if text == "?":
            return text
        if "x-ref" in schema:
            return self.reference(text, [schema])[1]
        if schema.get("x-magnitude") and (rating := _RATING.fullmatch(text)) and not rating[2]:
            return rating[1]
        if is_number(schema):
            bare = re.sub(r"(?i)^size | (rounds|seats|shots)$", "", text)
            return figures.number(bare, schema, self._decimal_comma)
        if "enum" in schema:
            return choice(text, schema)
        if schema and not schema.get("x-word") and not allows(schema, "boolean"):
            return writer.text(unquoted(text))
        return (
            text
            if re.fullmatch(r"-?[0-9]{1,6}(\.[0-9]{1,6})?", text)
            else writer.word_or_text(unquoted(text))
        )


def choice(text: str, schema: Schema) -> str:
    words = {word.lower(): word for word in schema["enum"] if word}
    return str(words.get(text.lower()) or writer.word_or_text(text.lower()))


def _as_printed(
    count: int | None, given: list[str], order: list[str]
) -> tuple[int | None, list[str]]:
    """Cards write `(+1 Front)` with no comma, and `(2, x4)` for two arms."""
    if given and order[:1] == ["rating"] and (rated := _RATING.fullmatch(given[0])):
        return count, [rated[1], *filter(None, [rated[2]]), *given[1:]]
    if len(given) == len(order) + 1 and count is None and re.fullmatch("[0-9]{1,4}", given[0]):
        return (int(given[0]), given[1:]) if order else (count, given)
    return count, given
