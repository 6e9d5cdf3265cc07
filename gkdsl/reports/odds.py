"""The odds: one unit's chances against another."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, NamedTuple, TypedDict

from gkdsl.emit.charts import odds_chart
from gkdsl.games.interface import Combat, Game
from gkdsl.model.combat import Odds
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.numbers import percent
from gkdsl.model.unit import Unit
from gkdsl.reports import model
from gkdsl.reports.model import Paragraph, Report, ReportRow, ReportSection, ReportTable
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.workspace import Workspace, find_unit

_ABOUT_ROWS = (
    "One for each weapon and range, with the game's own columns. A chance or a mean is an exact "
    "fraction as text, such as `5/36`."
)


class TurnData(TypedDict):
    """The result of firing for so many turns."""

    turn: Annotated[int, "From 1."]
    out_of_action: Annotated[float, "The chance, from 0 to 1, that the target is out by then."]


class OddsData(TypedDict):
    """One unit's chances against another."""

    game: model.GameId
    attacker: Annotated[str, "The attacker's id."]
    target: Annotated[str, "The target's id."]
    settings: Annotated[dict[str, Any], "The game's options, as they were applied."]
    outcomes: Annotated[list[str], "The columns of a row whose chances add up to 1."]
    rows: Annotated[list[dict[str, str | int]], _ABOUT_ROWS]
    turns: Annotated[list[TurnData], "Empty without `--turns`."]
    notes: Annotated[list[str], "What the figures assume, in words."]
    unapplied: Annotated[list[str], "The rules on the cards that the figures leave out."]


class AttackOdds(NamedTuple):
    game: Game
    attacker: Unit
    target: Unit
    odds: Odds

    def data(self) -> OddsData:
        odds = self.odds
        return {
            "game": self.game.id,
            "attacker": self.attacker.id,
            "target": self.target.id,
            "settings": dict(odds.settings),
            "outcomes": list(odds.outcomes),
            "rows": [{key: _exact(cell) for key, cell in row.items()} for row in odds.rows],
            "turns": [
                {"turn": turn, "out_of_action": round(chance, 4)}
                for turn, chance in enumerate(odds.turns, 1)
            ],
            "notes": list(odds.notes),
            "unapplied": list(odds.unapplied),
        }

    def report(self) -> Report:
        odds = self.odds
        sections = [ReportSection(odds.title, []), ReportSection("", [self._shots()])]
        if odds.turns:
            rows = [
                ReportRow([f"by turn {turn}", percent(chance)], shares=[chance])
                for turn, chance in enumerate(odds.turns, 1)
            ]
            table = ReportTable(model.columns("", ""), rows)
            sections.append(ReportSection("Out of action", [table]))
        notes = [Paragraph(note, "note") for note in odds.footnotes()]
        return Report([*sections, ReportSection("", notes)])

    def _shots(self) -> ReportTable:
        odds = self.odds
        chances = [*odds.outcomes, *odds.chances]
        colors = dict(zip(odds.outcomes, odds_chart(odds).data["colors"], strict=False))
        headings = [
            model.ReportColumn(odds.heading(name), numeric=True, color=colors.get(name, ""))
            for name in (*chances, *odds.means)
        ]
        rows = []
        for row in odds.rows:
            *group, label = (str(row[key]).replace("_", " ") for key in odds.keys)
            figures = [percent(Fraction(row[name])) for name in chances]
            figures += (f"{float(row[name]):.2f}" for name in odds.means)
            shares = [float(row[name]) for name in odds.outcomes]
            rows.append(ReportRow([label, *figures], group=tuple(group), shares=shares))
        return ReportTable([model.ReportColumn(), *headings], rows)


def _exact(cell: str | int | Fraction) -> str | int:
    return str(cell) if isinstance(cell, Fraction) else cell


def combat_of(game: Game) -> Combat:
    if not game.combat:
        message = f"There are no odds for {game.title}, since gkdsl has no rules of combat for it."
        raise DiagnosticError("no-odds", message)
    return game.combat


def odds_of(
    workspace: Workspace, catalog: Catalog, attacker: Unit, target: Unit, given: Mapping[str, Any]
) -> AttackOdds:
    """`given` has the values of the game's options, by key. One that names a record has its id."""
    game, combat = catalog.game, combat_of(catalog.game)
    values = {}
    for option in combat.options():
        value = given.get(option.key)
        if option.record_kind and value is not None:
            kind = f"{option.record_kind}:" if option.record_kind in game.kinds else ""
            value = find_unit(workspace, kind + value, game.id)[1]
        values[option.key] = value
    return AttackOdds(game, attacker, target, combat.odds(attacker, target, values, catalog))
