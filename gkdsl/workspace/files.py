"""Finding and reading the user's files."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from gkdsl.model import limits
from gkdsl.model.diagnostic import Problems, Refusal, did_you_mean


def reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def real(path: Path) -> Path:
    """Like `resolve`, which raises on a symlink loop in some versions of Python."""
    return Path(os.path.realpath(path))


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises on a name that is too long)


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (the same)


def read(path: Path, most: int = limits.FILE_BYTES) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise Refusal("unreadable", "This is not an ordinary file.", str(path))
        with path.open("rb") as file:
            content = file.read(most + 1)
    except FileNotFoundError:
        raise missing(path) from None
    except OSError as error:
        raise Refusal("unreadable", f"This cannot be read: {reason(error)}.", str(path)) from None
    if len(content) > most:
        message = f"This file is larger than the limit of {most // 1024**2} MB."
        raise Refusal("limit", message, str(path), "Split it into smaller files.")
    return content


def missing(path: Path) -> Refusal:
    try:
        beside = [str(other) for other in path.parent.iterdir()]
    except OSError:
        beside = []
    hint = did_you_mean(str(path), beside)
    return Refusal("no-such-file", "There is no such file or folder.", str(path), hint)


def is_table(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml") and path.parent.name.lower() == "rules"


def find(paths: Sequence[Path], problems: Problems) -> list[Path]:
    """The sources and tables at or under the paths: each once, however often it is linked."""
    seen: set[Path] = set()
    found = []
    for path in paths:
        for file in _walk(path, seen, problems) if is_folder(path) else [path]:
            if real(file) not in seen:
                seen.add(real(file))
                found.append(file)
    return sorted(found)


def _walk(top: Path, seen: set[Path], problems: Problems) -> Iterator[Path]:
    waiting = [top]
    while waiting:
        folder = waiting.pop()
        if real(folder) in seen:
            continue
        seen.add(real(folder))
        try:
            # Hidden files are editors' locks and other systems' droppings.
            inside = sorted(p for p in folder.iterdir() if not p.name.startswith((".", "~$")))
        except OSError as error:
            problems.error("unreadable", f"This cannot be read: {reason(error)}.", str(folder))
            continue
        for path in inside:
            if is_folder(path):
                waiting.append(path)
            elif path.suffix.lower() == ".gk" or is_table(path):
                yield path
            elif path.name.lower().endswith((".gk.txt", ".gk.rtf")):
                hint = "Save it as plain text, with a name that ends in `.gk`."
                problems.warn("skipped-file", "This file is not read.", str(path), hint)
