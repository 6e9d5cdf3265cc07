"""The lock on a project's files."""

import os
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.workspace.files import real, reason

_WAIT = 20  # seconds


@contextmanager
def project_lock(folder: Path) -> Iterator[None]:
    """Lets one process at a time change a project. It can be nested.

    Hold it from before the files are read until they are written. The operating system releases it
    when the process ends. Its file is not in the project.
    """
    if sys.platform == "emscripten":  # a browser's files belong to its one process
        yield
        return
    from filelock import FileLock, Timeout

    # Windows and macOS take several spellings for one folder.
    name = unicodedata.normalize("NFC", str(real(folder))).casefold()
    # Projects share 256 files, so that those do not pile up. At worst, one waits for another.
    file = _locks_folder() / f"gkdsl-{sha256(os.fsencode(name)).hexdigest()[:2]}.lock"
    lock = FileLock(file, is_singleton=True)
    try:
        lock.acquire(timeout=_WAIT, poll_interval=0.005)
    except Timeout:
        message = "Another gkdsl is still changing this project, so nothing is written."
        hint = "Try again when it has finished."
        raise DiagnosticError("unwritable", message, hint=hint) from None
    except OSError as error:
        raise DiagnosticError("unwritable", f"{file} cannot be written: {reason(error)}.") from None
    try:
        yield
    finally:
        lock.release()


def _locks_folder() -> Path:
    with suppress(OSError, RuntimeError):
        folder = Path.home() / ".gkdsl" / "locks"
        folder.parent.mkdir(mode=0o700, exist_ok=True)
        folder.mkdir(exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    return Path(tempfile.gettempdir())
