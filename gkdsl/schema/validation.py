"""Checks values and YAML documents with jsonschema, and words each failure for an author.

A value is checked one level at a time, while its place is still known.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

from gkdsl.model.diagnostic import Diagnostic, DiagnosticError
from gkdsl.model.hints import Hint, LazyHint, did_you_mean, source_advice
from gkdsl.model.numbers import compatible_units, decimal
from gkdsl.model.shape import (
    ChoiceShape,
    FiguresShape,
    ItemShape,
    Kind,
    ListShape,
    QuantityShape,
    ReferenceShape,
    Schema,
    Shape,
    SwitchShape,
    TextShape,
)
from gkdsl.model.span import Span
from gkdsl.model.wording import a, choices, counted, quoted
from gkdsl.schema.shapes import shape_of
from gkdsl.schema.spreadsheet import real_figure
from gkdsl.syntax.strict_yaml import YamlDocument, as_number

if TYPE_CHECKING:
    from jsonschema import Draft202012Validator, ValidationError

T = TypeVar("T")
_SHORT_TEXT = 100  # Longer text seldom recurs, so its check is not remembered.
_FLAGS = {"yes": True, "no": False, "on": True, "off": False}
_COMMENT_AS_VALUE = re.compile(r" *#\w")


def _new_validator(schema: Schema) -> "Draft202012Validator":
    from jsonschema import Draft202012Validator  # slow to import, and `fmt` may never need it

    return Draft202012Validator(schema)


@cache
def _validator(shape: Shape) -> "Draft202012Validator":
    return _new_validator(shape.checks)


@lru_cache(maxsize=4096, typed=True)
def _is_valid(shape: Shape, value: Any) -> bool:
    return _validator(shape).is_valid(value)


@lru_cache(maxsize=1024)
def _is_valid_length(shape: Shape, length: int) -> bool:
    """Whether every list of this length is valid, whatever its entries are."""
    checks_only_length = shape.checks.keys() <= {"type", "minItems", "maxItems"}
    return checks_only_length and _validator(shape).is_valid([None] * length)


def _is_known_to_be_valid(value: object, shape: Shape) -> bool:
    """A quick answer for the commonest values, since jsonschema is slow to ask."""
    if type(value) is int and isinstance(shape, QuantityShape):
        return shape.contains(value)
    if isinstance(value, list):
        return _is_valid_length(shape, len(value))
    return not (isinstance(value, str) and len(value) > _SHORT_TEXT) and _is_valid(shape, value)


def check(value: T, shape: Shape, label: str, at: Span) -> T:
    """Returns the value if it is valid, and otherwise raises. `label` names it in the message."""
    if not _is_known_to_be_valid(value, shape):
        instance: Any = value
        for error in _validator(shape).iter_errors(instance):
            raise explain_error(error, shape, label, at)
    return value


@lru_cache(maxsize=1024)
def missing(kind: Kind, given: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Each required field that is not given, with any fields that could be given instead."""
    needs = [(name,) for name in kind.required] + list(kind.alternatives)
    return [names for names in needs if set(kind.with_stand_ins(names)).isdisjoint(given)]


def expected(shape: Shape) -> str:
    """What a shape asks for, in a few words."""
    match shape:
        case ChoiceShape():
            return choices(shape.choices)
        case ReferenceShape():
            return f"the id of {a(' or '.join(shape.kinds))}"
        case FiguresShape():
            forms = ["/".join(names) for names in shape.forms if names != (real_figure(shape),)]
            return " or ".join(f"one figure ({f})" if "/" not in f else f"`{f}`" for f in forms)
        case QuantityShape() if shape.unit:
            return "a multiplier" if shape.unit == "x" else f"a figure in {shape.unit}"
        case QuantityShape() if shape.words:
            return f"a whole number, {choices(shape.words)}"
        case QuantityShape():
            return "a whole number" if shape.is_integer else "a number"
        case SwitchShape():
            return "`yes` or `no`"
        case ListShape():
            return "a list"
        case TextShape():
            return "a word" if shape.is_word else "text"
    return "a set of `key: value` lines"


def example(shape: Shape, label: str) -> Hint:
    if not shape.example:
        return ""
    in_source = f"For example: `{label}: {shape.example}`"
    if isinstance(shape, (ListShape, ItemShape)):
        return source_advice(in_source)  # a form has a menu for these
    typed = shape.example.strip('"') if isinstance(shape, TextShape) else shape.example
    return source_advice(in_source, on_a_form=f"For example: `{typed}`")


def explain_error(error: "ValidationError", shape: Shape, label: str, at: Span) -> DiagnosticError:
    """An error from jsonschema, in an author's words."""
    rule: Any = error.validator_value
    if error.validator in ("minimum", "maximum") and isinstance(shape, QuantityShape):
        ends = (end for end in (shape.minimum, shape.maximum) if end is not None)
        bounds = " to ".join(decimal(end, 6) + shape.unit.strip("x") for end in ends)
        message = f"`{label}` must be from {bounds}, so it cannot be {quoted(at.text)}."
        units = compatible_units(shape.unit)
        hint = f"Is its unit right? It can be in {choices(units)}." if units else ""
        return DiagnosticError("out-of-range", message, at, hint)
    if error.validator in ("maxLength", "maxItems", "maxProperties"):
        things = "characters" if error.validator == "maxLength" else "entries"
        return DiagnosticError("limit", f"`{label}` can have at most {rule} {things}.", at)
    if error.validator in ("minItems", "minLength", "minProperties"):
        is_text = error.validator == "minLength"
        least = counted(rule, "character") if is_text else counted(rule, "entry", "entries")
        return DiagnosticError("bad-value", f"`{label}` needs at least {least}.", at)
    if error.validator == "pattern":
        message = f"{quoted(at.text)} is not valid for `{label}`."
        return DiagnosticError("bad-value", message, at, (shape.description, example(shape, label)))
    return wrong_type(shape, label, at)


def wrong_type(shape: Shape, label: str, at: Span) -> DiagnosticError:
    """The error for a value that is not of the type that the shape asks for."""
    words = shape.words if isinstance(shape, QuantityShape) else ()
    otherwise = example(shape, label)
    if isinstance(shape, ChoiceShape):
        words, otherwise = shape.choices, (shape.description, otherwise)
    elif real_figure(shape) and any(map(str.isalpha, at.text)) and "/" in at.text:
        otherwise = shape.description
    if not at.text and _COMMENT_AS_VALUE.match(at.source.text, at.end):
        otherwise = source_advice("A `#` starts a comment, unless it is in quotes."), otherwise
    given = quoted(at.text) if at.text else "nothing"
    message = f"`{label}` takes {expected(shape)}, not {given}."
    hint = LazyHint(lambda: did_you_mean(at.text, words, otherwise))
    return DiagnosticError("bad-value", message, at, hint)


def coerce_to_schema(data: Any, schema: Schema) -> Any:
    """YAML data, converted to the types that the schema asks for.

    `yes` is true only where a boolean is wanted, and `"2"` is 2 only where a number is.
    """
    wanted = schema.get("type", ())
    if isinstance(data, str) and "boolean" in wanted:
        return _FLAGS.get(data.lower(), data)
    if isinstance(data, str) and data.lower() in schema.get("enum", ()):
        return data.lower()
    if isinstance(data, str) and _wants_a_number(schema) and (found := as_number(data)) is not None:
        return found
    if isinstance(data, list) and isinstance(items := schema.get("items"), dict):
        return [coerce_to_schema(inner, items) for inner in data]
    if data is None and wanted == "object":
        return {}
    if isinstance(data, dict):
        known, other = schema.get("properties", {}), schema.get("additionalProperties") or {}
        return {key: coerce_to_schema(inner, known.get(key, other)) for key, inner in data.items()}
    return data


def _wants_a_number(schema: Schema) -> bool:
    wanted = schema.get("type", ())
    if "enum" in schema:
        return any(isinstance(one, int) for one in schema["enum"])
    return "string" not in wanted and ("number" in wanted or "integer" in wanted)


def _unknown_key_hint(key: str, known: Mapping[str, Schema | bool]) -> Hint:
    schemas = ((name, one) for name, one in known.items() if not isinstance(one, bool))
    if groups := [name for name, one in schemas if key in one.get("properties", ())]:
        return f"It goes under {choices(groups)}, indented further."
    return did_you_mean(key, list(known), f"The keys here are {choices(list(known), 'and')}.")


def document_errors(
    document: YamlDocument, path: Sequence[str | int], data: Any, schema: Schema
) -> Iterator[Diagnostic]:
    """What is wrong with `data`, which is at `path` in the document."""
    reported: set[tuple[str | int, ...]] = set()
    for error in _new_validator(schema).iter_errors(data):
        inner = (*path, *error.absolute_path)
        failed: Any = error.schema
        instance: Any = error.instance
        label = next((part for part in reversed(inner) if isinstance(part, str)), "this file")
        if error.validator == "additionalProperties":
            properties = failed.get("properties", {})
            for key in (key for key in instance if key not in properties):
                hint = _unknown_key_hint(key, properties)
                at = document.at((*inner, key), key=True)
                yield Diagnostic("unknown-key", f"There is no key {quoted(key)} here.", at, hint)
        elif error.validator == "required":
            known = [key for key in failed["required"] if key not in instance]
            # A mistyped key has had its message already.
            if set(instance) <= set(failed.get("properties", instance)):
                at = document.at(inner)
                yield Diagnostic("missing-key", f"{choices(known, 'and')} must be given here.", at)
        elif "propertyNames" in error.absolute_schema_path:
            at = document.at((*inner, instance), key=True)
            yield explain_error(error, shape_of(failed), label, at).diagnostic
        elif inner not in reported:
            yield explain_error(error, shape_of(failed), label, document.at(inner)).diagnostic
        reported.add(inner)
