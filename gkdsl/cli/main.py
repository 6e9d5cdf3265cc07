"""Picks the command, runs it, and turns how it ended into an exit status."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from gkdsl import __version__
from gkdsl.cli import console
from gkdsl.model.diagnostic import Problems
from gkdsl.model.hints import did_you_mean, hint_words

# Each is a module with `configure(parser)` and `run(arguments, problems)`.
_COMMANDS = {
    "studio": ("studio", "design, price and print in a browser"),
    "init": ("init", "make a starter project"),
    "check": ("check", "report every problem in the sources"),
    "fmt": ("fmt", "give the sources one tidy layout"),
    "build": ("build", "write cards and data"),
    "list": ("list_", "find ids in the project and the library"),
    "show": ("show", "show a record's figures and rules, and what set each"),
    "compare": ("compare", "set units side by side, and against an enemy"),
    "explain": ("explain", "show a cost's working"),
    "audit": ("audit", "set printed and stated costs against computed ones"),
    "balance": ("balance", "set each unit's price against its worth in a fight"),
    "referee": ("referee", "price and check an entrant's force under an organiser's rules"),
    "calibrate": ("calibrate", "fit the vehicle estimate to your cards"),
    "diff": ("diff", "show what changed between two sources or JSON exports"),
    "odds": ("odds", "give the exact chances of an attack"),
    "scenario": ("scenario", "roll a scenario, and write it as source"),
    "campaign": ("campaign", "show how a campaign stands, and the rolls that are due"),
    "import": ("import_", "turn a spreadsheet into source"),
    "preview": ("preview", "show the cards in a browser, redrawn on each save"),
    "lsp": ("lsp", "help a text editor with sources, as its language server"),
}


def main(argv: Sequence[str] | None = None) -> int:
    console.prepare()
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        console.tell("Stopped.")
        return 130
    except OSError as error:
        # Python would try the unwritable stream again as it exits.
        with suppress(OSError, ValueError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 141
        place = f" ({error.filename})" if error.filename else ""
        console.tell(f"error[system]: gkdsl cannot go on: {error.strerror or error}{place}.")
        return 1
    return status


def _run(argv: list[str]) -> int:
    if not argv or argv[0] not in _COMMANDS:
        return _without_a_command(argv)
    name, about = _COMMANDS[argv[0]]
    command = import_module(f"gkdsl.cli.{name}")
    # Abbreviations would make every new flag a possible break.
    parser = argparse.ArgumentParser(
        f"gkdsl {argv[0]}", description=f"{about[0].upper()}{about[1:]}.", allow_abbrev=False
    )
    command.configure(parser)
    arguments = parser.parse_intermixed_args(argv[1:])
    problems = Problems()
    try:
        with problems.catching():
            command.run(arguments, problems)
    except console.UsageError as wrong:
        parser.error(str(wrong))
    console.finish(problems, as_json=getattr(arguments, "json", False))
    return int(problems.failed)


def _without_a_command(argv: list[str]) -> int:
    commands = "\n".join(f"  {name:11}{about}" for name, (_, about) in _COMMANDS.items())
    parser = argparse.ArgumentParser(
        "gkdsl",
        usage="gkdsl COMMAND [options]",
        description=f"Compiles datacards and rules data for WW2 wargames.\n\ncommands:\n{commands}",
        epilog="Start with `gkdsl studio`. `gkdsl COMMAND --help` says more.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"gkdsl {__version__}")
    _, unknown = parser.parse_known_args(argv)
    if unknown:
        hint = did_you_mean(unknown[0], _COMMANDS, "`gkdsl --help` lists them.")
        parser.error(f"there is no command `{unknown[0]}`. {hint_words(hint, {})}")
    console.tell(parser.format_help().rstrip())
    return 2
