"""Saves changes to a project's own files, all or none, and takes them back again.

The caller holds the project's lock, so that no other gkdsl writes between a check and its write.
"""

import os
from collections import deque
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gkdsl.editing import merge
from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.workspace import files, output

Contents = Mapping[Path, bytes | None]  # None for no file
_STEPS = 200


class StaleFileError(DiagnosticError):
    """What was to be changed is no longer as its author saw it."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__("unwritable", message, hint=hint)


class _Unsafe(merge.Conflict):
    """The texts would merge, but a later change rests on this one."""


class UndoStep(NamedTuple):
    label: str
    before: Contents
    after: Contents
    places: tuple[str, str]  # where its author was before it, and after
    topic: Hashable = None  # steps in a row on one topic, such as keystrokes, are one step
    # Asked before it is undone or redone, of the files as they would then be.
    is_safe: Callable[[Contents], bool] | None = None


class History:
    def __init__(self) -> None:
        self.done: deque[UndoStep] = deque(maxlen=_STEPS)
        self.undone: list[UndoStep] = []
        self.written: dict[Path, bytes | None] = {}  # by their real paths

    def __copy__(self) -> "History":
        made = History()
        made.done, made.undone = self.done.copy(), self.undone.copy()
        return made

    def save(self, step: UndoStep, folder: Path) -> None:
        self._write(step.before, step.after, folder)
        last = self.done[-1] if self.done and not self.undone else None
        if last and step.topic and last.topic == step.topic:
            with suppress(merge.Conflict):
                step = _joined(last, step)
                self.done.pop()
        if step.before != step.after:
            self.done.append(step)
        self.undone.clear()

    def undo(self, folder: Path) -> UndoStep:
        step = self.done[-1]
        try:
            after, before = self._replay(step, step.after, step.before, folder)
        except merge.Conflict as conflict:
            self.done.pop()
            hint = "Undo again to take back the change before it." if self.done else ""
            raise StaleFileError(_cannot("undone", step, conflict), hint) from None
        self.undone.append(self.done.pop()._replace(before=before, after=after))
        return step

    def redo(self, folder: Path) -> UndoStep:
        step = self.undone[-1]
        try:
            before, after = self._replay(step, step.before, step.after, folder)
        except merge.Conflict as conflict:
            self.undone.pop()
            hint = "Redo again to make the change after it." if self.undone else ""
            raise StaleFileError(_cannot("redone", step, conflict), hint) from None
        self.done.append(self.undone.pop()._replace(before=before, after=after))
        return step

    def _replay(
        self, step: UndoStep, old: Contents, new: Contents, folder: Path
    ) -> tuple[Contents, Contents]:
        """Makes that change to the files as they are now. Gives them as they were, and are."""
        current = {path: on_disk(path) for path in new}
        merged = {path: merge.merge(path, old[path], current[path], new[path]) for path in new}
        if step.is_safe and not step.is_safe(merged):
            raise _Unsafe(next(iter(merged)))
        self._write(current, merged, folder)
        return current, merged

    def _write(self, before: Contents, after: Contents, folder: Path) -> None:
        home = files.real(folder)
        for path, content in after.items():
            if not files.real(path).is_relative_to(home):
                message = f"{path} is outside the project's folder, or is a link that leads out."
                raise DiagnosticError("unwritable", message, hint="Change it in its own project.")
            if on_disk(path) != before[path]:
                raise StaleFileError(
                    f"{path.name} has been changed elsewhere since, so it is left as it is."
                )
            if before[path] is not None:
                output.check_writable(path)
            files.within_limit(path, content or b"", limits.FILE_BYTES)
        real = {files.real(path): content for path, content in after.items()}
        output.write({str(p.relative_to(home)): c for p, c in real.items() if c is not None}, home)
        for path in (path for path, content in real.items() if content is None):
            output.delete(path)
        self.written |= real


def _joined(first: UndoStep, second: UndoStep) -> UndoStep:
    """One step for both, without anything that an editor did between them."""
    before = dict(second.before)
    for path, old in first.before.items():
        between = second.before.get(path, first.after[path])
        before[path] = merge.merge(path, first.after[path], between, old)
    after = {**first.after, **second.after}
    return second._replace(before=before, after=after, is_safe=first.is_safe and second.is_safe)


def _cannot(verb: str, step: UndoStep, conflict: merge.Conflict) -> str:
    if isinstance(conflict, _Unsafe):
        reason = "after a change made elsewhere, that would alter a campaign's past"
    else:
        reason = f"the same part of {conflict.path.name} has been changed elsewhere"
    label = step.label[:1].upper() + step.label[1:]
    return f"{label} cannot be {verb}, since {reason}. Nothing has been changed."


def on_disk(path: Path) -> bytes | None:
    return files.read(path) if os.path.lexists(path) else None
