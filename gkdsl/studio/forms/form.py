"""A record's whole form: its fields under headings, each as controls with a path."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from gkdsl.editing.field_changes import written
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
    SwitchShape,
    TextShape,
)
from gkdsl.model.span import Span
from gkdsl.model.unit import Unit
from gkdsl.model.wording import labelled
from gkdsl.resolve.item_text import Written
from gkdsl.schema.shapes import FREE
from gkdsl.studio.forms.inputs import Box, boxes
from gkdsl.studio.session import mark_of
from gkdsl.syntax.edits import lines_giving, parsed
from gkdsl.workspace.catalog import Catalog

Sort = Literal["boxes", "prose", "choice", "switch", "reference", "picture", "list", "entry"]
ADD = "+"  # the last step of the path of a list's new entry
_PROSE = 1000  # characters
_IN_THE_ROW = 3  # an entry with more arguments than this folds some away
_FIGURES, _WORDS, _ORIGIN = "Figures", "Words and pictures", "Where it comes from"


class Control(NamedTuple):
    sort: Sort
    path: str
    label: str
    shape: Shape
    texts: Sequence[str]  # what it stands for, as source
    mark: str
    within: str  # a mark of the entries that it is inside
    boxes: Sequence[Box] = ()
    options: Sequence[tuple[str, str]] = ()  # each with its label
    chosen: str = ""
    named: Unit | None = None  # the record that it names
    # A list's entries and its adder, or an entry's head and arguments.
    parts: Sequence["Control"] = ()
    times: "Control | None" = None
    folded: Sequence["Control"] = ()
    is_optional: bool = True  # an entry's head is not

    @property
    def adds(self) -> bool:
        return self.path.endswith(ADD)

    @property
    def is_text(self) -> bool:
        return isinstance(self.shape, TextShape)

    @property
    def words(self) -> Sequence[str]:
        """Those that it takes in place of a figure."""
        return self.shape.words if isinstance(self.shape, QuantityShape) else ()

    @property
    def noun(self) -> str:
        """What it names, if that is always of one kind."""
        kinds = self.shape.kinds if isinstance(self.shape, ReferenceShape) else ()
        return labelled(kinds[0]).lower() if len(kinds) == 1 else ""

    def all(self) -> Iterator["Control"]:
        """The innermost first."""
        for part in filter(None, (*self.parts, self.times, *self.folded)):
            yield from part.all()
        yield self

    @property
    def said(self) -> str:
        """Its value in a few words."""
        if self.parts:
            return ", ".join(filter(None, (part.said for part in self.parts if not part.adds)))
        if self.sort == "switch":
            return self.label * (self.chosen == "yes")
        return (
            self.named.name
            if self.named
            else "/".join(box.value for box in self.boxes) or self.chosen
        )


def entry_shape(shape: Shape) -> Shape:
    return shape.entry if isinstance(shape, ListShape) else shape


class Controls:
    def __init__(self, catalog: Catalog, record: Record) -> None:
        self._catalog, self._record, self._reader = catalog, record, catalog.reader(record)

    def of(
        self, path: str, name: str, shape: Shape, texts: Sequence[str], within: Sequence[str] = ()
    ) -> Control:
        """`within` has the heads of the entries that it is inside."""
        label = shape.title or labelled(name)
        plain = Control(
            "boxes", path, label, shape, texts, mark_of(within, [*texts]), mark_of(*within)
        )
        if isinstance(shape, (ListShape, ItemShape)):
            return plain._replace(sort="list", parts=list(self._entries(plain, name, within)))
        value = parsed(texts[0]) if texts else None
        word = value.text if isinstance(value, Word) else texts[0] if texts else ""
        match shape:
            case SwitchShape():
                return plain._replace(sort="switch", chosen="yes" * (word in ("yes", "true")))
            case ChoiceShape():
                chosen = shape.spellings.get(word.lower(), word)
                return plain._replace(sort="choice", chosen=chosen, options=_options(shape, chosen))
            case ReferenceShape():
                id_ = self._reader.value(value, shape, name) if value and word != "none" else None
                named = self._named((shape.kinds[0], id_) if id_ else None)
                return plain._replace(sort="reference", chosen=word, named=named)
            case TextShape(offered=offered) if offered and (known := self._offered(offered)):
                chosen = value.text if isinstance(value, Text) else word
                options = [*known.items(), *[(chosen, chosen)] * (chosen not in ("", *known))]
                return plain._replace(sort="choice", chosen=chosen, options=options)
            case TextShape(is_picture=True):
                plain = plain._replace(sort="picture")
            case TextShape() if shape.checks.get("maxLength", 0) > _PROSE:
                plain = plain._replace(sort="prose")
        return plain._replace(boxes=boxes(value, shape))

    def _offered(self, name: str) -> Mapping[str, str]:
        return self._catalog.game.events.choices(name, self._record, self._catalog)

    def _named(self, key: Key | None) -> Unit | None:
        return self._catalog.unit(key, Unit) if key and key in self._catalog.names else None

    def _entries(self, whole: Control, name: str, within: Sequence[str]) -> Iterator[Control]:
        shape = entry_shape(whole.shape)
        for index, text in enumerate(whole.texts):
            path = f"{whole.path}/{index}"
            mark = mark_of(within, [text])
            entry = Control("entry", path, whole.label, shape, [text], mark, whole.within)
            if isinstance(shape, ItemShape):
                yield self._item(entry, Written.of(text, shape, self._reader), within)
            else:
                only = self.of(path, name, shape, [text], within)._replace(is_optional=False)
                yield entry._replace(parts=[only])
        # An argument that is itself an item is a list of at most one.
        if isinstance(whole.shape, ListShape) or not whole.texts:
            head = shape.parts[shape.head] if isinstance(shape, ItemShape) else shape
            adder = self.of(f"{whole.path}/{ADD}", name, head, [], within)
            yield adder._replace(label=whole.label)

    def _item(self, entry: Control, item: Written, within: Sequence[str]) -> Control:
        shape = item.shape

        def control(name: str) -> Control:
            path, inside = f"{entry.path}/{name}", [*within, item.head]
            return self.of(path, name, shape.parts.get(name, FREE), item.part(name), inside)

        head = control(shape.head)._replace(is_optional=False)
        if shape.reference:
            head = head._replace(named=self._named(item.key), label=entry.label)
        offered = item.signature.named
        if item.key and not shape.takes:
            offered = shape.named_for(item.key[0])
        names = [n for n in item.signature.named if n != "kind" and (n in offered or item.part(n))]
        # The list inside a group is edited in that group's own form.
        rest = [name for name in names if name == shape.rest and not shape.nests]
        names = [name for name in names if name != shape.rest]
        names.sort(key=lambda name: isinstance(shape.parts.get(name), TextShape))
        if not shape.reference:  # with no record to name, what it holds is all there is to it
            names, rest = [*names, *rest], []
        shown = len(names) if shape.takes or len(names) < _IN_THE_ROW else _IN_THE_ROW - 1
        return entry._replace(
            named=head.named,
            parts=[head, *map(control, names[:shown])],
            times=control("count") if "count" in shape.parts else None,
            folded=[*map(control, [*names[shown:], *rest])],
        )


def _options(shape: ChoiceShape, chosen: str) -> list[tuple[str, str]]:
    """A choice that is a code, such as `FF`, has its meaning beside it."""
    found = []
    for choice in shape.choices:
        label = f"{choice} ({meaning})" if (meaning := shape.meaning(choice)) else choice
        found.append((choice, labelled(choice) if choice.islower() else label))
    return found + [(chosen, chosen)] * (chosen not in ("", *shape.choices))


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
