"""Names for temporary files, by which a later run can clear up after one that was killed."""

import os
import re
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

PATTERN = ".gkdsl-*.tmp"
SUFFIX = ".tmp"
_NAME = re.compile(r"\.gkdsl-(?:([0-9]{1,9})-\w+|[0-9a-f]+)\.tmp")
_LONGEST_BUILD = 3600  # seconds


def prefix() -> str:
    return f".gkdsl-{os.getpid()}-"


def beside(path: Path) -> Path:
    return path.with_name(prefix() + os.urandom(8).hex() + SUFFIX)


def clear_up(paths: Iterable[Path]) -> None:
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
