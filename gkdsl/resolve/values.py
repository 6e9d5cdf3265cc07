"""Reads values as data: scalars, slashed figures, references, items and lists."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from gkdsl.model.declaration import Argument, Figures, Item, Number, Text, Unknown, Value, Word
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError
from gkdsl.model.hints import Action, Hint, QuickFix, advice, source_advice, suggest
from gkdsl.model.numbers import SPELT_OUT, UNITS, Exact, compatible_units, converted, decimal
from gkdsl.model.record import Mention, Record
from gkdsl.model.shape import (
    ChoiceShape,
    FiguresShape,
    ItemShape,
    Key,
    ListShape,
    QuantityShape,
    ReferenceShape,
    Shape,
    SwitchShape,
    TextShape,
)
from gkdsl.model.span import Span, new_tuple
from gkdsl.model.wording import a, american, choices, quoted, titled
from gkdsl.resolve.arguments import ArgumentMatcher, Signature
from gkdsl.resolve.names import SymbolTable
from gkdsl.schema import validation
from gkdsl.schema.validation import check, example, wrong_type
from gkdsl.syntax import writer
from gkdsl.syntax.quick_fixes import with_argument

_FLAGS = {"yes": True, "no": False, "true": True, "false": False}
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
_RATING = re.compile(r"r([0-9]{1,12})")
Data = dict[str, Any]
_COUNTED = re.compile(r"([0-9]+) ?[x×] ")
_SHORTHAND = re.compile(r"(.*[a-z])([0-9]{1,12})")


def is_none(value: Value) -> bool:
    return isinstance(value, Word) and value.text == "none"


def read_scalar(value: Value, shape: Shape, label: str) -> Any:
    if isinstance(value, Unknown):
        if shape.may_be_unknown:
            return None
        raise DiagnosticError("bad-value", f"`{label}` cannot be left unknown.", value.span)
    data: Any = None
    if isinstance(shape, QuantityShape):
        if shape.words and isinstance(value, (Word, Text)) and value.text.lower() in shape.words:
            return value.text.lower()
        data = _number(value, shape, label)
    elif isinstance(shape, ChoiceShape) and isinstance(value, (Word, Text)):
        word = value.text.lower()
        data = shape.spellings.get(word) or shape.spellings.get(american(word))
    elif isinstance(shape, SwitchShape) and isinstance(value, Word):
        data = _FLAGS.get(value.text)
    elif isinstance(shape, TextShape):
        data = _text(value, shape, label)
    if data is None:
        raise wrong_type(shape, label, value.span)
    return check(data, shape, label, value.span)


def _text(value: Value, shape: TextShape, label: str) -> str | None:
    if shape.is_word and not (shape.suggestions and isinstance(value, Text)):
        return value.text if isinstance(value, Word) else None
    if not isinstance(value, Text):
        fix = QuickFix(writer.text(value.span.text))
        hint = source_advice(f'Put it in quotes: "{value.span.text[:60]}".', fix)
        raise DiagnosticError("bad-value", f"`{label}` takes text.", value.span, hint)
    return value.text


def _number(value: Value, shape: QuantityShape, label: str) -> Exact | None:
    if shape.unsigned and isinstance(value, Word):
        rating = _RATING.fullmatch(value.text)
        return int(rating[1]) if rating else None
    if not isinstance(value, Number):
        return None
    unit = shape.unit
    if shape.is_integer and _THOUSANDS.fullmatch(value.span.text):
        message = f"The point in `{value.span.text}` could mean a decimal or thousands."
        fix = QuickFix(value.span.text.replace(".", ""))
        hint = advice("Write the whole number with no point.", fix)
        raise DiagnosticError("digit-comma", message, value.span, hint)
    if value.unit == unit or (unit == "x" and not value.unit):
        return max(value.value, -value.value) if shape.unsigned else value.value
    if unit and unit not in UNITS:
        return None
    if value.unit in compatible_units(unit):
        return converted(value.value, value.unit, unit)
    raise _bad_unit(value, shape, label)


def _bad_unit(value: Number, shape: QuantityShape, label: str) -> DiagnosticError:
    hint = example(shape, label)
    if not shape.unit:
        if value.unit in UNITS:
            hint = "It is a game value, and not a real measurement.", hint
        return DiagnosticError("bad-unit", f"`{label}` takes no unit here.", value.span, hint)
    units, figure = compatible_units(shape.unit), decimal(value.value, 6)
    if not value.unit:
        options = [figure + unit for unit in units]
        hint = advice(f"Add the unit, as in {choices(options[:2])}.", *map(QuickFix, options))
    elif (meant := SPELT_OUT.get(value.unit)) in units:
        hint = suggest(f"{figure}{meant}")
    message = f"`{label}` needs one of the units {choices(units)}."
    return DiagnosticError("bad-unit", message, value.span, hint)


def read_figures(value: Value, shape: FiguresShape, label: str) -> Any:
    """Reads `3/6` and the like, as a dict with a key for each figure."""
    if isinstance(value, Unknown):
        return None
    parts = value.parts if isinstance(value, Figures) else (value,)
    forms = [names for names in shape.forms if len(names) == len(parts)]
    if isinstance(value, Number):
        # `tv: 3` and `tv: x3` differ only in their unit; `ground: 4` fits neither form.
        units = {shape.parts[names[0]].unit: names for names in forms}
        if value.unit in units:
            forms = [units[value.unit]]
        elif value.unit and (measures := [unit for unit in units if unit in UNITS]):
            forms = [units[measures[0]]]
        elif not value.unit and "x" not in units:
            forms = []
    if not forms or not isinstance(value, (Figures, Number)):
        raise wrong_type(shape, label, value.span)
    return {
        name: read_scalar(part, shape.parts[name], label)
        for name, part in zip(forms[0], parts, strict=True)
    }


def read_free(value: Value, label: str) -> str | Exact | None:
    """Reads an argument that no schema describes. It is only printed and exported."""
    if isinstance(value, Unknown):
        return None
    if isinstance(value, (Word, Text)):
        return value.text
    if isinstance(value, (Number, Figures)):
        return value.value if isinstance(value, Number) and not value.unit else value.span.text
    message = f"`{label}` takes a word, a figure or text, not {quoted(value.span.text)}."
    raise DiagnosticError("bad-value", message, value.span)


class ValueReader:
    """Reads one line's values. It collects each mistake and goes on, with a `?` in its place."""

    def __init__(self, names: SymbolTable, record: Callable[[Key], Record], rank: int) -> None:
        self.names, self.record, self._rank = names, record, rank
        # None stands for a mistake whose cause is reported elsewhere.
        self.mistakes: list[Diagnostic | None] = []
        self.mentions: list[Mention] = []

    def report(self, error: DiagnosticError) -> None:
        self.mistakes.append(error.diagnostic)

    def value(self, value: Value, shape: Shape, label: str, partial: bool = False) -> Any:
        """Reads one value. `label` names it in messages, and is used for nothing else."""
        try:
            if type(shape) is ItemShape:
                return self._item(value, shape, label, partial)
            if type(shape) is ReferenceShape:
                return self._reference(value, shape, label)[1]
            if type(shape) is FiguresShape:
                return read_figures(value, shape, label)
            return read_scalar(value, shape, label)
        except DiagnosticError as error:
            self.report(error)
            return unknown_entry(shape)

    def entries(self, values: Sequence[Value], shape: ListShape, label: str) -> list[Any]:
        if len(values) == 1 and is_none(values[0]):
            return []
        return [self.value(value, shape.entry, label) for value in values]

    def check_list(
        self, data: list[Any], spans: Sequence[Span], shape: ListShape, label: str, at: Span
    ) -> None:
        try:
            validation.check(data, shape, label, at)
        except DiagnosticError as error:
            self.report(error)
        seen = set()
        for entry, span in zip(data, spans, strict=True) if shape.unique else ():
            name = entry["id"] if isinstance(entry, dict) else entry
            if name is not None and name in seen:
                message = f"`{name}` is in `{label}` twice."
                in_a_variant = "In a variant, `change` or `remove` the inherited one."
                hint = "Keep one.", source_advice(in_a_variant)
                self.report(DiagnosticError("duplicate-entry", message, span, hint))
            seen.add(name)

    def _reference(
        self, value: Value, shape: ReferenceShape, label: str, only: str | None = None
    ) -> tuple[str, str | None]:
        """The kind and the id that a value names. `only` narrows the kinds that it may be."""
        kinds = (only,) if only and only in shape.kinds else shape.kinds
        if isinstance(value, Unknown):
            return "", None
        if isinstance(value, Text):
            suggestion = self.names.suggestion(value.text, kinds, Action("list_ids"))
            hints = source_advice("An id has no quotes."), suggestion
            message = f"`{label}` takes an id, not text."
            raise DiagnosticError("bad-value", message, value.span, hints)
        if not isinstance(value, Word):
            raise validation.wrong_type(shape, label, value.span)
        if is_none(value):
            message = "`none` is not allowed here."
            raise DiagnosticError("bad-value", message, value.span, "Leave it out.")
        id_, found = self._find(value.text, shape, kinds)
        if len(found) > 1:
            message = f"`{id_}` is both {a(found[0])} and {a(found[1])}."
            fixes = (with_argument(value.span, f"kind: {kind}") for kind in found)
            in_source = f"Say which, as in `{id_}(kind: {found[0]})`."
            on_a_form = "Choose the one that you mean from the list."
            hint = source_advice(in_source, *fixes, on_a_form=on_a_form)
            raise DiagnosticError("ambiguous-id", message, value.span, hint)
        if found:
            self.mentions.append(Mention((found[0], id_), value.span))
            return found[0], id_
        if self.names.is_excused(value.text):
            self.mistakes.append(None)
            return "", None
        raise self.names.unknown(value, kinds)

    def _find(
        self, word: str, shape: ReferenceShape, kinds: Sequence[str]
    ) -> tuple[str, list[str]]:
        """The id that a word means, allowing for other spellings, and the kinds that have it."""
        if found := self.names.kinds_of(word, kinds, self._rank):
            return word, found
        other = shape.spellings.get(word) or american(word)
        return other, self.names.kinds_of(other, kinds, self._rank)

    def _item(self, value: Value, shape: ItemShape, label: str, partial: bool) -> Data:
        """Reads an item. A `partial` one is a pattern: it may be `all`, or lack arguments."""
        if isinstance(value, (Word, Text, Unknown)):
            value = new_tuple(Item, (value, None, (), value.span))
        if not isinstance(value, Item):
            raise validation.wrong_type(shape.parts[shape.head], label, value.span)
        if shape.signature_rule:
            value = self.expand_shorthand(value, shape)
        data: Data = {}
        before = len(self.mistakes)
        if not (partial and isinstance(value.head, Word) and value.head.text == "all"):
            data = self._head(value, shape, label)
        if value.times is not None:
            if "count" not in shape.parts:
                message = f"An entry of `{label}` takes no count."
                hint: Hint = source_advice("Delete the count and its `x`.")
                if isinstance(value.head, Text):
                    hint = hint, "Give each one its own entry."
                raise DiagnosticError("bad-argument", message, value.span, hint)
            count = Number(value.times, "", value.span._replace(end=value.head.span.start - 1))
            data["count"] = self.value(count, shape.parts["count"], "count") or 1
        # If the head is wrong, we cannot know which arguments it takes.
        if len(self.mistakes) == before or not shape.signature_rule:
            data |= self.arguments(value, shape, data.get(shape.head), partial)
        return data

    def _head(self, item: Item, shape: ItemShape, label: str) -> Data:
        name, head = shape.head, shape.reference
        if head is None:
            self._check_text_head(item, name)
            is_a_word = isinstance(shape.parts[name], ChoiceShape)
            return {name: self.value(item.head, shape.parts[name], label if is_a_word else name)}
        has_several_kinds = len(head.kinds) > 1
        only = _given_kind(item) if has_several_kinds else None
        try:
            kind, id_ = self._reference(item.head, head, label, only)
        except DiagnosticError as error:
            self.report(error)
            return {name: None}
        return {name: id_, "kind": kind} if id_ and has_several_kinds else {name: id_}

    def _check_text_head(self, item: Item, name: str) -> None:
        head, names = item.head, self.names
        if isinstance(head, Word) and not item.arguments and names.kinds_of(head.text, names.kinds):
            hint = _write_it_as(f'"{titled(name)}"({head.text})')
            raise DiagnosticError("bad-value", f"This entry needs a {name} first.", head.span, hint)
        if isinstance(head, Text) and (inside := _COUNTED.match(head.text)):
            fixed = f"{inside[1]} x {writer.text(head.text[inside.end() :])}"
            hint = _write_it_as(fixed, on_a_form="Put the number in the box for the count.")
            message = f"A count is not part of the {name}."
            raise DiagnosticError("bad-value", message, head.span, hint)

    def expand_shorthand(self, item: Item, shape: ItemShape) -> Item:
        """Reads `ROF2` as `rof(2)`, unless a record has the id `rof2`."""
        word, head = item.head, shape.signature_rule and shape.reference
        if not (head and isinstance(word, Word) and (match := _SHORTHAND.fullmatch(word.text))):
            return item
        _, kinds_as_written = self._find(word.text, head, head.kinds)
        if kinds_as_written or not self._find(match[1], head, head.kinds)[1]:
            return item
        rating = Argument(None, Number(int(match[2]), "", word.span))
        return item._replace(head=Word(match[1], word.span), arguments=(rating, *item.arguments))

    def signature(self, shape: ItemShape, head: str | None) -> Signature | None:
        """The arguments that an item takes. None if the record that lists them has a mistake."""
        if not (shape.signature_rule and shape.reference and head):
            return Signature.of(shape)
        owner = self.record((shape.reference.kinds[0], head))
        return None if owner.faulty else Signature.declared_by(owner, shape.signature_rule)

    def arguments(self, item: Item, shape: ItemShape, head: str | None, partial: bool) -> Data:
        if (signature := self.signature(shape, head)) is None:
            return {}
        before = len(self.mistakes)
        data = self._read_arguments(item, shape, signature) if item.arguments else {}
        for name in () if partial else signature.required:
            if name not in data and len(self.mistakes) == before and head:
                typed = item.head.span.text if isinstance(item.head, Text) else head
                hint = source_advice(
                    f"Write it in brackets, as in `{typed}({shape.parts[name].example})`.",
                    with_argument(item.span, f"{name}: ?"),
                )
                message = f"`{head}` needs its {name}."
                self.mistakes.append(Diagnostic("missing-argument", message, item.span, hint))
            data.setdefault(name, None)
        return data

    def _read_arguments(self, item: Item, shape: ItemShape, signature: Signature) -> Data:
        matcher = ArgumentMatcher(item, shape, signature, self.names)
        data: Data = {}
        rest: list[Value] = []
        for argument in item.arguments:
            try:
                name = matcher.name_of(argument, data)
            except DiagnosticError as error:
                self.report(error)
                continue
            part = shape.parts.get(name)
            if name == shape.rest:
                rest.append(argument.value)
            elif part is None:
                data[name] = read_free(argument.value, name)
            elif name == "kind":
                # The head has used it already, so it only needs checking.
                self.value(argument.value, part, name)
            elif argument.name is None and isinstance(part, SwitchShape):
                data[name] = True
            else:
                before = len(self.mistakes)
                data[name] = self.value(argument.value, part, name)
                if len(self.mistakes) > before and argument.name is None:
                    # They may be out of order, and then the others are wrong for the same reason.
                    break
        if rest and shape.rest and (rest_shape := shape.rest_list):
            data[shape.rest] = entries = self.entries(rest, rest_shape, shape.rest)
            spans = [value.span for value in rest][: len(entries)]
            self.check_list(entries, spans, rest_shape, shape.rest, item.span)
        return data


def _write_it_as(text: str, on_a_form: str = "") -> Hint:
    return source_advice(f"Write it as `{text}`.", QuickFix(text), on_a_form=on_a_form)


def _given_kind(item: Item) -> str | None:
    for name, value in item.arguments:
        if name and name.text == "kind":
            return value.span.text.lower()
    return None


def unknown_entry(shape: Shape) -> Data | None:
    """The data of a `?`."""
    return {shape.head: None} if isinstance(shape, ItemShape) else None
