"""A record's whole form: its fields under headings, each as controls with a path."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Literal, NamedTuple

from gkdsl.editing.field_changes import field_source
from gkdsl.editing.item_text import ItemText
from gkdsl.model.declaration import Text, Word
from gkdsl.model.diagnostic import Diagnostic
from gkdsl.model.record import Record
from gkdsl.model.shape import (
    ChoiceShape,
    ItemShape,
    Key,
    ListShape,
    QuantityShape,
    ReferenceShape,
    Shape,
    SheetHints,
    SwitchShape,
    TextShape,
)
from gkdsl.model.span import Span
from gkdsl.model.unit import Unit
from gkdsl.model.wording import labelled
from gkdsl.schema.shapes import ANY_SHAPE
from gkdsl.studio.forms.inputs import Box, boxes
from gkdsl.studio.session import etag_of
from gkdsl.syntax.edits import field_lines, parse_value
from gkdsl.workspace.catalog import Catalog

Widget = Literal[
    "boxes", "prose", "choice", "switch", "color", "reference", "picture", "list", "entry"
]
PARENT = "extends"  # the path of the control for a variant's parent
ADD = "+"  # the last step of the path of a list's new entry
_PROSE_LENGTH = 1000  # text that may be longer gets a box of several lines
_INLINE_ARGUMENTS = 3  # any more are folded away
_FIGURES, _WORDS, _ORIGIN = "Figures", "Words and pictures", "Where it comes from"


class Control(NamedTuple):
    """The widget for a field, for an entry of a list, or for an argument of an entry."""

    widget: Widget
    path: str  # such as `weapons/1/ammo`
    label: str
    shape: Shape
    texts: Sequence[str]  # what it stands for, as source
    etag: str
    parent_etag: str  # of the entries that it is inside
    boxes: Sequence[Box] = ()
    options: Sequence[tuple[str, str]] = ()  # each with its label
    chosen: str = ""
    referenced: Unit | None = None  # the record that it names
    # A list's entries and its adder, or an entry's head and arguments.
    parts: Sequence["Control"] = ()
    count_control: "Control | None" = None
    folded: Sequence["Control"] = ()
    is_optional: bool = True  # an entry's head is not
    allowed: Collection[str] | None = None  # the only ids that it can name, if not all
    working: str = ""  # what the game works out from a field's value

    @property
    def is_adder(self) -> bool:
        return self.path.endswith(ADD)

    @property
    def is_text(self) -> bool:
        return isinstance(self.shape, TextShape)

    @property
    def words(self) -> Sequence[str]:
        """The words that it takes in place of a figure."""
        return self.shape.words if isinstance(self.shape, QuantityShape) else ()

    @property
    def noun(self) -> str:
        """The kind of record that it names, if there is only one."""
        kinds = self.shape.kinds if isinstance(self.shape, ReferenceShape) else ()
        return labelled(kinds[0]).lower() if len(kinds) == 1 else ""

    def walk(self) -> Iterator["Control"]:
        """This control and all those inside it, the innermost first."""
        for part in filter(None, (*self.parts, self.count_control, *self.folded)):
            yield from part.walk()
        yield self

    @property
    def summary(self) -> str:
        """Its value in a few words."""
        if self.parts:
            summaries = (part.summary for part in self.parts if not part.is_adder)
            return ", ".join(filter(None, summaries))
        if self.widget == "switch":
            return self.label if self.chosen else ""
        if self.referenced:
            return self.referenced.name
        return "/".join(box.value for box in self.boxes) or self.chosen


def entry_shape(shape: Shape) -> Shape:
    return shape.entry if isinstance(shape, ListShape) else shape


class _ControlBuilder:
    def __init__(self, catalog: Catalog, record: Record, field: str) -> None:
        self._catalog, self._record, self._reader = catalog, record, catalog.reader(record)
        # A long list asks the same for each of its entries.
        self._allowed = cache(partial(catalog.unit(record.key, Unit).allowed, field))
        self._game_choices = cache(catalog.game.events.choices)

    def build(
        self,
        path: str,
        name: str,
        shape: Shape,
        texts: Sequence[str],
        within: Sequence[str] = (),
        allowed: Collection[str] | None = None,
    ) -> Control:
        """The control for a value. `within` has the heads of the entries that it is inside."""
        label, etag = shape.title or labelled(name), etag_of(within, [*texts])
        control = Control(
            "boxes", path, label, shape, texts, etag, etag_of(*within), allowed=allowed
        )
        if isinstance(shape, (ListShape, ItemShape)):
            return control._replace(widget="list", parts=list(self._entries(control, name, within)))
        value = parse_value(texts[0]) if texts else None
        word = value.text if isinstance(value, Word) else texts[0] if texts else ""
        match shape:
            case SwitchShape():
                chosen = "yes" if word in ("yes", "true") else ""
                return control._replace(widget="switch", chosen=chosen)
            case ChoiceShape():
                chosen = shape.spellings.get(word.lower(), word)
                return _menu(control, _choice_labels(shape), chosen)
            case ReferenceShape():
                id_ = self._reader.value(value, shape, name) if value and word != "none" else None
                referenced = self._unit((shape.kinds[0], id_) if id_ else None)
                return control._replace(widget="reference", chosen=word, referenced=referenced)
            case TextShape() if known := self._suggestions(shape):
                return _menu(control, known, value.text if isinstance(value, Text) else word)
            case TextShape() if name == "color":
                control = control._replace(widget="color")
            case TextShape(is_picture=True):
                control = control._replace(widget="picture")
            case TextShape() if shape.checks.get("maxLength", 0) > _PROSE_LENGTH:
                control = control._replace(widget="prose")
        return control._replace(boxes=boxes(value, shape))

    def _suggestions(self, shape: TextShape) -> Mapping[str, str]:
        """The choices that depend on the project, such as the units in a campaign."""
        if not shape.suggestions:
            return {}
        return self._game_choices(shape.suggestions, self._record, self._catalog)

    def _unit(self, key: Key | None) -> Unit | None:
        return self._catalog.unit(key, Unit) if key and key in self._catalog.names else None

    def _entries(self, owner: Control, name: str, within: Sequence[str]) -> Iterator[Control]:
        shape = entry_shape(owner.shape)
        allowed = self._allowed(shape.head if isinstance(shape, ItemShape) else "", None)
        for index, text in enumerate(owner.texts):
            path = f"{owner.path}/{index}"
            etag = etag_of(within, [text])
            entry = Control("entry", path, owner.label, shape, [text], etag, owner.parent_etag)
            if isinstance(shape, ItemShape):
                yield self._item(entry, ItemText.of(text, shape, self._reader), within)
            else:
                only = self.build(path, name, shape, [text], within, allowed)
                yield entry._replace(parts=[only._replace(is_optional=False)])
        # An argument that is itself an item is a list of at most one.
        if isinstance(owner.shape, ListShape) or not owner.texts:
            head = shape.parts[shape.head] if isinstance(shape, ItemShape) else shape
            adder = self.build(f"{owner.path}/{ADD}", name, head, [], within, allowed)
            yield adder._replace(label=owner.label)

    def _item(self, entry: Control, item: ItemText, within: Sequence[str]) -> Control:
        shape = item.shape

        def control(name: str) -> Control:
            path, inside = f"{entry.path}/{name}", [*within, item.head]
            part = shape.parts.get(name, ANY_SHAPE)
            allowed = self._allowed(name, None if name == shape.head else item.data[shape.head])
            return self.build(path, name, part, item.part(name), inside, allowed)

        head = control(shape.head)._replace(is_optional=False)
        if shape.reference:
            head = head._replace(referenced=self._unit(item.key), label=entry.label)
        accepted = item.signature.named
        if item.key and not shape.signature_rule:
            accepted = shape.named_for(item.key[0])
        names = [n for n in item.signature.named if n != "kind" and (n in accepted or item.part(n))]
        # The list inside a group is edited in that group's own form.
        rest = [name for name in names if name == shape.rest and not shape.nests]
        derived = [name for name in names if shape.parts.get(name, ANY_SHAPE).derived]
        names = [name for name in names if name not in (shape.rest, *derived)]
        names.sort(key=lambda name: isinstance(shape.parts.get(name), TextShape))
        if not shape.reference:  # with no record to name, what it holds is all there is to it
            names, rest = [*names, *rest], []
        names.sort(key=lambda name: name not in item.signature.required)
        # A record's name takes the room of one argument.
        room = max(_INLINE_ARGUMENTS - bool(shape.reference), len(item.signature.required))
        if isinstance(head.shape, ChoiceShape):  # a bare word says little without its menus
            room = max(
                room, sum(isinstance(shape.parts[n], (ChoiceShape, QuantityShape)) for n in names)
            )
        shown = len(names) if shape.signature_rule else room
        return entry._replace(
            referenced=head.referenced,
            parts=[head, *map(control, names[:shown])],
            count_control=control("count") if "count" in shape.parts else None,
            folded=[*map(control, [*names[shown:], *rest, *derived])],
        )


def _choice_labels(shape: ChoiceShape) -> dict[str, str]:
    """Each choice's label. A code, such as `FF`, is followed by its meaning."""
    labels = {}
    for choice in shape.choices:
        label = f"{choice} ({meaning})" if (meaning := shape.meaning(choice)) else choice
        labels[choice] = labelled(choice) if choice.islower() else label
    return labels


def _menu(control: Control, labels: Mapping[str, str], chosen: str) -> Control:
    """The control as a menu. The chosen value is among its options, even if it is not valid."""
    if control.allowed is not None:
        labels = {one: labels[one] for one in labels if one in control.allowed or one == chosen}
    invalid = [(chosen, chosen)] if chosen and chosen not in labels else []
    return control._replace(widget="choice", chosen=chosen, options=[*labels.items(), *invalid])


class FormField(NamedTuple):
    name: str
    control: Control
    is_missing: bool  # it must be given, and is still a `?`
    default: str  # what it is if it is left empty
    is_inherited: bool
    overridden: Control | None  # what it would inherit, if it has been changed


class Form(NamedTuple):
    sections: Mapping[str, Sequence[FormField]]
    problems: Mapping[str, Sequence[Diagnostic]]  # by a control's path, or else under ""

    def problems_in(self, fields: Sequence[FormField]) -> list[Diagnostic]:
        names = {field.name for field in fields}
        paths = (path for path in self.problems if path.partition("/")[0] in names)
        return [problem for path in paths for problem in self.problems[path]]


def control_of(catalog: Catalog, record: Record, name: str) -> Control:
    shape, texts = record.kind.fields[name], field_source(catalog, record, name)
    allowed = catalog.unit(record.key, Unit).allowed(name, "", None)
    return _ControlBuilder(catalog, record, name).build(name, name, shape, texts, (), allowed)


def parent_control(catalog: Catalog, record: Record) -> Control | None:
    """The control for what a variant is a variant of. An amendment has no choice of that."""
    if not (parent := record.declaration.parent) or record.amended:
        return None
    about = "It follows this one in everything that it does not change."
    shape = ReferenceShape(
        kinds=(record.kind.name,), spellings={}, description=about, checks={}, sheet=SheetHints()
    )
    texts = [parent.text]
    return Control("reference", PARENT, "Variant of", shape, texts, etag_of(texts), "")._replace(
        chosen=parent.text,
        referenced=catalog.unit(record.base.key, Unit) if record.base else None,
        # To drop a parent that is there would lose all that it gives.
        is_optional=not record.base,
    )


def build_form(catalog: Catalog, unit: Unit, problems: Iterable[Diagnostic]) -> Form:
    record, kind = unit.record, unit.record.kind
    workings = dict(catalog.game.design.derived_figures(unit))
    fields = {name: _field(catalog, unit, name, workings.get(name, "")) for name in kind.fields}
    sections = {title: [*map(fields.pop, names)] for title, names in kind.sections.items()}
    sections |= {_FIGURES: [], _WORDS: [], _ORIGIN: []}
    for name, field in fields.items():
        is_framing = name.startswith(("image_", "crop_"))
        if is_framing or (field.control.widget in ("prose", "picture") and name != "erratum"):
            sections[_WORDS].append(field)
        else:
            sections[_FIGURES if kind.fields[name].inherited else _ORIGIN].append(field)
    if parent := parent_control(catalog, record):
        field = FormField(PARENT, parent, not record.base, "", False, None)
        if field.is_missing:  # nothing else can be right until this is
            sections = {_ORIGIN: [], **sections}
        sections[_ORIGIN].insert(0, field)
    by_path: dict[str, list[Diagnostic]] = {}
    for problem in problems:
        by_path.setdefault(_path_of(problem.at, record), []).append(problem)
    return Form({title: members for title, members in sections.items() if members}, by_path)


def _field(catalog: Catalog, unit: Unit, name: str, working: str) -> FormField:
    record, base = unit.record, unit.record.base
    shape, control = record.kind.fields[name], control_of(catalog, record, name)
    is_required = any(name in group for group in (record.kind.required, *record.kind.alternatives))
    derived = getattr(unit, name, None) if shape.derived else None
    default = next((str(value) for value in (derived, shape.default) if value is not None), "")
    may_inherit = base and name in base and (shape.inherited or record.amended)
    return FormField(
        name,
        control._replace(working=working[:1].upper() + working[1:]),
        is_required and list(control.texts) == ["?"],
        default,
        base is not None and name in base and name in record and name not in record.given,
        control_of(catalog, base, name) if base and may_inherit and name in record.given else None,
    )


def _path_of(at: Span | str, record: Record) -> str:
    """The path of the control for a place in the source. Empty if it has none."""

    def is_in(span: Span) -> bool:
        if isinstance(at, str) or span == record.span:
            return False
        return at.source is span.source and span.start <= at.start and at.end <= span.end

    if (parent := record.declaration.parent) and not record.amended and is_in(parent.span):
        return PARENT
    for name, shape in record.kind.fields.items():
        for index, place in enumerate(record.places(name) if isinstance(shape, ListShape) else ()):
            if is_in(place):
                return f"{name}/{index}"
        lines = field_lines(record.declaration, name)
        if is_in(record.at(name)) or any(is_in(line.span) for line in lines):
            return name
    return ""
