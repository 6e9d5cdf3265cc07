"""The file that an import writes: tried on the compiler until it says what the rows do."""

from collections import Counter
from collections.abc import Container, Iterator
from pathlib import Path

from gkdsl import games
from gkdsl.importing import composing
from gkdsl.importing.composing import Composition, Origin
from gkdsl.importing.drafts import Draft
from gkdsl.importing.previous import HEADING
from gkdsl.model.diagnostic import Diagnostic, Findings, Reporter
from gkdsl.model.log_edit import UNIT_MOVED
from gkdsl.model.shape import ListShape
from gkdsl.model.span import Span
from gkdsl.model.unit import Unit
from gkdsl.schema.spreadsheet import AS_DERIVED, DERIVED
from gkdsl.syntax import writer
from gkdsl.workspace.workspace import Workspace

Found = tuple[Diagnostic, Span, list[Span]]


class NewSource:
    def __init__(
        self, game: str, workspace: Workspace, path: Path, elsewhere: Container[str] | None
    ) -> None:
        """`path` is an empty buffer in the workspace.

        Pictures, and the ids in `elsewhere`, can come later. If that is None, nothing can.
        """
        self._workspace, self._path, self._elsewhere = workspace, path, elsewhere
        self._catalog = workspace.catalog(game)
        self._kind = self._catalog.kind
        self.game_line = "" if game == games.GAMES[0] else f"game {game}\n"
        self._kept, self._length = "", 0

    def keep(self, text: str) -> None:
        """The user's own records, which stay in the file after the import's."""
        self._kept = text
        self._lay(self.game_line)

    def accepts(self, kind: str, name: str, figures: str) -> bool:
        """Whether these figures are legal in a record that has nothing else."""
        draft = Draft(kind, "trial_of_figures", None, fields={name: [figures]})
        composing.complete(draft, self._kind(kind), Findings())
        self._lay(self.game_line + writer.declaration(kind, draft.id, None, None, draft.fields))
        found = [diagnostic for diagnostic, *_ in self._diagnostics()]
        self._lay(self.game_line)
        return not any(diagnostic.severity == "error" for diagnostic in found)

    def write(
        self, drafts: list[Draft], asides: list[str], keeps_going: bool, problems: Reporter
    ) -> Composition:
        """If it `keeps_going`, what the compiler refuses is taken out of `drafts`."""
        known = {draft for draft in drafts if draft.derived and draft.key in self._catalog.names}
        tries: Counter[tuple[Draft, str]] = Counter()
        while True:
            heading = HEADING + composing.as_comments(asides) + self.game_line
            composition = Composition(heading, drafts, self._kind)
            self._lay(composition.text)
            if sum(self._settle_derived(draft, draft in known, problems) for draft in drafts):
                continue
            found = list(self._diagnostics())
            errors = [one for one in found if one[0].severity == "error" and keeps_going]
            problems.extend(composition.in_the_sheet(*one) for one in errors or found)
            if not errors:
                return composition
            origins = dict.fromkeys(composition.origin(at) for _, at, _ in errors)
            tries.update({origin[:2] for origin in origins})
            lost = {o.draft: None for o in origins if not self._spare(o, tries[o[:2]])}
            asides += map(Draft.as_comment, lost)
            drafts[:] = (draft for draft in drafts if draft not in lost)

    def _spare(self, origin: Origin, tries: int) -> bool:
        """Makes a refused value `?`, or else leaves it out. False if its record cannot stay."""
        draft, name, entry = origin
        if name not in draft.fields:
            return False
        kind, values = self._kind(draft.kind), list(draft.fields[name])
        draft.comments += draft.cells_of(name, entry)
        shape = kind.fields[name]
        if values[entry] != "?" and (shape.may_be_unknown or isinstance(shape, ListShape)):
            draft.fields[name] = [*values[:entry], "?", *values[entry + 1 :]]
        elif tries > 2 * len(values) + 2:
            return False
        elif values[1:]:
            draft.fields[name] = ["?"]
        else:
            del draft.fields[name]
            composing.complete(draft, kind, Findings())
        return True

    def _settle_derived(self, draft: Draft, was_known: bool, problems: Reporter) -> bool:
        """A figure that an export worked out is written only if it was typed over since."""
        if not draft.derived or not draft.row or draft.key not in self._catalog.names:
            return False
        unit, before = self._catalog.unit(draft.key, Unit), len(draft.fields)
        for name, cell in draft.derived.items():
            if name in draft.fields:
                continue
            if name in unit.record and not cell:
                draft.fields[name] = ["none"]  # or it would take its parent's
            elif not cell or cell == [str(now := getattr(unit, name))]:
                continue
            elif was_known or draft.row.text(AS_DERIVED):
                draft.fields[name] = cell
            else:
                draft.derived[name] = None
                message = (
                    f"`{name}` follows from the other cells, so it is {now} and not {cell[0]}."
                )
                hint = f"To keep {cell[0]}, delete `{name}` from this row's `{DERIVED}` cell."
                problems.warn("assumed-reading", message, draft.place(name), hint)
        return len(draft.fields) > before

    def _lay(self, text: str) -> None:
        # The old text goes first, so that two large ones are never held at once.
        self._workspace.edit(self._path, self.game_line)
        self._workspace.edit(self._path, text + self._kept)
        self._length = len(text)

    def _diagnostics(self) -> Iterator[Found]:
        """The compiler's messages about the new file, each with its place there and its others."""
        found, file = Findings(), self._workspace.source(self._path)
        assert file and file.tree
        self._workspace.check(found)
        for diagnostic in found.all:
            places = [diagnostic.at, *(at for at, _ in diagnostic.also)]
            spans = [at for at in places if isinstance(at, Span)]
            in_file = (at for at in spans if at.source is file.tree.source)
            ours = next((at for at in in_file if at.start < self._length), None)
            # The logs have yet to follow their units.
            if not ours or diagnostic.code == UNIT_MOVED:
                continue
            if self._elsewhere is not None:
                if diagnostic.code == "unknown-id" and ours.text in self._elsewhere:
                    continue
                if diagnostic.code == "bad-image":
                    diagnostic = diagnostic._replace(severity="warning")
            yield diagnostic, ours, [at for at in spans if at is not ours]
