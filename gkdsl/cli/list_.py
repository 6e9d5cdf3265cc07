"""`gkdsl list`"""

import argparse
import os
import re
from fractions import Fraction
from functools import partial
from pathlib import Path

from gkdsl.api.project import project_of
from gkdsl.api.state import ProjectState
from gkdsl.cli import console
from gkdsl.cli.arguments import (
    CommandParser,
    argument_type,
    project_state,
    split_commas,
)
from gkdsl.model.diagnostic import Problems
from gkdsl.reports import search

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
    state = project_state(arguments.paths, arguments.config, problems)
    word = arguments.word
    if _is_a_path(word, state):
        word, state = "", project_state([Path(word), *arguments.paths], arguments.config, problems)
    result = project_of(state).list(
        word, carries=arguments.carries, moves=arguments.moves, tv=arguments.tv, year=arguments.year
    )
    console.print_result(result, arguments.json)


def _is_a_path(word: str, state: ProjectState) -> bool:
    """Whether the WORD was left out, as in `gkdsl list --moves walk my_army`."""
    if not os.path.exists(word):  # noqa: PTH110, as Path's own raises at a very long name
        return False
    if not word.strip("./"):
        return True
    return not search.names_a_record(word, search.all_records(state.workspace))
