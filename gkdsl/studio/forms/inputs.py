"""Between a value's source and the boxes that it is typed in: no quotes there, and no units."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from gkdsl.model.declaration import Figures, Number, Text, Unknown, Value
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.shape import FiguresShape, QuantityShape, Shape, TextShape
from gkdsl.model.wording import labelled, quoted
from gkdsl.schema.validation import expected
from gkdsl.studio.hints import source_hint
from gkdsl.syntax import writer
from gkdsl.syntax.edits import parsed, wrapped


class Box(NamedTuple):
    value: str
    unit: str = ""  # `x` goes before it, and any other after
    label: str = ""  # of one of several figures
    example: str = ""


def boxes(value: Value | None, shape: Shape) -> list[Box]:
    example = parsed(shape.example) if shape.example else None
    if not isinstance(shape, FiguresShape):
        return [Box(_shown(value, shape), _unit(shape), "", _shown(example, shape))]
    form = _form(value, shape) or _form(example, shape) or shape.forms[0]
    given = _parts(value) if _form(value, shape) else [value, *[None] * (len(form) - 1)]
    if _unit_chooses_the_form(form, shape):
        return [Box(value.span.text if value else "", example=shape.example)]
    examples = _parts(example) if _form(example, shape) == form else [None] * len(form)
    return [
        Box(_shown(part, one), one.unit, _part_label(name, one, form), _shown(sample, one))
        for name, part, sample in zip(form, given, examples, strict=True)
        for one in [shape.parts[name]]
    ]


def _unit_chooses_the_form(form: Sequence[str], shape: FiguresShape) -> bool:
    """`2` and `x2` mean different things there, so the box holds the `x` too."""
    return len(form) == 1 and sum(len(other) == 1 for other in shape.forms) > 1


def _part_label(name: str, shape: QuantityShape, form: Sequence[str]) -> str:
    return labelled(name) if len(form) > 1 and name != shape.unit else ""


def _unit(shape: Shape) -> str:
    return shape.unit if isinstance(shape, QuantityShape) else ""


def _parts(value: Value | None) -> Sequence[Value | None]:
    return value.parts if isinstance(value, Figures) else [value]


def _form(value: Value | None, shape: FiguresShape) -> tuple[str, ...] | None:
    """The way of writing these figures that the value takes."""
    if not isinstance(value, (Figures, Number)):
        return None
    forms = [form for form in shape.forms if len(form) == len(_parts(value))]
    unit = value.unit if isinstance(value, Number) else None
    alike = (form for form in forms if unit is None or shape.parts[form[0]].unit == unit)
    return next(alike, forms[0] if forms else None)


def _shown(value: Value | None, shape: Shape) -> str:
    if isinstance(value, Text):
        return value.text
    if isinstance(value, Number) and value.unit and value.unit == _unit(shape):
        return writer.number(value.value)
    return value.span.text if value else ""


def source_of(
    typed: Sequence[str], shown: Sequence[Box], shape: Shape, label: str, is_a_field: bool
) -> str:
    """Empty if nothing is typed."""
    typed = [text.strip().replace("\r\n", "\n") for text in typed]
    if not any(typed):
        return ""
    if isinstance(shape, TextShape) and not shape.is_word:
        if typed[0] == "?" and shape.may_be_unknown:
            return "?"
        return wrapped(typed[0]) if is_a_field else writer.text(typed[0])
    try:
        return _figures(typed, shown, shape)
    except DiagnosticError as refusal:
        if type(shape) is Shape:  # an argument that takes anything
            return writer.text(typed[0])
        if refusal.diagnostic.code != "syntax":
            raise
        message = f"{label} takes {expected(shape)}, not {quoted('/'.join(filter(None, typed)))}."
        raise DiagnosticError(
            "bad-value", message, hint=shape.example and f"For example: `{shape.example}`"
        ) from None


@contextmanager
def in_the_forms_words(name: str, label: str) -> Iterator[None]:
    """A refusal names the box by its label, and its example is what to type there."""
    try:
        yield
    except DiagnosticError as refusal:
        (code, message), hint = refusal.diagnostic[:2], refusal.diagnostic.hint
        if code not in ("bad-value", "bad-unit", "out-of-range"):
            raise
        hint = re.sub(rf'`{re.escape(name)}: "?(.*?)"?`', r"`\1`", source_hint(hint))
        raise DiagnosticError(code, message.replace(f"`{name}`", label), hint=hint) from None


def _figures(typed: Sequence[str], shown: Sequence[Box], shape: Shape) -> str:
    first = parsed(typed[0] or "?")
    units = [box.unit for box in shown] or [""]
    if isinstance(shape, FiguresShape):
        # The first box takes the whole value too, in any of its forms.
        form = _form(first, shape)
        if isinstance(first, Figures) and form:
            typed, units = typed[0].split("/", len(form) - 1), [shape.parts[n].unit for n in form]
        elif not isinstance(first, (Number, Unknown)) or (
            isinstance(first, Number) and first.unit and not units[0]
        ):
            return typed[0]
        else:
            typed = _without_emptied(typed, shown, shape)
    parts = [
        _with_unit(text.strip() or "?", unit) for text, unit in zip(typed, units, strict=False)
    ]
    text = "?" if set(parts) == {"?"} else "/".join(parts)
    parsed(text)
    return text


def _without_emptied(
    typed: Sequence[str], shown: Sequence[Box], shape: FiguresShape
) -> Sequence[str]:
    """Emptying the last boxes asks for the shorter form, if there is one: `16`, not `16/?/?`."""
    count = max(number for number, text in enumerate(typed, 1) if text)
    was_emptied = any(box.value not in ("", "?") for box in shown[count:])
    shorter = (form[:count] for form in shape.forms if len(form) == len(typed))
    return typed[:count] if was_emptied and any(form in shape.forms for form in shorter) else typed


def _with_unit(text: str, unit: str) -> str:
    if isinstance(value := parsed(text), Number) and not value.unit:
        return f"x{text}" if unit == "x" else text + unit
    return text
