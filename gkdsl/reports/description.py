"""`show`: each field of a record and what set it, the derived figures, and its parts' rules."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypedDict

from gkdsl.editing.field_changes import field_source
from gkdsl.emit.data.json_data import as_data, record_data, unit_data
from gkdsl.model.declaration import SourceLine
from gkdsl.model.numbers import UNITS, Exact, decimal, json_number
from gkdsl.model.record import Record
from gkdsl.model.shape import ChoiceShape, FiguresShape, ItemShape, ListShape, QuantityShape, Shape
from gkdsl.model.unit import Unit
from gkdsl.reports import model
from gkdsl.reports.explanation import title
from gkdsl.reports.model import Paragraph, Report, ReportRow, ReportSection, ReportTable
from gkdsl.resolve.arguments import Signature
from gkdsl.schema.bundle import is_bundled
from gkdsl.schema.source_text import values_source
from gkdsl.schema.spreadsheet import real_figure
from gkdsl.workspace.catalog import Catalog, part_keys

# The heading has these, or the fields say the same.
_NOT_DERIVED = {field.name for field in fields(Unit)} | {"tv", "nation", "nation_years"}
_NOT_RULES = ("source", "origin", "notes", "nation")
LayerName = Literal["library", "pack", "project"]


class DeclarationData(TypedDict):
    """A declaration of a record, or of one of its fields."""

    id: Annotated[str, "The record's id."]
    layer: Annotated[LayerName, "Whose sources it is in."]
    pack: Annotated[model.PackData | None, "The pack, if it is in one."]
    place: Annotated[str, "As `file:line:column`."]


class FieldData(TypedDict):
    """A field's value, and what set it."""

    value: Annotated[Any, "In the shape that the kind's schema gives it. Null for a `?`."]
    text: Annotated[str, "As source text."]
    set_by: Annotated[DeclarationData | None, "The last to set it. Null for a default."]
    builds_on: Annotated[list[DeclarationData], "The earlier ones whose list that one edits."]


class ArgumentData(TypedDict):
    """An argument that the record takes where another names it."""

    name: Annotated[str, "As a source writes it."]
    required: Annotated[bool, "Whether it must be given."]
    about: Annotated[str, "What it can be, in words."]


class PartData(model.Identity):
    """A record that the unit has, such as a weapon or one of its traits."""

    text: Annotated[str, "Its figures and its effect, on one line."]


class DescriptionData(model.Identity):
    """A record's values and rules, and where each comes from."""

    game: model.GameId
    source: model.Source
    tv: Annotated[dict[str, Any] | None, "The export's `Cost`. Null for a kind that has none."]
    lineage: Annotated[list[DeclarationData], "The record, and then all that it extends or amends."]
    fields: Annotated[dict[str, FieldData], "By the field's name."]
    derived: Annotated[dict[str, Any], "The exported keys that say more than the fields do."]
    working: Annotated[dict[str, str], "What each real figure gives, and how, by its field."]
    calibrated: Annotated[dict[str, float], "The prices that a calibration gives it, by field."]
    takes: Annotated[list[ArgumentData] | None, "Null for a kind that never takes arguments."]
    rules: Annotated[list[PartData], "Its parts, and theirs."]
    unit: Annotated[dict[str, Any], "The record, as `<game>/export.schema.json` describes it."]


class FieldDescription(NamedTuple):
    name: str
    value: object
    text: list[str]  # as source, with an entry for each of a list's
    by: list[Record]  # the last to set it, then any whose list that one edits. Empty for a default.

    def data(self) -> FieldData:
        setters = [_setter(record, self.name) for record in self.by]
        return {
            "value": as_data(self.value),
            "text": ", ".join(self.text),
            "set_by": setters[0] if setters else None,
            "builds_on": setters[1:],
        }


class ArgumentHelp(NamedTuple):
    name: str
    required: bool
    about: str

    def data(self) -> ArgumentData:
        return {"name": self.name, "required": self.required, "about": self.about}


class Description(NamedTuple):
    catalog: Catalog
    unit: Unit
    fields: list[FieldDescription]
    derived: dict[str, Any]
    arguments: list[ArgumentHelp] | None  # None for a kind that never takes any
    parts: list[Unit]

    @property
    def calibrated(self) -> dict[str, Exact]:
        """The prices that a calibration gives it, by field."""
        unit, groups = self.unit, self.catalog.rules.calibrated_prices()
        fields = ((name, groups.get(f"{unit.kind}_{name}", {})) for name in unit.record.kind.fields)
        return {name: prices[unit.id] for name, prices in fields if unit.id in prices}

    def workings(self) -> dict[str, str]:
        """What each real figure gives, and how."""
        record, found = self.unit.record, dict(self.catalog.game.design.derived_figures(self.unit))
        return {
            name: found[name]
            for name, shape in record.kind.fields.items()
            if name in found
            and (
                shape.sheet.is_real
                or ((real := real_figure(shape)) and real in (record.parts(name) or ()))
            )
        }

    def data(self) -> DescriptionData:
        unit = self.unit
        return {
            "id": unit.id,
            "kind": unit.kind,
            "game": self.catalog.game.id,
            "name": unit.name,
            "source": unit.source,
            "tv": as_data(unit.cost),
            "lineage": [_setter(record) for record in _lineage(unit.record)],
            "fields": {setting.name: setting.data() for setting in self.fields},
            "derived": self.derived,
            "working": self.workings(),
            "calibrated": {name: json_number(price) for name, price in self.calibrated.items()},
            "takes": None if self.arguments is None else [one.data() for one in self.arguments],
            "rules": [{**model.identity(part), "text": rules_text(part)} for part in self.parts],
            "unit": record_data(unit, self.catalog),
        }

    def report(self) -> Report:
        sections = [self._heading(), ReportSection("Fields", [self._field_table()])]
        if self.derived:
            facts = [(name, _derived_lines(value)) for name, value in self.derived.items()]
            sections.append(ReportSection("Derived", [model.FactList(facts)]))
        if workings := self.workings():
            sections.append(
                ReportSection("Working (* is assumed)", [model.FactList([*workings.items()])])
            )
        if prices := [(name, decimal(price, 4)) for name, price in self.calibrated.items()]:
            heading = "Calibrated, and in force unless the project gives a price"
            sections.append(ReportSection(heading, [model.FactList(prices)]))
        if self.arguments is not None:
            taken = [
                (one.name, f"{one.about} (needed)" if one.required else one.about)
                for one in self.arguments
            ]
            block = model.FactList(taken) if taken else Paragraph("no arguments")
            sections.append(ReportSection("Takes", [block]))
        if self.parts:
            rows = []
            for part in self.parts:
                link, name = model.UnitLink(self.catalog, part), model.Wording(part.name, "")
                rows.append(ReportRow([link, name], rules_text(part)))
            table = ReportTable([model.ReportColumn(), model.ReportColumn()], rows)
            sections.append(ReportSection("Parts and their rules", [table]))
        return Report(sections)

    def _heading(self) -> ReportSection:
        game, record = self.catalog.game, self.unit.record
        lines = [title(self.unit, game.points)]
        lines.append(f"{game.title}, in {origin_in_words(record)}: {record.span.place}")
        for variant, base in pairwise(_lineage(record)):
            verb = "amends" if base.id == variant.id else "extends"
            lines.append(f"{variant.id} {verb} {base.id}, in {origin_in_words(base)}.")
        return ReportSection("", [Paragraph(line) for line in lines])

    def _field_table(self) -> ReportTable:
        def label(record: Record) -> str:
            if record.layer == self.unit.record.layer:
                return record.id
            return f"{record.id} ({record.layer.pack or 'library'})"

        rows = []
        for one in self.fields:
            set_by = ", after ".join(map(label, one.by)) or "default"
            rows.append(ReportRow([one.name, model.Multiline(one.text), set_by]))
        return ReportTable([model.ReportColumn(one) for one in ("field", "value", "set by")], rows)


def description(catalog: Catalog, unit: Unit) -> Description:
    record = unit.record
    settings = [
        FieldDescription(
            name, value, _field_text(catalog, record, name), list(_setters(record, name))
        )
        for name in record.kind.fields
        if (value := record.value(name)) is not None or name in record
    ]
    parts = [catalog.unit(key, Unit) for key in part_keys(record, catalog)]
    # A weapon's traits are the unit's rules too, but a member's weapons are the member's.
    inner = (key for part in parts if not part.cost for key in part_keys(part.record, catalog))
    parts = list(dict.fromkeys([*parts, *(catalog.unit(key, Unit) for key in inner)]))
    derived, arguments = _derived(unit, settings), _takes(record, catalog)
    return Description(catalog, unit, settings, derived, arguments, parts)


def _lineage(record: Record | None) -> list[Record]:
    """The record, and all that it extends or amends."""
    return [record, *_lineage(record.base)] if record else []


def origin_in_words(record: Record) -> str:
    """Where a record comes from, in words: the library, a pack or the project."""
    return f"the pack {record.layer.pack}" if record.layer.pack else f"the {_layer(record)}"


def rules_text(part: Unit) -> str:
    """A part's own figures and effect, on one line."""
    if part.cost:
        return f"costs {part.cost}"
    record = part.record
    given = {n: s for n, s in record.kind.fields.items() if n in record and n not in _NOT_RULES}
    texts = {name: ", ".join(_text(record.values[name], shape)) for name, shape in given.items()}
    return "; ".join(f"{name.replace('_', ' ')} {text}" for name, text in texts.items())


def _derived_lines(value: Any) -> model.Multiline:
    is_a_table = isinstance(value, list) and isinstance(value[0], dict)
    return model.Multiline([_one_line(line) for line in (value if is_a_table else [value])])


def _one_line(value: Any) -> str:
    """Exported data as one line."""
    if isinstance(value, Mapping):
        shown = {k: v for k, v in value.items() if v is not None and v != [] and v is not False}
        return ", ".join(f"{key.replace('_', ' ')} {_nested(part)}" for key, part in shown.items())
    if isinstance(value, list):
        separator = "; " if any(isinstance(entry, Mapping) for entry in value) else ", "
        return separator.join(map(_one_line, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "?" if value is None else str(value)


def _nested(value: Any) -> str:
    text = _one_line(value)
    return f"({text})" if " " in text and isinstance(value, (list, Mapping)) else text


def _field_text(catalog: Catalog, record: Record, name: str) -> list[str]:
    """A measure is shown in its author's unit: `19mph`, and not `30.577536kph`."""
    shape, setter = record.kind.fields[name], record.set_by(name)
    parts = shape.parts.values() if isinstance(shape, FiguresShape) else [shape]
    is_a_measure = any(isinstance(one, QuantityShape) and one.unit in UNITS for one in parts)
    if is_a_measure and setter and record.values.get(name) == setter.values.get(name) is not None:
        return field_source(catalog, setter, name)
    return _text(record.value(name), shape)


def _text(value: Any, shape: Shape) -> list[str]:
    return ["?"] if value is None else values_source(value, shape)


def _layer(record: Record) -> LayerName:
    is_ours = record.layer.is_library or is_bundled(Path(record.span.source.name))
    return "library" if is_ours else "pack" if record.layer.pack else "project"


def _setter(record: Record, name: str = "") -> DeclarationData:
    return {
        "id": record.id,
        "layer": _layer(record),
        "pack": model.pack_data(record.layer.pack),
        "place": (record.at(name) if name else record.span).place,
    }


def _setters(record: Record, name: str) -> Iterator[Record]:
    setter = record.set_by(name) if name in record else None
    while setter:
        yield setter
        lines = setter.declaration.lines
        given = setter.given[name]
        only_edits = isinstance(given, SourceLine) and all(
            line.entry.verb for line in lines if line.entry.field.text == given.entry.field.text
        )
        base = setter.base
        setter = base.set_by(name) if only_edits and base and name in base else None


def _derived(unit: Unit, settings: list[FieldDescription]) -> dict[str, Any]:
    """The exported figures that say more than the fields do."""
    given = {setting.name: as_data(setting.value) for setting in settings}
    given_figures = [_known(value) for value in given.values() if isinstance(value, dict)]
    return {
        name: value
        for name, value in unit_data(unit).items()
        if name not in _NOT_DERIVED
        and value not in (None, [], {})
        and value != given.get(name)
        and (not isinstance(value, dict) or _known(value) not in given_figures)
        and not isinstance(unit.record.kind.fields.get(name), ListShape)
    }


def _known(figures: dict[str, Any]) -> dict[str, Any]:
    return {name: figure for name, figure in figures.items() if figure is not None}


def _takes(record: Record, catalog: Catalog) -> list[ArgumentHelp] | None:
    if (takes := catalog.signature_rule(record.kind.name)) is None:
        return None
    signature = Signature.declared_by(record, takes)
    shapes, needed = _argument_shapes(record.kind.name, catalog), signature.required
    return [ArgumentHelp(one, one in needed, _about(shapes.get(one))) for one in signature.in_order]


def _argument_shapes(of_kind: str, catalog: Catalog) -> Mapping[str, Shape]:
    for kind in map(catalog.kind, catalog.game.kinds):
        for shape in kind.fields.values():
            item = shape.entry if isinstance(shape, ListShape) else None
            if isinstance(item, ItemShape) and item.reference and of_kind in item.reference.kinds:
                return item.parts
    return {}


def _about(shape: Shape | None) -> str:
    if isinstance(shape, ChoiceShape):
        return f"one of {', '.join(shape.choices)}"
    if shape is None:
        return "a word, a number or text"
    return shape.description or (shape.example and f"such as {shape.example}")
