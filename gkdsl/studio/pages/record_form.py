"""A record's form, the changes that it makes, and choosing a record for one of its fields."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gkdsl.editing import creation, event_logs, field_changes, results
from gkdsl.editing.history import StaleFileError
from gkdsl.editing.item_text import ItemText
from gkdsl.editing.rename import find_uses
from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError, Problems
from gkdsl.model.events import Dice, ListChange
from gkdsl.model.shape import ItemShape, ListShape, ReferenceShape, Shape
from gkdsl.model.span import Source
from gkdsl.model.unit import Question, Unit
from gkdsl.model.wording import counted, labelled
from gkdsl.pipeline import open_workspace
from gkdsl.reports.candidates import Candidate, candidates_for, parents, source_for
from gkdsl.studio.forms.edits import as_a_change, origins, split_count, with_value
from gkdsl.studio.forms.form import (
    ADD,
    PARENT,
    Control,
    build_form,
    control_of,
    entry_shape,
    parent_control,
)
from gkdsl.studio.forms.inputs import check_value, source_of
from gkdsl.studio.http import ActionResult, Request, Response
from gkdsl.studio.pages import sidebar
from gkdsl.studio.render import render
from gkdsl.studio.session import Session, design_page, etag_of
from gkdsl.syntax import edits, writer
from gkdsl.syntax.decoding import decode
from gkdsl.workspace import picture_formats
from gkdsl.workspace.catalog import Catalog


def show(session: Session, request: Request) -> Response:
    catalog, unit = session.unit(request)
    session.workspace.check_record(catalog, unit.record.key, problems := Problems())
    form = build_form(catalog, unit, problems.in_order())
    asked = [one for one in unit.questions if catalog.is_own(one.record)]
    questions = [(one, _answer_fields(catalog, one)) for one in asked]
    heading = sidebar.heading(session, catalog, unit)
    return render("design", session, **heading, form=form, questions=questions)


def _answer_fields(catalog: Catalog, question: Question) -> dict[str, str]:
    """Where an answer goes: in the subject's entry, or else in a new one."""
    owner = catalog.unit(question.record, Unit)
    field = control_of(catalog, owner.record, question.field)
    for entry in field.parts:
        if entry.referenced and entry.referenced.record.key == question.subject:
            part = next(one for one in entry.walk() if one.path.endswith(f"/{question.part}"))
            return {"path": part.path, "etag": part.etag}
    adder = field.parts[-1]
    source = source_for(catalog, owner, entry_shape(field.shape), question.subject)
    return {"path": adder.path, "etag": adder.etag, "entry": source, "part": question.part}


class _Target(NamedTuple):
    """The control that a request is about, as it is now."""

    catalog: Catalog
    unit: Unit
    field: Control
    control: Control

    @classmethod
    def from_request(cls, session: Session, request: Request) -> "_Target":
        catalog, unit = session.own_unit(request)
        path = request.get("path")
        if (name := path.partition("/")[0]) in unit.record.kind.fields:
            field = control_of(catalog, unit.record, name)
        elif name == PARENT and (parent := parent_control(catalog, unit.record)):
            field = parent
        else:
            raise DiagnosticError("unknown-field", f"{unit.name} has no such field.")
        control = next((one for one in field.walk() if one.path == path), None)
        if control is None or control.etag != request.get("etag"):
            now = f", and is now {control.summary or 'empty'}" if control else ""
            label = (control or field).label
            raise StaleFileError(f"{label} has been changed elsewhere{now[:200]}.")
        return cls(catalog, unit, field, control)

    def change(
        self, session: Session, request: Request, texts: list[str], origins: Sequence[int | None]
    ) -> ActionResult:
        field, control = self.field, self.control
        # An emptied entry has gone, and its path is now the next one's.
        is_still_there = control is field or len(texts) == len(field.texts)
        # Arrow keys go through a menu one choice at a time, which is like typing.
        is_browsed = control.widget == "choice" and request.get("visit")
        is_typed = (
            control.widget in ("boxes", "prose", "color") or is_browsed
        ) and not control.is_adder
        box = request.get("record"), control.path
        group = request.undo_group(*box) if is_typed and is_still_there else None
        contents = self.files_with(session, texts, origins)
        session.save(self.label, contents, request.here, group, self.list_change(origins))
        return ActionResult()

    def files_with(
        self, session: Session, texts: list[str], origins: Sequence[int | None]
    ) -> Mapping[Path, str]:
        """The files' text when the field has these values."""
        catalog, record, name = self.catalog, self.unit.record, self.field.path
        if name != PARENT:
            changes = field_changes.change_field(catalog, record, name, texts, origins)
        elif {*texts} <= {one.source for one in parents(catalog, self.unit)}:
            changes = field_changes.change_parent(record, "".join(texts))
        else:
            raise DiagnosticError("bad-value", f"{record.name} cannot be a variant of that.")
        return session.workspace.texts_after(changes)

    def list_change(self, origins: Sequence[int | None]) -> ListChange | None:
        is_a_list = isinstance(self.field.shape, ListShape)
        return ListChange(self.unit.record, self.field.path, origins) if is_a_list else None

    def with_source(self, text: str) -> tuple[list[str], list[int | None]]:
        """The field's values when the control has this source, and each one's old index."""
        field, path = self.field, self.control.path.split("/")[1:]
        reader = self.catalog.reader(self.unit.record)
        texts = with_value(field.texts, field.shape, path, text, reader)
        return texts, origins(field.texts, texts, path)

    @property
    def added_to(self) -> Control | None:
        """The list that the control adds to, if it is an adder."""
        return next((c for c in self.field.walk() if f"{c.path}/{ADD}" == self.control.path), None)

    @property
    def shape(self) -> Shape:
        """The shape of what the control writes. For an adder, that is a whole entry."""
        return entry_shape(self.added_to.shape) if self.added_to else self.control.shape

    @property
    def kinds(self) -> Sequence[str]:
        """The kinds of record that the control can name."""
        if not isinstance(self.control.shape, ReferenceShape):
            raise DiagnosticError("bad-value", f"{self.control.label} does not name a record.")
        return self.control.shape.kinds

    @property
    def is_owned(self) -> bool:
        """Whether what it names belongs to this record alone, as a battle does to a campaign."""
        return self.catalog.game.owned_records.get(self.unit.kind) == self.field.path

    @property
    def label(self) -> str:
        what = "the original" if self.field.path == PARENT else self.field.label.lower()
        return f"the change to {what} of {self.unit.name}"


def set_value(session: Session, request: Request) -> ActionResult:
    """Changes one control: to its `value` as typed, to some `source` text, or to a `new` record."""
    target = _Target.from_request(session, request)
    if "new" in request.fields:
        return _set_to_a_new_record(session, request, target)
    text = request.get("source") if "source" in request.fields else _typed(target, request)
    return target.change(session, request, *target.with_source(text))


def _typed(target: _Target, request: Request) -> str:
    """The source for what is typed. It may be one `part` of a new `entry`."""
    catalog, unit, field, control = target
    typed, reader = [*request.fields.get("value", ())], catalog.reader(unit.record)
    entry, shape, label, count = target.shape, control.shape, control.label, None
    if isinstance(entry, ItemShape) and (part := request.get("part")) in entry.named:
        shape, label = entry.parts[part], labelled(part)
        text = source_of(typed, (), shape, label, False)
        check_value(text, shape, label, reader)
        return text and str(
            ItemText.of(request.get("entry"), entry, reader).with_part(part, [text])
        )
    if typed and control.is_text:
        count, typed[0] = split_count(typed[0], entry)
    text = source_of(typed, control.boxes, shape, label, control is field)
    check_value(text, shape, label, reader)
    return writer.item(text, count, ())


def _set_to_a_new_record(session: Session, request: Request, target: _Target) -> ActionResult:
    """Makes a blank record and puts it in the control, as one step to undo. Then shows its form."""
    workspace, kind = session.workspace, request.one_of("new", target.kinds)
    name = " ".join(request.get("name", request.get("search")).split())[: limits.NAME_LENGTH]
    name = name or f"New {labelled(kind).lower()}"
    new = creation.create_blank(workspace, target.catalog, kind, name)
    with workspace.temporary_edits():
        for path, text in new.contents.items():
            workspace.edit(path, str(text))
        now = _Target.from_request(session, request)
        texts, order = now.with_source(source_for(now.catalog, now.unit, now.shape, new.key))
        contents = {**new.contents, **now.files_with(session, texts, order)}
    place, change = design_page(target.catalog, new.key), target.list_change(order)
    session.save(f"making {name}", contents, request.here, change=change, next_page=place)
    return ActionResult(f"Made {name}, and put it in {target.unit.name}", place)


def move_up(session: Session, request: Request) -> ActionResult:
    target = _Target.from_request(session, request)
    texts, index = target.field.texts, target.control.path.partition("/")[2]
    order = list(range(len(texts)))
    if index.isdigit() and int(index):
        order.insert(int(index) - 1, order.pop(int(index)))
    return target.change(session, request, [texts[old] for old in order], order)


def inherit(session: Session, request: Request) -> ActionResult:
    target = _Target.from_request(session, request)
    removal = edits.remove_field(target.unit.record.declaration, target.field.path)
    session.save(target.label, session.workspace.texts_after(removal), request.here)
    return ActionResult()


def set_name(session: Session, request: Request) -> ActionResult:
    _, unit = session.own_unit(request)
    if request.get("etag") != etag_of(unit.name):
        raise StaleFileError(f"The name has been changed elsewhere, and is now {unit.name}.")
    if not 0 < len(new := " ".join(request.get("value").split())) <= limits.NAME_LENGTH:
        message = f"A name must have from 1 to {limits.NAME_LENGTH} characters."
        raise DiagnosticError("limit", message)
    texts = session.workspace.texts_after(edits.set_name(unit.record.declaration, new))
    group = request.undo_group(request.get("record"), "")
    session.save(f"naming {new}", texts, request.here, group)
    return ActionResult()


def roll(session: Session, request: Request) -> ActionResult:
    catalog, unit = session.own_unit(request)
    # In a workspace of its own, since it lays each result over the files before any is saved.
    dice, key = Dice(event_logs.new_seed()), unit.record.key
    rolls = event_logs.make_rolls(open_workspace([session.path]), catalog.game.id, key, dice)
    session.save(f"the rolls for {unit.name}", rolls.texts, request.here)
    message = f"Made {counted(len(rolls.made), 'roll')}"
    if session.own_unit(request)[1].questions:
        message += ". The rest are waiting for a figure, at the top of the form"
    return ActionResult(message)


def take_result(session: Session, request: Request) -> ActionResult:
    """Takes in what trackers have given: pasted, or as files."""
    catalog, unit = session.own_unit(request)
    sources = [decode(one.name, one.content) for one in request.files.get("result", ())]
    if (pasted := request.get("pasted")).strip() or not sources:
        sources.append(Source("", pasted))
    replace = bool(request.get("replace"))
    taken = results.take_in(session.workspace, catalog.game.id, unit.record.key, sources, replace)
    session.save(f"taking a result into {unit.name}", taken.texts, request.here)
    return ActionResult(" ".join(taken.messages).removesuffix("."))


def add_picture(session: Session, request: Request) -> ActionResult:
    catalog, unit, field, _ = target = _Target.from_request(session, request)
    if field.widget != "picture" or not request.files.get("picture"):
        raise DiagnosticError("bad-image", "There is no picture to add.")
    upload = request.files["picture"][0]
    session.workspace.pictures.check(upload.content, upload.name, "")
    content = picture_formats.strip_metadata(upload.content)
    file = creation.picture_name(unit.id, content)
    change = field_changes.change_field(catalog, unit.record, field.path, [writer.text(file)])
    texts = session.workspace.texts_after(change)
    session.save(target.label, {session.folder / file: content, **texts}, request.here)
    return ActionResult("Saved the picture")


def show_picker(session: Session, request: Request) -> Response:
    catalog, _, field, control = target = _Target.from_request(session, request)
    kinds = target.kinds
    return render(
        "picker",
        session,
        catalog=catalog,
        record=request.get("record"),
        control=control,
        choices=_choices(target),
        new_kinds=kinds if control.allowed is None and field.path != PARENT else (),
        new_name=f"{labelled(kinds[0])} {len(field.texts) + 1}" if target.is_owned else "",
    )


def _choices(target: _Target) -> list[Candidate]:
    catalog, unit, field, control = target
    if field.path == PARENT:
        return parents(catalog, unit)
    path, reader = control.path.split("/")[1:], catalog.reader(unit.record)
    change = partial(as_a_change, unit.record, field, path, reader)
    found = candidates_for(catalog, unit, target.shape, change)
    if control.allowed is not None:
        found = [
            one._replace(is_available=True, is_priced=True)
            for one in found
            if one.unit.id in control.allowed
        ]
    if target.is_owned:
        own = (one for one in found if one.unit.record.layer.is_project)
        return [one for one in own if not find_uses(catalog, one.unit.record.key)]
    if (owner := target.added_to) and isinstance(owner.shape, ListShape) and owner.shape.unique:
        there = {one.referenced for entry in owner.parts for one in (entry, *entry.parts[:1])}
        return [one for one in found if one.unit not in there]
    return found
