"""Compiles JSON Schemas into typed shapes. Nothing else reads our `x-` keywords.

`schemas/meta.schema.json` says what each of them means.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from gkdsl.model.shape import (
    ChoiceShape,
    FiguresShape,
    ItemShape,
    Kind,
    ListShape,
    OwnSheet,
    QuantityShape,
    ReferenceShape,
    Schema,
    Shape,
    SheetHints,
    SignatureRule,
    SwitchShape,
    TextShape,
)
from gkdsl.model.wording import american
from gkdsl.schema.bundle import load

# Keywords that check nothing, or that check parts, which have shapes of their own.
_NOT_CHECKS = {"title", "description", "examples", "default"}
_NOT_CHECKS |= {"properties", "items", "unevaluatedProperties"}
# The shape of an argument that no schema describes.
ANY_SHAPE = Shape(checks={}, may_be_unknown=True, sheet=SheetHints())


@cache
def kind(game: str, name: str) -> Kind:
    """A game's kind of record, from `schemas/<game>/<name>.schema.json`."""
    schema = load(f"{game}/{name}")
    fields = _parts(schema)
    rules = (rule["anyOf"] for rule in schema.get("allOf", ()))
    return Kind(
        name=name,
        plural=schema["x-plural"],
        description=schema["description"],
        fields=fields,
        required=tuple(schema.get("required", ())),
        alternatives=tuple(tuple(option["required"][0] for option in rule) for rule in rules),
        pictures=tuple(n for n, f in fields.items() if isinstance(f, TextShape) and f.is_picture),
        sections={title: tuple(names) for title, names in schema.get("x-sections", {}).items()},
        real_figures={
            name: _real_figure(schema["properties"].get(name, {}), own)
            for name, own in schema.get("x-real-figures", {}).items()
        },
    )


def _real_figure(field: Schema, own: Schema) -> Shape:
    """It is like the field of its name, if any, or else like that field's own real figure."""
    parts = field.get("properties", {}).values()
    real = next((part for part in parts if part.get("x-sheet", {}).get("is-real")), field)
    return shape_of(real | own | {"x-sheet": real.get("x-sheet", {}) | own.get("x-sheet", {})})


@cache
def signature_rule(game: str, kinds: tuple[str, ...], of: str) -> SignatureRule | None:
    """How the records of the kind `of` declare their arguments, if any list of `kinds` says."""
    for shape in (shape for name in kinds for shape in kind(game, name).fields.values()):
        while isinstance(shape, ListShape) and isinstance(item := shape.entry, ItemShape):
            if item.signature_rule and item.reference and of in item.reference.kinds:
                return item.signature_rule
            shape = item if item.nests else item.rest_list or item
    return None


def special_words(parts: Mapping[str, Shape]) -> Iterator[str]:
    """The switches' names and the other spellings of ids, at any depth in these shapes."""
    for name, shape in parts.items():
        if isinstance(shape, ReferenceShape):
            yield from shape.spellings
        elif isinstance(shape, SwitchShape):
            yield name
        elif isinstance(shape, ListShape) and isinstance(shape.entry, ItemShape):
            item = shape.entry
            own = {n: part for n, part in item.parts.items() if not (item.nests and n == item.rest)}
            yield from special_words(own)


def shape_of(schema: Schema) -> Shape:
    common, types = vars(_common(schema)), _types(schema)
    spellings = schema.get("x-spellings", {})
    if "enum" in schema:
        choices = tuple(str(word) for word in schema["enum"] if word is not None)
        own = {american(word.lower()): word for word in choices}
        return ChoiceShape(**common, choices=choices, spellings=spellings | own)
    if "x-ref" in schema:
        return ReferenceShape(**common, kinds=tuple(schema["x-ref"]), spellings=spellings)
    if "x-item" in schema:
        return _item(schema)
    if "x-figures" in schema:
        return FiguresShape(
            **common,
            forms=tuple(map(tuple, schema["x-figures"])),
            parts={name: _quantity(part) for name, part in schema["properties"].items()},
            may_be_none=schema.get("x-none", False),
        )
    if "x-or-words" in schema or ({"integer", "number"} & {*types} and "string" not in types):
        return _quantity(schema)
    if "boolean" in types:
        uses = schema.get("x-uses")
        return SwitchShape(**common, uses=uses and (uses[0], uses[1]))
    if "array" in types:
        return _list(schema)
    if "string" in types:
        is_word, is_picture = schema.get("x-word", False), schema.get("x-picture", False)
        suggestions = schema.get("x-suggestions", "")
        return TextShape(**common, is_word=is_word, is_picture=is_picture, suggestions=suggestions)
    return Shape(**common)


def _types(schema: Schema) -> list[str]:
    types = schema.get("type", [])
    return [types] if isinstance(types, str) else list(types)


def _parts(schema: Schema) -> dict[str, Shape]:
    return {name: shape_of(part) for name, part in schema["properties"].items()}


def _common(schema: Schema) -> Shape:
    """What every type of shape has."""
    return Shape(
        checks={k: v for k, v in schema.items() if k not in _NOT_CHECKS and not k.startswith("x-")},
        title=schema.get("title", ""),
        description=schema.get("description", ""),
        example=schema.get("examples", [""])[0],
        default=schema.get("default"),
        may_be_unknown=None in schema["enum"] if "enum" in schema else "null" in _types(schema),
        inherited=schema.get("x-inherited", True),
        is_kept=schema.get("x-kept", False),
        replaces=tuple(schema.get("x-replaces", ())),
        derived=schema.get("x-derived", False),
        is_per_line=schema.get("x-for-the-line", False),
        only_for=tuple(schema.get("x-only-for", ())),
        sheet=_sheet_hints(schema["x-sheet"]) if "x-sheet" in schema else ANY_SHAPE.sheet,
    )


def _sheet_hints(given: Schema) -> SheetHints:
    hints = _as_arguments(given)
    if "own_sheet" in hints:
        hints["own_sheet"] = OwnSheet(**_as_arguments(hints["own_sheet"]))
    return SheetHints(**hints)


def _as_arguments(given: Schema) -> dict[str, Any]:
    return {k.replace("-", "_"): tuple(v) if isinstance(v, list) else v for k, v in given.items()}


def _quantity(schema: Schema) -> QuantityShape:
    return QuantityShape(
        **vars(_common(schema)),
        is_integer="integer" in _types(schema),
        minimum=schema.get("minimum"),
        maximum=schema.get("maximum"),
        unit=schema.get("x-unit", ""),
        unsigned=schema.get("x-unsigned", False),
        words=tuple(schema.get("x-or-words", ())),
    )


def _list(schema: Schema) -> ListShape:
    items, nests = schema.get("items", {}), schema.get("x-nests")
    entry = _item(items, nests) if nests else shape_of(items)
    most, unique = schema.get("maxItems", 0), schema.get("x-unique", False)
    shape = ListShape(**vars(_common(schema)), entry=entry, max_entries=most, unique=unique)
    if nests:  # the list is a part of its own entries
        assert isinstance(entry, ItemShape) and isinstance(entry.parts, dict)
        entry.parts[entry.rest] = shape
    return shape


def _item(schema: Schema, nests: str | None = None) -> ItemShape:
    form, takes, parts = schema["x-item"], schema.get("x-signature"), _parts(schema)
    return ItemShape(
        **vars(_common(schema)),
        head=form["head"],
        parts=parts,
        named=tuple(name for name in parts if name not in (form["head"], "count")),
        positional=tuple(form.get("positional", ())),
        required=tuple(schema.get("required", ())),
        rest=form.get("rest"),
        signature_rule=takes
        and SignatureRule(takes["list"], takes["implied"], tuple(takes["required"])),
        nests=nests,
    )
