"""Rows that are records, to drafts of them."""

from collections.abc import Callable
from functools import partial

from gkdsl.importing import headers, items
from gkdsl.importing.drafts import Draft, Row
from gkdsl.importing.vocabulary import Vocabulary
from gkdsl.importing.worksheet import BadCell
from gkdsl.model.diagnostic import Reporter
from gkdsl.model.shape import Key, Kind, ReferenceShape
from gkdsl.model.wording import quoted
from gkdsl.schema.spreadsheet import DERIVED
from gkdsl.syntax.spelling import is_id

# Whether the compiler accepts some figures for a field of a kind.
IsLegal = Callable[[str, str, str], bool]


class Drafter:
    def __init__(self, words: Vocabulary, is_legal: IsLegal, problems: Reporter) -> None:
        self._words, self._is_legal, self._problems = words, is_legal, problems
        self._catalog, self._names = words.catalog, words.catalog.names

    def drafts(self, rows: list[tuple[Kind, Row]]) -> list[Draft]:
        """Ids come first, since any row may refer to any other."""
        given = {(kind.name, row.text("id").lower()) for kind, row in rows}
        found = []
        for kind, row in rows:
            with row.reporting("id"):
                found.append((self._identify(kind, row, given), kind, row))
        for draft, kind, row in found:
            self._note_what_it_takes((kind.name, draft.id), row)
        for draft, kind, row in found:
            self._fill(draft, kind, row)
        inner = [self._in_the_same_row(draft, kind, row) for draft, kind, row in found]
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

    def _identify(self, kind: Kind, row: Row, given: set[Key]) -> Draft:
        id_, name = row.text("id").lower(), row.text("name")
        if not id_ and not name:
            raise BadCell("This row has no name and no id.")
        if id_ and not is_id(id_):
            message = f"{quoted(id_)} cannot be an id, so one is made from it."
            self._problems.warn("bad-id", message, row.place("id"))
            id_ = self._words.new_id(kind.name, id_, given.__contains__)
        elif not id_:
            is_own = self._catalog.is_own
            id_ = self._words.new_id(kind.name, name, lambda key: key in given or is_own(key))
            if below := self._names.find((kind.name, id_)):
                whose = "the library's" if below.layer.is_library else "a pack's"
                message = f"In your project, this replaces {whose} {kind.name} `{id_}`."
                self._problems.note("replaces-library", message, row.place("name"))
        self._words.imported[kind.name, id_] = name or id_
        return Draft(kind.name, id_, name or None, row, comments=row.comments())

    def _note_what_it_takes(self, key: Key, row: Row) -> None:
        if takes := self._catalog.takes(key[0]):
            implied = [name for field, name in takes.implied.items() if row.text(field)]
            self._words.takes[key] = [*dict.fromkeys(implied + items.words(row.text(takes.field)))]

    def _fill(self, draft: Draft, kind: Kind, row: Row) -> None:
        is_legal = partial(self._is_legal, kind.name)
        parent, _ = row.fields({"extends": headers.parent_shape(kind)}, self._words, is_legal)
        draft.parent = next((id_ for id_ in parent.get("extends", ()) if id_ != "none"), None)
        draft.fields, draft.columns = row.fields(kind.fields, self._words, is_legal)
        if row.has_failed:
            # A cell that has had its message is not empty as well.
            draft.fields = {name: ["?"] for name in draft.columns} | draft.fields
        for name in row.text(DERIVED).replace(",", " ").split():
            if name in draft.fields and kind.fields[name].derived:
                draft.derived[name] = draft.fields.pop(name)

    def _in_the_same_row(self, draft: Draft, kind: Kind, row: Row) -> Draft | None:
        field, shapes = headers.same_row(kind, self._catalog.kind)
        if not isinstance(reference := kind.fields.get(field), ReferenceShape):
            return None
        [of] = reference.kinds
        figures, columns = row.fields(shapes, self._words, partial(self._is_legal, of))
        if not figures:
            return None
        if field in draft.fields:
            message = f"This row names its {field}, and gives figures for one too."
            self._problems.error("bad-cell", message, row.place(field), "Keep one or the other.")
        id_ = self._words.new_id(of, f"{draft.id} {of}", self._names.__contains__)
        draft.fields[field] = [id_]
        return Draft(of, id_, draft.name, row, fields=figures, columns=columns)
