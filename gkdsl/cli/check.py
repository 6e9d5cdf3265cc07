"""`gkdsl check`"""

import argparse

from gkdsl.cli import console
from gkdsl.cli.arguments import add_json, add_sources, compiled
from gkdsl.model.diagnostic import Problems
from gkdsl.model.wording import counted
from gkdsl.reports.diagnostics import tally
from gkdsl.schema import bundle


def configure(parser: argparse.ArgumentParser) -> None:
    add_sources(parser)
    add_json(parser)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    if (project := compiled(arguments, problems)) and not arguments.json:
        records = counted(sum(len(c.names.project) for c in project.catalogs), "record")
        verdict = tally(problems) or "no problems"
        where = counted(len(project.sources), "file")
        where = "the bundled library" if project.paths == [bundle.CARDS] else where
        console.say(f"Checked {records} in {where}: {verdict}.")
