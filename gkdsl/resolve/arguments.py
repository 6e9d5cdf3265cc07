"""Matches the values in an item's brackets to the arguments that it takes."""

from collections.abc import Container
from functools import cache, lru_cache
from typing import NamedTuple

from gkdsl.model.declaration import Argument, Item, Number, Value, Word
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import Hint, QuickFix, closest, did_you_mean, source_advice
from gkdsl.model.record import Record
from gkdsl.model.shape import (
    ChoiceShape,
    ItemShape,
    QuantityShape,
    ReferenceShape,
    SignatureRule,
)
from gkdsl.model.wording import american, choices, quoted
from gkdsl.resolve.names import SymbolTable

# The argument of an edit that says which group inside a record it is for.
WITHIN = "in"


class Signature(NamedTuple):
    """The arguments that an item takes."""

    named: tuple[str, ...]
    in_order: tuple[str, ...]  # those that can be given without their names
    required: tuple[str, ...]

    @staticmethod
    @cache
    def of(shape: ItemShape) -> "Signature":
        return Signature(shape.named, shape.positional, shape.required)

    @staticmethod
    def declared_by(record: Record, takes: SignatureRule) -> "Signature":
        """The signature that a record, such as a perk, declares for itself."""
        implied = tuple([name for field, name in takes.implied.items() if field in record.values])
        return _signature(implied, record.words(takes.field), takes.required)


@lru_cache(maxsize=256)
def _signature(
    implied: tuple[str, ...], listed: tuple[str, ...], required: tuple[str, ...]
) -> Signature:
    names = tuple(dict.fromkeys([*(name for name in implied if name not in listed), *listed]))
    return Signature(names, names, tuple(name for name in required if name in names))


class ArgumentMatcher:
    """Names each of one item's arguments."""

    def __init__(
        self, item: Item, shape: ItemShape, signature: Signature, names: SymbolTable
    ) -> None:
        self._item, self._shape, self._signature, self._names = item, shape, signature, names

    @property
    def _suggested(self) -> list[str]:
        """The arguments that a hint may name."""
        return [name for name in self._signature.named if name not in ("kind", self._shape.rest)]

    def name_of(self, argument: Argument, given: Container[str]) -> str:
        """Which argument this is. `given` are the names of those before it."""
        if argument.name:
            return self._checked_name(argument.name, given)
        value = argument.value
        bare = value.text if isinstance(value, Word) else ""
        flags = [name for name in self._shape.switches if name in self._signature.named]
        if isinstance(value, Word) and bare in flags:
            return self._checked_name(value, given)
        by_name = {other.name.text for other in self._item.arguments if other.name}
        if free := [n for n in self._signature.in_order if n not in given and n not in by_name]:
            return free[0]
        meant = next((n for n in self._suggested if n not in given and self._fits(value, n)), None)
        rest = self._shape.rest_list
        if (
            rest
            and rest.reference
            and self._takes_a_list(bare, flags)
            and (not meant or self._names.kinds_of(bare, rest.reference.kinds))
        ):
            return str(self._shape.rest)
        guess = f"{meant}: {value.span.text}" if meant else closest(bare, flags)
        head = self._item.head.span
        hint: Hint = self._what_it_takes()
        if guess and value.span != head:
            question = f"Did you mean `{guess}`?"
            hint = source_advice(question, QuickFix(guess), on_a_form=self._what_it_takes())
        what = "a rating" if value.span == head else f"{quoted(value.span.text)} here"
        message = f"{quoted(head.text)} cannot take {what}."
        raise DiagnosticError("bad-argument", message, value.span, hint)

    def _takes_a_list(self, bare: str, flags: list[str]) -> bool:
        nests, head = self._shape.nests, self._item.head
        if not nests:
            return True
        is_group = isinstance(head, Word) and self._names.kinds_of(head.text, (nests,))
        is_a_typo = not self._names.named(bare) and closest(bare, flags)
        return bool(is_group and not is_a_typo)

    def _what_it_takes(self) -> str:
        names = self._suggested
        return f"It takes {choices(names, 'and')}." if names else "It takes no arguments."

    def _checked_name(self, word: Word, given: Container[str]) -> str:
        named = self._signature.named
        name = word.text if word.text in named else american(word.text)
        hint: Hint
        if name in named:
            if name not in given:
                return name
            message, hint = f"`{name}` is given twice.", "Keep one."
        elif name == WITHIN and self._shape.nests:
            message = f"`{WITHIN}` cannot be used here."
            hint = source_advice("It goes in an `add`, `remove` or `change`, before any `to`.")
        else:
            owner = quoted(self._item.head.span.text)
            message = f"{owner} takes no argument called {quoted(word.span.text)}."
            hint = did_you_mean(name, named, self._what_it_takes())
        raise DiagnosticError("bad-argument", message, word.span, hint)

    def _fits(self, value: Value, name: str) -> bool:
        """Whether a value with no name could have been meant for this argument."""
        match value, self._shape.parts.get(name):
            case Number(), QuantityShape() as quantity:
                return quantity.contains(value.value)
            case Word(), ChoiceShape(spellings=spellings):
                return value.text in spellings
            case Word(), ReferenceShape(kinds=kinds, spellings=spellings):
                return value.text in spellings or bool(self._names.kinds_of(value.text, kinds))
        return False
