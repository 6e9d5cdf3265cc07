"""Cells that hold lists, in the language's syntax or as a card prints them."""

import re
from collections.abc import Callable, Mapping, Sequence

from gkdsl.importing import figures
from gkdsl.importing.vocabulary import Vocabulary
from gkdsl.importing.worksheet import BadCell
from gkdsl.model import limits
from gkdsl.model.diagnostic import Hint
from gkdsl.model.shape import (
    ChoiceShape,
    ItemShape,
    Key,
    ListShape,
    QuantityShape,
    ReferenceShape,
    Shape,
    SwitchShape,
    TextShape,
)
from gkdsl.model.wording import quoted
from gkdsl.schema.shapes import FREE
from gkdsl.syntax import writer

_TOKEN = re.compile(r'(?<![0-9])["“](?:[^"”\\]++|\\.)*+["”]|[0-9],(?=[0-9])|.', re.DOTALL)
_QUOTED = re.compile(r'["“]((?:[^"”\\]|\\.|”(?=.*"))*)["”]', re.DOTALL)
_COUNT = re.compile(r"([0-9]{1,12}) ?(?:[x×] |×|x(?=[A-Z\"]))\s*")
_COUNT_AFTER = re.compile(r"(.+) [x×] ?([0-9]{1,12})")
_NAMED = re.compile(r"([A-Za-z][A-Za-z0-9_]*)\s*:\s*(.+)", re.DOTALL)
_RATING = re.compile(r"(?:r|rating)? ?[-+−–]?([0-9]{1,12})\b[ ,]*(.*)", re.I)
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


def words(text: str) -> list[str]:
    return re.findall(r"\b(?!none\b)\w+", text.lower())


class ItemReader:
    def __init__(self, words: Vocabulary, decimal_comma: bool, warn: Callable[[str, Hint], None]):
        self._words, self._decimal_comma, self._warn = words, decimal_comma, warn

    def reference(self, text: str, heads: Sequence[ReferenceShape], arguments: int = 0) -> Key:
        if text == "?":
            return heads[0].kinds[0], "?"
        if key := self._words.find(text, heads):
            return key
        key, message, hint = self._words.invent(text, heads, arguments)
        self._warn(message, hint)
        return key

    def entry(self, text: str, shapes: Sequence[Shape]) -> tuple[int, str]:
        """One entry as source text, and which of the lists that share the column it is for."""
        forms = [shape for shape in shapes if isinstance(shape, ItemShape)]
        if not forms:
            return 0, self._argument(text, shapes[0])
        heads = [form.reference for form in forms if form.reference]
        counted = _COUNT.match(text) or (None if heads else re.match(r"([0-9]{1,12}) +", text))
        count, text = (int(counted[1]), text[counted.end() :]) if counted else (None, text)
        head, arguments = _head_and_arguments(text)
        if count is None and (after := _COUNT_AFTER.fullmatch(head)):
            head, count = after[1], int(after[2])
        if not heads:
            arguments = arguments or self._named_for_what_it_has(head, forms[0])
            role = "?" if head == "?" else writer.text(unquoted(head))
            arguments = [] if [a.lower() for a in arguments] == ["none"] else arguments
            return 0, writer.item(role, count, self._arguments(arguments, forms[0], []))
        if arguments and self._is_a_whole_name(text, head, heads):
            head, arguments = text, []
        rated = _RATED_NAME.fullmatch(head) if forms[0].takes else None
        if rated and not self._words.find(head, heads) and self._words.find(rated[1], heads):
            head, arguments = rated[1], [rated[3], *arguments]
        key = self.reference(head, heads, len(arguments))
        which = next(n for n, one in enumerate(heads) if key[0] in one.kinds)
        form = forms[which]
        order: Sequence[str] = form.positional
        if form.takes:
            order = self._words.arguments_of(key, form.takes)
            count, arguments = _as_printed(count, arguments, order, form)
        return which, writer.item(key[1], count, self._arguments(arguments, form, order))

    def _named_for_what_it_has(self, head: str, shape: ItemShape) -> list[str]:
        """`9 Rifles` are nine men with rifles, not nine unarmed men."""
        thing = shape.rest_list and shape.rest_list.reference
        key = self._words.find(head, [thing]) if thing and not _QUOTED.fullmatch(head) else None
        return [key[1]] if key else []

    def _is_a_whole_name(self, text: str, head: str, heads: Sequence[ReferenceShape]) -> bool:
        """`Walking Bomb (wire-guided)` has no arguments."""
        return not self._words.find(head, heads) and bool(self._words.find(text, heads))

    def _arguments(self, given: list[str], shape: ItemShape, order: Sequence[str]) -> list[str]:
        parts, rest = shape.parts, shape.rest_list
        waiting, found = list(order), []
        for text in given:
            if named := _NAMED.fullmatch(text):
                name = named[1].lower()
                waiting = [other for other in waiting if other != name]
                found.append(f"{name}: {self._argument(named[2], parts.get(name, FREE))}")
            elif waiting:
                found.append(self._argument(text, parts.get(waiting.pop(0), FREE)))
            elif shape.nests and text == "none":
                found.append(text)
            elif rest and not isinstance(parts.get(text.lower()), SwitchShape):
                found.append(self._bare(text, parts, rest))
            else:
                found.append(self._argument(text, FREE))
        return found

    def _bare(self, text: str, parts: Mapping[str, Shape], rest: ListShape) -> str:
        for name, shape in parts.items():
            if isinstance(shape, ChoiceShape) and text.upper() in map(str.upper, shape.choices):
                return f"{name}: {choice(text, shape)}"
        return self.entry(text, [rest.entry])[1]

    def _argument(self, text: str, shape: Shape) -> str:
        match shape if text != "?" else None:
            case None:
                return text
            case ReferenceShape() as head:
                return self.reference(text, [head])[1]
            case ItemShape() as item:
                return self.entry(text, [item])[1]
            case QuantityShape(unsigned=unsigned):
                if unsigned and (rating := _RATING.fullmatch(text)) and not rating[2]:
                    return rating[1]
                return figures.number(_without_filler(text, shape), shape, self._decimal_comma)
            case ChoiceShape() as among:
                return choice(text, among)
            case TextShape(is_word=False):
                return writer.text(unquoted(text))
        is_figure = re.fullmatch(r"-?[0-9]{1,6}(\.[0-9]{1,6})?", text)
        return text if is_figure else writer.word_or_text(unquoted(text))


def choice(text: str, shape: ChoiceShape) -> str:
    known = {word.lower(): word for word in shape.choices}
    return known.get(text.lower()) or writer.word_or_text(text.lower())


def _without_filler(text: str, shape: Shape) -> str:
    for filler in map(re.escape, shape.sheet.filler):
        text = re.sub(f"(?i)^{filler} | {filler}$", "", text)
    return text


def _as_printed(
    count: int | None, given: list[str], order: Sequence[str], shape: ItemShape
) -> tuple[int | None, list[str]]:
    """Cards write `(+1 Front)` with no comma, and `(2, x4)` for two arms."""
    first = shape.parts.get(order[0]) if order and given else None
    if (
        isinstance(first, QuantityShape)
        and first.unsigned
        and (rated := _RATING.fullmatch(given[0]))
    ):
        return count, [rated[1], *filter(None, [_without_filler(rated[2], first)]), *given[1:]]
    if len(given) == len(order) + 1 and count is None and re.fullmatch("[0-9]{1,4}", given[0]):
        return (int(given[0]), given[1:]) if order else (count, given)
    return count, given
