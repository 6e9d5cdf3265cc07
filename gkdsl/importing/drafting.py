"""Rows that are records, to drafts of them."""

import re
from collections.abc import Callable
from functools import cache, partial

from gkdsl.importing.cells import lists
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.drafts import Draft
from gkdsl.importing.layout import headers
from gkdsl.importing.rows import Row
from gkdsl.model.diagnostic import Reporter
from gkdsl.model.shape import Key, Kind, ReferenceShape
from gkdsl.model.wording import quoted
from gkdsl.schema.spreadsheet import AS_DERIVED, DERIVED
from gkdsl.syntax.spelling import is_id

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
            self._words.takes[key] = [*dict.fromkeys(implied + lists.words(row.text(takes.field)))]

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
