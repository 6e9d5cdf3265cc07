"""`gkdsl check`"""

import argparse

from gkdsl.cli import console
from gkdsl.cli.arguments import CommandParser, open_project
from gkdsl.model.diagnostic import DiagnosticList, Problems
from gkdsl.model.wording import counted
from gkdsl.reports.diagnostics import tally


def configure(parser: CommandParser) -> None:
    parser.add_sources()
    parser.add_switch("--strict", "treat warnings as errors")
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    workspace = open_project(arguments)
    workspace.check(found := DiagnosticList())
    for one in found.all:
        is_promoted = arguments.strict and one.severity == "warning"
        problems.add(one._replace(severity="error") if is_promoted else one)
    if not problems.failed and not arguments.json:
        project, own = workspace.project, workspace.own_sources
        count = sum(len(found) for file in own for found in file.declared.values())
        where = "the bundled library" if project.is_the_library else counted(len(own), "file")
        packs = f", with {counted(len(project.packs), 'pack')}" if project.packs else ""
        outcome = tally(problems) or "no problems"
        console.print_lines(f"Checked {counted(count, 'record')} in {where}{packs}: {outcome}.")
