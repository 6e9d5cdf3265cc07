"""Writes files safely: all of them or none, and one process at a time."""

import errno
import os
import re
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from hashlib import sha256
from pathlib import Path

from gkdsl.model.diagnostic import DiagnosticError, Reporter
from gkdsl.model.hints import Action
from gkdsl.model.wording import composed
from gkdsl.syntax.decoding import encode_like
from gkdsl.workspace.files import os_error_reason, read, real_path

TEMPORARY_PATTERN = ".gkdsl-*.tmp"
TEMPORARY_SUFFIX = ".tmp"
_TEMPORARY_NAME = re.compile(r"\.gkdsl-(?P<process>[0-9]{1,9})-\w+\.tmp")
_LONGEST_BUILD = 3600  # seconds
# Windows takes these for devices, whatever follows a dot.
_RESERVED = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE)
# In seconds. On Windows, a virus scanner or an indexer briefly holds a file that has just changed.
_RETRY_DELAYS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.6)
_LOCK_TIMEOUT = 20  # seconds


def write(contents: Mapping[str, bytes], out: Path, keep: Iterable[Path] = ()) -> list[Path]:
    """Writes all the files into the folder `out`, or none. It never replaces those in `keep`."""
    targets = {out / name: content for name, content in contents.items()}
    _check_targets(targets, out, keep)
    return _write_all(targets)


def rewrite(source: Path, content: bytes) -> None:
    """Replaces one of the user's own files, following any link to it."""
    target = real_path(source)
    check_writable(source)
    delete_abandoned(target.parent.glob(TEMPORARY_PATTERN))
    write({target.name: content}, target.parent)


def rewrite_all(texts: Mapping[Path, str]) -> None:
    """Replaces all these files, or none. Each keeps its encoding."""
    contents = {}
    for source, text in texts.items():
        if exists := source.exists():
            check_writable(source)
        contents[real_path(source)] = encode_like(read(source) if exists else b"", text)
    _write_all(contents)


def check_writable(source: Path) -> None:
    """Raises if a file is read-only, since renaming a new one over it would still succeed."""
    if not os.access(source, os.W_OK):
        raise DiagnosticError("unwritable", f"{source} cannot be written: it is read-only.")


def delete(path: Path) -> None:
    with _reporting(path):
        _retrying(partial(path.unlink, missing_ok=True))


def warn_of_reserved_names(names: Iterable[str], out: Path, problems: Reporter) -> None:
    """Warns of names that Windows forbids. It does so on any system, since files are shared."""
    for name in names:
        for found in filter(None, map(_RESERVED.fullmatch, name.split("/"))):
            message = f"Windows reserves the name `{found[1]}`, so it may not open or copy this."
            hint = "The file is named after a record's id, so give that record another id."
            problems.warn("reserved-name", message, str(out / name), hint)


def _check_targets(targets: Iterable[Path], out: Path, keep: Iterable[Path]) -> None:
    sources = set(map(_identity, keep))
    for target in targets:
        if not real_path(target.parent).is_relative_to(real_path(out)):
            message = f"{target.parent} is a link that leads out of {out}, so nothing is written."
            raise DiagnosticError("unwritable", message)
        if _identity(target) in sources:
            message = f"{target} is one of the project's own files, so nothing is written."
            raise DiagnosticError("unwritable", message, hint=Action("choose_output_folder"))


def _identity(path: Path) -> object:
    """Identifies a file. Its name is not enough: on macOS, `Tank.png` is also `tank.png`."""
    name = composed(str(place := real_path(path))).casefold()
    try:
        return name, place.stat().st_ino
    except OSError:
        return place


def _write_all(targets: Mapping[Path, bytes]) -> list[Path]:
    """Writes every file under a temporary name, and then renames them all."""
    new = {target: _temporary_path(target) for target in targets}
    # Nothing can fail after the last one, so that needs no backup.
    old = {t: _temporary_path(t) for t in list(targets)[:-1] if os.path.lexists(t)}
    try:
        for target, content in targets.items():
            with _reporting(target):
                _stage(target, content, new[target], old.get(target))
        with _uninterrupted():
            _move_in(new, old)
    finally:
        for temporary in (*new.values(), *old.values()):
            with suppress(OSError):
                _retrying(temporary.unlink)
    return list(targets)


def _stage(target: Path, content: bytes, new: Path, old: Path | None) -> None:
    """Writes the content to `new`, and a backup of the target to `old`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, "a folder has that name")
    with new.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if target.is_file() and not target.is_symlink():
        shutil.copymode(target, new)
    if old:
        _retrying(partial(shutil.copy2, target, old, follow_symlinks=False))


def _move_in(new: Mapping[Path, Path], old: Mapping[Path, Path]) -> None:
    """Renames each new file to its target. If one fails, the backups are restored."""
    done: list[Path] = []
    try:
        for target, temporary in new.items():
            with _reporting(target):
                _retrying(partial(temporary.replace, target))
            done.append(target)
    except DiagnosticError:
        for target in done:
            with suppress(OSError):
                _retrying(partial(old[target].replace, target) if target in old else target.unlink)
        raise


def _retrying(step: Callable[[], object]) -> None:
    for delay in _RETRY_DELAYS:
        try:
            step()
            return
        except PermissionError:
            time.sleep(delay)
    step()


@contextmanager
def _reporting(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        is_in_use = error.errno in (errno.EACCES, errno.EPERM, errno.EBUSY) and target.is_file()
        hint = "If it is open in a viewer or another program, close that and try again."
        message = f"{target} cannot be written: {os_error_reason(error)}."
        raise DiagnosticError("unwritable", message, hint=hint if is_in_use else "") from None


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ignores Ctrl-C, since stopping halfway would leave a mix of old and new files."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def temporary_prefix() -> str:
    return f".gkdsl-{os.getpid()}-"


def _temporary_path(path: Path) -> Path:
    return path.with_name(temporary_prefix() + os.urandom(8).hex() + TEMPORARY_SUFFIX)


def delete_abandoned(paths: Iterable[Path]) -> None:
    """Deletes those that are our temporary files, if their process has ended."""
    for path in paths:
        with suppress(OSError):
            name = _TEMPORARY_NAME.fullmatch(path.name)
            if not name or _is_in_use(path, int(name["process"])):
                continue
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()


def _is_in_use(path: Path, process: int) -> bool:
    if os.name != "posix":  # where the signal below would end the process
        return time.time() - path.stat().st_ctime < _LONGEST_BUILD
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return False
    return True


def delete_leftovers(out: Path) -> None:
    """Deletes the temporary files that a killed build left in its output folder."""
    for depth in range(4):  # no output is more than three folders down
        with suppress(OSError):
            found, top = out.glob("*/" * depth + TEMPORARY_PATTERN), real_path(out)
            delete_abandoned(path for path in found if real_path(path.parent).is_relative_to(top))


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
    name = composed(str(real_path(folder))).casefold()
    # Projects share 256 files, so that those do not pile up. At worst, one waits for another.
    file = _locks_folder() / f"gkdsl-{sha256(os.fsencode(name)).hexdigest()[:2]}.lock"
    lock = FileLock(file, is_singleton=True)
    try:
        lock.acquire(timeout=_LOCK_TIMEOUT, poll_interval=0.005)
    except Timeout:
        message = "Another gkdsl is still changing this project, so nothing is written."
        hint = "Try again when it has finished."
        raise DiagnosticError("unwritable", message, hint=hint) from None
    except OSError as error:
        message = f"{file} cannot be written: {os_error_reason(error)}."
        raise DiagnosticError("unwritable", message) from None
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
