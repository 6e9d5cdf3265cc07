"""Finds the sources and the tables under some paths."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from gkdsl.model.diagnostic import Refusal, Reporter
from gkdsl.rules import calibration
from gkdsl.workspace.files import Files, real

CALIBRATION = f"{calibration.NAME}.yaml"


def warn_of_a_calibration_above(folder: Path, files: Files, problems: Reporter) -> None:
    """With no settings to mark it, a project's folder depends on which path is named."""
    for above in real(folder).parents:
        if files.is_file(saved := above / "rules" / CALIBRATION):
            message = "This calibration is not used, since it is outside the project's folder."
            hint = (
                f"To make {above} the project's folder, put a `gkdsl.yaml` there. It can be empty."
            )
            problems.warn("skipped-file", message, str(saved), hint)
            return


def subfolders(parent: Path, wanted: Sequence[str], files: Files) -> list[Path]:
    """Those with these names, in any case, as on Windows and macOS. Each is spelt as on disk."""
    try:
        names = files.names_in(parent)
    except Refusal:  # the walk reports that
        return []
    return [*filter(files.is_folder, (parent / n for n in sorted(names) if n.lower() in wanted))]


def is_table(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml") and path.parent.name.lower() == "rules"


def find(
    paths: Sequence[Path], files: Files, problems: Reporter, skip: Iterable[Path] = ()
) -> list[Path]:
    """Each once, however often it is linked. `skip` are folders not to look in."""
    seen = set(map(real, skip))
    found = []
    for path in paths:
        for file in _walk(path, files, seen, problems) if files.is_folder(path) else [path]:
            if (target := real(file)) not in seen:
                seen.add(target)
                found.append(file)
    return sorted(found)


def _walk(top: Path, files: Files, seen: set[Path], problems: Reporter) -> Iterator[Path]:
    waiting = [top]
    while waiting:
        folder = waiting.pop()
        if real(folder) in seen:
            continue
        seen.add(real(folder))
        names: set[str] = set()
        with problems.catching():
            names = files.names_in(folder)
        # Hidden files are editors' locks and other systems' droppings.
        for path in sorted(folder / name for name in names if not name.startswith((".", "~$"))):
            if files.is_folder(path):
                waiting.append(path)
            elif path.suffix.lower() == ".gk" or is_table(path):
                yield path
            elif path.name.lower() == CALIBRATION:
                hint = "Put it in a folder called `rules`."
                problems.warn("skipped-file", "This file is not read.", str(path), hint)
            elif path.name.lower().endswith((".gk.txt", ".gk.rtf")):
                hint = "Save it as plain text, with a name that ends in `.gk`."
                problems.warn("skipped-file", "This file is not read.", str(path), hint)
