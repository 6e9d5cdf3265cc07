"""Saves changes to a project's own files, all or none, and takes them back again."""

import os
from collections import deque
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import NamedTuple

from gkdsl.model import limits
from gkdsl.model.diagnostic import Refusal
from gkdsl.workspace import files, output

Contents = Mapping[Path, bytes | None]  # None for no file
_STEPS = 200


class Stale(Refusal):
    """What was to be changed is no longer as its author saw it."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__("unwritable", message, hint=hint)


class Step(NamedTuple):
    label: str
    before: Contents
    after: Contents
    places: tuple[str, str]  # where its author was before it, and after
    topic: Hashable = None  # steps in a row on one topic, such as keystrokes, are one step


class History:
    def __init__(self) -> None:
        self.done: deque[Step] = deque(maxlen=_STEPS)
        self.undone: list[Step] = []
        self.written: dict[Path, bytes | None] = {}  # by their real paths

    def __copy__(self) -> "History":
        made = History()
        made.done, made.undone = self.done.copy(), self.undone.copy()
        return made

    def save(self, step: Step, folder: Path) -> None:
        self._write(step.before, step.after, folder)
        last = self.done[-1] if self.done and not self.undone else None
        if last and step.topic and (last.topic, last.after) == (step.topic, step.before):
            step = step._replace(before=self.done.pop().before)
        if step.before != step.after:
            self.done.append(step)
        self.undone.clear()

    def undo(self, folder: Path) -> Step:
        self._write(self.done[-1].after, self.done[-1].before, folder)
        self.undone.append(self.done.pop())
        return self.undone[-1]

    def redo(self, folder: Path) -> Step:
        self._write(self.undone[-1].before, self.undone[-1].after, folder)
        self.done.append(self.undone.pop())
        return self.done[-1]

    def _write(self, before: Contents, after: Contents, folder: Path) -> None:
        home = files.real(folder)
        for path, content in after.items():
            if not files.real(path).is_relative_to(home):
                message = f"{path} is outside the project's folder, or is a link that leads out."
                raise Refusal("unwritable", message, hint="Change it in its own project.")
            if on_disk(path) != before[path]:
                raise Stale(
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


def on_disk(path: Path) -> bytes | None:
    return files.read(path) if os.path.lexists(path) else None
