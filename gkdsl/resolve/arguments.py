"""Which of an item's arguments each value in its brackets is."""

from collections.abc import Container
from typing import NamedTuple

from gkdsl.model.declaration import Argument, Item, Number, Value, Word
from gkdsl.model.diagnostic import Refusal, closest, did_you_mean
from gkdsl.model.record import Record, Schema
from gkdsl.model.wording import choices, quoted
from gkdsl.resolve.names import Names
from gkdsl.resolve.scalars import american
from gkdsl.schema.schemas import allows


class Signature(NamedTuple):
    named: list[str]
    in_order: list[str]  # those that can be given without their names
    required: list[str]

    @classmethod
    def of(cls, schema: Schema) -> "Signature":
        form = schema["x-item"]
        named = [name for name in schema["properties"] if name not in (form["head"], "count")]
        return cls(named, form.get("positional", []), schema.get("required", []))

    @classmethod
    def declared_by(cls, record: Record, takes: Schema) -> "Signature":
        """A record such as a perk says for itself what it takes."""
        listed = list(record.values.get(takes["list"]) or ())
        implied = [name for field, name in takes["implied"].items() if field in record]
        names = list(dict.fromkeys([name for name in implied if name not in listed] + listed))
        return cls(names, names, [name for name in takes["required"] if name in names])


class Naming:
    def __init__(self, item: Item, schema: Schema, signature: Signature, names: Names) -> None:
        self._item, self._names, self._named = item, names, signature.named
        self._properties, self._rest = schema["properties"], schema["x-item"].get("rest")
        by_name = {argument.name.text for argument in item.arguments if argument.name}
        self._in_order = [name for name in signature.in_order if name not in by_name]
        self._offered = [name for name in self._named if name not in ("kind", self._rest)]
        self._flags = [n for n in self._offered if allows(self._properties.get(n, {}), "boolean")]

    def name_of(self, argument: Argument, given: Container[str]) -> str:
        value = argument.value
        bare = value.text if isinstance(value, Word) else ""
        if argument.name:
            return self._checked(argument.name, given)
        if isinstance(value, Word) and bare in self._flags:
            return self._checked(value, given)
        if free := [name for name in self._in_order if name not in given]:
            return free[0]
        meant = next((n for n in self._offered if n not in given and self._suits(value, n)), None)
        if self._rest:
            kinds = self._properties[self._rest]["items"]["properties"]["id"]["x-ref"]
            if not meant or self._names.kinds_of(bare, kinds):
                return str(self._rest)
        guess = f"{meant}: {value.span.text}" if meant else closest(bare, self._flags)
        hint = f"Did you mean `{guess}`?" if guess else self._takes()
        head = self._item.head.span
        what = "a rating" if value.span == head else f"{quoted(value.span.text)} here"
        raise Refusal("bad-argument", f"{quoted(head.text)} cannot take {what}.", value.span, hint)

    def _takes(self) -> str:
        offered = self._offered
        return f"It takes {choices(offered, 'and')}." if offered else "It takes no arguments."

    def _checked(self, word: Word, given: Container[str]) -> str:
        name = word.text if word.text in self._named else american(word.text)
        if name not in self._named:
            owner = quoted(self._item.head.span.text)
            message = f"{owner} takes no argument called {quoted(word.span.text)}."
            hint = did_you_mean(name, self._named, self._takes())
            raise Refusal("bad-argument", message, word.span, hint)
        if name in given:
            raise Refusal("bad-argument", f"`{name}` is given twice.", word.span, "Keep one.")
        return name

    def _suits(self, value: Value, name: str) -> bool:
        """Whether a value with no name could well have been meant for this argument."""
        schema = self._properties.get(name, {})
        if isinstance(value, Number):
            return bool(schema.get("minimum", 1) <= value.value <= schema.get("maximum", 0))
        if not isinstance(value, Word):
            return False
        words = filter(None, [*schema.get("enum", ()), *schema.get("x-spellings", ())])
        is_id = self._names.kinds_of(value.text, schema.get("x-ref", ()))
        return bool(is_id) or value.text in (word.lower() for word in words)
