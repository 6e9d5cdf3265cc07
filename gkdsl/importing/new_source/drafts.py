"""Makes drafts of records from rows, and adds the rows of a list sheet to their owners."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, partial

from gkdsl.importing.cells.reader import Fields, is_nothing
from gkdsl.importing.cells.rows import Row
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.files.worksheet import CellError
from gkdsl.importing.tables import headers
from gkdsl.importing.tables.headers import OWNER, ListSheet, SheetColumn, match_key
from gkdsl.model.diagnostic import DiagnosticError, Reporter
from gkdsl.model.hints import LazyHint, did_you_mean
from gkdsl.model.shape import Key, Kind, ReferenceShape, Shape
from gkdsl.model.wording import a, is_id, quoted
from gkdsl.resolve.values import read_scalar
from gkdsl.schema.spreadsheet import AS_DERIVED, BASELINE, DERIVED
from gkdsl.syntax import writer
from gkdsl.syntax.edits import parse_value

# Takes a kind, a field and some figures, and says whether the compiler accepts them.
IsValid = Callable[[str, str, str], bool]


@dataclass(eq=False, slots=True)
class Draft:
    """A record as source text, which remembers the cells that it came from."""

    kind: str
    id: str
    name: str | None
    row: Row | None = None
    parent: str | None = None
    fields: Fields = field(default_factory=dict)
    columns: dict[str, SheetColumn] = field(default_factory=dict)
    # The entries of a list that each had a row of their own, by field and number.
    own_rows: dict[tuple[str, int], Row] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)
    # The figures that an export calculated. None is for one that has not been edited since.
    derived: dict[str, list[str] | None] = field(default_factory=dict)
    is_a_part: bool = False  # its figures are in another record's row

    @property
    def key(self) -> Key:
        return self.kind, self.id

    def place(self, name: str, entry: int = 0) -> str:
        if own := self.own_rows.get((name, max(0, entry))):
            return own.place()
        return self.row.place(self.columns.get(name, name)) if self.row else ""

    def cells_of(self, name: str, entry: int = 0) -> list[str]:
        """The cells of a field, or of one entry of it, as comments."""
        if own := self.own_rows.get((name, max(0, entry))):
            return [", ".join(own.as_comments())]
        columns = [self.columns[name]] if name in self.columns else []
        return self.row.as_comments(self.row.columns_for(name) or columns) if self.row else []

    def as_comment(self) -> str:
        return ", ".join(self.row.as_comments()) if self.row else f"{self.kind} {self.id}"


# Whether a part, such as a weapon, may be the project's record that has its name and this id.
MayBeRecord = Callable[[Draft, str], bool]


class DraftBuilder:
    """Makes a draft of each row of records."""

    def __init__(
        self, vocabulary: Vocabulary, is_valid: IsValid, may_be: MayBeRecord, problems: Reporter
    ) -> None:
        self.vocabulary, self._is_valid = vocabulary, is_valid
        self._may_be, self._problems = may_be, problems
        self._catalog, self._names = vocabulary.catalog, vocabulary.catalog.names
        self._same_row = cache(partial(headers.same_row, kinds=self._catalog.kind))
        self._parts: dict[str, Draft] = {}  # those that real figures give
        self._first_row_named: dict[Key, Row] = {}

    def drafts(
        self, rows: list[tuple[Kind, Row]], lists: dict[ListSheet, list[Row]], comments: list[str]
    ) -> list[Draft]:
        """The rows' drafts. Every row gets its id first, since any may refer to any other."""
        given = {(kind.name, row.id or row.text("id").lower()) for kind, row in rows}
        found = []
        for kind, row in rows:
            if draft := self._identify(kind, row, given):
                found.append((draft, kind, row))
            else:
                row.report("name", "bad-cell", "This row has no name and no id.")
                comments.append(", ".join(row.as_comments()))
        for draft, kind, row in found:
            self._record_parameters((kind.name, draft.id), row)
        inner = [self._part_in_same_row(draft, kind, row) for draft, kind, row in found]
        for (draft, kind, row), part in zip(found, inner, strict=True):
            self._fill(draft, kind, row, part)
        drafts = [*filter(None, inner), *(draft for draft, _, _ in found)]
        for draft, kind, row in found:
            self._add_from_real_figures(draft, kind, row)
        drafts[:0] = self._parts.values()
        for list_sheet, lines in lists.items():
            drafts = _ListSheetReader(list_sheet, drafts, self).add(lines, comments) + drafts
        self.vocabulary.readings.clear()  # the compiler needs the memory next
        return [*self._placeholders(), *drafts]

    def _placeholders(self) -> list[Draft]:
        """A draft with unknown figures for each name that the rows use and nothing declares."""
        drafts = []
        for key, name in self.vocabulary.placeholders.items():
            kind = self._catalog.kind(key[0])
            needed = (n for n, one in kind.fields.items() if n in kind.required or one.sheet.priced)
            fields = {field: ["?"] for field in needed}
            if (takes := self._catalog.signature_rule(key[0])) and self.vocabulary.takes[key]:
                fields[takes.field] = self.vocabulary.takes[key]
            drafts.append(Draft(*key, name, fields=fields, comments=["Not known to the import."]))
        return drafts

    def _name_column(self, kind: Kind, row: Row) -> str:
        """The field that names the row. In a table of guns, `Weapon` names the gun."""
        return "name" if row.columns_for("name") else self._same_row(kind)[0] or "name"

    def _identify(self, kind: Kind, row: Row, given: set[Key]) -> Draft | None:
        """An empty draft with the row's id and name, or None if it has neither."""
        id_ = row.id or row.text("id").lower()
        name = row.name("name" if id_ else self._name_column(kind, row))
        if not id_ and not name:
            return None
        if is_id(id_):
            self.vocabulary.add((kind.name, id_), name or id_)
        elif id_:
            message = f"{quoted(id_)} is not a valid id, so one is made from it."
            self._problems.warn("bad-id", message, row.place("id"))
            id_ = self.vocabulary.new_id(kind.name, name or id_, given.__contains__, id_)
        else:
            if (first := self._first_row_named.setdefault((kind.name, name), row)) is not row:
                result = f"so this is a second {kind.name}"
                message = f"{quoted(name)} is also in an earlier row, {result}."
                hint = f"If you want both, give them different names or ids. See {first.place()}."
                self._problems.warn("duplicate-id", message, row.place("name"), hint)
            id_ = self.vocabulary.new_id(
                kind.name,
                name,
                is_taken=lambda key: key in given or self._catalog.is_own(key),
                may_be=lambda own: (kind.name, own) not in given,
            )
        return Draft(kind.name, id_, name or None, row)

    def _record_parameters(self, key: Key, row: Row) -> None:
        """Records the arguments that the row's record takes, for the rows that use it."""
        takes = self._catalog.signature_rule(key[0])
        if takes and (row.columns_for(takes.field) or key not in self._names):
            implied = [name for field, name in takes.implied.items() if row.text(field)]
            written = re.findall(r"\b(?!none\b)\w+", row.text(takes.field).lower())
            self.vocabulary.takes[key] = [*dict.fromkeys(implied + written)]

    def _fill(self, draft: Draft, kind: Kind, row: Row, part: Draft | None) -> None:
        parent, _ = self.read(row, kind.name, {"extends": headers.parent_shape(kind)})
        draft.parent = next((i for i in parent.get("extends", ()) if i not in ("none", "?")), None)
        field, shapes = self._same_row(kind)[0], dict(kind.fields)
        if part:
            del shapes[field]
            if row.text(field) and self._name_column(kind, row) != field:
                message = f"This row names its {field}, but also has figures for a new one."
                row.report(field, "bad-cell", message, "Keep either the name or the figures.")
        draft.fields, draft.columns = self.read(row, kind.name, shapes)
        if part:
            draft.fields[field] = [part.id]
        draft.comments = row.comments()
        exported = dict(re.findall(r"(\w+) (\S+?)(?:,|$)", row.text(AS_DERIVED)))
        for name in row.text(DERIVED).replace(",", " ").split():
            if name in draft.fields and kind.fields[name].derived:
                cell = draft.fields.pop(name)
                draft.derived[name] = None if cell == [exported.get(name)] else cell

    def _add_from_real_figures(self, draft: Draft, kind: Kind, row: Row) -> None:
        """Lets the game complete a row of real figures, as with a gun and suggested figures."""
        if not (kind.real_figures and any(c.meaning and c.meaning.is_real for c in row.columns)):
            return
        shapes = {
            n: shape for n, shape in kind.real_figures.items() if n not in (*kind.fields, "name")
        }
        given, columns = self.read(row, kind.name, shapes)
        if draft.parent or row.columns_for(BASELINE) or self._catalog.is_own(draft.key):
            for name, column in columns.items():
                message = f"`{name}` is only for a new {kind.name} that is no variant."
                row.report(column, "remark", message, "It is kept as a comment.")
            draft.comments = row.comments()
            return
        for name, [text] in given.items():
            try:
                if text != "none":
                    read_scalar(parse_value(text), shapes[name], name)
            except DiagnosticError as error:
                row.report(name, "bad-cell", error.diagnostic.message)
                given[name] = ["?"]
        given = {name: values for name, values in given.items() if values != ["none"]}

        def add_part(of: str, name: str, fields: Fields) -> str:
            return self.new_part(Draft(of, "", name, row, None, fields, columns), self._parts)

        design = self._catalog.game.design
        known = draft.fields | given
        added, note, lacks = design.from_real_figures(kind, known, add_part, self._catalog)
        if lacks and not row.failed:
            hint = "Give that in a column of the table, or fill in the `?` after the import."
            self._problems.warn("real-figures", lacks, row.place("name"), hint)
        for name, values in added.items():
            draft.fields[name] = [*(v for v in draft.fields.get(name, ()) if v != "none"), *values]
        draft.comments = [*row.comments(), *filter(None, [note, lacks])]
        if note:
            message = "Figures that the table lacks are suggested from similar library records."
            hint = "A comment above each record says which, and from what."
            self._problems.note("assumed-reading", message, row.sheet.place(), hint)

    def new_part(self, draft: Draft, parts: dict[str, Draft]) -> str:
        """The id of a part. Those with the same name and figures share one of `parts`."""
        same = repr((draft.name, sorted(draft.fields.items())))
        if same not in parts:
            parts[same] = self.as_part(draft, draft.name or "")
        return parts[same].id

    def _part_in_same_row(self, draft: Draft, kind: Kind, row: Row) -> Draft | None:
        """The draft of a part whose figures are in its owner's row, as a gun's weapon is."""
        field, shapes = self._same_row(kind)
        if not isinstance(reference := kind.fields.get(field), ReferenceShape):
            return None
        [of] = reference.kinds
        figures, columns = self.read(row, of, shapes)
        if not figures:
            return None
        part = Draft(of, "", draft.name, row, fields=figures, columns=columns)
        return self.as_part(part, draft.name or draft.id, f"{draft.id} {of}")

    def read(
        self, row: Row, kind: str, shapes: Mapping[str, Shape]
    ) -> tuple[Fields, dict[str, SheetColumn]]:
        return row.fields(shapes, self.vocabulary, partial(self._is_valid, kind))

    def as_part(self, draft: Draft, name: str, stem: str = "") -> Draft:
        """Marks the draft as a part, and gives it an id."""
        draft.is_a_part, may_be = True, partial(self._may_be, draft)
        draft.id = self.vocabulary.new_id(draft.kind, name, self._names.__contains__, stem, may_be)
        return draft


class _ListSheetReader:
    """Adds each row of a list sheet to its owner's draft.

    Rows with the same name and figures share one new record.
    """

    def __init__(self, list_sheet: ListSheet, drafts: list[Draft], builder: DraftBuilder) -> None:
        self._parts: dict[str, Draft] = {}
        self._list_sheet, self._builder, self._kind = list_sheet, builder, list_sheet.part.name
        self._options = list_sheet.options
        self._pool_label = re.compile(rf"\b{re.escape(self._options.pool_label)}\b", re.IGNORECASE)
        self._owners: dict[str, list[Draft]] = {}
        owners = [draft for draft in drafts if draft.kind == list_sheet.owner.name]
        for draft in owners:
            self._owners.setdefault(match_key(draft.name or draft.id), []).append(draft)
        self._part_ids: dict[tuple[Draft, str], set[str]] = {}  # their new records, by name
        self._by_id = {draft.id: draft for draft in owners}
        self._owner_names = [draft.name or draft.id for draft in self._by_id.values()]

    def add(self, rows: Iterable[Row], file_comments: list[str]) -> list[Draft]:
        """Adds the rows, and returns the new records, which are made first for any row to use."""
        lines, pools = [], []
        for row, owner in self._with_owners(rows, file_comments):
            if self._pool_label.search(row.text("name")):
                pools.append((row, owner))
            else:
                lines.append((row, owner, *self._part(row, owner)))
        for row, owner, id_, extras in lines:
            line = "?"
            with row.catching_errors("name"):
                line = self._line(row, id_ or self._named(row, owner), extras)
            self._append(owner, self._list_sheet.field, line, row)
        for row, owner in pools:
            with row.catching_errors("name"):
                self._append(owner, self._options.pool, self._pool(row, owner), row)
        for row, owner in (*(line[:2] for line in lines), *pools):
            owner.comments += [", ".join(row.as_comments())] if row.failed else row.comments()
        return list(self._parts.values())

    def _with_owners(
        self, rows: Iterable[Row], file_comments: list[str]
    ) -> Iterator[tuple[Row, Draft]]:
        name = ""
        for row in rows:
            # An empty cell is under a merged one, or under a row that has only that.
            name = row.name(OWNER) or name
            if len([*row.cells()]) == 1 and row.text(OWNER):
                continue
            with row.catching_errors(OWNER):
                yield row, self._owner(name)
                continue
            file_comments.append(", ".join(row.as_comments()))

    def _owner(self, name: str) -> Draft:
        found = self._owners.get(match_key(name), [])
        exactly = [draft for draft in found if draft.name == name]
        if len(exactly) != 1 and name in self._by_id:
            return self._by_id[name]
        if len(found := exactly or found) == 1:
            return found[0]
        kind = self._list_sheet.owner
        if found:
            hint = "Give them an `id` column, and use the id here."
            raise CellError(f"Several {kind.plural} are called {quoted(name)}.", hint)
        message = f"No {kind.name} in this import is called {quoted(name)}."
        hint = f"Import the sheet of {kind.plural} together with this one."
        raise CellError(message, LazyHint(lambda: did_you_mean(name, self._owner_names, hint)))

    def _append(self, owner: Draft, field: str, line: str, row: Row) -> None:
        lines = [other for other in owner.fields.get(field, ()) if other != "none"]
        owner.fields[field] = [*lines, line]
        owner.own_rows[field, len(lines)] = row

    def _part(self, row: Row, owner: Draft) -> tuple[str | None, list[str]]:
        """The id of the record that a row's figures declare, if any, and what stays on its line."""
        figures, columns = self._builder.read(row, self._kind, self._list_sheet.part.fields)
        rest, name = self._list_sheet.line.rest or "", row.name()
        extras = [extra for extra in figures.pop(rest, []) if extra != "none"]
        if not name or all(values == ["none"] for values in figures.values()):
            return None, extras
        if own := [extra for extra in extras if extra not in self._options.line_only]:
            figures[rest] = own
        id_ = self._new_part(Draft(self._kind, "", name, row, None, figures, columns))
        self._part_ids.setdefault((owner, match_key(name)), set()).add(id_)
        return id_, [extra for extra in extras if extra not in own]

    def _new_part(self, draft: Draft) -> str:
        return self._builder.new_part(draft, self._parts)

    def _named(self, row: Row, owner: Draft) -> str:
        """The id for a row with no figures: the record of that name, and its owner's first."""
        if not (name := row.name()):
            hint = "Write `?` if its name is not known."
            raise CellError(f"This row names no {self._kind}.", hint)
        if len(own := self._part_ids.get((owner, match_key(name)), ())) == 1:
            return next(iter(own))
        if name == "?":
            return name
        vocabulary, head = self._builder.vocabulary, self._list_sheet.line.reference
        assert head
        if not (key := vocabulary.find(name, [head])):
            return self._new_part(Draft(self._kind, "", name, row))
        is_imported = key in vocabulary.imported
        existing = vocabulary.named(name, head.kinds, is_existing=True) if is_imported else []
        if existing not in ([], [key]):
            message = f"{quoted(name)} is read as the one whose figures are in this import."
            hint = f"For the existing one, write `{existing[0][1]}`."
            row.report("name", "assumed-reading", message, hint)
        return key[1]

    def _line(self, row: Row, id_: str, extras: list[str]) -> str:
        given, _ = self._builder.read(row, self._kind, self._list_sheet.line_fields)
        arguments = {name: value for name, [value] in given.items() if value != "none"}
        count = arguments.pop("count", "1")
        if not count.isdecimal() or count == "0":
            if "count" not in row.failed:
                message = f"The count must be a whole number, 1 or more, not `{count}`."
                row.report("count", "bad-cell", message)
            return "?"
        named = (f"{name}: {value}" for name, value in arguments.items())
        return writer.item(id_, int(count), [*named, *extras])

    def _pool(self, row: Row, owner: Draft) -> str:
        """The entry for a row such as `Ammo Bin`, which serves the line that has no amount."""
        given, _ = self._builder.read(row, self._kind, self._list_sheet.line_fields)
        lines = owner.fields.get(self._list_sheet.field, ())
        amount, part, options = self._options.amount, self._kind, self._options
        unfilled = (line for line in lines if f"{amount}:" not in line)
        without_amount = {re.sub(r"^\d+ x |\(.*", "", line) for line in unfilled}
        if len(without_amount) != 1:
            hint = f"Leave the {amount.title()} of just that {part} empty"
            hint += f", or use an `{options.pool}` column."
            raise CellError(f"It is not clear which {part} this {options.pool_label} is for.", hint)
        used = [column for name in (OWNER, "name", amount) for column in row.columns_for(name)]
        for column, cell in row.cells():
            if column.meaning and column not in used and not is_nothing(cell):
                message = f"This is ignored in a row for {a(options.pool_label)}."
                row.report(column, "remark", message)
        return writer.item(without_amount.pop(), None, given.get(amount, ["?"]))
