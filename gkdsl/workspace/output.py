"""Writes files so that a failure leaves the earlier ones whole."""

import errno
import os
import re
import shutil
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from unicodedata import normalize

from gkdsl.model.diagnostic import DiagnosticError, Reporter
from gkdsl.model.hints import Action
from gkdsl.syntax.decoding import encoded_like
from gkdsl.workspace.files import read, real, reason

PATTERN = ".gkdsl-*.tmp"
SUFFIX = ".tmp"
_NAME = re.compile(r"\.gkdsl-(?:([0-9]{1,9})-\w+|[0-9a-f]+)\.tmp")
_LONGEST_BUILD = 3600  # seconds
# Windows takes these for devices, whatever follows a dot.
_RESERVED = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE)
# In seconds. On Windows, a virus scanner or an indexer briefly holds a file that has just changed.
_RETRY_DELAYS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.6)


def temporary_prefix() -> str:
    return f".gkdsl-{os.getpid()}-"


def temporary_path(path: Path) -> Path:
    return path.with_name(temporary_prefix() + os.urandom(8).hex() + SUFFIX)


def delete_abandoned(paths: Iterable[Path]) -> None:
    """Deletes those that are ours, and whose process has gone."""
    for path in paths:
        with suppress(OSError):
            if (ours := _NAME.fullmatch(path.name)) and not (
                ours[1] and _is_in_use(path, int(ours[1]))
            ):
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def _is_in_use(path: Path, process: int) -> bool:
    if os.name != "posix":  # where the signal below would end the process
        return time.time() - path.stat().st_ctime < _LONGEST_BUILD
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return False
    return True


def write(made: Mapping[str, bytes], out: Path, keep: Iterable[Path] = ()) -> list[Path]:
    """All the files, or else none. `keep` are the sources."""
    targets = {out / name: content for name, content in made.items()}
    _check(targets, out, keep)
    return _write_all(targets)


def _write_all(targets: Mapping[Path, bytes]) -> list[Path]:
    """Writes every file beside its place, and then moves them all in."""
    new = {target: temporary_path(target) for target in targets}
    # Nothing can fail after the last one, so that needs no copy.
    old = {t: temporary_path(t) for t in list(targets)[:-1] if os.path.lexists(t)}
    try:
        for target, content in targets.items():
            with _reporting(target):
                _prepare(target, content, new[target], old.get(target))
        with _uninterrupted():
            _move_in(new, old)
    finally:
        for spare in (*new.values(), *old.values()):
            with suppress(OSError):
                _retrying(spare.unlink)
    return list(targets)


def warn_of_reserved_names(names: Iterable[str], out: Path, problems: Reporter) -> None:
    """On any system, since the files are made to be shared."""
    for name in names:
        for found in filter(None, map(_RESERVED.fullmatch, name.split("/"))):
            message = f"Windows reserves the name `{found[1]}`, so it may not open or copy this."
            hint = "A file is named by a record's id, so give that record another."
            problems.warn("reserved-name", message, str(out / name), hint)


def rewrite(source: Path, content: bytes) -> None:
    """One of the user's own files, through any link to it."""
    target = real(source)
    check_writable(source)
    delete_abandoned(target.parent.glob(PATTERN))
    write({target.name: content}, target.parent)


def rewrite_all(texts: Mapping[Path, str]) -> None:
    """Several of them, or else none. Each keeps its encoding."""
    contents = {}
    for source, text in texts.items():
        if is_there := source.exists():
            check_writable(source)
        contents[real(source)] = encoded_like(read(source) if is_there else b"", text)
    _write_all(contents)


def check_writable(source: Path) -> None:
    """Moving a new file in would succeed even if its owner has locked the old one."""
    if not os.access(source, os.W_OK):
        raise DiagnosticError("unwritable", f"{source} cannot be written: it is read-only.")


def delete(path: Path) -> None:
    with _reporting(path):
        _retrying(partial(path.unlink, missing_ok=True))


def clear_up(out: Path) -> None:
    """After a killed build. No output lies more than three folders down."""
    for depth in range(4):
        with suppress(OSError):
            left = out.glob("*/" * depth + PATTERN)
            delete_abandoned(p for p in left if real(p.parent).is_relative_to(real(out)))


def _prepare(target: Path, content: bytes, new: Path, old: Path | None) -> None:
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
    """All of them, or else none."""
    done: list[Path] = []
    try:
        for target, spare in new.items():
            with _reporting(target):
                _retrying(partial(spare.replace, target))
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
        is_held = error.errno in (errno.EACCES, errno.EPERM, errno.EBUSY) and target.is_file()
        hint = "If it is open in a viewer or another program, close that and try again."
        message = f"{target} cannot be written: {reason(error)}."
        raise DiagnosticError("unwritable", message, hint=hint if is_held else "") from None


def _check(targets: Iterable[Path], out: Path, keep: Iterable[Path]) -> None:
    sources = set(map(_identity, keep))
    for target in targets:
        if not real(target.parent).is_relative_to(real(out)):
            message = f"{target.parent} is a link that leads out of {out}, so nothing is written."
            raise DiagnosticError("unwritable", message)
        if _identity(target) in sources:
            message = f"{target} is one of the project's own files, so nothing is written."
            raise DiagnosticError("unwritable", message, hint=Action("choose_output_folder"))


def _identity(path: Path) -> object:
    """Not just its name, since macOS takes `Tank.png` and `tank.png` for one file."""
    name = normalize("NFC", str(place := real(path))).casefold()
    try:
        return name, place.stat().st_ino
    except OSError:
        return place


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Once the first file is replaced, Ctrl-C is too late: stopping would mix old and new."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
