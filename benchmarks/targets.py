"""The targets of speed. The two sides of a ratio take turns, and the best round of each counts."""

import json
import random
import shutil
import statistics
import subprocess
import sys
import venv
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import yaml

from benchmarks import samples
from benchmarks.editor import Editor, editing
from benchmarks.samples import saved, saved_units
from benchmarks.timing import (
    GKDSL,
    ROOT,
    Command,
    Measure,
    Row,
    compare,
    measure_once,
    meets_target,
    peak_megabytes,
    require,
    timed,
)
from gkdsl import Project
from gkdsl.games import GAMES

_RELEASE = "1720462c4d623d423500fec010160f9fd4e640a9"
_BY_HAND = """
import json, sys, jsonschema, yaml
validator = jsonschema.Draft202012Validator(json.load(open(sys.argv[1])))
for record in yaml.load(open(sys.argv[2]), yaml.CSafeLoader).values():
    validator.validate(record)
"""
_VARIANTS = """
import itertools, gkdsl
tank = gkdsl.Project().unit("panzer_3j")
designs = itertools.product(range(5, 25), range(2, 7), range(1, 11))
prices = [tank.variant(armor=a, crew=c, ground=(g, 2 * g)).tv for a, c, g in designs]
assert len(set(prices)) > 20
print(len(prices), "priced")
"""


class Targets:
    def __init__(self, release: Path | None, rounds: int) -> None:
        self._python, self._rounds = release, rounds

    def rows(self) -> list[Row]:
        return [
            *(self.balance, self.calibrate, self.odds, self.kit, self.tts, self.png, self.books),
            *(self.campaign, self.keystrokes, self.variants, self.check, self.playtest),
            *(self.suggest, self.no_slower),
        ]

    @cached_property
    def _release(self) -> Command:
        if not (python := self._python):
            venv.create(folder := Path("release").absolute(), with_pip=True)
            python, package = folder / "bin/python", f"git+{ROOT.as_uri()}@{_RELEASE}"
            pins = ["--constraint", str(ROOT / ".ci/constraints.txt")]
            install: Command = [python, "-I", "-m", "pip", "install", "-q", *pins, package, "scipy"]
            subprocess.run(install, check=True)  # its `calibrate` needs scipy
        return [python, "-I", "-m", "gkdsl"]  # isolated, or it would import this checkout

    def _against_release(
        self,
        work: str,
        arguments: Callable[[], Command],
        says: str,
        most: float,
        by_cpu: bool = False,
        rounds: int = 0,
    ) -> bool:
        """`arguments` writes the input afresh, since a command may change it."""

        def run(gkdsl: Command) -> Measure:
            return measure_once([*gkdsl, *arguments()], says)

        both = partial(run, self._release), partial(run, GKDSL)
        return compare(
            f"{work}: the release, then this", *both, most, rounds or self._rounds, by_cpu
        )

    def _build(self, name: str, most: float, rounds: int = 0) -> bool:
        def arguments() -> Command:
            shutil.rmtree("build", ignore_errors=True)
            return ["build", saved_units(200), "--format", name]

        work = f"{name} of 200 vehicles"
        return self._against_release(work, arguments, "Wrote", most, rounds=rounds)

    def balance(self) -> Iterator[bool]:
        work = "balance of 200 vehicles"
        yield self._against_release(work, lambda: ["balance", saved_units(200)], "tank_", 0.25)

    def calibrate(self) -> Iterator[bool]:
        work, line = "calibrate --to worth of 200", ("calibrate", saved_units(200), "--to", "worth")
        yield self._against_release(work, lambda: line, "200", 0.33, by_cpu=True)

    def odds(self) -> Iterator[bool]:
        line = "odds tiger_e tiger_e --turns 20"
        yield self._against_release(line, line.split, "20", 0.25, by_cpu=True)

    def kit(self) -> Iterator[bool]:
        yield self._build("kit", 0.6)

    def tts(self) -> Iterator[bool]:
        yield self._build("tts", 0.6)

    def png(self) -> Iterator[bool]:
        yield self._build("png", 0.6)

    def books(self) -> Iterator[bool]:
        megabytes = peak_megabytes([*GKDSL, "build", "--format", "book", "--out", "books"])
        require(len([*Path("books").glob("*.pdf")]) == len(GAMES), "A book is missing.")
        yield meets_target("The library's books", megabytes, 400, " MB")

    def campaign(self) -> Iterator[bool]:
        def arguments() -> Command:
            file = saved("war/a.gk", samples.campaign(50))
            return ["campaign", "war", file, "--roll", "--seed", "1"]

        work = "campaign --roll after 50 battles"
        yield self._against_release(work, arguments, "Wrote", 0.25, by_cpu=True)

    def keystrokes(self) -> Iterator[bool]:
        """The median of each kind of key, at places all through the file."""
        file, dice, times = saved_units(1500, 500), random.Random(1), defaultdict(list)
        whole = min(measure_once([*GKDSL, "check", file]) for _ in range(3)).seconds
        with editing(file) as editor:
            for _ in range(3 * self._rounds + 1):
                for kind, seconds in _type_each_kind(editor, f"tank_{dice.randrange(1500)}"):
                    times[kind].append(seconds)
        for kind, some in times.items():
            work = f"A check of one file of 2,000 units, then the diagnostics of {kind}"
            detail = f"{whole:.2f} s, then {(median := statistics.median(some)):.3f} s"
            yield meets_target(work, 100 * median / whole, 10, "%", detail)

    def variants(self) -> Iterator[bool]:
        program = partial(measure_once, [sys.executable, "-c", _VARIANTS], "1000 priced")
        work = "check of 1,000 vehicles, then a program that prices 1,000 variants"
        yield compare(work, _check(1000), program, 2, 2 * self._rounds)

    def check(self) -> Iterator[bool]:
        vehicles = {id_: fields for (_, id_), fields in samples.records(1000).items()}
        schema = saved("a.json", json.dumps(_types_of([*vehicles.values()])))
        data = saved("a.yaml", yaml.safe_dump(vehicles))
        by_hand = partial(measure_once, [sys.executable, "-c", _BY_HAND, schema, data])
        work = "1,000 vehicles: PyYAML's C loader with a jsonschema of types alone, then check"
        yield compare(work, by_hand, _check(1000), 0.8, 5 * self._rounds)

    def playtest(self) -> Iterator[bool]:
        forces = "force a { units: 9 x m4a1_sherman }\nforce b { units: 14 x panzer_3j }\n"
        file = saved("forces/a.gk", forces)
        balance = partial(measure_once, [*self._release, "balance", "--library", file], "tiger_e")
        for name, sides in (("tanks", "a b"), ("all arms", "kampfgruppe desert_column")):
            line: Command = [*GKDSL, "playtest", *sides.split(), file, "--games", "1000"]
            work = f"The release's balance --library, then 1,000 games of 500 TV of {name}"
            yield compare(work, balance, partial(measure_once, line, "1000 games"), 4, self._rounds)

    def suggest(self) -> Iterator[bool]:
        """Of random vehicles, each to a random share of its price, and of an empty force."""
        dice = random.Random(26)
        vehicles = {("vehicle", f"tank_{n}"): samples.vehicle(dice) for n in range(8)}
        force = "force army {\n  nation: germany\n  year: 1944\n  budget: 2000\n  units: none\n}\n"
        file = saved("suggest/a.gk", samples.source(vehicles) + force)
        project = Project(file)
        lines = [
            f"{unit.id} --tv {round((unit.tv or 0) * dice.uniform(0.6, 1.5))}"
            for unit in project.units("vehicles")
        ]
        check = partial(measure_once, [*GKDSL, "check", ROOT / "cards"], "no problems")
        for line in (*lines, "army"):
            ours = partial(measure_once, [*GKDSL, "suggest", *line.split(), file], "extends")
            work = f"check of the library, then suggest {line}"
            yield compare(work, check, ours, 3, 2 * self._rounds, by_cpu=True)

    def no_slower(self) -> Iterator[bool]:
        line, rounds = ("check", saved_units(1)), 5 * self._rounds
        yield self._against_release("check of one vehicle", lambda: line, "", 1, rounds=rounds)
        yield self._build("pdf", 1, rounds)
        yield self._build("html", 1)


def _check(vehicles: int) -> Callable[[], Measure]:
    return partial(measure_once, [*GKDSL, "check", saved_units(vehicles)])


def _types_of(values: list[Any]) -> dict[str, object]:
    """A JSON Schema that gives only the type of these values, and of everything in them."""
    match values[0]:
        case dict():
            keys = dict.fromkeys(key for one in values for key in one)
            each = {key: _types_of([one[key] for one in values if key in one]) for key in keys}
            return {"type": "object", "properties": each}
        case list():
            return {"type": "array", "items": _types_of([item for one in values for item in one])}
    return {"type": "string" if isinstance(values[0], str) else "integer"}


def _type_each_kind(editor: Editor, vehicle: str) -> Iterator[tuple[str, float]]:
    """Types each kind of key into one vehicle, and takes it back."""

    def after(text: str) -> int:
        return editor.text.index(text, editor.text.index(f"vehicle {vehicle} ")) + len(text)

    for kind, at, key, is_a_mistake in (
        ("a new line at the top", 0, "\n", False),
        ("a digit of a figure", after("ammo: "), "1", False),
        ("a letter of a name", after('"'), "A", False),
        ("a letter of an id", after(vehicle), "x", False),
        ("a misspelt weapon", after("light_m"), "x", True),
        ("a field that is half typed", after("{"), "\n  rol", True),
        ("a bracket that is left open", after("crew: "), "[", True),
    ):
        measure, found = timed(partial(editor.type, at, key))
        has_errors = any(one["severity"] == 1 for one in found)
        require(has_errors == is_a_mistake, f"The diagnostics of {kind} are wrong: {found[:3]}")
        yield kind, measure.seconds
        editor.type(at, "", deleted=len(key))
