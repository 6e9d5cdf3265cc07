"""`gkdsl scenario`"""

import argparse
from pathlib import Path

from gkdsl.api.project import project_of
from gkdsl.cli import console
from gkdsl.cli.arguments import CommandParser, flag_for, project_state
from gkdsl.editing.scenarios import ScenarioRoller, UnreadableChoiceError
from gkdsl.model.diagnostic import Problems
from gkdsl.model.shape import SwitchShape
from gkdsl.pipeline import paths_for_new_file
from gkdsl.workspace import project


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
    if arguments.out and arguments.out.suffix.lower() != ".gk":
        raise console.UsageError("the name of a source file must end in .gk")
    roller, flags = ScenarioRoller(), vars(arguments)
    chosen = {name: flags[name] for name in roller.fields if flags[name] is not None}
    out, seed = arguments.out, arguments.seed
    near = out or project.folder_for_new_sources() / "new.gk"
    paths = paths_for_new_file(near, with_its_folder=roller.refers_to_records(chosen))
    try:
        result = project_of(project_state(paths, None, problems)).scenario(
            chosen, seed=seed, name=arguments.name, out=out, force=arguments.force
        )
    except UnreadableChoiceError as error:
        flag, example = flag_for(error.field), roller.fields[error.field].example
        raise console.UsageError(f"{flag} takes a value such as {example}") from None
    if out:
        console.print_lines(
            f"Wrote {out}: the scenario `{result.id}`, with the seed {result.seed}."
        )
    else:
        console.print_result(result, as_json=False)
