"""Converts between a value's source and its text boxes, which hold no quotes and no units."""

from collections.abc import Sequence
from typing import NamedTuple

from gkdsl.model.declaration import Figures, Number, Text, Unknown, Value
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.shape import FiguresShape, QuantityShape, Shape, TextShape
from gkdsl.model.span import Source, Span
from gkdsl.model.wording import labelled, quoted
from gkdsl.resolve.values import ValueReader, is_none
from gkdsl.schema.validation import example, expected
from gkdsl.syntax import writer
from gkdsl.syntax.edits import parse_value, wrapped_text


class Box(NamedTuple):
    value: str
    unit: str = ""  # `x` goes before it, and any other after
    label: str = ""  # of one of several figures
    figure: QuantityShape | None = None  # what it takes, if that is a number

    @property
    def keypad(self) -> str:
        """The `inputmode` for a phone's keyboard."""
        return "text" if not self.figure else "numeric" if self.figure.is_integer else "decimal"

    @property
    def may_be_negative(self) -> bool:
        return bool(self.figure and (self.figure.minimum is None or self.figure.minimum < 0))


def boxes(value: Value | None, shape: Shape) -> list[Box]:
    """The boxes that show a value: one for each of its figures."""
    if not isinstance(shape, FiguresShape):
        figure = shape if isinstance(shape, QuantityShape) else None
        return [Box(_box_text(value, shape), _unit(shape), figure=figure)]
    sample = parse_value(shape.example) if shape.example else None
    form = _form(value, shape) or _form(sample, shape) or shape.forms[0]
    given = _parts(value) if _form(value, shape) else [value, *[None] * (len(form) - 1)]
    if _unit_chooses_the_form(form, shape):
        return [Box(value.span.text if value else "", figure=shape.parts[form[0]])]
    shapes = [shape.parts[name] for name in form]
    return [
        Box(_box_text(part, figure), figure.unit, _part_label(name, figure, form), figure)
        for name, part, figure in zip(form, given, shapes, strict=True)
    ]


def _unit_chooses_the_form(form: Sequence[str], shape: FiguresShape) -> bool:
    """Whether `2` and `x2` mean different things, so that the box must hold the `x` too."""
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


def _box_text(value: Value | None, shape: Shape) -> str:
    if isinstance(value, Text):
        return value.text
    if isinstance(value, Number) and value.unit and value.unit == _unit(shape):
        return writer.number(value.value)
    return value.span.text if value else ""


def source_of(
    typed: Sequence[str], shown: Sequence[Box], shape: Shape, label: str, is_a_field: bool
) -> str:
    """The source for what is typed in a control's boxes. Empty if nothing is typed."""
    typed = [text.strip().replace("\r\n", "\n") for text in typed]
    if not any(typed):
        return ""
    if isinstance(shape, TextShape) and not shape.is_word:
        if typed[0] == "?" and shape.may_be_unknown:
            return "?"
        return wrapped_text(typed[0]) if is_a_field else writer.text(typed[0])
    try:
        return _figures_source(typed, shown, shape)
    except DiagnosticError as error:
        if type(shape) is Shape:  # an argument that takes anything
            return writer.text(typed[0])
        if error.diagnostic.code != "syntax":
            raise
        given = quoted("/".join(filter(None, typed)))
        message = f"`{label}` takes {expected(shape)}, not {given}."
        raise DiagnosticError("bad-value", message, hint=example(shape, label)) from None


def check_value(text: str, shape: Shape, label: str, reader: ValueReader) -> None:
    """Reads one control's source on its own, so that an error names the control by its label."""
    if not text or type(shape) is Shape or is_none(value := parse_value(text)):
        return
    if isinstance(value, Text):  # a message quotes it as it was typed
        value = value._replace(span=Span(Source("", value.text), 0, len(value.text)))
    reader.value(value, shape, label)
    if error := next(filter(None, reader.mistakes), None):
        raise DiagnosticError(error.code, error.message, hint=error.hint)


def _figures_source(typed: Sequence[str], shown: Sequence[Box], shape: Shape) -> str:
    first = parse_value(typed[0] or "?")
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
    parts = list(map(_with_unit, (text.strip() or "?" for text in typed), units))
    text = "?" if set(parts) == {"?"} else "/".join(parts)
    parse_value(text)
    return text


def _without_emptied(
    typed: Sequence[str], shown: Sequence[Box], shape: FiguresShape
) -> Sequence[str]:
    """Drops emptied last boxes, if the value has a shorter form: `16`, not `16/?/?`."""
    count = max(number for number, text in enumerate(typed, 1) if text)
    was_emptied = any(box.value not in ("", "?") for box in shown[count:])
    shorter = (form[:count] for form in shape.forms if len(form) == len(typed))
    return typed[:count] if was_emptied and any(form in shape.forms for form in shorter) else typed


def _with_unit(text: str, unit: str) -> str:
    if isinstance(value := parse_value(text), Number) and not value.unit:
        return f"x{text}" if unit == "x" else text + unit
    return text
