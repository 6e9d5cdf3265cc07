"""Reads a field's values as data: references, items with their arguments, and lists."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from gkdsl.model.declaration import Argument, Item, Number, Text, Unknown, Value, Word
from gkdsl.model.diagnostic import Refusal, did_you_mean
from gkdsl.model.record import Key, Record, Schema
from gkdsl.model.span import Span
from gkdsl.model.wording import a, titled
from gkdsl.resolve.arguments import Naming, Signature
from gkdsl.resolve.names import Names
from gkdsl.resolve.scalars import american, is_none, read_figures, read_free, read_scalar
from gkdsl.schema.schemas import allows
from gkdsl.schema.validation import Validator, example, wrong_form

Data = dict[str, Any]
_COUNTED = re.compile(r"([0-9]+) ?[x×] ")
_SHORTHAND = re.compile(r"(.*[a-z])([0-9]{1,12})")


class ValueReader:
    """Reports each mistake and reads on, with a `?` in its place."""

    def __init__(
        self, names: Names, validator: Validator, record: Callable[[Key], Record], library: bool
    ) -> None:
        self.names, self.validator, self.record, self.library = names, validator, record, library
        self.mistakes = 0
        self._sound: dict[tuple[int, str, bool], Any] = {}

    def report(self, refusal: Refusal) -> None:
        self.mistakes += 1
        self.names.problems.add(refusal.diagnostic)

    def value(self, value: Value, schema: Schema, label: str, partial: bool = False) -> Any:
        """Cards repeat the same few values, so each is read once. Nobody may change the result."""
        key = id(schema), value.span.text, partial
        if key not in self._sound:
            before, data = self.mistakes, self._read(value, schema, label, partial)
            if self.mistakes > before:
                return data
            self._sound[key] = data
        return self._sound[key]

    def _read(self, value: Value, schema: Schema, label: str, partial: bool) -> Any:
        try:
            if "x-item" in schema:
                return self._item(value, schema, label, partial)
            if "x-ref" in schema:
                return self._reference(value, schema, label)[1]
            if "x-figures" in schema:
                return read_figures(value, schema, label, self.validator)
            return read_scalar(value, schema, label, self.validator)
        except Refusal as refusal:
            self.report(refusal)
            return unknown_entry(schema)

    def entries(self, values: Sequence[Value], schema: Schema, label: str) -> list[Any]:
        if len(values) == 1 and is_none(values[0]):
            return []
        return [self.value(value, schema["items"], label) for value in values]

    def check_list(
        self, data: list[Any], spans: Sequence[Span], schema: Schema, label: str, at: Span
    ) -> None:
        try:
            self.validator.check(data, schema, label, at)
        except Refusal as refusal:
            self.report(refusal)
        seen = set()
        for entry, span in zip(data, spans, strict=True) if schema.get("x-unique") else ():
            name = entry["id"] if isinstance(entry, dict) else entry
            if name is not None and name in seen:
                message = f"`{name}` is in `{label}` twice."
                hint = "Keep one. In a variant, `change` or `remove` the inherited one."
                self.report(Refusal("duplicate-entry", message, span, hint))
            seen.add(name)

    def _reference(
        self, value: Value, schema: Schema, label: str, only: str | None = None
    ) -> tuple[str, str | None]:
        kinds: list[str] = [only] if only and only in schema["x-ref"] else schema["x-ref"]
        if isinstance(value, Unknown):
            return "", None
        if isinstance(value, Text):
            hint = did_you_mean(value.text, self.names.ids(kinds), "`gkdsl list` shows the ids.")
            message = f"`{label}` takes an id, without quotes."
            raise Refusal("bad-value", message, value.span, hint)
        if not isinstance(value, Word):
            raise wrong_form(schema, label, value.span)
        if is_none(value):
            raise Refusal("bad-value", "`none` cannot stand here.", value.span, "Leave it out.")
        id_, found = self._find(value.text, schema, kinds)
        if len(found) > 1:
            message = f"`{id_}` is both {a(found[0])} and {a(found[1])}."
            hint = f"Say which, as in `{id_}(kind: {found[0]})`."
            raise Refusal("ambiguous-id", message, value.span, hint)
        if found:
            return found[0], id_
        if value.text in self.names.faulty:
            self.mistakes += 1
            return "", None
        raise self.names.unknown(value, kinds)

    def _find(self, word: str, schema: Schema, kinds: Sequence[str]) -> tuple[str, list[str]]:
        if found := self.names.kinds_of(word, kinds, self.library):
            return word, found
        other = schema.get("x-spellings", {}).get(word) or american(word)
        return other, self.names.kinds_of(other, kinds, self.library)

    def _item(self, value: Value, schema: Schema, label: str, partial: bool) -> Data:
        """With `partial`, it is an edit's pattern: it may be `all`, and needs no argument."""
        head_name, properties = schema["x-item"]["head"], schema["properties"]
        if isinstance(value, (Word, Text, Unknown)):
            value = Item(value, None, (), value.span)
        if not isinstance(value, Item):
            raise wrong_form(properties[head_name], label, value.span)
        if "x-takes" in schema:
            value = self._spelled_out(value, properties[head_name])
        data: Data = {}
        before = self.mistakes
        if not (partial and isinstance(value.head, Word) and value.head.text == "all"):
            data = self._head(value, schema, label)
        if value.times is not None:
            if "count" not in properties:
                message = f"An entry of `{label}` takes no count."
                raise Refusal("bad-argument", message, value.span, "Delete the count and its `x`.")
            count = Number(value.times, "", value.span._replace(end=value.head.span.start - 1))
            data["count"] = self.value(count, properties["count"], "count") or 1
        # Without a sound head there is no telling which arguments are right.
        if self.mistakes == before or "x-takes" not in schema:
            data |= self.arguments(value, schema, data.get(head_name), partial)
        return data

    def _head(self, item: Item, schema: Schema, label: str) -> Data:
        name = schema["x-item"]["head"]
        head = schema["properties"][name]
        if "x-ref" not in head:
            self._check_free_head(item, schema)
            return {name: self.value(item.head, head, name)}
        only = next(
            (
                argument.value.span.text.lower()
                for argument in item.arguments
                if argument.name and argument.name.text == "kind"
            ),
            None,
        )
        try:
            kind, id_ = self._reference(item.head, head, label, only)
        except Refusal as refusal:
            self.report(refusal)
            return {name: None}
        return {name: id_, "kind": kind} if id_ and len(head["x-ref"]) > 1 else {name: id_}

    def _check_free_head(self, item: Item, schema: Schema) -> None:
        name, head = schema["x-item"]["head"], item.head
        if (
            isinstance(head, Word)
            and not item.arguments
            and self.names.kinds_of(head.text, self.names.kinds)
        ):
            hint = f'Write it as `"{titled(name)}"({head.text})`.'
            raise Refusal("bad-value", f"A {name} in quotes comes first.", head.span, hint)
        if isinstance(head, Text) and (inside := _COUNTED.match(head.text)):
            hint = f'Write it as `{inside[1]} x "{head.text[inside.end() :]}"`.'
            raise Refusal("bad-value", "A count goes before the quotes.", head.span, hint)

    def _spelled_out(self, item: Item, head: Schema) -> Item:
        """`ROF2` as `rof(2)`, unless something has that very id."""
        word = item.head
        if not isinstance(word, Word) or not (short := _SHORTHAND.fullmatch(word.text)):
            return item
        kinds = head["x-ref"]
        if self._find(word.text, head, kinds)[1] or not self._find(short[1], head, kinds)[1]:
            return item
        rating = Argument(None, Number(int(short[2]), "", word.span))
        return item._replace(head=Word(short[1], word.span), arguments=(rating, *item.arguments))

    def arguments(self, item: Item, schema: Schema, head: str | None, partial: bool) -> Data:
        form, properties = schema["x-item"], schema["properties"]
        signature = Signature.of(schema)
        if (takes := schema.get("x-takes")) and head:
            owner = self.record((properties[form["head"]]["x-ref"][0], head))
            if owner.faulty:
                return {}
            signature = Signature.declared_by(owner, takes)
        naming = Naming(item, schema, signature, self.names)
        data: Data = {}
        rest: list[Value] = []
        before = self.mistakes
        for argument in item.arguments:
            try:
                name = naming.name_of(argument, data)
            except Refusal as refusal:
                self.report(refusal)
                continue
            if name == form.get("rest"):
                rest.append(argument.value)
            elif name == "kind":
                # The head has used it already, so it only needs checking.
                self.value(argument.value, properties[name], name)
            elif name not in properties:
                data[name] = read_free(argument.value, name)
            elif argument.name is None and allows(properties[name], "boolean"):
                data[name] = True
            else:
                sound = self.mistakes
                data[name] = self.value(argument.value, properties[name], name)
                if self.mistakes > sound and argument.name is None:
                    # They may be out of order, and then the others are wrong for the same reason.
                    break
        if rest:
            name = form["rest"]
            data[name] = self.entries(rest, properties[name], name)
            spans = [value.span for value in rest][: len(data[name])]
            self.check_list(data[name], spans, properties[name], name, item.span)
        for name in () if partial else (name for name in signature.required if name not in data):
            if self.mistakes == before and head:
                sample = properties[name]["examples"][0]
                message = f"`{head}` needs its {name}."
                hint = f"Write it in brackets, as in `{head}({sample})`."
                self.report(Refusal("missing-argument", message, item.span, hint))
            data[name] = None
        return data


def unknown_entry(schema: Schema) -> Data | None:
    return {schema["x-item"]["head"]: None} if "x-item" in schema else None


def too_many(values: Sequence[Value], schema: Schema, label: str, at: Span) -> Refusal:
    at = values[1].span if values else at
    message = f"`{label}` takes one value, not a list."
    return Refusal("bad-value", message, at, example(schema, label))
