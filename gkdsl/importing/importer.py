"""The import from end to end: sheets, their rows, drafts, and the checked source."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from gkdsl import games
from gkdsl.importing import composing, delimited, headers
from gkdsl.importing.composing import Composition
from gkdsl.importing.drafting import Drafter
from gkdsl.importing.drafts import Draft, Row
from gkdsl.importing.headers import Meanings
from gkdsl.importing.mounted import Mounter, Mounting
from gkdsl.importing.sheet_kinds import kind_and_rows
from gkdsl.importing.vocabulary import Vocabulary
from gkdsl.importing.worksheet import Worksheet
from gkdsl.model import limits
from gkdsl.model.diagnostic import Diagnostic, Findings, Refusal, Reporter
from gkdsl.model.shape import Kind
from gkdsl.model.span import Span
from gkdsl.model.unit import Unit
from gkdsl.syntax import writer
from gkdsl.workspace.workspace import Workspace

HEADING = "# Imported from a spreadsheet by gkdsl.\n"


def exported_from(sheet: Path) -> str | None:
    """The game that gkdsl's own export is named for."""
    return next((name for name in (sheet.stem, sheet.parent.name) if name in games.GAMES), None)


class Importer:
    def __init__(self, game: str, workspace: Workspace, out: Path, problems: Reporter) -> None:
        """`out` is the new source, as yet an empty buffer in the workspace."""
        self._workspace, self._out, self._problems = workspace, out, problems
        self._catalog = workspace.catalog(game)
        self._words, self._kind = Vocabulary(self._catalog), self._catalog.kind
        self._game_line = "" if game == games.GAMES[0] else f"game {game}\n"
        self._is_legal = cache(self._try_figures)

    def source(
        self, given: Iterable[tuple[Path, bytes]], encoding: str | None, kind: str | None
    ) -> tuple[str, Counter[str]]:
        """The text, and how many records of each kind it has."""
        drafts = self._drafts([s for file in given for s in self._read(*file, encoding)], kind)
        text = self._compose(drafts)
        if len(text.encode()) > limits.FILE_BYTES:
            message = (
                f"This is larger than the {limits.FILE_BYTES // 1024**2} MB that a source can be."
            )
            self._problems.warn("limit", message, str(self._out), "Split it before you build.")
        return text, Counter(draft.kind for draft in drafts)

    def _read(self, path: Path, content: bytes, encoding: str | None) -> list[Worksheet]:
        if content.startswith(b"PK\x03\x04"):
            from gkdsl.importing import workbooks

            return workbooks.read(str(path), content)
        if content.startswith(b"\xd0\xcf\x11\xe0"):
            message = "This is an old XLS workbook, or one that has a password."
            raise Refusal("bad-sheet", message, str(path), "Save it as a plain XLSX, ODS or CSV.")
        known: Meanings = {}
        for name in self._catalog.game.kinds:
            known |= headers.of_kind(self._kind(name), self._kind)
        count = partial(headers.recognised, known=known)
        return [delimited.read(str(path), path.stem, content, encoding, count, self._problems)]

    def _drafts(self, sheets: Sequence[Worksheet], kind: str | None) -> list[Draft]:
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
        drafter = Drafter(self._words, self._is_legal, self._problems)
        drafts = drafter.drafts(own)
        for mounting, lines in mounted.items():
            mounter = Mounter(mounting, drafts, self._words, self._is_legal)
            mounter.add(lines)
            drafts = [*mounter.parts.values(), *drafts]
        return [*drafter.stand_ins(), *drafts]

    def _compose(self, drafts: list[Draft]) -> str:
        for draft in drafts:
            composing.complete(draft, self._kind(draft.kind), self._problems)
        composing.without_repeats(drafts, self._kind)
        heading = HEADING + self._game_line
        composition = Composition(heading, drafts, self._kind)
        self._lay(composition.text)
        if self._restore_changed(drafts):
            composition = Composition(heading, drafts, self._kind)
            self._lay(composition.text)
        self._problems.extend(composition.in_the_sheet(*found) for found in self._diagnostics())
        return composition.text

    def _lay(self, text: str) -> None:
        # The old text goes first, so that two large ones are never held at once.
        self._workspace.edit(self._out, self._game_line)
        self._workspace.edit(self._out, text)

    def _restore_changed(self, drafts: list[Draft]) -> bool:
        changed = False
        for draft in (d for d in drafts if d.derived and (d.kind, d.id) in self._catalog.names):
            unit = self._catalog.unit((draft.kind, draft.id), Unit)
            for name, values in draft.derived.items():
                if values != [str(getattr(unit, name))]:
                    draft.fields[name], changed = values, True
        return changed

    def _diagnostics(self) -> Iterator[tuple[Diagnostic, Span, list[Span]]]:
        """The compiler's messages about the new file, each with its place there and its others."""
        found, file = Findings(), self._workspace.source(self._out)
        assert file and file.tree
        self._workspace.check(found)
        for diagnostic in found.all:
            places = [diagnostic.at, *(at for at, _ in diagnostic.also)]
            spans = [at for at in places if isinstance(at, Span)]
            ours = next((at for at in spans if at.source is file.tree.source), None)
            # Pictures and these records can be brought in afterwards.
            can_wait = (
                ours and diagnostic.code == "unknown-id" and ours.text in self._words.elsewhere
            )
            if ours and not can_wait and diagnostic.code != "bad-image":
                yield diagnostic, ours, [at for at in spans if at is not ours]

    def _try_figures(self, kind: str, name: str, figures: str) -> bool:
        """Whether the compiler accepts these figures in a record that has nothing else."""
        draft = Draft(kind, "trial_of_figures", None, fields={name: [figures]})
        composing.complete(draft, self._kind(kind), Findings())
        self._lay(self._game_line + writer.declaration(kind, draft.id, None, None, draft.fields))
        found = [diagnostic for diagnostic, *_ in self._diagnostics()]
        self._lay(self._game_line)
        return not any(diagnostic.severity == "error" for diagnostic in found)
