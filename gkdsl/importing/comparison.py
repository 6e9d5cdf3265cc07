"""Which rows are new, renamed or repeated, and how a row differs from the record with its id."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from gkdsl.emit.data.sheet_rows import figures_of
from gkdsl.importing.cells.contents import cleaned
from gkdsl.importing.cells.reader import Fields
from gkdsl.importing.drafts import Draft
from gkdsl.importing.files.worksheet import one_line
from gkdsl.model.diagnostic import DiagnosticError, Reporter
from gkdsl.model.hints import Action
from gkdsl.model.shape import FiguresShape, Key, ListShape, TextShape
from gkdsl.model.unit import Unit
from gkdsl.schema.source_text import values_of
from gkdsl.schema.spreadsheet import AS_INHERITED, CALCULATED, mark_of, parts_of
from gkdsl.syntax import writer
from gkdsl.syntax.edits import parsed
from gkdsl.workspace.catalog import Catalog

_MOST_COMPARED = 10_000


def differences(draft: Draft, catalog: Catalog) -> Fields:
    """The new values by field, with none for an emptied cell. An absent column says nothing.

    `name` and `extends` count as fields.
    """
    unit = catalog.unit(draft.key, Unit)
    found: Fields = {}
    if draft.name and draft.name != one_line(cleaned(unit.name, False)):
        found["name"] = [writer.text(draft.name)]
    if draft.row and draft.row.columns_for("extends") and draft.parent != unit.extends:
        found["extends"] = [draft.parent] if draft.parent else []
    for name, cell in draft.derived.items():
        if cell and cell == [str(getattr(unit, name))]:
            draft.derived[name] = None
        elif cell:
            found[name] = cell
    for name in _covered(draft, unit):
        values = _filled_in(draft, unit, name)
        if not (_is_the_same(values, name, unit, catalog) or _is_left_behind(draft, unit, name)):
            found[name] = _shortest(values, name, unit)
    return found


def without_inherited(draft: Draft, catalog: Catalog, changing: Container[str]) -> None:
    """Leaves out of a new variant what its parent has, but for the fields that are `changing`."""
    parent, own = catalog.unit((draft.kind, draft.parent or ""), Unit), dict(draft.fields)
    for name, shape in parent.record.kind.fields.items():
        linked = [n for n in (name, *shape.replaces) if n in own]
        if shape.inherited and all(
            n not in changing and _is_the_same(own[n], n, parent, catalog) for n in linked
        ):
            draft.fields.pop(name, None)


def _is_left_behind(draft: Draft, unit: Unit, name: str) -> bool:
    """Whether its cells are what the variant inherited at the export, before its parent changed."""
    if not (row := draft.row) or name in unit.record.given or not unit.record.parent:
        return False
    cells = (one_line(cell) for _, cell in row.cells(row.columns_for(name)))
    return mark_of(name, cells) in row.text(AS_INHERITED).split()


def _covered(draft: Draft, unit: Unit) -> Iterator[str]:
    for name in unit.record.kind.fields:
        # A part shares its row, so a column such as `year` may not be about it.
        has_a_column = draft.row and not draft.is_a_part and draft.row.columns_for(name)
        if (name in draft.fields or has_a_column) and name not in draft.derived:
            yield name


def _filled_in(draft: Draft, unit: Unit, name: str) -> list[str]:
    """A sheet with only `ground_top` leaves the other figure as it is."""
    values, parts = draft.fields.get(name, []), parts_of(unit.record.kind.fields[name])
    columns = draft.row.columns_for(name) if draft.row else []
    given = {column.meaning.part for column in columns if column.meaning}
    figures = values[0].split("/") if values else []
    if len(figures) != len(parts) or None in given or not parts or name not in unit.record:
        return values
    old = values_of(dict(zip(parts, _now(unit, name), strict=True)), unit.record.kind.fields[name])
    pairs = zip(parts, figures, old[0].split("/"), strict=True)
    return ["/".join(new if part in given else was for part, new, was in pairs)]


def _now(unit: Unit, name: str) -> list[Any]:
    """Each of its slashed figures, with those that follow from the others."""
    cells = figures_of(unit, name, parts_of(unit.record.kind.fields[name]))
    given = unit.record.values.get(name) or {}
    parts = zip(parts_of(unit.record.kind.fields[name]), cells, strict=True)
    return [given.get(part, cell if isinstance(cell, int) else None) for part, cell in parts]


def _is_the_same(values: list[str], name: str, unit: Unit, catalog: Catalog) -> bool:
    record = unit.record
    shape, now = record.kind.fields[name], record.value(name)
    if not values and record.parent and shape.inherited and name in record.parent:
        return name not in record or now == record.parent.value(name)
    needed = (*record.kind.required, *(n for names in record.kind.alternatives for n in names))
    if not values and name in needed and name in record and now is None:
        return True  # an empty cell was imported as this `?`
    if values in ([], ["none"]):
        return (
            name not in record or now in ([], {}, "") or (now is not None and now == shape.default)
        )
    if name not in record and shape.default is None:
        return shape.derived and values == [str(getattr(unit, name))]
    if isinstance(shape, TextShape) and isinstance(now, str):
        now = cleaned(now, False)
    if values == values_of(now, shape):
        return True
    reader = catalog.reader(record)
    try:
        read = [parsed(value) for value in values]
    except DiagnosticError:
        return False
    if isinstance(shape, ListShape):
        data = reader.entries(read, shape, name)
    else:
        data = reader.value(read[0], shape, name)
    if reader.mistakes:
        return False
    if isinstance(shape, FiguresShape) and now and data != now:
        every = dict(zip(parts_of(shape), _now(unit, name), strict=True))
        return dict(data or dict.fromkeys(every)).items() <= every.items()
    return bool(data == now or values_of(data, shape) == values_of(now, shape))


def _shortest(values: list[str], name: str, unit: Unit) -> list[str]:
    """Where one figure gave the rest, they are not left behind when only that one is edited."""
    given, parts = unit.record.values.get(name), parts_of(unit.record.kind.fields[name])
    if not (values and parts and given and list(given) == parts[:1]):
        return values
    first, *rest = values[0].split("/")
    return [first] if rest == [str(one) for one in _now(unit, name)[1:]] else values


def check_calculated(draft: Draft, catalog: Catalog) -> None:
    """Typing over a cost that was worked out changes nothing, which its author must be told."""
    row, printed = draft.row, catalog.game.printed_field
    if not row or not printed or not row.columns_for(CALCULATED[0]) or draft.is_a_part:
        return
    value, basis, computed = (row.text(name) for name in CALCULATED[:3])
    cost = catalog.unit(draft.key, Unit).cost if draft.key in catalog.names else None
    expected = ("", computed, row.text(printed), str(cost and cost.value))
    if value not in expected and computed and (cost or basis != "printed"):
        message = f"`{CALCULATED[0]}` is worked out, so the `{value}` here is not read."
        row.tell(CALCULATED[0], "remark", message, f"To fix the cost, put it under `{printed}`.")


class Novelty(NamedTuple):
    new: list[Draft]  # to write in full
    amendments: list[Draft]  # empty as yet, for the changes to the library's and the packs'
    changed: dict[Draft, Fields]  # to apply, in an update, and otherwise the project's own
    repeats: list[Draft]


def by_novelty(
    drafts: Sequence[Draft], catalog: Catalog, updates: bool, problems: Reporter
) -> Novelty:
    for draft in drafts:
        check_calculated(draft, catalog)
    known = _once_each([draft for draft in drafts if draft.key in catalog.names], problems)
    changed = {draft: found for draft in known if (found := differences(draft, catalog))}
    theirs = [draft for draft in changed if not catalog.is_own(draft.key)]
    if updates:
        new = [draft for draft in drafts if draft.key not in catalog.names]
        amendments = [Draft(*draft.key, None, draft.row, draft.id) for draft in theirs]
        return Novelty(new, amendments, changed, [d for d in known if d not in changed])
    # Left out, a variant would follow a change to its parent that its own row does not show.
    keys, copied = {draft.key for draft in theirs}, set(theirs)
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
    return Novelty(new, [], own, [d for d in known if d not in copied and d not in changed])


def _once_each(drafts: Sequence[Draft], problems: Reporter) -> list[Draft]:
    """A row that is copied to make a new record may still have the old id."""
    first: dict[object, Draft] = {}
    for draft in drafts:
        if (other := first.setdefault(draft.key, draft)) is not draft:
            message = f"The {draft.kind} `{draft.id}` has two rows."
            hint = f"Give one a new id. See also {other.place('id')}."
            problems.error("duplicate-id", message, draft.place("id"), hint)
    return list(first.values())


def renamed_rows(
    drafts: Sequence[Draft], texts: Mapping[Key, str], catalog: Catalog
) -> dict[Key, str]:
    """Their ids, by kind and new name. `texts` are the file's records, with their comments."""
    rows = [draft for draft in drafts if draft.row and not draft.is_a_part]
    new = [d for d in rows if d.key not in texts and d.name and d.row and not d.row.text("id")]
    taken = {draft.key for draft in drafts}
    spare = [key for key in texts if key not in taken and key in catalog.names]
    # Another sheet may have other units with the same figures.
    can_compare = not taken.isdisjoint(texts) and len(new) * len(spare) <= _MOST_COMPARED

    def candidates(draft: Draft) -> list[Key]:
        # An import that left part of a name out kept the whole cell as a comment.
        comment = f"# name: {draft.name}\n".lower()
        found = [key for key in texts if key[0] == draft.kind and comment in texts[key].lower()]
        if found or not can_compare:
            return found
        trials = (replace(draft, id=id_, name=None) for kind, id_ in spare if kind == draft.kind)
        return [trial.key for trial in trials if not differences(trial, catalog)]

    found = {draft: candidates(draft) for draft in new}
    claims = Counter(key for keys in found.values() for key in keys)
    return {
        (draft.kind, draft.name or ""): keys[0][1]
        for draft, keys in found.items()
        if len(keys) == 1 and claims[keys[0]] == 1
    }
