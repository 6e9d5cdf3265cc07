"""Picks the command, runs it, and turns how it ended into an exit status."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from gkdsl import __version__
from gkdsl.api.errors import SourceError
from gkdsl.cli import console
from gkdsl.model.diagnostic import Problems
from gkdsl.model.hints import did_you_mean, format_hint

# Each has a module of that name, with `configure(parser)` and `run(arguments, problems)`.
_COMMANDS = {
    "studio": "design, price and print in a browser",
    "init": "make a starter project",
    "check": "report every problem in the sources",
    "fmt": "give the sources one tidy layout",
    "build": "write cards and data",
    "list": "find records in the project and the library",
    "show": "show a record's values and rules, and where each comes from",
    "compare": "compare units with each other, and against an enemy",
    "explain": "show how a cost is worked out",
    "suggest": "find ways to bring a vehicle to a TV, or to fill a force's budget",
    "audit": "compare printed and stated costs with computed ones",
    "balance": "compare each unit's price with its worth in a fight",
    "referee": "price and check an entrant's force under an organiser's rules",
    "calibrate": "fit the vehicle estimate to your cards",
    "diff": "show what changed between two sources or JSON exports",
    "odds": "give the exact chances of an attack",
    "playtest": "play two forces against each other, to see if the game is fair",
    "scenario": "roll a scenario, and write it as source",
    "campaign": "show the state of a campaign, and the rolls that are due",
    "import": "turn a spreadsheet into source",
    "preview": "show the cards in a browser, redrawn on each save",
    "lsp": "run the language server, for a text editor",
}
_RESERVED_NAMES = {"list": "list_", "import": "import_"}


def main(argv: Sequence[str] | None = None) -> int:
    console.prepare()
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        console.print_error("Stopped.")
        return 130
    except OSError as error:
        # Python would try the unwritable stream again as it exits.
        with suppress(OSError, ValueError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 141
        place = f" ({error.filename})" if error.filename else ""
        reason = error.strerror or error
        console.print_error(f"error[system]: gkdsl cannot continue: {reason}{place}.")
        return 1
    return status


def _run(argv: list[str]) -> int:
    if not argv or argv[0] not in _COMMANDS:
        return _without_a_command(argv)
    name, summary = argv[0], _COMMANDS[argv[0]]
    command = import_module(f"gkdsl.cli.{_RESERVED_NAMES.get(name, name)}")
    from gkdsl.cli.arguments import CommandParser  # not for `--help`, which needs no compiler

    description = f"{summary[0].upper()}{summary[1:]}."
    # Abbreviations would make every new flag a possible break.
    parser = CommandParser(f"gkdsl {name}", description=description, allow_abbrev=False)
    command.configure(parser)
    arguments = parser.parse_intermixed_args(argv[1:])
    problems = Problems()
    try:
        # A SourceError has reported its problems already.
        with problems.catching(), suppress(SourceError):
            command.run(arguments, problems)
    except console.UsageError as error:
        parser.error(str(error))
    console.finish(problems, as_json=getattr(arguments, "json", False))
    return int(problems.failed)


def _without_a_command(argv: list[str]) -> int:
    commands = "\n".join(f"  {name:11}{summary}" for name, summary in _COMMANDS.items())
    parser = argparse.ArgumentParser(
        "gkdsl",
        usage="gkdsl COMMAND [options]",
        description=f"Compiles datacards and rules data for WW2 wargames.\n\ncommands:\n{commands}",
        epilog="Start with `gkdsl studio`. For more, run `gkdsl COMMAND --help`.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"gkdsl {__version__}")
    _, unknown = parser.parse_known_args(argv)
    if unknown:
        hint = did_you_mean(unknown[0], _COMMANDS, "`gkdsl --help` lists them.")
        parser.error(f"there is no command `{unknown[0]}`. {format_hint(hint, {})}")
    console.print_error(parser.format_help().rstrip())
    return 2
