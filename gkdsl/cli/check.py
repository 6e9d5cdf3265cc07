"""`gkdsl check`"""

import argparse

from gkdsl.cli import console
from gkdsl.cli.arguments import add_json_flag, add_sources, open_project
from gkdsl.model.diagnostic import DiagnosticList, Problems
from gkdsl.model.wording import counted
from gkdsl.reports.diagnostics import tally


def configure(parser: argparse.ArgumentParser) -> None:
    add_sources(parser)
    parser.add_argument("--strict", action="store_true", help="treat warnings as errors")
    add_json_flag(parser)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    workspace = open_project(arguments)
    workspace.check(found := DiagnosticList())
    for one in found.all:
        is_promoted = arguments.strict and one.severity == "warning"
        problems.add(one._replace(severity="error") if is_promoted else one)
    if not problems.failed and not arguments.json:
        project, own = workspace.project, workspace.own_sources
        records = counted(
            sum(len(found) for file in own for found in file.declared.values()), "record"
        )
        where = "the bundled library" if project.is_the_library else counted(len(own), "file")
        packs = f", with {counted(len(project.packs), 'pack')}" if project.packs else ""
        console.print_lines(
            f"Checked {records} in {where}{packs}: {tally(problems) or 'no problems'}."
        )
