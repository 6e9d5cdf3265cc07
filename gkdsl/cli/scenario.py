"""`gkdsl scenario`"""

import argparse
import os
from pathlib import Path

from gkdsl.cli import console
from gkdsl.cli.arguments import CommandParser, flag_for
from gkdsl.editing import event_logs
from gkdsl.editing.scenarios import ScenarioRoller, UnreadableChoiceError
from gkdsl.importing.importer import unused_source_path
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList, Problems
from gkdsl.model.shape import Key, SwitchShape
from gkdsl.pipeline import workspace_for_new_file
from gkdsl.workspace import project, safe_writes
from gkdsl.workspace.workspace import Workspace


def configure(parser: CommandParser) -> None:
    parser.add_seed_flag()
    parser.add_argument("--out", type=Path, metavar="FILE.gk", help="(default: show it)")
    parser.add_switch("--force", "overwrite FILE.gk if it exists")
    parser.add_argument("--name", help="(default: Scenario, and the seed)")
    roller = ScenarioRoller()
    group = parser.add_argument_group("its fields", roller.generator.instructions)
    for name, shape in roller.fields.items():
        flag, help_text = flag_for(name), shape.description.replace("%", "%%")
        if isinstance(shape, SwitchShape):
            group.add_argument(flag, action=argparse.BooleanOptionalAction, help=help_text)
        else:
            example = "TEXT" if shape.example[0] == '"' else shape.example.replace(" ", "")
            is_required = name in roller.generator.required
            group.add_argument(flag, metavar=example, required=is_required, help=help_text)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    out = arguments.out or unused_source_path(project.folder_for_new_sources())
    if os.path.lexists(out) and not arguments.force:
        hint = "Choose another `--out`, or add `--force` to overwrite it."
        raise DiagnosticError("file-exists", "This file already exists.", str(out), hint)
    if out.suffix.lower() != ".gk":
        raise console.UsageError("the name of a source file must end in .gk")
    seed = event_logs.new_seed() if arguments.seed is None else arguments.seed
    roller, flags = ScenarioRoller(), vars(arguments)
    chosen = {name: flags[name] for name in roller.fields if flags[name] is not None}
    workspace = workspace_for_new_file(out, with_its_folder=roller.refers_to_records(chosen))
    try:
        key, text = roller.roll(workspace, out, chosen, seed, arguments.name)
    except UnreadableChoiceError as error:
        flag, example = flag_for(error.field), roller.fields[error.field].example
        raise console.UsageError(f"{flag} takes a value such as {example}") from None
    _check(workspace, roller.game, key, problems)
    if problems.failed:
        return
    if arguments.out:
        safe_writes.write({out.name: text.encode()}, out.parent)
        console.print_lines(f"Wrote {out}: the scenario `{key[1]}`, with the seed {seed}.")
    else:
        console.print_lines(*text.splitlines())


def _check(workspace: Workspace, game: str, key: Key, problems: Problems) -> None:
    """Checks only what the scenario depends on. A problem in a field is shown at its flag."""
    catalog, found = workspace.catalog(game), DiagnosticList()
    workspace.check_project(problems)
    workspace.check_record(catalog, key, found)
    lines = catalog.record(key).declaration.lines
    for one in found.all:
        flags = (flag_for(line.entry.field.text) for line in lines if line.span.contains(one.at))
        problems.add(one._replace(at=next(flags, one.at)))
