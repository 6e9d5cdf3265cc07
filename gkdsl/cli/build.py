"""`gkdsl build`"""

import argparse
from collections import Counter
from pathlib import Path

from gkdsl import pipeline
from gkdsl.cli import console
from gkdsl.cli.arguments import (
    add_library_flag,
    add_print_flags,
    add_sources,
    argument_type,
    open_project,
    print_flags,
)
from gkdsl.emit import formats
from gkdsl.emit.requests import BuildRequest
from gkdsl.model.diagnostic import Problems
from gkdsl.model.wording import counted

# A folder with more files than this, or further down, is reported as one line.
_MAX_FILES_LISTED, _MAX_DEPTH_LISTED = 24, 2


def configure(parser: argparse.ArgumentParser) -> None:
    add_sources(parser)
    parser.add_argument(
        "--out", type=Path, default=Path("build"), metavar="DIR", help="(default: build)"
    )
    parser.add_argument(
        "--format",
        type=argument_type(formats.parse_formats),
        action="extend",
        metavar="F,…",
        help=f"any of {', '.join(formats.FORMATS)} (default: {','.join(formats.DEFAULT_FORMATS)})",
    )
    parser.add_argument(
        "--only",
        type=lambda text: [word.strip() for word in text.split(",")],
        action="extend",
        metavar="ID,…",
        help="only these records; a force, a scenario or a campaign gives its sheets and its cards",
    )
    add_library_flag(parser)
    help_text = "replace a sheet whose edits have not been imported. A backup of it is kept"
    parser.add_argument("--force", action="store_true", help=help_text)
    add_print_flags(parser)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    wanted = list(dict.fromkeys(arguments.format or formats.DEFAULT_FORMATS))
    only, settings = arguments.only or (), print_flags(arguments)
    request = BuildRequest(wanted, only, settings, console.progress, arguments.library)
    workspace = open_project(arguments)
    written = pipeline.build(workspace, request, arguments.out, problems, arguments.force)
    folders = Counter(path.parent for path in written)
    lines = (
        f"Wrote {path}"
        if _is_listed(path.parent.relative_to(arguments.out), folders[path.parent])
        else f"Wrote {counted(folders[path.parent], 'file')} in {path.parent}"
        for path in written
    )
    console.print_lines(*dict.fromkeys(lines))
    for folder in sorted(folders.keys() - {arguments.out}):
        if (
            not request.only
            or folder.relative_to(arguments.out).parts[0] in formats.WHOLE_FOLDER_FORMATS
        ):
            _note_leftovers(folder, set(written), problems)
    if not written and not problems.failed and not problems.counts["note"]:
        message = "The sources have no records, so nothing is written."
        hint = "To print a pack's units, name them with `--only`, or add `--library`."
        problems.note("nothing-to-write", message, hint=hint if workspace.project.packs else "")


def _is_listed(folder: Path, files: int) -> bool:
    return not folder.parts or (
        files <= _MAX_FILES_LISTED and len(folder.parts) <= _MAX_DEPTH_LISTED
    )


def _note_leftovers(folder: Path, written: set[Path], problems: Problems) -> None:
    """Names the files that an earlier build left, such as the picture of a unit that has gone."""
    suffixes = {path.suffix for path in written if path.parent == folder}
    old = sorted(p.name for p in folder.iterdir() if p.suffix in suffixes and p not in written)
    if old:
        names = ", ".join(old[:5]) + (f" and {len(old) - 5} more" if len(old) > 5 else "")
        hint = "Delete any that an earlier build left."
        problems.note("leftover-files", f"This build did not write {names}.", str(folder), hint)
