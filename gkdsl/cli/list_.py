"""`gkdsl list`"""

import argparse
import os
import re
from fractions import Fraction
from functools import partial
from itertools import groupby
from pathlib import Path

from gkdsl.cli import console
from gkdsl.cli.arguments import CommandParser, argument_type, open_project, split_commas
from gkdsl.model.diagnostic import DiagnosticList, Problems
from gkdsl.model.hints import did_you_mean
from gkdsl.reports import search
from gkdsl.reports.search import ListedRecord, SearchFilters, filter_records

_NUMBER = r"([0-9]{1,12}(?:\.[0-9]{1,6})?)"


def _tv_range(text: str) -> tuple[Fraction | None, Fraction | None]:
    found = re.fullmatch(rf"{_NUMBER}?(-|–|\.\.|\+$)?{_NUMBER}?", text.strip())
    if not found or not (found[1] or found[3]) or (found[3] and not found[2]):
        raise ValueError("expected a range such as 20-40, 20- or 0-40, or one number")
    least, most = (Fraction(number) if number else None for number in (found[1], found[3]))
    if least is not None and most is not None and least > most:
        raise ValueError(f"the lower number comes first: {found[3]}-{found[1]}")
    return least, most if found[2] else least


def _year(text: str) -> int:
    if not re.fullmatch("[0-9]{4}", text.strip()):
        raise ValueError("expected a year, such as 1942")
    return int(text)


def _word_list(text: str) -> list[str]:
    if not all(words := split_commas(text)):
        raise ValueError("expected a word, or several separated by commas")
    return words


def configure(parser: CommandParser) -> None:
    examples = "a name, an id, a kind, a nation or a weapon"
    help_text = f"words to search for, as in the catalogue: {examples}"
    parser.add_argument("word", nargs="?", default="", metavar="WORD", help=help_text)
    parser.add_sources()
    add_words = partial(parser.add_argument, action="extend", type=argument_type(_word_list))
    help_text = "has this weapon, gear, perk or trait: an id, or part of a name"
    add_words("--carries", default=[], metavar="PART", help=help_text)
    help_text = "moves in this way, such as walk, ground, foot, mounted or towed"
    add_words("--moves", default=[], metavar="HOW", help=help_text)
    help_text = "costs this much: 20-40, 20- or 0-40"
    parser.add_argument("--tv", type=argument_type(_tv_range), metavar="RANGE", help=help_text)
    parser.add_argument("--year", type=argument_type(_year), help="is in service by this year")
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    records, diagnostics = _read(arguments)
    if _is_a_path(arguments.word, records):
        arguments.word, arguments.paths = "", [Path(arguments.word), *arguments.paths]
        records, diagnostics = _read(arguments)
    # An author looks an id up while his file is still wrong, so errors do not stop this.
    problems.extend(one for one in diagnostics.all if one.severity == "error")
    query = arguments.word
    filters = SearchFilters(query, arguments.carries, arguments.moves, arguments.tv, arguments.year)
    found = filter_records(records, filters)
    if not found and filter_records(records, SearchFilters(query)):
        problems.note("unknown-id", "Nothing matches all of those filters.")
    elif not found:
        hint = did_you_mean(query, [record.unit.id for record in records])
        problems.note("unknown-id", f"Nothing matches `{query}`.", hint=hint)
    if arguments.json:
        console.print_json({"units": [record.data() for record in found]}, problems)
    else:
        _print_tables(found)


def _print_tables(records: list[ListedRecord]) -> None:
    for number, (game, group) in enumerate(groupby(records, lambda record: record.catalog.game)):
        rows = [record.row() for record in group]
        if number:
            console.print_lines("")
        console.print_lines(game.title)
        headings = ["id", "kind", "nation", "year", game.points or "", "name"]
        headings.append("pack" if any(row[-1] for row in rows) else "")
        console.print_table([headings, *rows], right=[4])


def _read(arguments: argparse.Namespace) -> tuple[list[ListedRecord], DiagnosticList]:
    workspace, diagnostics = open_project(arguments), DiagnosticList()
    workspace.check(diagnostics)
    with workspace.collecting(diagnostics):
        return search.all_records(workspace), diagnostics


def _is_a_path(word: str, records: list[ListedRecord]) -> bool:
    """Whether the WORD was left out, as in `gkdsl list --moves walk my_army`."""
    if not os.path.exists(word):  # noqa: PTH110, as Path's own raises at a very long name
        return False
    return not word.strip("./") or not search.names_a_record(word, records)
