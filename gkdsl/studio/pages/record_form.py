"""A record's form, the changes that it makes, and choosing a record for one of its fields."""

from collections.abc import Sequence
from typing import NamedTuple

from gkdsl.editing import creation, event_logs, field_changes
from gkdsl.editing.history import StaleFileError
from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError, Problems
from gkdsl.model.events import Dice, ListChange
from gkdsl.model.shape import ListShape, ReferenceShape
from gkdsl.model.unit import Unit
from gkdsl.model.wording import counted
from gkdsl.pipeline import open_workspace
from gkdsl.reports.candidates import candidates, candidates_to_add
from gkdsl.studio.forms.edits import origins, with_value
from gkdsl.studio.forms.form import ADD, Control, build_form, control_of, entry_shape
from gkdsl.studio.forms.inputs import check_value, source_of
from gkdsl.studio.http import ActionResult, Request, Response
from gkdsl.studio.pages import sidebar
from gkdsl.studio.render import render
from gkdsl.studio.session import Session, etag_of
from gkdsl.syntax import edits, writer
from gkdsl.workspace import picture_formats
from gkdsl.workspace.catalog import Catalog


def show(session: Session, request: Request) -> Response:
    catalog, unit = session.unit(request)
    session.workspace.check_record(catalog, unit.record.key, problems := Problems())
    form = build_form(catalog, unit, problems.in_order())
    return render("design", session, **sidebar.heading(session, catalog, unit), form=form)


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
        if (name := path.partition("/")[0]) not in unit.record.kind.fields:
            raise DiagnosticError("unknown-field", f"{unit.name} has no such field.")
        field = control_of(catalog, unit.record, name)
        control = next((one for one in field.walk() if one.path == path), None)
        if control is None or control.etag != request.get("etag"):
            now = f", and is now {control.summary or 'empty'}" if control else ""
            label = (control or field).label
            raise StaleFileError(f"{label} has been changed elsewhere{now[:200]}.")
        return cls(catalog, unit, field, control)

    def change(
        self, session: Session, request: Request, texts: list[str], origins: Sequence[int | None]
    ) -> ActionResult:
        catalog, unit, field, control = self
        replacements = field_changes.change_field(catalog, unit.record, field.path, texts, origins)
        # An emptied entry has gone, and its path is now the next one's.
        is_still_there = control is field or len(texts) == len(field.texts)
        # Arrow keys go through a menu one choice at a time, which is like typing.
        is_browsed = control.widget == "choice" and request.get("visit")
        is_typed = (control.widget in ("boxes", "prose") or is_browsed) and not control.is_adder
        box = request.get("record"), control.path
        group = request.undo_group(*box) if is_typed and is_still_there else None
        is_a_list = isinstance(field.shape, ListShape)
        change = ListChange(unit.record, field.path, origins) if is_a_list else None
        contents = session.workspace.texts_after(replacements)
        session.save(self.label, contents, request.here, group, change)
        return ActionResult()

    @property
    def label(self) -> str:
        return f"the change to {self.field.label.lower()} of {self.unit.name}"


def set_value(session: Session, request: Request) -> ActionResult:
    """Changes one control: to its `value` as it was typed, or else to some `source` text."""
    catalog, unit, field, control = target = _Target.from_request(session, request)
    typed, is_a_field = request.fields.get("value", ()), control is field
    if "source" in request.fields:
        text = request.get("source")
    else:
        text = source_of(typed, control.boxes, control.shape, control.label, is_a_field)
        check_value(text, control.shape, control.label, catalog.reader(unit.record))
    path, reader = control.path.split("/")[1:], catalog.reader(unit.record)
    texts = with_value(field.texts, field.shape, path, text, reader)
    return target.change(session, request, texts, origins(field.texts, texts, path))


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
    return ActionResult(f"Made {counted(len(rolls.made), 'roll')}")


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
    catalog, unit, field, control = _Target.from_request(session, request)
    if not isinstance(control.shape, ReferenceShape):
        raise DiagnosticError("bad-value", f"{control.label} does not name a record.")
    if control.is_adder:
        owner = next(one for one in field.walk() if f"{one.path}/{ADD}" == control.path)
        name = field.path if owner is field else None
        choices = candidates_to_add(catalog, unit, entry_shape(owner.shape), name)
    else:
        choices = candidates(catalog, control.shape.kinds, unit)
    id_ = request.get("record")
    return render("picker", session, catalog=catalog, record=id_, control=control, choices=choices)
