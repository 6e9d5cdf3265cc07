"""Checks a YAML document against a schema, placing each failure on its line."""

from collections.abc import Iterator, Sequence
from typing import Any

from jsonschema import Draft202012Validator

from gkdsl.model.diagnostic import Diagnostic, did_you_mean
from gkdsl.model.shape import Schema
from gkdsl.model.wording import choices, quoted
from gkdsl.schema.shapes import shape_of
from gkdsl.schema.validation import refusal
from gkdsl.syntax.strict_yaml import Document, as_number

_FLAGS = {"yes": True, "no": False, "on": True, "off": False}


def as_schema_means(data: Any, schema: Schema) -> Any:
    """Reads `yes` as true only where a flag is wanted, `"2"` as 2 only where a number is, and
    an empty section as empty.
    """
    wanted = schema.get("type", ())
    if isinstance(data, str) and "boolean" in wanted:
        return _FLAGS.get(data.lower(), data)
    if isinstance(data, str) and data.lower() in schema.get("enum", ()):
        return data.lower()
    if isinstance(data, str) and _wants_a_number(schema) and (found := as_number(data)) is not None:
        return found
    if isinstance(data, list) and isinstance(items := schema.get("items"), dict):
        return [as_schema_means(inner, items) for inner in data]
    if data is None and wanted == "object":
        return {}
    if isinstance(data, dict):
        known, other = schema.get("properties", {}), schema.get("additionalProperties") or {}
        return {key: as_schema_means(inner, known.get(key, other)) for key, inner in data.items()}
    return data


def _wants_a_number(schema: Schema) -> bool:
    wanted = schema.get("type", ())
    if "enum" in schema:
        return any(isinstance(one, int) for one in schema["enum"])
    return "string" not in wanted and ("number" in wanted or "integer" in wanted)


def faults(
    document: Document, path: Sequence[str | int], data: Any, schema: Schema
) -> Iterator[Diagnostic]:
    """What is wrong with `data`, which stands at `path`."""
    reported: set[tuple[str | int, ...]] = set()
    for error in Draft202012Validator(schema).iter_errors(data):
        inner = (*path, *error.absolute_path)
        failed: Any = error.schema
        instance: Any = error.instance
        label = next((part for part in reversed(inner) if isinstance(part, str)), "this file")
        if error.validator == "additionalProperties":
            known = list(failed.get("properties", ()))
            for key in (key for key in instance if key not in known):
                hint = did_you_mean(key, known, f"The keys here are {choices(known, 'and')}.")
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
            yield refusal(error, shape_of(failed), label, at).diagnostic
        elif inner not in reported:
            yield refusal(error, shape_of(failed), label, document.at(inner)).diagnostic
        reported.add(inner)
