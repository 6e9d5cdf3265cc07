"""Checks values against their schemas with jsonschema, and words each failure for an author."""

from collections.abc import Iterator
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from gkdsl.model.diagnostic import Refusal, did_you_mean
from gkdsl.model.numbers import decimal
from gkdsl.model.record import Schema
from gkdsl.model.span import Span
from gkdsl.model.wording import a, choices, counted, quoted
from gkdsl.schema.schemas import allows, is_number

_INNER = ("properties", "items", "unevaluatedProperties")


class Validator:
    """Validates one level of a value at a time, where its place is still at hand.

    Cards repeat the same few figures, so each verdict is remembered.
    """

    def __init__(self) -> None:
        self._validators: dict[int, tuple[Schema, Any]] = {}
        self._passed: set[tuple[int, type, object]] = set()

    def errors(self, value: Any, schema: Schema) -> list[ValidationError]:
        outline = value
        if isinstance(value, (dict, list)):
            outline = frozenset(value) if isinstance(value, dict) else len(value)
        key = (id(schema), type(value), outline)
        if key in self._passed:
            return []
        if id(schema) not in self._validators:
            own = {word: rule for word, rule in schema.items() if word not in _INNER}
            self._validators[id(schema)] = schema, Draft202012Validator(own)
        found = list(self._validators[id(schema)][1].iter_errors(value))
        if not found:
            self._passed.add(key)
        return found

    def check(self, value: Any, schema: Schema, label: str, at: Span) -> Any:
        for error in self.errors(value, schema):
            raise refusal(error, schema, label, at)
        return value

    def missing(self, values: dict[str, Any], schema: Schema) -> Iterator[list[str]]:
        """Each required field that is absent, with the fields that could stand in for it."""
        errors = self.errors(values, schema)
        if any(error.validator == "required" for error in errors):
            yield from ([name] for name in schema["required"] if name not in values)
        for error in errors:
            if error.validator == "anyOf":
                options: Any = error.validator_value
                yield [option["required"][0] for option in options]


def expected(schema: Schema) -> str:
    """What a schema asks for, in a few words."""
    if "enum" in schema:
        return choices(word for word in schema["enum"] if word is not None)
    if "x-ref" in schema:
        return f"the id of {a(' or '.join(schema['x-ref']))}"
    if "x-figures" in schema:
        forms = ["/".join(names) for names in schema["x-figures"]]
        return " or ".join(f"one figure ({f})" if "/" not in f else f"`{f}`" for f in forms)
    if unit := schema.get("x-unit"):
        return "a multiplier" if unit == "x" else f"a figure in {unit}"
    if is_number(schema):
        return "a whole number" if allows(schema, "integer") else "a number"
    for json_type, words in (
        ("boolean", "`yes` or `no`"),
        ("array", "a list"),
        ("object", "a set of `key: value` lines"),
    ):
        if allows(schema, json_type):
            return words
    return "a word" if schema.get("x-word") else "text"


def example(schema: Schema, label: str) -> str:
    return f"For example: `{label}: {schema['examples'][0]}`" if "examples" in schema else ""


def refusal(error: ValidationError, schema: Schema, label: str, at: Span) -> Refusal:
    rule: Any = error.validator_value
    if error.validator in ("minimum", "maximum") and {"minimum", "maximum"} <= schema.keys():
        unit = schema.get("x-unit", "").strip("x")
        low, high = (decimal(schema[end], 6) + unit for end in ("minimum", "maximum"))
        message = f"`{label}` runs from {low} to {high}, so it cannot be {quoted(at.text)}."
        return Refusal("out-of-range", message, at)
    if error.validator in ("maxLength", "maxItems", "maxProperties"):
        things = "characters" if error.validator == "maxLength" else "entries"
        return Refusal("limit", f"`{label}` can have at most {rule} {things}.", at)
    if error.validator in ("minItems", "minLength", "minProperties"):
        things = "character" if error.validator == "minLength" else "entry"
        return Refusal("bad-value", f"`{label}` needs at least {counted(rule, things)}.", at)
    if error.validator == "pattern":
        hint = f"{schema.get('description', '')} {example(schema, label)}".strip()
        return Refusal("bad-value", f"{quoted(at.text)} will not do for `{label}`.", at, hint)
    return wrong_form(schema, label, at)


def wrong_form(schema: Schema, label: str, at: Span) -> Refusal:
    words = [word for word in schema.get("enum", ()) if isinstance(word, str)]
    hint = did_you_mean(at.text, words, example(schema, label))
    given = quoted(at.text) if at.text else "nothing"
    return Refusal("bad-value", f"`{label}` takes {expected(schema)}, not {given}.", at, hint)
