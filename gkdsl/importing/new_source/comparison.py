"""Which drafts are new, changed or repeated, and how one differs from the record with its id."""

from collections.abc import Container, Sequence
from typing import Any, NamedTuple

from gkdsl.emit.data.sheet_rows import derived_source, figure_cells
from gkdsl.importing.cells.reader import Fields, cleaned
from gkdsl.importing.files.worksheet import one_line
from gkdsl.importing.new_source.drafts import Draft
from gkdsl.model.diagnostic import DiagnosticError, Reporter
from gkdsl.model.hints import Action
from gkdsl.model.shape import FiguresShape, Key, ListShape, TextShape
from gkdsl.model.unit import Unit
from gkdsl.schema.source_text import values_source
from gkdsl.schema.spreadsheet import AS_INHERITED, CALCULATED, field_checksum, game_figures
from gkdsl.syntax import writer
from gkdsl.syntax.edits import parse_value
from gkdsl.workspace.catalog import Catalog


class ClassifiedDrafts(NamedTuple):
    """Drafts, grouped by how they compare with the records that exist."""

    new: list[Draft]  # to write in full
    amendments: list[Draft]  # in an update: empty records, to take changes to those of other layers
    changed: dict[Draft, Fields]  # outside an update, only those for the project's own records
    repeats: list[Draft]  # the same as a record that exists


def classify_drafts(
    drafts: Sequence[Draft], catalog: Catalog, updates: bool, problems: Reporter
) -> ClassifiedDrafts:
    for draft in drafts:
        _check_calculated(draft, catalog)
    known = _without_duplicates([draft for draft in drafts if draft.key in catalog.names], problems)
    changed = {draft: found for draft in known if (found := differences(draft, catalog))}
    not_own = [draft for draft in changed if not catalog.is_own(draft.key)]
    if updates:
        new = [draft for draft in drafts if draft.key not in catalog.names]
        amendments = [Draft(*draft.key, None, draft.row, draft.id) for draft in not_own]
        return ClassifiedDrafts(new, amendments, changed, [d for d in known if d not in changed])
    # Left out, a variant would follow a change to its parent that its own row does not show.
    keys, copied = {draft.key for draft in not_own}, set(not_own)
    for draft in (draft for draft in known if not catalog.is_own(draft.key)):
        record = catalog.record(draft.key)
        if draft in copied or any(one.key in keys for one in record.ancestors()):
            copied.add(draft)
            draft.fields |= {n: v for n, v in changed.get(draft, {}).items() if n in draft.fields}
            whose = "the library's" if record.layer.is_library else "a pack's"
            message = f"In your project, this replaces {whose} {draft.kind} `{draft.id}`."
            hint = Action("update_records")
            problems.note("replaces-library", message, draft.place("name"), hint)
    new = [draft for draft in drafts if draft in copied or draft.key not in catalog.names]
    own = {draft: found for draft, found in changed.items() if catalog.is_own(draft.key)}
    repeats = [draft for draft in known if draft not in copied and draft not in changed]
    return ClassifiedDrafts(new, [], own, repeats)


def _without_duplicates(drafts: Sequence[Draft], problems: Reporter) -> list[Draft]:
    """The first draft with each id. A copied row that still has the old id is an error."""
    first: dict[Key, Draft] = {}
    for draft in drafts:
        if (other := first.setdefault(draft.key, draft)) is not draft:
            message = f"The {draft.kind} `{draft.id}` has two rows."
            hint = f"Give one of them a new id. See also {other.place('id')}."
            problems.error("duplicate-id", message, draft.place("id"), hint)
    return list(first.values())


def _check_calculated(draft: Draft, catalog: Catalog) -> None:
    """Warns if a calculated cost has been typed over, since that changes nothing."""
    row, printed = draft.row, catalog.game.printed_field
    if not row or not printed or not row.columns_for(CALCULATED[0]) or draft.is_a_part:
        return
    value, basis, computed = (row.text(name) for name in CALCULATED[:3])
    cost = catalog.unit(draft.key, Unit).cost if draft.key in catalog.names else None
    expected = ("", computed, row.text(printed), str(cost and cost.value))
    if value not in expected and computed and (cost or basis != "printed"):
        message = f"`{CALCULATED[0]}` is calculated, so the `{value}` here is ignored."
        hint = f"To set the cost, put it in the column `{printed}`."
        row.report(CALCULATED[0], "remark", message, hint)


def differences(draft: Draft, catalog: Catalog) -> Fields:
    """The fields in which a draft differs from its record, with their new values.

    An emptied cell has no values, and an absent column is no difference. `name` and `extends` count
    as fields.
    """
    unit = catalog.unit(draft.key, Unit)
    found: Fields = {}
    if draft.name and draft.name != one_line(cleaned(unit.name, False)):
        found["name"] = [writer.text(draft.name)]
    if draft.row and draft.row.columns_for("extends") and draft.parent != unit.extends:
        found["extends"] = [draft.parent] if draft.parent else []
    for name, cell in draft.derived.items():
        if cell and cell == [derived_source(unit, name)]:
            draft.derived[name] = None
        elif cell:
            found[name] = cell
    for name in unit.record.kind.fields:
        # A part shares its row, so a column such as `year` may not be about it.
        has_a_column = draft.row and not draft.is_a_part and draft.row.columns_for(name)
        if name in draft.derived or not (name in draft.fields or has_a_column):
            continue
        values = _filled_in(draft, unit, name)
        is_the_same = _is_the_same(values, name, unit, catalog)
        if not is_the_same and not _is_outdated_inheritance(draft, unit, name):
            found[name] = _shortest(values, name, unit)
    return found


def remove_inherited_fields(draft: Draft, catalog: Catalog, changing: Container[str]) -> None:
    """Leaves out of a new variant what its parent has, but for the fields that are `changing`."""
    parent, own = catalog.unit((draft.kind, draft.parent or ""), Unit), dict(draft.fields)
    for name, shape in parent.record.kind.fields.items():
        linked = [
            n for n in (*parent.record.kind.with_stand_ins([name]), *shape.replaces) if n in own
        ]
        if shape.inherited and all(
            n not in changing and _is_the_same(own[n], n, parent, catalog) for n in linked
        ):
            draft.fields.pop(name, None)


def _is_outdated_inheritance(draft: Draft, unit: Unit, name: str) -> bool:
    """Whether its cells are what the variant inherited at the export, before its parent changed."""
    if not (row := draft.row) or name in unit.record.given or not unit.record.parent:
        return False
    cells = (one_line(cell) for _, cell in row.cells(row.columns_for(name)))
    return field_checksum(name, cells) in row.text(AS_INHERITED).split()


def _filled_in(draft: Draft, unit: Unit, name: str) -> list[str]:
    """A field's values. A slashed figure that has no column is taken from the record."""
    values, parts = draft.fields.get(name, []), game_figures(unit.record.kind.fields[name])
    columns = draft.row.columns_for(name) if draft.row else []
    given = {column.meaning.part for column in columns if column.meaning}
    figures = values[0].split("/") if values else []
    if len(figures) != len(parts) or None in given or not parts or name not in unit.record:
        return values
    old = values_source(_current_figures(unit, name), unit.record.kind.fields[name])
    pairs = zip(parts, figures, old[0].split("/"), strict=True)
    return ["/".join(new if part in given else was for part, new, was in pairs)]


def _current_figures(unit: Unit, name: str) -> dict[str, Any]:
    """A field's current slashed figures, including those that follow from the others."""
    parts, given = game_figures(unit.record.kind.fields[name]), unit.record.values.get(name) or {}
    cells = zip(parts, figure_cells(unit, name, parts), strict=True)
    return {part: given.get(part, cell if isinstance(cell, int) else None) for part, cell in cells}


def _is_the_same(values: list[str], name: str, unit: Unit, catalog: Catalog) -> bool:
    """Whether the values mean what the record has, however they are spelt."""
    record = unit.record
    shape, now = record.kind.fields[name], record.value(name)
    if not values and record.parent and shape.inherited and name in record.parent:
        return name not in record or now == record.parent.value(name)
    needed = (*record.kind.required, *(n for names in record.kind.alternatives for n in names))
    if not values and name in needed and name in record and now is None:
        return True  # an empty cell was imported as this `?`
    if values in ([], ["none"]):
        is_the_default = now is not None and now == shape.default
        return name not in record or now in ([], {}, "") or is_the_default
    if name not in record and shape.default is None:
        return shape.derived and values == [derived_source(unit, name)]
    if isinstance(shape, TextShape) and isinstance(now, str):
        now = cleaned(now, False)
    if values == values_source(now, shape):
        return True
    reader = catalog.reader(record)
    try:
        read = [parse_value(value) for value in values]
    except DiagnosticError:
        return False
    if isinstance(shape, ListShape):
        data = reader.entries(read, shape, name)
    else:
        data = reader.value(read[0], shape, name)
    if reader.mistakes:
        return False
    if isinstance(shape, FiguresShape) and now and data != now:
        every = _current_figures(unit, name)
        return dict(data or dict.fromkeys(every)).items() <= every.items()
    return bool(data == now or values_source(data, shape) == values_source(now, shape))


def _shortest(values: list[str], name: str, unit: Unit) -> list[str]:
    """Only the first figure, if the source has only that and the others were not edited."""
    given, parts = unit.record.values.get(name), game_figures(unit.record.kind.fields[name])
    if not (values and parts and given and list(given) == parts[:1]):
        return values
    first, *rest = values[0].split("/")
    _, *old_rest = map(str, _current_figures(unit, name).values())
    return [first] if rest == old_rest else values
