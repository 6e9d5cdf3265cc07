"""The results of a `Project`'s questions. Each wraps what a module in `reports/` has worked out."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from fractions import Fraction
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar, cast

from gkdsl.api.errors import Problem
from gkdsl.api.state import Drafts, ProjectBound, ProjectState
from gkdsl.api.units import Unit
from gkdsl.model.diagnostic import Problems
from gkdsl.model.wording import counted
from gkdsl.reports.diagnostics import diagnostic_data, printable, problems_data

if TYPE_CHECKING:
    from random import Random

    import typing_extensions

    from gkdsl.api import outputs
    from gkdsl.emit.charts import Chart
    from gkdsl.reports import balance, diff, odds, playtest
    from gkdsl.reports.model import Report, Reportable
    from gkdsl.workspace.workspace import Workspace

    # The default lets a program write a bare `Result`. Python's own TypeVar has one from 3.13.
    _Data = typing_extensions.TypeVar("_Data", covariant=True, default=Mapping[str, Any])
else:
    _Data = TypeVar("_Data")

AnyPath = str | PathLike[str]
_PLOT_TYPES = ("png", "svg", "pdf")


class Result(ProjectBound, Generic[_Data]):
    """The answer to a question. `str` gives the command's text, and `data` its JSON."""

    def __init__(
        self,
        problems: Problems,
        answer: "Reportable | None" = None,
        drafts: Drafts | None = None,
        lines: Iterable[str] = (),
        data: Mapping[str, object] | None = None,
    ) -> None:
        """A program gets its results from a `Project`. With no `answer`, it is lines and data."""
        self._problems, self._answer = problems, answer
        # The JSON and the text are worked out later, and may look the records up again.
        self._in_force = drafts.in_force if drafts else nullcontext
        self._own_lines, self._own_data = list(lines), data or {}

    @property
    def ok(self) -> bool:
        """Whether it has no errors, so that the command would succeed."""
        return not self._problems.failed

    @property
    def problems(self) -> list[Problem]:
        """Its errors, warnings and notes."""
        return [diagnostic_data(found) for found in self._problems.in_order()]

    def data(self) -> _Data:
        """Just what the command prints with `--json`."""
        import json

        with self._in_force():
            own = self._answer.data() if self._answer else self._own_data
        # A copy with only JSON's types, which is safe to change.
        return cast(_Data, json.loads(json.dumps({**own, **problems_data(self._problems)})))

    @cached_property
    def _report(self) -> "Report | None":
        with self._in_force():
            return self._answer.report() if self._answer else None

    def _lines(self) -> Iterator[str]:
        if self._report:
            from gkdsl.reports.text import report_lines

            yield from report_lines(self._report)
        yield from self._own_lines

    def _headline(self) -> str:
        summary = self._report and self._report.summary
        return (summary and summary.title) or " ".join(next(self._lines(), "").split())

    def __str__(self) -> str:
        return "\n".join(map(printable, self._lines()))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {printable(self._headline())}>"

    def _repr_pretty_(self, printer: Any, _is_a_cycle: bool) -> None:
        """IPython and Jupyter show the whole text."""
        printer.text(str(self) or repr(self))


class Listing(Result["outputs.ListOutput"]):
    """The records that pass some filters."""

    def __init__(self, problems: Problems, answer: "Reportable", units: list[Unit]) -> None:
        super().__init__(problems, answer)
        self.units = units

    def _headline(self) -> str:
        return counted(len(self.units), "record")


class Odds(Result["outputs.OddsOutput"]):
    """The chances of an attack."""

    def __init__(
        self,
        problems: Problems,
        answer: "odds.AttackOdds",
        drafts: Drafts,
        state: ProjectState,
    ) -> None:
        super().__init__(problems, answer, drafts)
        self._odds, self._state = answer.odds, state
        keys, rows = answer.odds.keys, answer.odds.rows
        self.shots: list[Shot] = [
            Shot(
                {key: str(row[key]) for key in keys},
                {key: Fraction(row[key]) for key in (*self._odds.outcomes, *self._odds.chances)},
                {key: Fraction(row[key]) for key in self._odds.means},
            )
            for row in rows
        ]
        # With the option `turns`, the chance that the target is out of action by each.
        self.turns: list[float] = list(answer.odds.turns)

    def plot(self, file: AnyPath) -> None:
        """Draws a chart, as a PNG, an SVG or a PDF."""
        from gkdsl.emit.charts import odds_chart

        _write_chart(odds_chart(self._odds), Path(file), self._state)


class Shot(NamedTuple):
    """One way to attack: which it is, the exact chance of each outcome, and expected values."""

    labels: dict[str, str]
    chances: dict[str, Fraction]
    means: dict[str, Fraction]


class Balance(Result["outputs.BalanceOutput"]):
    """Each unit's price against its worth."""

    def __init__(
        self,
        problems: Problems,
        answer: "balance.Balance",
        drafts: Drafts,
        state: ProjectState,
    ) -> None:
        super().__init__(problems, answer, drafts)
        self._balance, self._state = answer, state

    def plot(self, file: AnyPath) -> None:
        """Draws a chart, as a PNG, an SVG or a PDF."""
        from gkdsl.emit.charts import balance_chart
        from gkdsl.reports.balance import MARGIN

        _write_chart(balance_chart(self._balance.points(), MARGIN), Path(file), self._state)


class Playtest(Result["outputs.PlaytestOutput"]):
    """The results of many games, or the replay of one."""

    def __init__(
        self, problems: Problems, answer: "playtest.Playtest", drafts: Drafts, state: ProjectState
    ) -> None:
        super().__init__(problems, answer, drafts)
        self._playtest, self._state, series = answer, state, answer.series
        self.games: int = series.games
        self.wins: tuple[int, int] = series.wins(0), series.wins(1)
        self.draws: int = series.wins(None)
        # With the option `handicap`, A's cost over B's where they break even, if they do.
        self.handicap: float | None = series.handicap.ratio if series.handicap else None

    def plot(self, file: AnyPath) -> None:
        """Draws a chart of the wins, or a replay's maps, as a PNG, an SVG or a PDF."""
        _write_chart(self._playtest.chart(), Path(file), self._state)


def plot_type(file: Path) -> str:
    if (suffix := file.suffix.lower()[1:]) not in _PLOT_TYPES:
        raise ValueError("its name must end in .png, .svg or .pdf")
    return suffix


def _write_chart(chart: "Chart", file: Path, state: ProjectState) -> None:
    from gkdsl.workspace import safe_writes

    with state.reporting() as problems:
        drawn = chart.render(plot_type(file), problems)
        safe_writes.write({file.name: drawn}, file.parent, keep=state.workspace.inputs)


def diff_of(
    old: "Workspace | diff.Exports",
    new: "Workspace | diff.Exports",
    library: bool,
    problems: Problems,
) -> "Result[outputs.DiffOutput]":
    """It is not only a method, since the command's newer side may be an export too."""
    from gkdsl.reports.diff import diff

    return Result(problems, diff([old, new], library, problems))


class Scenario(Result):
    """A scenario that has been rolled."""

    def __init__(self, problems: Problems, id_: str, seed: int, source: str) -> None:
        data = {"id": id_, "seed": seed, "source": source}
        super().__init__(problems, lines=source.splitlines(), data=data)
        self.id, self.seed, self.source = id_, seed, source

    def _headline(self) -> str:
        return f"{self.id}, with the seed {self.seed}"


class Build(Result):
    """The files that a build wrote."""

    def __init__(self, problems: Problems, paths: list[Path]) -> None:
        super().__init__(problems, lines=map(str, paths), data={"paths": list(map(str, paths))})
        self.paths = paths

    def _headline(self) -> str:
        return counted(len(self.paths), "file")


class Dice:
    """One of a game's rolls. A total of None is a fumble."""

    def __init__(self, chances: Mapping[int | None, Fraction]) -> None:
        """A program gets its dice from a `Project`."""
        order = sorted(chances, key=lambda total: -1 if total is None else total)
        # The exact chance of each total.
        self.chances: dict[int | None, Fraction] = {total: chances[total] for total in order}
        self._totals, self._weights = order, [float(chances[total]) for total in order]

    def roll(self, random: "Random") -> int | None:
        """One total, drawn with this generator."""
        return random.choices(self._totals, self._weights)[0]

    def __repr__(self) -> str:
        shares = (f"{'fumble' if n is None else n} {float(p):.1%}" for n, p in self.chances.items())
        return f"<Dice: {', '.join(shares)}>"
