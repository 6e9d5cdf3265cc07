"""Writes files so that a failure leaves the earlier ones whole."""

import errno
import os
import signal
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from gkdsl.model.diagnostic import Refusal
from gkdsl.workspace.files import real, reason


def write(made: Mapping[str, bytes], out: Path, keep: Iterable[Path] = ()) -> list[Path]:
    """Writes every file beside its place, and then moves them all in. `keep` are the sources."""
    targets = {out / name: content for name, content in made.items()}
    _check(targets, out, {real(path) for path in keep})
    waiting: dict[Path, Path] = {}
    target = out
    try:
        for target, content in targets.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.is_dir():
                raise IsADirectoryError(errno.EISDIR, "a folder has that name")
            spare = target.with_name(f".gkdsl-{os.urandom(8).hex()}.tmp")
            waiting[spare] = target
            with spare.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        with _uninterrupted():
            for spare, target in waiting.items():
                spare.replace(target)
    except OSError as error:
        message = f"{target} cannot be written: {reason(error)}."
        raise Refusal("unwritable", message) from None
    finally:
        for spare in waiting:
            with suppress(OSError):
                spare.unlink()
    return list(targets)


def _check(targets: Iterable[Path], out: Path, sources: set[Path]) -> None:
    for target in targets:
        if not real(target.parent).is_relative_to(real(out)):
            message = f"{target.parent} is a link that leads out of {out}, so nothing is written."
            raise Refusal("unwritable", message)
        if real(target) in sources:
            message = f"{target} is one of the project's own files, so nothing is written."
            raise Refusal("unwritable", message, hint="Choose another `--out`.")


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
