"""The import from end to end: sheets, their rows, drafts, and the checked source."""

import re
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from gkdsl import games
from gkdsl.games.interface import Game
from gkdsl.importing import composing, delimited, headers
from gkdsl.importing.composing import Composition
from gkdsl.importing.drafts import Draft, Row
from gkdsl.importing.headers import Meanings
from gkdsl.importing.mounted import Mounter, Mounting
from gkdsl.importing.sheet_kinds import kind_and_rows
from gkdsl.importing.vocabulary import Vocabulary
from gkdsl.importing.worksheet import BadCell, Worksheet
from gkdsl.model.declaration import Declaration
from gkdsl.model.diagnostic import Problems, Refusal
from gkdsl.model.record import Kind
from gkdsl.model.span import Source
from gkdsl.model.unit import Unit
from gkdsl.model.wording import quoted
from gkdsl.resolve.names import ID, RESERVED
from gkdsl.schema.spreadsheet import DERIVED
from gkdsl.syntax import writer
from gkdsl.syntax.parser import parse
from gkdsl.workspace import files
from gkdsl.workspace.catalog import Catalog


class Importer:
    def __init__(self, game: Game, beside: list[Declaration], problems: Problems) -> None:
        """`beside` are the records of the project that the new file will join."""
        self._game, self._beside, self._problems = game, beside, problems
        self._catalog = self._compile([], Problems())
        self._words = Vocabulary(self._catalog)
        self._kind = self._catalog.kind
        self._is_legal = cache(self._try_figures)

    def read(self, path: Path, encoding: str | None) -> list[Worksheet]:
        content = files.read(path)
        if content.startswith(b"PK\x03\x04"):
            from gkdsl.importing import workbooks

            return workbooks.read(str(path), content)
        if content.startswith(b"\xd0\xcf\x11\xe0"):
            message = "This is an old XLS workbook, or one that has a password."
            raise Refusal("bad-sheet", message, str(path), "Save it as a plain XLSX, ODS or CSV.")
        known: Meanings = {}
        for name in self._game.kinds:
            known |= headers.of_kind(self._kind(name), self._kind)
        count = partial(headers.recognised, known=known)
        return [delimited.read(str(path), path.stem, content, encoding, count, self._problems)]

    def source(self, sheets: Sequence[Worksheet], kind: str | None) -> tuple[str, list[Draft]]:
        own: list[tuple[Kind, Row]] = []
        mounted: dict[Mounting, list[Row]] = {}
        sheets = [s for s in sheets if any(str(cell).strip() for row in s.rows for cell in row)]
        for sheet in sheets:
            sort, found = kind_and_rows(
                sheet, kind, len(sheets) == 1, self._catalog, self._problems
            )
            if isinstance(sort, Mounting):
                mounted.setdefault(sort, []).extend(found)
            else:
                own += [(sort, row) for row in found]
        drafts = self._drafts(own)
        for mounting, lines in mounted.items():
            mounter = Mounter(mounting, drafts, self._words, self._is_legal)
            mounter.add(lines)
            drafts = [*mounter.parts.values(), *drafts]
        if not drafts and not self._problems.failed:
            raise Refusal("bad-sheet", "There are no rows to import.")
        drafts = [*self._stand_ins(), *drafts]
        return self._compose(drafts), drafts

    def _drafts(self, own: list[tuple[Kind, Row]]) -> list[Draft]:
        """Ids come first, since any row may refer to any other."""
        given = {(kind.name, row.text("id").lower()) for kind, row in own}
        found = []
        for kind, row in own:
            with row.reporting(row.place("id")):
                found.append((self._identify(kind, row, given), kind, row))
        for draft, kind, row in found:
            takes = re.findall(r"\b(?!none\b)\w+", row.text("takes").lower())
            implied = any(row.text(n) for n in ("points_per_rating", "cost_per_rating"))
            self._words.takes[kind.name, draft.id] = [*dict.fromkeys(["rating"] * implied + takes)]
        for draft, kind, row in found:
            self._fill(draft, kind, row)
        inner = [self._in_the_same_row(draft, kind, row) for draft, kind, row in found]
        return [*filter(None, inner), *(draft for draft, _, _ in found)]

    def _in_the_same_row(self, draft: Draft, kind: Kind, row: Row) -> Draft | None:
        field, schemas = headers.same_row(kind, self._kind)
        if not field:
            return None
        [of] = kind.fields[field]["x-ref"]
        figures, places = row.fields(schemas, self._words, partial(self._is_legal, of))
        if not figures:
            return None
        if field in draft.fields:
            message = f"This row names its {field}, and gives figures for one too."
            self._problems.error("bad-cell", message, row.place(field), "Keep one or the other.")
        id_ = self._words.new_id(of, f"{draft.id} {of}", self._catalog.names.__contains__)
        draft.fields[field] = [id_]
        return Draft(of, id_, draft.name, row.place(), fields=figures, places=places)

    def _identify(self, kind: Kind, row: Row, given: set[tuple[str, str]]) -> Draft:
        id_, name = row.text("id").lower(), row.text("name")
        if not id_ and not name:
            raise BadCell("This row has no name and no id.")
        if id_ and (not ID.fullmatch(id_) or RESERVED.fullmatch(id_)):
            message = f"{quoted(id_)} cannot be an id, so one is made from it."
            self._problems.warn("bad-id", message, row.place("id"))
            id_ = self._words.new_id(kind.name, id_, given.__contains__)
        elif not id_:
            project = self._catalog.names.project
            id_ = self._words.new_id(kind.name, name, lambda key: key in given or key in project)
            if (kind.name, id_) in self._catalog.names.library:
                message = f"In your project, this replaces the library's {kind.name} `{id_}`."
                self._problems.note("replaces-library", message, row.place("name"))
        self._words.imported[kind.name, id_] = name or id_
        return Draft(kind.name, id_, name or None, row.place(), comments=row.comments())

    def _fill(self, draft: Draft, kind: Kind, row: Row) -> None:
        is_legal = partial(self._is_legal, kind.name)
        before = self._problems.counts["error"]
        parent, _ = row.fields({"extends": {"x-ref": [kind.name]}}, self._words, is_legal)
        draft.parent = next((id_ for id_ in parent.get("extends", ()) if id_ != "none"), None)
        draft.fields, places = row.fields(kind.fields, self._words, is_legal)
        if self._problems.counts["error"] > before:
            # A cell that has had its message is not empty as well.
            draft.fields = {name: ["?"] for name in places} | draft.fields
        wanted = (*kind.required, *(n for n in kind.fields if n not in places), "id")
        draft.places = {name: row.place(name) for name in wanted} | places
        for name in row.text(DERIVED).replace(",", " ").split():
            if name in draft.fields and kind.fields[name].get("x-derived"):
                draft.derived[name] = draft.fields.pop(name)

    def _stand_ins(self) -> list[Draft]:
        drafts = []
        for key, name in self._words.stand_ins.items():
            kind = self._kind(key[0])
            unknown = [n for n, s in kind.fields.items() if n in kind.required or "x-priced" in s]
            fields = {field: ["?"] for field in unknown}
            if takes := self._words.takes[key]:
                fields["takes"] = takes
            drafts.append(
                Draft(*key, name, "", fields=fields, comments=["Not known to the import."])
            )
        return drafts

    def _compose(self, drafts: list[Draft]) -> str:
        for draft in drafts:
            composing.complete(draft, self._kind(draft.kind), self._problems)
        composing.without_repeats(drafts, self._kind)
        heading = "# Imported from a spreadsheet by gkdsl.\n"
        heading += "" if self._game.id == games.GAMES[0] else f"game {self._game.id}\n"
        composition = Composition(heading, drafts, self._kind)
        catalog, found = composition.check(self._compile)
        if self._restore_changed(drafts, catalog):
            composition = Composition(heading, drafts, self._kind)
            _, found = composition.check(self._compile)
        for diagnostic in found:
            self._problems.add(diagnostic)
        return composition.source.text

    def _restore_changed(self, drafts: list[Draft], catalog: Catalog) -> bool:
        changed = False
        for draft in (d for d in drafts if (d.kind, d.id) in catalog.names.project):
            for name, values in draft.derived.items():
                if values != [str(getattr(catalog.unit((draft.kind, draft.id), Unit), name))]:
                    draft.fields[name], changed = values, True
        return changed

    def _compile(self, declarations: list[Declaration], problems: Problems) -> Catalog:
        catalog = Catalog(self._game, {}, problems)
        for declaration in (*self._beside, *declarations):
            catalog.names.declare(declaration)
        if declarations:
            catalog.names.faulty |= self._words.elsewhere
        for declaration in declarations:
            catalog.unit((declaration.kind.text, declaration.id.text), Unit)
        return catalog

    def _try_figures(self, kind: str, name: str, figures: str) -> bool:
        """Whether the compiler accepts these figures in a record that has nothing else."""
        draft = Draft(kind, "trial_of_figures", None, "", fields={name: [figures]})
        composing.complete(draft, self._kind(kind), Problems())
        text = writer.declaration(kind, draft.id, None, None, draft.fields)
        found = Problems()
        catalog = Catalog(self._game, {}, found)
        catalog.names.declare(parse(Source("", text), found)[0])
        catalog.unit((kind, draft.id), Unit)
        return not found.failed
