"""Saves an edit to a project's own files, all or none, and undoes and redoes it.

The caller holds the project's lock, so that no other gkdsl writes between a check and its write.
"""

from collections import deque
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gkdsl.editing import event_logs
from gkdsl.editing.merge import MergeConflictError, merge_file
from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.events import ListChange
from gkdsl.model.record import Record
from gkdsl.syntax.decoding import encode_like
from gkdsl.workspace import files, safe_writes
from gkdsl.workspace.sources import digest
from gkdsl.workspace.workspace import Workspace

_Contents = Mapping[Path, bytes | None]  # None means that there is no such file
_MAX_STEPS = 200


class PlannedEdit(NamedTuple):
    """One change that a user has asked for."""

    label: str  # such as "deleting Tiger"
    contents: Mapping[Path, str | bytes | None]  # None deletes a file. Text keeps its encoding.
    places: tuple[str, str]  # the pages to show after undoing it, and after redoing it
    topic: Hashable = None  # consecutive edits on one topic, such as keystrokes, are undone as one
    list_change: ListChange | None = None  # how it moved a list's entries
    being_typed: Path | Record | None = None  # text that updating the logs must not change


class UndoStep(NamedTuple):
    label: str
    before: _Contents
    after: _Contents
    places: tuple[str, str]
    topic: Hashable = None
    # Checks the files as they would be after undoing or redoing the step.
    is_safe: Callable[[_Contents], bool] | None = None


class StaleFileError(DiagnosticError):
    """The text to be changed is no longer what its user saw."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__("unwritable", message, hint=hint)


class History:
    def __init__(self) -> None:
        self.done: deque[UndoStep] = deque(maxlen=_MAX_STEPS)
        self.undone: deque[UndoStep] = deque()
        self.written: dict[Path, bytes | None] = {}  # what it last wrote, by real path

    def __copy__(self) -> "History":
        copy = History()
        copy.done, copy.undone = self.done.copy(), self.undone.copy()
        return copy

    def save_edit(self, workspace: Workspace, edit: PlannedEdit) -> bool:
        """Writes the edit, with any updates to campaign logs. Returns whether a file changed."""
        texts = {path: new for path, new in edit.contents.items() if isinstance(new, str)}
        sources = {path: new for path, new in texts.items() if path.suffix.lower() == ".gk"}
        others = {path: new for path, new in edit.contents.items() if path not in sources}
        logged = event_logs.with_log_updates(workspace, sources, edit.list_change, edit.being_typed)
        contents = {**logged, **others}
        before = {path: files.read_if_present(path) for path in contents}
        for path, old in before.items():
            if (known := workspace.source(path)) and known.digest != digest(old or b""):
                raise StaleFileError(f"{path.name} has just been changed elsewhere.")
        after = {
            path: encode_like(before[path] or b"", new) if isinstance(new, str) else new
            for path, new in contents.items()
        }
        if after == before:
            return False
        # An edit that leaves the campaigns' past alone must also do so when it is undone.
        keeps_the_past = partial(event_logs.keeps_results, workspace)
        is_safe = keeps_the_past if keeps_the_past(after) else None
        step = UndoStep(edit.label, before, after, edit.places, edit.topic, is_safe)
        self._push(step, workspace.project.settings.folder)
        return True

    def _push(self, step: UndoStep, folder: Path) -> None:
        self._write(step.before, step.after, folder)
        last = self.done[-1] if self.done and not self.undone else None
        if last and step.topic and last.topic == step.topic:
            with suppress(MergeConflictError):
                step = _combine(last, step)
                self.done.pop()
        if step.before != step.after:
            self.done.append(step)
        self.undone.clear()

    def undo(self, folder: Path) -> UndoStep:
        return self._reverse(self.done, self.undone, folder)

    def redo(self, folder: Path) -> UndoStep:
        return self._reverse(self.undone, self.done, folder)

    def _reverse(self, stack: deque[UndoStep], other: deque[UndoStep], folder: Path) -> UndoStep:
        """Reverses the last step of a stack, and puts that reversal on the other stack.

        Changes made elsewhere since then are kept. A step that conflicts with them is dropped.
        """
        step = stack[-1]
        current = {path: files.read_if_present(path) for path in step.before}
        merged = {}
        try:
            for path, content in current.items():
                merged[path] = merge_file(path, step.after[path], content, step.before[path])
        except MergeConflictError:
            reason = f"the same part of {path.name} has been changed elsewhere"
        else:
            if not step.is_safe or step.is_safe(merged):
                self._write(current, merged, folder)
                other.append(stack.pop()._replace(before=current, after=merged))
                return step
            reason = "after a change made elsewhere, that would alter a campaign's past"
        stack.pop()
        label = step.label[:1].upper() + step.label[1:]
        if stack is self.done:
            verb, hint = "undone", "Undo again to take back the change before it."
        else:
            verb, hint = "redone", "Redo again to make the change after it."
        message = f"{label} cannot be {verb}, since {reason}. Nothing has been changed."
        raise StaleFileError(message, hint if stack else "")

    def _write(self, before: _Contents, after: _Contents, folder: Path) -> None:
        root = files.real_path(folder)
        for path, content in after.items():
            if not files.real_path(path).is_relative_to(root):
                message = f"{path} is outside the project's folder, or is a link that leads out."
                raise DiagnosticError("unwritable", message, hint="Change it in its own project.")
            if files.read_if_present(path) != before[path]:
                raise StaleFileError(f"{path.name} has been changed elsewhere, so it is not saved.")
            if before[path] is not None:
                safe_writes.check_writable(path)
            files.within_limit(path, content or b"", limits.FILE_BYTES)
        real = {files.real_path(path): content for path, content in after.items()}
        kept = {str(p.relative_to(root)): new for p, new in real.items() if new is not None}
        safe_writes.write(kept, root)
        for path in (path for path, content in real.items() if content is None):
            safe_writes.delete(path)
        self.written |= real


def _combine(first: UndoStep, second: UndoStep) -> UndoStep:
    """One step for both, which leaves out any change made elsewhere between them."""
    before = dict(second.before)
    for path, old in first.before.items():
        between = second.before.get(path, first.after[path])
        before[path] = merge_file(path, first.after[path], between, old)
    after = {**first.after, **second.after}
    return second._replace(before=before, after=after, is_safe=first.is_safe and second.is_safe)
