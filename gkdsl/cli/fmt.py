"""`gkdsl fmt`"""

import argparse
from contextlib import nullcontext

from gkdsl.cli import console
from gkdsl.cli.arguments import CommandParser
from gkdsl.editing.reformat import unformatted_files
from gkdsl.model.diagnostic import DiagnosticError, Problems
from gkdsl.model.wording import counted
from gkdsl.pipeline import open_workspace
from gkdsl.workspace.safe_writes import project_lock
from gkdsl.workspace.workspace import Workspace


def configure(parser: CommandParser) -> None:
    parser.add_paths("files or folders (default: the project that you are in)")
    parser.add_switch("--check", "change nothing, and fail if a file would be changed")


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    workspace = open_workspace(arguments.paths)
    problems.extend(workspace.project.file_problems)
    if not arguments.paths and workspace.project.is_the_library:
        hint = "Name the files or the folder, as in `gkdsl fmt .`"
        raise DiagnosticError("no-sources", "There are no sources here.", hint=hint)
    # Each file is read again under the lock, and is left alone if it has changed.
    with nullcontext() if arguments.check else project_lock(workspace.project.settings.folder):
        _format(workspace, arguments.check, problems)


def _format(workspace: Workspace, only_check: bool, problems: Problems) -> None:
    changed = 0
    for file in unformatted_files(workspace, problems):
        if only_check:
            message, hint = "The layout of this file is not tidy.", "`gkdsl fmt` tidies it."
            problems.error("unformatted", message, file.first_change, hint)
            continue
        with problems.catching():
            file.save()
            console.print_lines(f"Tidied {file.path}")
            changed += 1
    if not problems.failed and (rest := len(workspace.own_sources) - changed):
        console.print_lines(f"{counted(rest, 'file')} {'is' if rest == 1 else 'are'} tidy already.")
