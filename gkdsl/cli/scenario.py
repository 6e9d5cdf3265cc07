"""`gkdsl scenario`"""

import argparse
import os
import re
from pathlib import Path

from gkdsl import games
from gkdsl.cli import console
from gkdsl.cli.arguments import add_seed
from gkdsl.editing import creation, events
from gkdsl.importing.journal import unused_source
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList, Problems
from gkdsl.model.events import Dice, Spot
from gkdsl.model.shape import Key, ListShape, ReferenceShape, Shape, SwitchShape, TextShape
from gkdsl.pipeline import workspace_around
from gkdsl.schema import shapes
from gkdsl.syntax import edits, writer
from gkdsl.workspace import discovery, output
from gkdsl.workspace.workspace import Workspace

_GAME, _KIND = games.GAMES[0], "scenario"
_HEADING = """\
# Rolled with the seed {seed}. Each side can add its force, its priorities and any bid, as in
# `red_force: my_force`, `red_priorities: 1/2/2` (Scouting, Troops, Support) and `red_bid: 900`.
"""
_DICE = re.compile(r"[0-9]{1,3}(/[0-9]{1,3})?")


def _fields() -> dict[str, Shape]:
    kind = shapes.kind(_GAME, _KIND)
    return {name: kind.fields[name] for names in kind.sections.values() for name in names}


def _entry(shape: Shape) -> Shape:
    return shape.entry if isinstance(shape, ListShape) else shape


def _is_rolled(shape: Shape) -> bool:
    return isinstance(entry := _entry(shape), TextShape) and bool(entry.offered)


def configure(parser: argparse.ArgumentParser) -> None:
    add_seed(parser)
    parser.add_argument("--out", type=Path, metavar="FILE.gk", help="(default: show it)")
    parser.add_argument("--force", action="store_true", help="overwrite FILE.gk if it exists")
    parser.add_argument("--name", help="(default: Scenario, and the seed)")
    group = parser.add_argument_group(
        "its fields",
        "Fix a roll by its result or by its die: --theater north_african, or --theater 3. "
        "A subplot is a result, `roll`, or its two dice: --red-subplots coward,roll,3/2",
    )
    for name, shape in _fields().items():
        flag, about = _flag(name), shape.description.replace("%", "%%")
        if isinstance(shape, SwitchShape):
            group.add_argument(flag, action=argparse.BooleanOptionalAction, help=about)
        else:
            example = "TEXT" if shape.example[0] == '"' else shape.example.replace(" ", "")
            group.add_argument(flag, metavar=example, required=name == "tv", help=about)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    out = arguments.out or unused_source(discovery.folder_for_new_sources())
    if os.path.lexists(out) and not arguments.force:
        hint = "Choose another `--out`, or add `--force` to overwrite it."
        raise DiagnosticError("file-exists", "This file exists already.", str(out), hint)
    if out.suffix.lower() != ".gk":
        raise console.UsageError("the name of a source ends in .gk")
    seed = events.new_seed() if arguments.seed is None else arguments.seed
    given, fixed = _given(arguments)
    names_forces = any(isinstance(_fields()[name], ReferenceShape) for name in given)
    workspace = workspace_around(out, with_its_folder=names_forces)
    name = arguments.name or f"Scenario {seed}"
    key = _KIND, creation.free_id(workspace.catalog(_GAME), _KIND, name)
    text = _HEADING.format(seed=seed) + writer.declaration(*key, name, None, given)
    workspace.edit(out, text)
    text = next(iter(events.roll(workspace, _GAME, key, Dice(seed, fixed)).texts.values()), text)
    _check(workspace, key, problems)
    if problems.failed:
        return
    if arguments.out:
        output.write({out.name: text.encode()}, out.parent)
        console.say(f"Wrote {out}: the scenario `{key[1]}`, with the seed {seed}.")
    else:
        console.say(*text.splitlines())


def _check(workspace: Workspace, key: Key, problems: Problems) -> None:
    """Of just what the scenario rests on. A mistake in one of its fields is one in a flag."""
    catalog, found = workspace.catalog(_GAME), DiagnosticList()
    workspace.check_project(problems)
    workspace.check_record(catalog, key, found)
    lines = catalog.record(key).declaration.lines
    for one in found.all:
        held = (_flag(line.entry.field.text) for line in lines if line.span.holds(one.at))
        problems.add(one._replace(at=next(held, one.at)))


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _given(arguments: argparse.Namespace) -> tuple[dict[str, list[str]], dict[Spot, list[int]]]:
    """The flags as source, with a `?` for each roll, and the dice that they fix."""
    given: dict[str, list[str]] = {}
    fixed: dict[Spot, list[int]] = {}
    for name, shape in _fields().items():
        typed, is_a_list = getattr(arguments, name), isinstance(shape, ListShape)
        if (
            typed is None
            and _is_rolled(shape)
            and not (is_a_list and arguments.free_subplots is False)
        ):
            typed = "roll"
        if isinstance(typed, bool):
            given[name] = ["yes" if typed else "no"]
        elif typed is not None:
            values = [value.strip() for value in (typed.split(",") if is_a_list else [typed])]
            for index, value in enumerate(values if _is_rolled(shape) else ()):
                if _DICE.fullmatch(value) and (is_a_list or "/" not in value):
                    fixed[name, index], values[index] = [*map(int, value.split("/"))], "?"
            given[name] = [_as_source(name, value, shape) for value in values]
    return given, fixed


def _as_source(name: str, value: str, shape: Shape) -> str:
    if _is_rolled(shape):
        word = re.sub(r"[^\w?]+", "_", value.lower())
        # As in a source, what has a capital may be the author's own.
        is_text = not isinstance(shape, ListShape) if word == "none" else value != value.lower()
        value = "?" if word == "roll" else writer.text(value.strip('"')) if is_text else word
    elif isinstance(shape, TextShape):
        return edits.wrapped(value)
    try:
        return edits.checked_value(value)
    except DiagnosticError:
        raise console.UsageError(f"{_flag(name)} takes a value such as {shape.example}") from None
