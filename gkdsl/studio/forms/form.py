"""A record's whole form: its fields under headings, each with its problems and what it inherits."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from gkdsl.model.diagnostic import Diagnostic
from gkdsl.model.record import Record
from gkdsl.model.shape import ListShape
from gkdsl.model.span import Span
from gkdsl.model.unit import Unit
from gkdsl.studio.forms.controls import Control, Controls
from gkdsl.syntax.edits import lines_giving
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.changing import written

_FIGURES, _WORDS, _ORIGIN = "Figures", "Words and pictures", "Where it comes from"


class Field(NamedTuple):
    name: str
    control: Control
    is_needed: bool  # it must be given, and is still a `?`
    usual: str  # what it is if it is left empty
    is_inherited: bool
    parents: Control | None  # what it would inherit, if it has been changed


class Form(NamedTuple):
    sections: Mapping[str, Sequence[Field]]
    problems: Mapping[str, Sequence[Diagnostic]]  # by a control's path, or else under ""

    def problems_in(self, fields: Sequence[Field]) -> list[Diagnostic]:
        names = {field.name for field in fields}
        paths = (path for path in self.problems if path.partition("/")[0] in names)
        return [problem for path in paths for problem in self.problems[path]]


def control_of(catalog: Catalog, record: Record, name: str) -> Control:
    shape, texts = record.kind.fields[name], written(catalog, record, name)
    return Controls(catalog, record).of(name, name, shape, texts)


def form(catalog: Catalog, unit: Unit, problems: Iterable[Diagnostic]) -> Form:
    record, kind = unit.record, unit.record.kind
    fields = {name: _field(catalog, unit, name) for name in kind.fields}
    sections = {
        title: [fields.pop(name) for name in names] for title, names in kind.sections.items()
    }
    sections |= {_FIGURES: [], _WORDS: [], _ORIGIN: []}
    for name, field in fields.items():
        is_words = field.control.sort in ("prose", "picture") and name != "erratum"
        sections[
            _WORDS if is_words else _FIGURES if kind.fields[name].inherited else _ORIGIN
        ].append(field)
    placed: dict[str, list[Diagnostic]] = {}
    for found in problems:
        placed.setdefault(_path_of(found.at, record), []).append(found)
    return Form({title: found for title, found in sections.items() if found}, placed)


def _field(catalog: Catalog, unit: Unit, name: str) -> Field:
    record, base = unit.record, unit.record.base
    shape, control = record.kind.fields[name], control_of(catalog, record, name)
    is_required = any(name in group for group in (record.kind.required, *record.kind.alternatives))
    derived = getattr(unit, name, None) if shape.derived else None
    usual = next((str(value) for value in (derived, shape.default) if value is not None), "")
    may_inherit = base and name in base and (shape.inherited or record.amended)
    return Field(
        name,
        control,
        is_required and list(control.texts) == ["?"],
        usual,
        base is not None and name in base and name in record and name not in record.given,
        control_of(catalog, base, name) if base and may_inherit and name in record.given else None,
    )


def _path_of(at: Span | str, record: Record) -> str:
    def is_in(span: Span) -> bool:
        if isinstance(at, str) or span == record.span:
            return False
        return at.source is span.source and span.start <= at.start and at.end <= span.end

    for name, shape in record.kind.fields.items():
        for index, place in enumerate(record.places(name) if isinstance(shape, ListShape) else ()):
            if is_in(place):
                return f"{name}/{index}"
        if any(
            map(
                is_in,
                [record.at(name), *(line.span for line in lines_giving(record.declaration, name))],
            )
        ):
            return name
    return ""
