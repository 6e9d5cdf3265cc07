"""Makes drafts from rows, and adds the rows of a second sheet to their owners' lists."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

from gkdsl.importing.cells import text
from gkdsl.importing.cells.contents import is_nothing
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.drafts import Draft, Row
from gkdsl.importing.files.worksheet import BadCell
from gkdsl.importing.layout import headers
from gkdsl.importing.layout.headers import OWNER, Mounting, plain
from gkdsl.model.diagnostic import Reporter
from gkdsl.model.hints import LazyHint, did_you_mean
from gkdsl.model.shape import Key, Kind, ReferenceShape
from gkdsl.model.wording import a, is_id, quoted
from gkdsl.schema.spreadsheet import AS_DERIVED, DERIVED
from gkdsl.syntax import writer

# Whether the compiler accepts some figures for a field of a kind.
IsLegal = Callable[[str, str, str], bool]
# Whether a part may be the project's record with some id, which has the same name.
MayBe = Callable[[Draft, str], bool]


class Drafter:
    def __init__(
        self, words: Vocabulary, is_legal: IsLegal, may_be: MayBe, problems: Reporter
    ) -> None:
        self._may_be = may_be
        self._words, self._is_legal, self._problems = words, is_legal, problems
        self._catalog, self._names = words.catalog, words.catalog.names
        self._same_row = cache(partial(headers.same_row, kinds=self._catalog.kind))
        self._first_called: dict[Key, Row] = {}

    def drafts(self, rows: list[tuple[Kind, Row]], asides: list[str]) -> list[Draft]:
        """Ids come first, since any row may refer to any other."""
        given = {(kind.name, row.id or row.text("id").lower()) for kind, row in rows}
        found = []
        for kind, row in rows:
            if draft := self._identify(kind, row, given):
                found.append((draft, kind, row))
            else:
                row.tell("name", "bad-cell", "This row has no name and no id.")
                asides.append(", ".join(row.as_comments()))
        for draft, kind, row in found:
            self._note_what_it_takes((kind.name, draft.id), row)
        inner = [self._in_the_same_row(draft, kind, row) for draft, kind, row in found]
        for (draft, kind, row), part in zip(found, inner, strict=True):
            self._fill(draft, kind, row, part)
        return [*filter(None, inner), *(draft for draft, _, _ in found)]

    def stand_ins(self) -> list[Draft]:
        """For the names that the rows used and nothing declares."""
        drafts = []
        for key, name in self._words.stand_ins.items():
            kind = self._catalog.kind(key[0])
            fields = {
                n: ["?"] for n, s in kind.fields.items() if n in kind.required or s.sheet.priced
            }
            if (takes := self._catalog.takes(key[0])) and self._words.takes[key]:
                fields[takes.field] = self._words.takes[key]
            drafts.append(Draft(*key, name, fields=fields, comments=["Not known to the import."]))
        return drafts

    def _name_column(self, kind: Kind, row: Row) -> str:
        """In a table of guns, `Weapon` names the gun."""
        return "name" if row.columns_for("name") else self._same_row(kind)[0] or "name"

    def _identify(self, kind: Kind, row: Row, given: set[Key]) -> Draft | None:
        id_ = row.id or row.text("id").lower()
        name = row.name("name" if id_ else self._name_column(kind, row))
        if not id_ and not name:
            return None
        if is_id(id_):
            self._words.add((kind.name, id_), name or id_)
        elif id_:
            message = f"{quoted(id_)} cannot be an id, so one is made from it."
            self._problems.warn("bad-id", message, row.place("id"))
            id_ = self._words.new_id(kind.name, name or id_, given.__contains__, id_)
        else:
            if (first := self._first_called.setdefault((kind.name, name), row)) is not row:
                message = (
                    f"{quoted(name)} has an earlier row, and this one is a second {kind.name}."
                )
                hint = f"If both are meant, give them other names or ids. See {first.place()}."
                self._problems.warn("duplicate-id", message, row.place("name"), hint)
            is_own = self._catalog.is_own
            id_ = self._words.new_id(
                kind.name,
                name,
                lambda key: key in given or is_own(key),
                "",
                lambda own: (kind.name, own) not in given,
            )
        return Draft(kind.name, id_, name or None, row)

    def _note_what_it_takes(self, key: Key, row: Row) -> None:
        takes = self._catalog.takes(key[0])
        if takes and (row.columns_for(takes.field) or key not in self._names):
            implied = [name for field, name in takes.implied.items() if row.text(field)]
            self._words.takes[key] = [*dict.fromkeys(implied + text.words(row.text(takes.field)))]

    def _fill(self, draft: Draft, kind: Kind, row: Row, part: Draft | None) -> None:
        is_legal, shapes = partial(self._is_legal, kind.name), dict(kind.fields)
        parent, _ = row.fields({"extends": headers.parent_shape(kind)}, self._words, is_legal)
        draft.parent = next((i for i in parent.get("extends", ()) if i not in ("none", "?")), None)
        field = self._same_row(kind)[0]
        if part:
            del shapes[field]
            if row.text(field) and self._name_column(kind, row) != field:
                message = f"This row names its {field}, and gives figures for one too."
                row.tell(field, "bad-cell", message, "Keep one or the other.")
        draft.fields, draft.columns = row.fields(shapes, self._words, is_legal)
        draft.fields |= {field: [part.id]} if part else {}
        draft.comments = row.comments()
        exported = dict(re.findall(r"(\w+) (\S+?)(?:,|$)", row.text(AS_DERIVED)))
        for name in row.text(DERIVED).replace(",", " ").split():
            if name in draft.fields and kind.fields[name].derived:
                cell = draft.fields.pop(name)
                draft.derived[name] = None if cell == [exported.get(name)] else cell

    def _in_the_same_row(self, draft: Draft, kind: Kind, row: Row) -> Draft | None:
        field, shapes = self._same_row(kind)
        if not isinstance(reference := kind.fields.get(field), ReferenceShape):
            return None
        [of] = reference.kinds
        figures, columns = row.fields(shapes, self._words, partial(self._is_legal, of))
        if not figures:
            return None
        name, is_taken = draft.name or draft.id, self._names.__contains__
        part = Draft(of, "", draft.name, row, fields=figures, columns=columns, is_a_part=True)
        may_be = partial(self._may_be, part)
        part.id = self._words.new_id(of, name, is_taken, f"{draft.id} {of}", may_be)
        return part


class Mounter:
    """Adds each row to its owner. Rows with the same name and figures share one new record."""

    def __init__(
        self,
        mounting: Mounting,
        drafts: list[Draft],
        words: Vocabulary,
        is_legal: IsLegal,
        may_be: MayBe,
    ) -> None:
        self.parts: dict[str, Draft] = {}
        self._mounting, self._words, self._may_be = mounting, words, may_be
        self._is_legal = partial(is_legal, mounting.part.name)
        self._options = mounting.options
        self._pool_label = re.compile(rf"\b{re.escape(self._options.pool_label)}\b", re.IGNORECASE)
        self._owners: dict[str, list[Draft]] = {}
        owners = [draft for draft in drafts if draft.kind == mounting.owner.name]
        for draft in owners:
            self._owners.setdefault(plain(draft.name or draft.id), []).append(draft)
        self._of_owners: dict[tuple[Draft, str], set[str]] = {}  # their new records, by name
        self._by_id = {draft.id: draft for draft in owners}

    def add(self, rows: Iterable[Row], asides: list[str]) -> None:
        """New records come first, so that what a name means does not hang on the rows' order."""
        lines, pools = [], []
        for row, owner in self._owned(rows, asides):
            if self._pool_label.search(row.text("name")):
                pools.append((row, owner))
            else:
                lines.append((row, owner, *self._part(row, owner)))
        for row, owner, id_, extras in lines:
            line = "?"
            with row.reporting("name"):
                line = self._line(row, id_ or self._named(row, owner), extras)
            self._append(owner, self._mounting.field, line, row)
        for row, owner in pools:
            with row.reporting("name"):
                self._append(owner, self._options.pool, self._pool(row, owner), row)
        for row, owner in (*(line[:2] for line in lines), *pools):
            owner.comments += [", ".join(row.as_comments())] if row.failed else row.comments()

    def _owned(self, rows: Iterable[Row], asides: list[str]) -> Iterator[tuple[Row, Draft]]:
        name = ""
        for row in rows:
            # An empty cell is under a merged one, or under a row that has only that.
            name = row.name(OWNER) or name
            if len([*row.cells()]) == 1 and row.text(OWNER):
                continue
            with row.reporting(OWNER):
                yield row, self._owner(name)
                continue
            asides.append(", ".join(row.as_comments()))

    def _owner(self, name: str) -> Draft:
        found = self._owners.get(plain(name), [])
        exactly = [draft for draft in found if draft.name == name]
        if len(exactly) != 1 and name in self._by_id:
            return self._by_id[name]
        if len(found := exactly or found) == 1:
            return found[0]
        kind = self._mounting.owner
        if found:
            hint = "Give them an `id` column, and use the id here."
            raise BadCell(f"Several {kind.plural} are called {quoted(name)}.", hint)

        def names() -> list[str]:
            return [draft.name or draft.id for draft in self._by_id.values()]

        message = f"No {kind.name} in this import is called {quoted(name)}."
        hint = f"Import the sheet of {kind.plural} together with this one."
        raise BadCell(message, LazyHint(lambda: did_you_mean(name, names(), hint)))

    def _append(self, owner: Draft, field: str, line: str, row: Row) -> None:
        lines = [other for other in owner.fields.get(field, ()) if other != "none"]
        owner.fields[field] = [*lines, line]
        owner.own_rows[field, len(lines)] = row

    def _part(self, row: Row, owner: Draft) -> tuple[str | None, list[str]]:
        """The id of the record that a row's figures declare, if any, and what stays on its line."""
        figures, columns = row.fields(self._mounting.part.fields, self._words, self._is_legal)
        rest, name = self._mounting.line.rest or "", row.name()
        extras = [extra for extra in figures.pop(rest, []) if extra != "none"]
        if not name or all(values == ["none"] for values in figures.values()):
            return None, extras
        own = [extra for extra in extras if extra not in self._options.line_only]
        figures |= {rest: own} if own else {}
        id_ = self._new_part(Draft(self._mounting.part.name, "", name, row, None, figures, columns))
        self._of_owners.setdefault((owner, plain(name)), set()).add(id_)
        return id_, [extra for extra in extras if extra not in own]

    def _new_part(self, draft: Draft) -> str:
        same = repr((draft.name, sorted(draft.fields.items())))
        if same not in self.parts:
            is_taken = self._words.catalog.names.__contains__
            self.parts[same], draft.is_a_part = draft, True
            may_be = partial(self._may_be, draft)
            draft.id = self._words.new_id(draft.kind, draft.name or "", is_taken, "", may_be)
        return self.parts[same].id

    def _named(self, row: Row, owner: Draft) -> str:
        """A row with no figures means the record of that name: its owner's, before any other."""
        name, mounting = row.name(), self._mounting
        if not name:
            hint = "Write `?` if its name is not known."
            raise BadCell(f"This row names no {mounting.part.name}.", hint)
        if len(own := self._of_owners.get((owner, plain(name)), ())) == 1:
            return next(iter(own))
        assert mounting.line.reference
        heads = [mounting.line.reference]
        if name == "?" or not (key := self._words.find(name, heads)):
            return name if name == "?" else self._new_part(Draft(mounting.part.name, "", name, row))
        if key in self._words.imported and self._words.below(name, heads) not in ([], [key]):
            message = f"{quoted(name)} is read as the one that this import gives figures for."
            hint = f"For the other, write `{self._words.below(name, heads)[0][1]}`."
            row.tell("name", "assumed-reading", message, hint)
        return key[1]

    def _line(self, row: Row, id_: str, extras: list[str]) -> str:
        given, _ = row.fields(self._mounting.line_fields, self._words, self._is_legal)
        arguments = {name: value for name, [value] in given.items() if value != "none"}
        count = arguments.pop("count", "1")
        if not count.isdecimal() or count == "0":
            if "count" not in row.failed:
                row.tell(
                    "count", "bad-cell", f"The count must be a whole number from 1, not `{count}`."
                )
            return "?"
        named = (f"{name}: {value}" for name, value in arguments.items())
        return writer.item(id_, int(count), [*named, *extras])

    def _pool(self, row: Row, owner: Draft) -> str:
        given, _ = row.fields(self._mounting.line_fields, self._words, self._is_legal)
        lines = owner.fields.get(self._mounting.field, ())
        amount, part, options = self._options.amount, self._mounting.part.name, self._options
        dry = {re.sub(r"^\d+ x |\(.*", "", line) for line in lines if f"{amount}:" not in line}
        if len(dry) != 1:
            hint = f"Leave the {amount.title()} of just that {part} empty"
            hint += f", or use an `{options.pool}` column."
            raise BadCell(f"It is not clear which {part} this {options.pool_label} is for.", hint)
        used = [column for name in (OWNER, "name", amount) for column in row.columns_for(name)]
        for column, cell in row.cells():
            if column.meaning and column not in used and not is_nothing(cell):
                row.tell(
                    column, "remark", f"A row for {a(options.pool_label)} has no use for this."
                )
        return writer.item(dry.pop(), None, given.get(amount, ["?"]))
