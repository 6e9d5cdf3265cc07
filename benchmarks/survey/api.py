"""Each public function, method and property: its first use, in a project that has been checked."""

import inspect
import random
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from types import FunctionType

import gkdsl
from benchmarks.projects import UNITS, in_a_copy, rewrite, with_armor
from benchmarks.timing import Measure, require, timed
from gkdsl import Project
from gkdsl.api.results import Playtest

# It prepares, and returns the work to be timed, whose answer must not be empty.
Case = Callable[[Project], Callable[[], object]]


def _of_a_tank(name: str) -> Case:
    return lambda p: partial(getattr, p.unit("tank_0"), name)


def _warnings(project: Project) -> Callable[[], object]:
    return partial(getattr, project.unit("tank_0").variant(armor=40), "warnings")


def _diff(_: Project) -> Callable[[], object]:
    old = Project.from_source(UNITS.read_text(encoding="utf-8"))
    rewrite(UNITS, partial(with_armor, armor=30))
    return partial(Project(UNITS).diff, old)


def _from_row(project: Project) -> Callable[[], object]:
    [row] = project.rows([project.unit("tank_0")])
    return partial(project.record_from_row, "vehicle", row | {"id": "new"})


def _plot(result: gkdsl.Odds | gkdsl.Balance | Playtest) -> object:
    result.plot("plot.png")
    return Path("plot.png").read_bytes()


def _variants(project: Project) -> set[int | None]:
    return {project.unit("tank_0").variant(deployment=km).tv for km in range(100, 200)}


CASES: dict[str, Case] = {
    "check": lambda _: lambda: not any(one["severity"] == "error" for one in gkdsl.check(".")),
    "load": lambda _: partial(gkdsl.load, "."),
    "explain": lambda _: partial(gkdsl.explain, "tank_0", "."),
    "build": lambda _: partial(gkdsl.build, ".", formats=["json"]),
    "Project.from_source": lambda _: partial(Project.from_source, UNITS.read_text("utf-8")),
    "Project.unit": lambda p: partial(p.unit, "tank_0"),
    "Project.units": lambda p: partial(p.units, "vehicles"),
    "Project.rows": lambda p: partial(p.rows, "vehicles"),
    "Project.record": lambda p: partial(p.record, "vehicle", p.unit("tank_0").fields),
    "Project.record_from_row": _from_row,
    "Project.export": lambda p: p.export,
    "Project.dice": lambda p: lambda: p.dice(3).chances,
    "Project.check": lambda _: lambda: Project(".").check(),
    "Project.list": lambda p: partial(p.list, "tank"),
    "Project.show": lambda p: partial(p.show, "mark_1"),
    "Project.explain": lambda p: partial(p.explain, "tank_0"),
    "Project.suggest": lambda p: partial(p.suggest, "panzer_3j", tv=50),
    "Project.compare": lambda p: partial(p.compare, "tank_0", "mark_1", against="tank_1"),
    "Project.odds": lambda p: partial(p.odds, "tank_0", "tank_1"),
    "Project.playtest": lambda p: partial(p.playtest, "oasis", games=20),
    "Project.balance": lambda p: p.balance,
    "Project.audit": lambda p: partial(p.audit, all=True),
    "Project.referee": lambda p: partial(p.referee, "army"),
    "Project.diff": _diff,
    "Project.calibrate": lambda p: p.calibrate,
    "Project.scenario": lambda p: partial(p.scenario, {"tv": 500}, seed=7),
    "Project.campaign": lambda p: partial(p.campaign, "war"),
    "Project.build": lambda p: partial(p.build, formats="json"),
    **{f"Unit.{name}": _of_a_tank(name) for name in ("tv", "worth", "fields", "source")},
    "Unit.warnings": _warnings,
    "Unit.variant": lambda p: partial(p.unit("tank_0").variant, armor=14),
    "Unit.variant, 100 of them priced": lambda p: partial(_variants, p),
    "Unit.cards": lambda p: p.unit("tank_0").cards,
    "Result.data": lambda p: p.explain("army").data,
    "Odds.plot": lambda p: partial(_plot, p.odds("tank_0", "tank_1")),
    "Balance.plot": lambda p: partial(_plot, p.balance("platoon_0")),
    "Playtest.plot": lambda p: partial(_plot, p.playtest("oasis", games=4)),
    "Playtest.plot, of a replay": lambda p: partial(_plot, p.playtest("oasis", replay=1)),
    "Dice.roll": lambda p: partial(p.dice(3).roll, random.Random(1)),
}


def offered() -> Iterator[str]:
    """Of a result, only the methods: its properties just hand out what it holds."""
    for name in gkdsl.__all__:
        if not inspect.isclass(public := getattr(gkdsl, name)):
            yield name
            continue
        for key, member in vars(public).items():
            is_worked_out = isinstance(member, property | cached_property)
            is_work = is_worked_out and name in ("Project", "Unit")
            if key[0] != "_" and (is_work or isinstance(member, FunctionType | classmethod)):
                yield f"{name}.{key}"


def _with_its_json(work: Callable[[], object]) -> object:
    """A result puts off some of its work until it is read."""
    return answer.data() if isinstance(answer := work(), gkdsl.Result) else answer


def measure(project: Path, names: Sequence[str]) -> Iterator[tuple[str, Measure]]:
    for name in names:
        with in_a_copy(project):
            require((opened := Project(".")).check().ok, "The project has errors.")
            found, answer = timed(partial(_with_its_json, CASES[name](opened)))
        require(answer, f"{name} gave an empty answer.")
        yield name, found
