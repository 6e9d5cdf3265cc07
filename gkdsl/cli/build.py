"""`gkdsl build`"""

import argparse
from collections import Counter
from pathlib import Path

from gkdsl.api.project import project_of
from gkdsl.cli import console
from gkdsl.cli.arguments import (
    CommandParser,
    argument_type,
    print_flags,
    project_state,
    split_commas,
)
from gkdsl.emit import formats
from gkdsl.model.diagnostic import Problems
from gkdsl.model.wording import counted

# A folder with more files than this, or further down, is reported as one line.
_MAX_FILES_LISTED, _MAX_DEPTH_LISTED = 24, 2


def configure(parser: CommandParser) -> None:
    parser.add_sources()
    about = "(default: build)"
    parser.add_argument("--out", type=Path, default=Path("build"), metavar="DIR", help=about)
    about = f"any of {', '.join(formats.FORMATS)} (default: {','.join(formats.DEFAULT_FORMATS)})"
    format_list = argument_type(formats.parse_formats)
    parser.add_argument("--format", type=format_list, action="extend", metavar="F,…", help=about)
    about = "only these records; a force, a scenario or a campaign gives its sheets and its cards"
    parser.add_argument("--only", type=split_commas, action="extend", metavar="ID,…", help=about)
    parser.add_library_flag()
    about = "add each unit's worth to json, python and kit, which takes longer"
    parser.add_switch("--worth", about)
    help_text = "replace a sheet whose edits have not been imported. A backup of it is kept"
    parser.add_switch("--force", help_text)
    parser.add_print_flags()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    state = project_state(arguments.paths, arguments.config, problems)
    state.printing = print_flags(arguments)
    result = project_of(state).build(
        arguments.out,
        formats=arguments.format or formats.DEFAULT_FORMATS,
        only=arguments.only or (),
        library=arguments.library,
        worth=arguments.worth,
        force=arguments.force,
    )
    written = result.paths
    folders = Counter(path.parent for path in written)
    lines = (
        f"Wrote {path}"
        if _is_listed(path.parent.relative_to(arguments.out), folders[path.parent])
        else f"Wrote {counted(folders[path.parent], 'file')} in {path.parent}"
        for path in written
    )
    console.print_lines(*dict.fromkeys(lines))
    for folder in sorted(folders.keys() - {arguments.out}):
        top_folder = folder.relative_to(arguments.out).parts[0]
        if not arguments.only or top_folder in formats.WHOLE_FOLDER_FORMATS:
            _note_leftovers(folder, set(written), problems)
    if not written and not problems.counts["note"]:
        message = "The sources have no records, so nothing is written."
        hint = "To print a pack's units, name them with `--only`, or add `--library`."
        packs = state.workspace.project.packs
        problems.note("nothing-to-write", message, hint=hint if packs else "")


def _is_listed(folder: Path, files: int) -> bool:
    is_small = files <= _MAX_FILES_LISTED and len(folder.parts) <= _MAX_DEPTH_LISTED
    return is_small or not folder.parts


def _note_leftovers(folder: Path, written: set[Path], problems: Problems) -> None:
    """Names the files that an earlier build left, such as the picture of a unit that has gone."""
    suffixes = {path.suffix for path in written if path.parent == folder}
    old = sorted(p.name for p in folder.iterdir() if p.suffix in suffixes and p not in written)
    if old:
        names = ", ".join(old[:5]) + (f" and {len(old) - 5} more" if len(old) > 5 else "")
        hint = "Delete any that an earlier build left."
        problems.note("leftover-files", f"This build did not write {names}.", str(folder), hint)
