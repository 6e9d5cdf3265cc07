"""The playtest: how often each side wins, and what each sort of unit did."""

from collections import Counter
from collections.abc import Iterator, Sequence
from operator import index
from typing import Annotated, NamedTuple, TypedDict

from gkdsl.emit.charts import Chart
from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError, Progress
from gkdsl.model.playtest import SIDES, Contingent, ContingentTally, PlaytestSettings, Replay
from gkdsl.model.unit import Unit
from gkdsl.model.wording import counted
from gkdsl.reports import model
from gkdsl.reports.model import Paragraph, Report, ReportRow, ReportSection, ReportTable
from gkdsl.reports.replay import ReplayData, replay_data, replay_report
from gkdsl.reports.series import LARGEST_HANDICAP, Series, Share
from gkdsl.workspace.catalog import Catalog

GAMES, SEED = 400, 1
# A side that scores less than this, with a draw as half a win, has a fair game.
_FAIR = 0.6
_OUTCOME_COLORS = ("#2f5d8a", "#b9b6ac", "#f0b397")


class ContingentData(TypedDict):
    """A side's units of one sort. The figures are averages for one game."""

    id: Annotated[str, "The id of their card."]
    kind: Annotated[str, "The kind of their card."]
    label: Annotated[str, "Their name, with any options."]
    count: Annotated[int, "How many the side has."]
    tv: Annotated[int, "The price of one."]
    survival: Annotated[
        float | None, "The share that is still in action at the end. Null if off the table."
    ]
    kills: Annotated[float, "The enemy units that all of them put out of action."]
    tv_destroyed: Annotated[float, "The price of what all of them destroy."]
    tv_lost: Annotated[float, "The price of their own losses."]


class ArmyData(TypedDict):
    """One side."""

    id: Annotated[str, "The id of its army list, or of the unit that it is made of."]
    name: Annotated[str, "Its name."]
    tv: Annotated[int, "Its price."]
    win_rate: Annotated[float, "The share of the games that it wins."]
    win_interval: Annotated[list[float], "The low and high ends of that share's 95% interval."]
    tv_lost: Annotated[float, "The price of its losses, on average."]
    units: Annotated[list[ContingentData], "Each sort of unit, from the most expensive."]


class MissionData(TypedDict):
    """The games of one mission."""

    mission: Annotated[str, "Its word."]
    wins: Annotated[list[int], "A's and B's."]
    draws: Annotated[int, "The other games."]


class PlaytestData(TypedDict):
    """Two sides, played against each other."""

    game: model.GameId
    games: Annotated[int, "How many were played, apart from the search for a handicap."]
    wins: Annotated[list[int], "A's and B's."]
    draws: Annotated[int, "The other games."]
    seed: Annotated[int, "The same seed gives the same games."]
    settings: Annotated[dict[str, str | int | None], "The terrain, turns, mission and light."]
    handicap: Annotated[
        float | None, "With `--handicap`, A's price over B's where they break even, if they do."
    ]
    handicap_interval: Annotated[list[float] | None, "The low and high ends of its 95% interval."]
    sides: Annotated[list[ArmyData], "A and B."]
    missions: Annotated[list[MissionData], "The results of each."]
    notes: Annotated[list[str], "What was not used of these two sides, in words."]
    leaves_out: Annotated[list[str], "The rules that are not played, in words."]
    replay: Annotated[ReplayData | None, "With `--replay`, the one game that was played."]


class Playtest(NamedTuple):
    catalog: Catalog
    series: Series
    replay: Replay | None = None

    def share(self, side: int | None) -> Share:
        """A side's wins, or for None the draws."""
        return Share.of(self.series.wins(side), self.series.games)

    @property
    def verdict(self) -> str:
        series = self.series
        score = Share.of(series.wins(0) + series.wins(None) / 2, series.games)
        if score.low <= 0.5 <= score.high:
            is_sure = score.low > 1 - _FAIR and score.high < _FAIR
            return (
                "A fair game."
                if is_sure
                else "Neither side is shown to be ahead. More games would tell."
            )
        leader = series.match.armies[side := score.value < 0.5].name
        if max(score.value, 1 - score.value) < _FAIR:
            return f"A fair game, with a slight edge to side {SIDES[side]} ({leader})."
        return f"Not a fair game: it favors side {SIDES[side]} ({leader})."

    def _contingents(self, side: int) -> Iterator[tuple[Contingent, ContingentTally]]:
        army = self.series.match.armies[side]
        return zip(army.contingents, self.series.tallies[side], strict=True)

    def _lost(self, side: int) -> float:
        return sum(tally.points_lost for tally in self.series.tallies[side]) / self.series.games

    def data(self) -> PlaytestData:
        series, match, handicap = self.series, self.series.match, self.series.handicap
        ratio, *interval = (
            [round(one, 3) for one in handicap if one] if handicap and handicap.ratio else [None]
        )
        return {
            "game": self.catalog.game.id,
            "games": series.games,
            "wins": [series.wins(0), series.wins(1)],
            "draws": series.wins(None),
            "seed": series.seed,
            "settings": match.settings._asdict(),
            "handicap": ratio,
            "handicap_interval": [end for end in interval if end] or None,
            "sides": [self._army_data(side) for side in range(len(SIDES))],
            "missions": [
                {"mission": mission, "wins": [won[0], won[1]], "draws": won[None]}
                for mission, won in series.outcomes.items()
            ],
            "notes": list(match.notes),
            "leaves_out": list(match.leaves_out),
            "replay": self.replay and replay_data(self.replay),
        }

    def _army_data(self, side: int) -> ArmyData:
        army, games, wins = self.series.match.armies[side], self.series.games, self.share(side)
        units: list[ContingentData] = [
            {
                "id": one.unit.id,
                "kind": one.unit.kind,
                "label": one.label,
                "count": one.number,
                "tv": one.price,
                "survival": round(tally.survived / tally.fielded, 3)
                if one.is_on_the_table
                else None,
                "kills": round(tally.kills / games, 3),
                "tv_destroyed": round(tally.points_destroyed / games, 2),
                "tv_lost": round(tally.points_lost / games, 2),
            }
            for one, tally in self._contingents(side)
        ]
        return {
            "id": army.unit.id,
            "name": army.name,
            "tv": army.price,
            "win_rate": round(wins.value, 4),
            "win_interval": [round(wins.low, 4), round(wins.high, 4)],
            "tv_lost": round(self._lost(side), 2),
            "units": units,
        }

    def chart(self, turn: int | None = None) -> Chart:
        """The wins. For a replay, the map of one turn, or else of each."""
        series, match = self.series, self.series.match
        if self.replay:
            from gkdsl.emit.replay_maps import replay_maps

            return replay_maps(self.replay, match, list(self.catalog.game.kinds), turn)
        groups = {match.missions[word]: won for word, won in series.outcomes.items() if won}
        if len(groups) > 1:
            groups = {"All games": sum(groups.values(), Counter[int | None]()), **groups}
        rows = [
            {
                "name": name,
                "games": f"{counted(won.total(), 'game')}, {won[None]} drawn",
                "wins": [[*Share.of(won[side], won.total())] for side in range(len(SIDES))],
                "labels": [f"{s} {won[n] / won.total():.0%}" for n, s in enumerate(SIDES)],
            }
            for name, won in groups.items()
        ]
        points = self.catalog.game.points
        armies = [
            f"{side}: {army.name} ({army.price} {points})"
            for side, army in zip(SIDES, match.armies, strict=True)
        ]
        notes = ["A bar is a side's share of the wins, and its line is the 95% interval."]
        notes += [self._played(), *self._handicap()]
        data = {"title": self.verdict, "armies": armies, "rows": rows, "notes": notes}
        return Chart("playtest_chart", data)

    def report(self) -> Report:
        match = self.series.match
        if self.replay:
            return replay_report(self.replay, match)
        leaves_out = ReportSection(
            "What the playtest leaves out",
            [model.Bullets(match.leaves_out)],
            "model",
            collapsed=True,
        )
        sections = [self._missions(), *map(self._units, range(len(SIDES))), leaves_out]
        return Report(sections, self._summary())

    def _summary(self) -> ReportSection:
        match, points = self.series.match, self.catalog.game.points or ""
        rows = []
        for side, army in enumerate(match.armies):
            wins, lost = self.share(side), f"{self._lost(side) / army.price:.0%}"
            cells = str(army.price), f"{wins.value:.0%}", f"{wins.low:.0%} to {wins.high:.0%}", lost
            rows.append(ReportRow([f"{SIDES[side]}: {army.name}", *cells]))
        rows.append(ReportRow(["Draws", "", f"{self.share(None).value:.0%}", "", ""]))
        headings = model.columns("", points, "wins", "95% interval", f"{points} lost")
        even = [Paragraph(s, "plain" if n else "strong") for n, s in enumerate(self._handicap())]
        notes = self._played(), "Both sides use the same simple tactics.", *match.notes
        blocks: list[model.ReportBlock] = [ReportTable(headings, rows), *even]
        return ReportSection(self.verdict, blocks + [Paragraph(note, "note") for note in notes])

    def _played(self) -> str:
        series, match = self.series, self.series.match
        games, turns = counted(series.games, "game"), counted(match.settings.turns or 0, "turn")
        return f"{games} of up to {turns}, with the seed {series.seed}. {match.setting}."

    def _handicap(self) -> list[str]:
        if not (handicap := self.series.handicap):
            return []
        points, (first, second) = self.catalog.game.points, self.series.match.armies
        if not (ratio := handicap.ratio):
            return [f"No even game was found, with up to {LARGEST_HANDICAP}× the other's {points}."]
        return [
            f"For an even game, bring A to about {second.price * ratio:.0f} {points}, "
            f"or B to about {first.price / ratio:.0f} {points}.",
            f"They break even when A has {ratio:.2f}× B's {points} "
            f"(95% interval {handicap.low:.2f} to {handicap.high:.2f}).",
        ]

    def _missions(self) -> ReportSection:
        rows, headings = [], ("A wins", "draws", "B wins")
        for mission, won in self.series.outcomes.items():
            if games := won.total():
                shares = [won[side] / games for side in (0, None, 1)]
                cells = [
                    self.series.match.missions[mission],
                    str(games),
                    *(f"{s:.0%}" for s in shares),
                ]
                rows.append(ReportRow(cells, shares=shares))
        colored = (
            model.ReportColumn(h, True, c) for h, c in zip(headings, _OUTCOME_COLORS, strict=True)
        )
        return ReportSection(
            "By mission", [ReportTable([*model.columns("", "games"), *colored], rows)]
        )

    def _units(self, side: int) -> ReportSection:
        points, rows = self.catalog.game.points, []
        for one, tally in self._contingents(side):
            each = tally.kills / tally.fielded, tally.points_destroyed / tally.fielded
            survival = f"{tally.survived / tally.fielded:.0%}" if one.is_on_the_table else "–"
            figures = str(one.price), f"{each[0]:.2f}", f"{each[1]:.1f}", survival
            rows.append(ReportRow([f"{one.number} × {one.label}", *figures]))
        headings = model.columns(
            "For one unit, in an average game", f"{points}", "kills", f"{points} killed", "survives"
        )
        title = f"{SIDES[side]}: {self.series.match.armies[side].name}"
        return ReportSection(title, [ReportTable(headings, rows)])


def start_playtest(
    catalog: Catalog,
    sides: Sequence[Unit],
    settings: PlaytestSettings,
    games: int = GAMES,
    seed: int = SEED,
    handicap: bool = False,
) -> Playtest:
    """A playtest with no games played yet. Its series has the steps that play them."""
    _check_number("games", games, limits.PLAYTEST_GAMES)
    _check_number("turns", 1 if settings.turns is None else settings.turns, limits.PLAYTEST_TURNS)
    combat = catalog.game.combat
    if not (match := combat and combat.match(sides, settings, catalog)):
        message = f"There is no playtest for {catalog.game.title}."
        raise DiagnosticError("no-playtest", message)
    return Playtest(catalog, Series(match, games, index(seed), handicap))


def play_out(playtest: Playtest, progress: Progress) -> None:
    series = playtest.series
    for done in series.steps:
        # A bar that is drawn for every game would take longer than the games.
        if done % max(1, series.total // 200) == 0 or done == series.total:
            progress("Playing", done, series.total)


def replay_of(playtest: Playtest, number: int) -> Playtest:
    """One of its games, with the log."""
    _check_number("replay", number, limits.PLAYTEST_GAMES)
    match, seed = playtest.series.match, playtest.series.seed
    series = Series(match, 0, seed)
    series.add(match.play(seed, number))
    return Playtest(playtest.catalog, series, match.replay(seed, number))


def _check_number(name: str, number: int, most: int) -> None:
    if not 1 <= index(number) <= most:
        raise ValueError(f"{name}: expected a whole number from 1 to {most}")
