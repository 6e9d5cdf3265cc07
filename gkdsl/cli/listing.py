"""`gkdsl list`"""

import argparse
import os
import re
from fractions import Fraction
from itertools import groupby
from pathlib import Path

from gkdsl.cli import console
from gkdsl.cli.arguments import add_json, add_sources, opened, with_reason
from gkdsl.model.diagnostic import DiagnosticList, Problems
from gkdsl.model.hints import did_you_mean
from gkdsl.reports.search import Listed, Search, everything, matching

_FIGURE = r"([0-9]{1,12}(?:\.[0-9]{1,6})?)"


def _tv_range(text: str) -> tuple[Fraction | None, Fraction | None]:
    found = re.fullmatch(rf"{_FIGURE}?(-|–|\.\.|\+$)?{_FIGURE}?", text.strip())
    if not found or not (found[1] or found[3]) or (found[3] and not found[2]):
        raise ValueError("expected a range such as 20-40, 20- or 0-40, or one figure")
    least, most = (Fraction(figure) if figure else None for figure in (found[1], found[3]))
    if least is not None and most is not None and least > most:
        raise ValueError(f"the lower figure comes first: {found[3]}-{found[1]}")
    return least, most if found[2] else least


def _year(text: str) -> int:
    if not re.fullmatch("[0-9]{4}", text.strip()):
        raise ValueError("expected a year, such as 1942")
    return int(text)


def _several(text: str) -> list[str]:
    if not all(words := [word.strip() for word in text.split(",")]):
        raise ValueError("expected a word, or several with commas between")
    return words


def configure(parser: argparse.ArgumentParser) -> None:
    about = "part of an id, a name, a kind, a nation, a pack or a game"
    parser.add_argument("word", nargs="?", default="", metavar="WORD", help=about)
    add_sources(parser)
    for flag, name, about in (
        ("--carries", "PART", "has this weapon, gear, perk or trait: an id, or part of a name"),
        ("--moves", "HOW", "moves in this way, such as walk, ground, foot, mounted or towed"),
    ):
        parser.add_argument(
            flag, action="extend", type=with_reason(_several), default=[], metavar=name, help=about
        )
    about = "costs this much: 20-40, 20- or 0-40"
    parser.add_argument("--tv", type=with_reason(_tv_range), metavar="RANGE", help=about)
    parser.add_argument("--year", type=with_reason(_year), help="is in service by this year")
    add_json(parser)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    records, mistakes = _read(arguments)
    if _is_a_path(arguments, records):
        arguments.word, arguments.paths = "", [Path(arguments.word), *arguments.paths]
        records, mistakes = _read(arguments)
    # An author looks an id up while his file is still wrong, so mistakes do not stop this.
    problems.extend(diagnostic for diagnostic in mistakes.all if diagnostic.severity == "error")
    word = arguments.word
    found = matching(
        records, Search(word, arguments.carries, arguments.moves, arguments.tv, arguments.year)
    )
    if not found and matching(records, Search(word)):
        problems.note("unknown-id", "Nothing matches all of that.")
    elif not found:
        hint = did_you_mean(word, [record.unit.id for record in records])
        problems.note("unknown-id", f"Nothing matches `{word}`.", hint=hint)
    if arguments.json:
        console.answer({"units": [record.data() for record in found]}, problems)
        return
    for place, (game, group) in enumerate(groupby(found, lambda record: record.catalog.game)):
        rows = [record.row() for record in group]
        console.say(*[""] * bool(place), game.title)
        headings = ["id", "kind", "nation", "year", game.points or "", "name"]
        headings.append("pack" if any(row[-1] for row in rows) else "")
        console.table([headings, *rows], right=[4], indent="  ")


def _read(arguments: argparse.Namespace) -> tuple[list[Listed], DiagnosticList]:
    workspace, mistakes = opened(arguments), DiagnosticList()
    workspace.check(mistakes)
    with workspace.collecting(mistakes):
        return everything(workspace), mistakes


def _is_a_path(arguments: argparse.Namespace, records: list[Listed]) -> bool:
    """In `gkdsl list --moves walk my_army`, the WORD is left out."""
    word = arguments.word
    if not os.path.exists(word):  # noqa: PTH110, as Path's own raises at a very long name
        return False
    return not word.strip("./") or not matching(records, Search(word))
