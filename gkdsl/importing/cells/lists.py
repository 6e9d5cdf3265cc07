"""Reads the entries of a cell's list, in the language's syntax or as a card prints them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gkdsl.importing.cells.figures import FigureReader, ProblemCallback, simplified, without_filler
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.files.worksheet import CellError
from gkdsl.model import limits
from gkdsl.model.shape import (
    ChoiceShape,
    ItemShape,
    Key,
    QuantityShape,
    ReferenceShape,
    Shape,
    SwitchShape,
    TextShape,
)
from gkdsl.model.wording import choices, quoted
from gkdsl.schema.shapes import ANY_SHAPE
from gkdsl.syntax import writer

_TOKEN = re.compile(r'(?<![0-9])["“](?:[^"”\\]++|\\.)*+["”]|[0-9],(?=[0-9])|.', re.DOTALL)
_QUOTED = re.compile(r'["“]((?:[^"”\\]|\\.|”(?=.*"))*)["”]', re.DOTALL)
_COUNT = re.compile(r"([0-9]{1,12}) ?(?:[x×] |×|x(?=[A-Z\"]))\s*")
_COUNT_AFTER = re.compile(r"(.*[^:,\s])(?: [x×]|×|(?<=\))x) ?([0-9]{1,12})", re.DOTALL)
_NUMBER_WORDS = "a|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_PLAIN_COUNT = re.compile(rf"([0-9]{{1,12}}|an|{_NUMBER_WORDS})(?: +|$)", re.IGNORECASE)
# What joins two entries. A plus that touches a figure may be its sign.
_ENTRY_SEPARATOR = re.compile(r"(?i) (?:and|plus) | ?(?:&|\+(?![0-9])|/(?![0-9])) ?")
_MEN_SEPARATOR = re.compile(r"(?i) (?:and|plus) | ?[&+] ?")

_WITH = re.compile(r"(?i) (?:(?:each |all )?(?:armed )?with |w/ ?|[-–—] )")
_EACH = re.compile(r"(?i)\b(?:each|apiece)\b")
_NAMELESS = "Trooper"
_NAMED = re.compile(r"([A-Za-z][A-Za-z0-9_]*)\s*:\s*(.+)", re.DOTALL)
_RATING = re.compile(r"(?:r|rating)? ?[-+−–]?([0-9]{1,12})\b[ ,]*(.*)", re.I)
_RATED_NAME = re.compile(r"(.*?[^\W\d])( R?[-+−–]?| ?)([0-9]{1,12})")
_FIGURE = re.compile(r"[0-9][0-9,]{0,12}")

_Role = tuple[int | None, str, list[str]]  # a count, the role as source text, and the equipment


def split_entries(text: str, at: re.Pattern[str] = re.compile(r"[,;\n]")) -> list[str]:
    """Splits outside brackets and quotes: by default at commas, semicolons and line ends."""
    cuts = [0, *(end for found in at.finditer(_masked(text)) for end in found.span()), len(text)]
    pieces = (text[start:end].strip() for start, end in zip(cuts[::2], cuts[1::2], strict=True))
    return [piece for piece in pieces if piece]


def _masked(text: str) -> str:
    """The text with everything in brackets or quotes blanked, and every offset kept."""
    if not re.search(r'[()"“]|[0-9],[0-9]', text):
        return text
    masked, depth = [], 0
    for token in _TOKEN.findall(text):
        depth += (token == "(") - (token == ")")
        if not 0 <= depth <= limits.NESTING:
            break
        masked.append("_" * len(token) if depth or len(token) > 1 else token)
    if depth:
        raise CellError(f"The brackets in {quoted(text)} do not match.")
    return "".join(masked)


def _unquoted(text: str) -> str:
    found = _QUOTED.fullmatch(text)
    return re.sub(r"\\(.)", lambda m: "\n" if m[1] == "n" else m[1], found[1]) if found else text


def split_count(text: str) -> tuple[int | None, str]:
    """The count in `2 x Rifle` or `Rifle x2`, if there is one, and the rest."""
    if found := _COUNT.match(text):
        return int(found[1]), text[found.end() :]
    if found := _COUNT_AFTER.fullmatch(text):
        return int(found[2]), found[1]
    return None, text


def _split_plain_count(text: str) -> tuple[int | None, str]:
    """The count in `9 Rifles` or `two LMGs`, if there is one, and the rest."""
    if not (found := _PLAIN_COUNT.match(text)):
        return None, text
    word = found[1].lower().replace("an", "a")
    count = int(word) if word.isdigit() else max(1, _NUMBER_WORDS.split("|").index(word))
    return count, text[found.end() :]


def head_and_arguments(text: str) -> tuple[str, list[str]]:
    """Splits `Name (a, b)` or `Name: a, b`."""
    start = 0
    for token in _TOKEN.findall(text):
        if token == "(" and text.endswith(")"):
            inside = re.sub(r"\) ?\((?=[^()\"]*\)$)", ", ", text[start + 1 :])
            return text[:start].strip(), split_entries(inside[:-1])
        if token == ":":
            return text[:start].strip(), split_entries(text[start + 1 :])
        start += len(token)
    return text, []


class ItemReader:
    """Reads the entries of lists as source text."""

    def __init__(self, vocabulary: Vocabulary, figures: FigureReader) -> None:
        self._vocabulary, self._figures, self._report = vocabulary, figures, figures.report

    def reference(self, text: str, heads: Sequence[ReferenceShape], arguments: int = 0) -> Key:
        """The record that a name means. An unknown one gets a placeholder and a warning."""
        if text == "?":
            return heads[0].kinds[0], "?"
        key = self._vocabulary.find(text, heads)
        if key is None or key in self._vocabulary.placeholders:
            key, message, hint = self._vocabulary.add_unknown(text, heads, arguments, key)
            self._report("unknown-id", message, hint)
        return key

    def entries(self, text: str, shapes: Sequence[Shape]) -> list[tuple[int, str]]:
        """Reads one entry, or several that are joined. Each has the index of its shape."""
        forms = [shape for shape in shapes if isinstance(shape, ItemShape)]
        if not forms:
            return [(0, self._argument(text, shapes[0]))]
        heads = [form.reference for form in forms if form.reference]
        if not heads and "count" not in forms[0].parts:
            return [(0, self._labelled(text, forms[0]))]
        if not heads:
            roles = _RoleReader(self._vocabulary, forms[0], self._report).read(text)
            return [
                (0, writer.item(role, count, self._arguments(equipment, forms[0], [])))
                for count, role, equipment in roles
            ]
        # `Germany/Italy` is two, and `Search and Rescue` is one.
        parts = split_entries(text, _ENTRY_SEPARATOR)
        is_one = len(parts) < 2 or self._is_known(text, heads)
        if is_one or not any(self._is_known(part, heads) for part in parts):
            parts = [text]
        return [self._entry(part, forms, heads) for part in parts]

    def _labelled(self, text: str, form: ItemShape) -> str:
        """Reads an entry that starts with a label, such as a unit's, and not with an id."""
        head, arguments = head_and_arguments(text)
        written = self._arguments(arguments, form, form.positional)
        return writer.item(self._argument(head, form.parts[form.head]), None, written)

    def _is_known(self, text: str, heads: Sequence[ReferenceShape]) -> bool:
        key = self._vocabulary.find(self._split_entry(text, heads, True)[1], heads)
        return key is not None and key not in self._vocabulary.placeholders

    def _split_entry(
        self, text: str, heads: Sequence[ReferenceShape], may_be_rated: bool
    ) -> tuple[int | None, str, list[str]]:
        """An entry's count, name and arguments. A known name is not split."""
        count, text = split_count(text)
        head, arguments = head_and_arguments(text)
        if count is None:
            count, head = split_count(head)
        if self._vocabulary.find(head, heads):
            return count, head, arguments
        if arguments and self._vocabulary.find(text, heads):
            return count, text, []  # `Walking Bomb (wire-guided)`
        number, name = _split_plain_count(head)
        if count is None and name and self._vocabulary.find(name, heads):
            return number, name, arguments
        rated = _RATED_NAME.fullmatch(head) if may_be_rated else None
        if rated and self._vocabulary.find(rated[1], heads):
            return count, rated[1], [rated[3], *arguments]
        return count, head, arguments

    def _entry(
        self, text: str, forms: Sequence[ItemShape], heads: Sequence[ReferenceShape]
    ) -> tuple[int, str]:
        count, head, arguments = self._split_entry(text, heads, bool(forms[0].signature_rule))
        if not head:
            raise CellError(f"{quoted(text)} has no name in front of its brackets.")
        key = self.reference(head, heads, len(arguments))
        which = next(n for n, one in enumerate(heads) if key[0] in one.kinds)
        form = forms[which]
        order: Sequence[str] = form.positional
        if form.signature_rule:
            order = self._vocabulary.arguments_of(key, form.signature_rule)
            count, arguments = _as_printed(count, arguments, order, form)
        multiplies = any(getattr(form.parts.get(name), "unit", "") == "x" for name in order)
        if multiplies and not arguments and count and not text[0].isdigit():
            hint = f"Write `{count} x {head}`, or `{head} (x{count})`."
            raise CellError(f"The figure in {quoted(text)} could be a count or a multiplier.", hint)
        times = [one for one in arguments if re.fullmatch(r"[x×] ?[0-9]{1,4}", one)]
        if len(times) == 1 and not (multiplies or count or key in self._vocabulary.placeholders):
            count, arguments = int(times[0][1:]), [one for one in arguments if one not in times]
        is_closed = key in self._vocabulary.catalog.names and not form.rest
        written = self._arguments(arguments, form, order, is_closed)
        return which, writer.item(key[1], count, written)

    def _arguments(
        self, given: list[str], shape: ItemShape, order: Sequence[str], is_closed: bool = False
    ) -> list[str]:
        """The arguments as source text. `is_closed` means that it takes no more than `order`."""
        parts, remaining, found = shape.parts, list(order), []
        for text in given:
            expected = parts.get(remaining[0], ANY_SHAPE) if remaining else None
            named = _NAMED.fullmatch(text)
            if named and not (expected and named[1].lower() in expected.sheet.filler):
                name = named[1].lower()
                remaining = [other for other in remaining if other != name]
                found.append(f"{name}: {self._argument(named[2], parts.get(name, ANY_SHAPE))}")
            elif is_closed and _is_a_remark(text, expected, shape):
                self._report("remark", f"The remark {quoted(text)} is ignored.", "")
            elif expected:
                found.append(self._argument(text, expected))
                del remaining[0]
            elif shape.nests and text == "none":
                found.append(text)
            elif shape.rest_list and not isinstance(parts.get(text.lower()), SwitchShape):
                found += self._unnamed_argument(text, shape)
            else:
                found.append(self._argument(text, ANY_SHAPE))
        return found

    def _unnamed_argument(self, text: str, shape: ItemShape) -> list[str]:
        """Reads an argument with no name: a choice, the only figure, or an entry of a list."""
        named = {name: shape.parts[name] for name in shape.named}
        for name, part in named.items():
            if isinstance(part, ChoiceShape) and text.lower() in part.spellings:
                return [f"{name}: {part.spellings[text.lower()]}"]
        figures = [(name, part) for name, part in named.items() if isinstance(part, QuantityShape)]
        for name, part in figures if len(figures) == 1 else ():
            if _FIGURE.fullmatch(figure := without_filler(text, part).removeprefix(f"{name} ")):
                if figure == text:
                    hint = f"To confirm, write `{name}: {text}`. A count goes in front: `2 x`."
                    self._report("assumed-reading", f"The `{text}` is read as `{name}`.", hint)
                return [f"{name}: {self._argument(figure, part)}"]
        assert shape.rest_list
        heads = [*filter(None, [shape.rest_list.reference])]
        if figures and (len(text) == 1 or text[0].isdigit()) and not self._is_known(text, heads):
            hint = f"Put its name in front: {choices(f'{name}:' for name in shape.named)}."
            raise CellError(f"It is not clear what {quoted(text)} means here.", hint)
        return [written for _, written in self.entries(text, [shape.rest_list.entry])]

    def _argument(self, text: str, shape: Shape) -> str:
        match shape if text != "?" else None:
            case None:
                return text
            case ReferenceShape() as head:
                return self.reference(text, [head])[1]
            case ItemShape() as item:
                return ", ".join(written for _, written in self.entries(text, [item]))
            case QuantityShape(unsigned=unsigned):
                if unsigned and (rating := _RATING.fullmatch(text)) and not rating[2]:
                    return rating[1]
                return self._figures.number(text, shape)
            case ChoiceShape() as among:
                return read_choice(text, among)
            case TextShape(is_word=False):
                return writer.text(_unquoted(text))
        is_figure = re.fullmatch(r"-?[0-9]{1,6}(\.[0-9]{1,6})?", text)
        return text if is_figure else writer.word_or_text(_unquoted(text))


def read_choice(text: str, shape: ChoiceShape) -> str:
    known = {word.lower(): word for word in shape.choices}
    return known.get(text.lower()) or writer.word_or_text(text.lower())


def _is_a_remark(text: str, expected: Shape | None, shape: ItemShape) -> bool:
    """Whether an argument is words where none are expected, as in `Germany (captured)`."""
    is_wanted = expected is not None and not expected.sheet.is_a_date
    return not is_wanted and text.lower() not in shape.parts and not re.search(r"[0-9?]", text)


def _as_printed(
    count: int | None, given: list[str], order: Sequence[str], shape: ItemShape
) -> tuple[int | None, list[str]]:
    """The count and arguments of what cards write: `(+1 Front)`, or `(2, x4)` for two arms."""
    first = shape.parts.get(order[0]) if order and given else None
    if isinstance(first, QuantityShape) and first.unsigned:
        # The rating may come after the rest, as in `(Front, +1)`.
        given = sorted(given, key=lambda text: not _RATING.fullmatch(text))
        if rated := _RATING.fullmatch(given[0]):
            return count, [rated[1], *filter(None, [without_filler(rated[2], first)]), *given[1:]]
    if len(given) == len(order) + 1 and count is None and re.fullmatch("[0-9]{1,4}", given[0]):
        return (int(given[0]), given[1:]) if order else (count, given)
    return count, given


class _RoleReader(NamedTuple):
    """Reads a list of men, each with a count, a role and what he carries."""

    vocabulary: Vocabulary
    shape: ItemShape
    report: ProblemCallback

    def read(self, text: str) -> Iterator[_Role]:
        """`9 Rifles + 1 LMG` is two entries, and `Leader with SMG and binoculars` is one."""
        entries: list[str] = []
        for part in split_entries(text, _MEN_SEPARATOR):
            if not entries or not self._equipment(part):
                entries.append(part)
            elif len(split_entries(entries[-1], _WITH)) > 1 or ":" in entries[-1]:
                entries[-1] += f", {part}"
            else:
                message = f"In {quoted(text)}, {quoted(part)} could be another man, or equipment."
                hint = f"For a man, write `1 {part}`. For equipment, put it in brackets after them."
                raise CellError(message, hint)
        return map(self._role, entries)

    def _equipment(self, text: str) -> Key | None:
        """The weapon or other equipment that the text names, if it is known."""
        among = self.shape.rest_list and self.shape.rest_list.reference
        return self.vocabulary.find(text, [among]) if among and not _QUOTED.match(text) else None

    def _role(self, entry: str) -> _Role:
        if re.match(r"[0-9]+ ?(-|to|or|/) ?[0-9]", simplified(entry)):
            hint = "Write the number that you want to use."
            raise CellError(f"{quoted(entry)} has a range, but one count is needed.", hint)
        text, *after = split_entries(entry, _WITH)
        count, text = split_count(text)
        if count is None and not self._equipment(text):
            count, text = _split_plain_count(text)
        head, equipment = head_and_arguments(text)
        if count is None:
            count, head = split_count(head)
        if count is None and equipment and re.fullmatch(r"[x×]? ?[0-9]{1,4}", equipment[0]):
            count, equipment = int(equipment[0].lstrip("x× ")), equipment[1:]
        equipment += [item for items in after for item in split_entries(items)]
        if count and count > 1 and not _EACH.search(entry):
            equipment = [_per_man(item, count, entry, bool(after)) for item in equipment]
        equipment = [_EACH.sub("", item).strip() for item in equipment]
        # `9 Rifles` are nine men with rifles, not nine unarmed men.
        if item := self._equipment(head):
            equipment = [item[1], *(one for one in equipment if self._equipment(one) != item)]
        elif head != "?" and not _QUOTED.fullmatch(head):
            self._warn_of_doubts(entry, head, count, equipment)
        written = "?" if head == "?" else writer.text(_unquoted(head) or _NAMELESS)
        has_none = [item.lower() for item in equipment] == ["none"]
        return count, written, [] if has_none else equipment

    def _warn_of_doubts(self, entry: str, head: str, count: int | None, items: list[str]) -> None:
        if not items:
            hint = "Put the weapon in brackets, as in `9 x Rifleman (Rifle)`, or write `(none)`."
            self.report("unarmed", f"{quoted(entry)} names no weapon, so it is unarmed.", hint)
        if count is None and re.search(r"[0-9]", head):
            hint = "A count goes in front, as in `9 x Rifleman`."
            self.report("assumed-reading", f"{quoted(entry)} is read as one man.", hint)


def _per_man(item: str, men: int, entry: str, is_prose: bool) -> str:
    """What one man carries. In `8 men with 8 rifles` the count is a total, but `2 x` is each."""
    count, name = split_count(item)
    if count is None:
        count, name = _split_plain_count(item)
    elif not is_prose:
        return item
    if count is None:
        return item
    if count != men or not name:
        message = f"In {quoted(entry)}, {quoted(item)} could be for each man, or for all of them."
        raise CellError(message, "Add `each`, or list the men who carry it separately.")
    return name
