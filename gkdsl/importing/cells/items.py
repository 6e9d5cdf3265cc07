"""The entries of a cell's list, in the language's syntax or as a card prints them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gkdsl.importing.cells.figures import FigureReader, Tell, tidy, without_filler
from gkdsl.importing.cells.text import (
    JOINT,
    JOINT_OF_MEN,
    QUOTED,
    barely_counted,
    counted,
    head_and_arguments,
    split,
    unquoted,
)
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.files.worksheet import BadCell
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
from gkdsl.schema.shapes import FREE
from gkdsl.syntax import writer

_WITH = re.compile(r"(?i) (?:(?:each |all )?(?:armed )?with |w/ ?|[-–—] )")
_EACH = re.compile(r"(?i)\b(?:each|apiece)\b")
_NAMELESS = "Trooper"
_NAMED = re.compile(r"([A-Za-z][A-Za-z0-9_]*)\s*:\s*(.+)", re.DOTALL)
_RATING = re.compile(r"(?:r|rating)? ?[-+−–]?([0-9]{1,12})\b[ ,]*(.*)", re.I)
_RATED_NAME = re.compile(r"(.*?[^\W\d])( R?[-+−–]?| ?)([0-9]{1,12})")
_FIGURE = re.compile(r"[0-9][0-9,]{0,12}")


class Role(NamedTuple):
    times: int | None
    written: str
    has: list[str]


class RoleReader(NamedTuple):
    words: Vocabulary
    shape: ItemShape
    tell: Tell

    def read(self, text: str) -> Iterator[Role]:
        """`9 Rifles + 1 LMG` is two entries, and `Leader with SMG and binoculars` is one."""
        entries: list[str] = []
        for part in split(text, JOINT_OF_MEN):
            if not entries or not self._thing(part):
                entries.append(part)
            elif len(split(entries[-1], _WITH)) > 1 or ":" in entries[-1]:
                entries[-1] += f", {part}"
            else:
                message = f"In {quoted(text)}, {quoted(part)} could be one more man, or their gear."
                hint = f"Write `1 {part}` for a man, or put it in brackets after those who have it."
                raise BadCell(message, hint)
        return map(self._role, entries)

    def _thing(self, text: str) -> Key | None:
        among = self.shape.rest_list and self.shape.rest_list.reference
        return self.words.find(text, [among]) if among and not QUOTED.match(text) else None

    def _role(self, entry: str) -> Role:
        if re.match(r"[0-9]+ ?(-|to|or|/) ?[0-9]", tidy(entry)):
            hint = "Write the number to play with."
            raise BadCell(f"{quoted(entry)} has a range, and one count is needed.", hint)
        text, *after = split(entry, _WITH)
        count, text = counted(text)
        if count is None and not self._thing(text):
            count, text = barely_counted(text)
        head, has = head_and_arguments(text)
        if count is None:
            count, head = counted(head)
        if count is None and has and re.fullmatch(r"[x×]? ?[0-9]{1,4}", has[0]):
            count, has = int(has[0].lstrip("x× ")), has[1:]
        has += [thing for things in after for thing in split(things)]
        if count and count > 1 and not _EACH.search(entry):
            has = [_one_mans(thing, count, entry, bool(after)) for thing in has]
        has = [_EACH.sub("", thing).strip() for thing in has]
        # `9 Rifles` are nine men with rifles, not nine unarmed men.
        if thing := self._thing(head):
            has = [thing[1], *(one for one in has if self._thing(one) != thing)]
        elif head != "?" and not QUOTED.fullmatch(head):
            self._doubt(entry, head, count, has)
        written = "?" if head == "?" else writer.text(unquoted(head) or _NAMELESS)
        return Role(count, written, [] if [one.lower() for one in has] == ["none"] else has)

    def _doubt(self, entry: str, head: str, count: int | None, has: list[str]) -> None:
        if not has:
            hint = "Put it in brackets, as in `9 x Rifleman (Rifle)`, or write `(none)`."
            self.tell("unarmed", f"{quoted(entry)} names no weapon, so has none.", hint)
        if count is None and re.search(r"[0-9]", head):
            hint = "A count goes in front, as in `9 x Rifleman`."
            self.tell("assumed-reading", f"{quoted(entry)} is read as one man.", hint)


def _one_mans(thing: str, men: int, entry: str, is_prose: bool) -> str:
    """In `8 men with 8 rifles` the count is the total. The language's `2 x` is for each man."""
    count, name = counted(thing)
    if count is not None and not is_prose:
        return thing
    if count is None:
        count, name = barely_counted(thing)
    if count is None:
        return thing
    if count != men or not name:
        message = f"In {quoted(entry)}, {quoted(thing)} could be for each man, or for them all."
        raise BadCell(message, "Add `each`, or give those who carry it an entry of their own.")
    return name


class ItemReader:
    def __init__(self, words: Vocabulary, figures: FigureReader) -> None:
        self._words, self._figures, self._tell = words, figures, figures.tell

    def reference(self, text: str, heads: Sequence[ReferenceShape], arguments: int = 0) -> Key:
        if text == "?":
            return heads[0].kinds[0], "?"
        key = self._words.find(text, heads)
        if key is None or key in self._words.stand_ins:
            key, message, hint = self._words.invent(text, heads, arguments, key)
            self._tell("unknown-id", message, hint)
        return key

    def entries(self, text: str, shapes: Sequence[Shape]) -> list[tuple[int, str]]:
        """As source text, each with which of the lists that share the column it is for."""
        forms = [shape for shape in shapes if isinstance(shape, ItemShape)]
        if not forms:
            return [(0, self._argument(text, shapes[0]))]
        heads = [form.reference for form in forms if form.reference]
        if not heads and "count" not in forms[0].parts:
            return [(0, self._labelled(text, forms[0]))]
        if not heads:
            return [
                (0, writer.item(role, count, self._arguments(has, forms[0], [])))
                for count, role, has in RoleReader(self._words, forms[0], self._tell).read(text)
            ]
        # `Germany/Italy` is two, and `Search and Rescue` is one.
        parts = split(text, JOINT)
        if (
            len(parts) < 2
            or self._knows(text, heads)
            or not any(self._knows(p, heads) for p in parts)
        ):
            parts = [text]
        return [self._entry(part, forms, heads) for part in parts]

    def _labelled(self, text: str, form: ItemShape) -> str:
        """An entry that is led by the name of one thing, such as a unit's label."""
        head, arguments = head_and_arguments(text)
        written = self._arguments(arguments, form, form.positional)
        return writer.item(self._argument(head, form.parts[form.head]), None, written)

    def _knows(self, text: str, heads: Sequence[ReferenceShape]) -> bool:
        key = self._words.find(self._taken_apart(text, heads, True)[1], heads)
        return key is not None and key not in self._words.stand_ins

    def _taken_apart(
        self, text: str, heads: Sequence[ReferenceShape], may_be_rated: bool
    ) -> tuple[int | None, str, list[str]]:
        """Its count, its name and its arguments. A known name is left whole."""
        count, text = counted(text)
        head, arguments = head_and_arguments(text)
        if count is None:
            count, head = counted(head)
        if self._words.find(head, heads):
            return count, head, arguments
        if arguments and self._words.find(text, heads):
            return count, text, []  # `Walking Bomb (wire-guided)`
        number, name = barely_counted(head)
        if count is None and name and self._words.find(name, heads):
            return number, name, arguments
        rated = _RATED_NAME.fullmatch(head) if may_be_rated else None
        if rated and self._words.find(rated[1], heads):
            return count, rated[1], [rated[3], *arguments]
        return count, head, arguments

    def _entry(
        self, text: str, forms: Sequence[ItemShape], heads: Sequence[ReferenceShape]
    ) -> tuple[int, str]:
        count, head, arguments = self._taken_apart(text, heads, bool(forms[0].takes))
        if not head:
            raise BadCell(f"{quoted(text)} has no name in front of its brackets.")
        key = self.reference(head, heads, len(arguments))
        which = next(n for n, one in enumerate(heads) if key[0] in one.kinds)
        form = forms[which]
        order: Sequence[str] = form.positional
        if form.takes:
            order = self._words.arguments_of(key, form.takes)
            count, arguments = _as_printed(count, arguments, order, form)
        multiplies = any(getattr(form.parts.get(name), "unit", "") == "x" for name in order)
        if multiplies and not arguments and count and not text[0].isdigit():
            hint = f"Write `{count} x {head}`, or `{head} (x{count})`."
            raise BadCell(f"The figure in {quoted(text)} could be a count or a multiplier.", hint)
        times = [one for one in arguments if re.fullmatch(r"[x×] ?[0-9]{1,4}", one)]
        if len(times) == 1 and not (multiplies or count or key in self._words.stand_ins):
            count, arguments = int(times[0][1:]), [one for one in arguments if one not in times]
        is_closed = key in self._words.catalog.names and not form.rest
        written = self._arguments(arguments, form, order, is_closed)
        return which, writer.item(key[1], count, written)

    def _arguments(
        self, given: list[str], shape: ItemShape, order: Sequence[str], is_closed: bool = False
    ) -> list[str]:
        """`is_closed` if it is known to take no more than `order`."""
        parts, waiting, found = shape.parts, list(order), []
        for text in given:
            due = parts.get(waiting[0], FREE) if waiting else None
            named = _NAMED.fullmatch(text)
            if named and not (due and named[1].lower() in due.sheet.filler):
                name = named[1].lower()
                waiting = [other for other in waiting if other != name]
                found.append(f"{name}: {self._argument(named[2], parts.get(name, FREE))}")
            elif is_closed and _is_a_remark(text, due, shape):
                self._tell("remark", f"The remark {quoted(text)} is not read.", "")
            elif due:
                found.append(self._argument(text, due))
                del waiting[0]
            elif shape.nests and text == "none":
                found.append(text)
            elif shape.rest_list and not isinstance(parts.get(text.lower()), SwitchShape):
                found += self._bare(text, shape)
            else:
                found.append(self._argument(text, FREE))
        return found

    def _bare(self, text: str, shape: ItemShape) -> list[str]:
        """An argument with no name: a choice, the one figure that it takes, or one of its list."""
        named = {name: shape.parts[name] for name in shape.named}
        for name, part in named.items():
            if isinstance(part, ChoiceShape) and text.lower() in part.spellings:
                return [f"{name}: {part.spellings[text.lower()]}"]
        figures = [(name, part) for name, part in named.items() if isinstance(part, QuantityShape)]
        for name, part in figures if len(figures) == 1 else ():
            if _FIGURE.fullmatch(figure := without_filler(text, part).removeprefix(f"{name} ")):
                if figure == text:
                    hint = (
                        f"A count goes in front, as in `2 x`. `{name}: {text}` ends this warning."
                    )
                    self._tell("assumed-reading", f"The `{text}` is read as `{name}`.", hint)
                return [f"{name}: {self._argument(figure, part)}"]
        assert shape.rest_list
        heads = [*filter(None, [shape.rest_list.reference])]
        if figures and (len(text) == 1 or text[0].isdigit()) and not self._knows(text, heads):
            hint = f"Put its name in front: {choices(f'{name}:' for name in shape.named)}."
            raise BadCell(f"It is not clear what {quoted(text)} gives here.", hint)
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
                return choice(text, among)
            case TextShape(is_word=False):
                return writer.text(unquoted(text))
        is_figure = re.fullmatch(r"-?[0-9]{1,6}(\.[0-9]{1,6})?", text)
        return text if is_figure else writer.word_or_text(unquoted(text))


def choice(text: str, shape: ChoiceShape) -> str:
    known = {word.lower(): word for word in shape.choices}
    return known.get(text.lower()) or writer.word_or_text(text.lower())


def _is_a_remark(text: str, due: Shape | None, shape: ItemShape) -> bool:
    """Words where nothing is wanted, or only a year: `Germany (captured)`."""
    is_wanted = due is not None and not due.sheet.is_a_date
    return not is_wanted and text.lower() not in shape.parts and not re.search(r"[0-9?]", text)


def _as_printed(
    count: int | None, given: list[str], order: Sequence[str], shape: ItemShape
) -> tuple[int | None, list[str]]:
    """Cards write `(+1 Front)` with no comma, and `(2, x4)` for two arms."""
    first = shape.parts.get(order[0]) if order and given else None
    if isinstance(first, QuantityShape) and first.unsigned:
        # The rating may come after the rest, as in `(Front, +1)`.
        given = sorted(given, key=lambda text: not _RATING.fullmatch(text))
        if rated := _RATING.fullmatch(given[0]):
            return count, [rated[1], *filter(None, [without_filler(rated[2], first)]), *given[1:]]
    if len(given) == len(order) + 1 and count is None and re.fullmatch("[0-9]{1,4}", given[0]):
        return (int(given[0]), given[1:]) if order else (count, given)
    return count, given
