"""An item as its author wrote it, taken apart so that one argument can change and no other."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gkdsl.model.declaration import Item, Text, Unknown, Word
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.shape import ItemShape, Key, SwitchShape
from gkdsl.resolve.arguments import ArgumentMatcher, Signature
from gkdsl.resolve.values import ValueReader
from gkdsl.syntax import edits, writer


class _Argument(NamedTuple):
    name: str  # empty if it matches no argument
    value: str
    label: str  # the name that is written before it, if any


class ItemText(NamedTuple):
    """An item's source text in parts. `str` puts it together again."""

    shape: ItemShape
    head: str
    times: int | None
    arguments: Sequence[_Argument]
    signature: Signature
    data: dict[str, Any]

    @classmethod
    def of(cls, text: str, shape: ItemShape, reader: ValueReader) -> "ItemText":
        value = edits.parse_value(text)
        data = reader.value(value, shape, "")
        if isinstance(value, (Word, Text, Unknown)):
            value = Item(value, None, (), value.span)
        if not isinstance(value, Item):
            return cls(shape, text, None, (), Signature((), (), ()), data)
        item = reader.expand_shorthand(value, shape)
        signature = reader.signature(shape, data[shape.head]) or Signature((), (), ())
        matcher, found = ArgumentMatcher(item, shape, signature, reader.names), list[_Argument]()
        for argument in item.arguments:
            try:
                name = matcher.name_of(argument, [given.name for given in found])
            except DiagnosticError:
                name = ""
            source = argument.value.span.text
            label = argument.name.span.text if argument.name else ""
            if argument.value.span == item.head.span:  # the rating of `ROF2`
                source = source[len(source.rstrip("0123456789")) :]
            elif not label and isinstance(shape.parts.get(name), SwitchShape):
                source = "yes"
            found.append(_Argument(name, source, label))
        head = item.head.span.text if item is value else data[shape.head]
        return cls(shape, head, item.times, found, signature, data)

    @property
    def key(self) -> Key | None:
        """The record that it names."""
        reference, id_ = self.shape.reference, self.data[self.shape.head]
        return (self.data.get("kind") or reference.kinds[0], id_) if reference and id_ else None

    def part(self, name: str) -> list[str]:
        """The source of its head, its count or an argument. Only `rest` has several."""
        if name == self.shape.head:
            return [self.head]
        if name == "count":
            return [] if self.times is None else [str(self.times)]
        return [argument.value for argument in self.arguments if argument.name == name]

    def with_part(self, name: str, values: Sequence[str]) -> "ItemText":
        """A copy with one part changed. With no values it is left out, or else is a `?`."""
        if name == self.shape.head:
            return self._replace(head=values[0] if values else "?")
        if name == "count":
            if values and not (values[0].isascii() and values[0].isdigit()):
                raise DiagnosticError("bad-value", "A count must be a whole number.")
            return self._replace(times=int(values[0]) if values else None)
        if not values and name in self.signature.required:
            values = ["?"]
        old = [argument for argument in self.arguments if argument.name == name]
        others = [argument for argument in self.arguments if argument.name != name]
        label = old[0].label if old else name if self._needs_its_name(name) else ""
        order = [*self.signature.named, name]
        later = (n for n, a in enumerate(others) if a.name in order[order.index(name) + 1 :])
        place = self.arguments.index(old[0]) if old else next(later, len(others))
        others[place:place] = [_Argument(name, value, label) for value in values]
        return self._replace(arguments=others)

    def _needs_its_name(self, name: str) -> bool:
        is_a_switch = isinstance(self.shape.parts.get(name), SwitchShape)
        return not is_a_switch and name not in (self.shape.rest, *self.signature.in_order[:1])

    def __str__(self) -> str:
        texts, in_order = [], list(self.signature.in_order)
        for name, value, label in self.arguments:
            if not label and isinstance(self.shape.parts.get(name), SwitchShape):
                texts.append(name if value == "yes" else f"{name}: {value}")
            elif not label and in_order[:1] == [name]:
                texts.append(value)
                del in_order[0]
            else:
                # One that has lost its place among the unnamed ones needs its name.
                if not label and name in in_order:
                    label = name
                texts.append(f"{label}: {value}" if label else value)
        return writer.item(self.head, self.times, texts)
