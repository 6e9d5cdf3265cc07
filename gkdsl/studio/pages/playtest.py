"""The playtest page. Its games are played a few to a request, so that other requests get a turn."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from time import monotonic
from typing import Any

from gkdsl.emit.requests import make_layout
from gkdsl.model import limits
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError, Problems
from gkdsl.model.playtest import PlaytestSettings
from gkdsl.model.unit import Unit
from gkdsl.model.wording import alphabetical
from gkdsl.reports.playtest import GAMES, SEED, Playtest, replay_of, start_playtest
from gkdsl.studio.http import Request, Response, address
from gkdsl.studio.pages.problems import errors_in, stop_on_errors
from gkdsl.studio.render import render
from gkdsl.studio.session import Session
from gkdsl.workspace.catalog import Catalog

_CHOICES = ("record", "enemy", "games", "seed", "handicap", *PlaytestSettings._fields)
_SECONDS = 0.2  # of play for one request
_KEPT = 8


@dataclass
class _Run:
    """A playtest of the project as it is now. `Session.reload` forgets it."""

    playtest: Playtest | None = None
    done: int = 0
    errors: list[Diagnostic] = field(default_factory=list)

    @property
    def has_more(self) -> bool:
        return bool(self.playtest and self.done < self.playtest.series.total)

    def attempt(self, session: Session, work: Callable[["_Run"], None]) -> None:
        problems = Problems()
        with problems.catching(), stop_on_errors(session, problems, whole_project=False):
            work(self)
        if problems.failed:
            self.playtest, self.errors = None, errors_in(problems)

    def play_a_little(self) -> None:
        end = monotonic() + _SECONDS
        while self.playtest and self.has_more and monotonic() < end:
            self.done = next(self.playtest.series.steps)


def _choices(request: Request) -> dict[str, str]:
    return {name: request.get(name).strip() for name in _CHOICES}


def _key(request: Request) -> str:
    return address("", **_choices(request))


def _number(request: Request, name: str, label: str, most: int = 0) -> int | None:
    if not (text := request.get(name).strip()):
        return None
    try:
        if not most or 1 <= int(text) <= most:
            return int(text)
    except ValueError:
        pass
    allowed = f" from 1 to {most:,}" if most else ""
    raise DiagnosticError("bad-option", f"“{label}” must be a whole number{allowed}.")


def _start(session: Session, request: Request, run: _Run) -> None:
    catalog, unit = session.unit(request)
    sides = [unit]
    if request.get("enemy"):
        its_catalog, enemy = session.unit(request, "enemy")
        if its_catalog is not catalog:
            raise DiagnosticError("no-playtest", f"{enemy.name} is from another game.")
        sides.append(enemy)
    words: dict[str, Any] = {n: request.get(n) or None for n in PlaytestSettings._fields}
    words |= {"turns": _number(request, "turns", "Turns", limits.PLAYTEST_TURNS)}
    games = _number(request, "games", "Games", limits.PLAYTEST_GAMES) or GAMES
    seed = SEED if (given := _number(request, "seed", "Seed")) is None else given
    settings, handicap = PlaytestSettings(**words), bool(request.get("handicap"))
    run.playtest = start_playtest(catalog, sides, settings, games, seed, handicap)


def _run(session: Session, request: Request) -> _Run:
    """The one with these choices, which is started if there is none."""
    if known := session.playtests.get(_key(request)):
        assert isinstance(known, _Run)
        return known
    (run := _Run()).attempt(session, partial(_start, session, request))
    session.playtests = dict([*session.playtests.items(), (_key(request), run)][-_KEPT:])
    return run


def _enemies(catalog: Catalog) -> dict[str, list[Unit]]:
    """The army lists, and then each kind of unit that fights. The project's own come first."""
    game, valuer = catalog.game, catalog.valuer

    def units(kind: str, most: int | None = None) -> list[Unit]:
        found = catalog.units((kind, id_) for id_ in list(catalog.ids(kind))[:most])
        return sorted(found, key=lambda u: (not u.record.layer.is_project, alphabetical(u.name)))

    others = (kind for kind in game.kinds if kind not in (*game.army_kinds, *game.event_kinds))
    fighting = [kind for kind in others if valuer and any(map(valuer.worth, units(kind, 1)))]
    return {kind: units(kind) for kind in (*game.army_kinds, *fighting)}


def show(session: Session, request: Request) -> Response:
    """`play` is "yes" to play, or "stopped" to show what has been played."""
    catalog, unit = session.unit(request)
    options = catalog.game.combat.playtest_options(catalog) if catalog.game.combat else {}
    is_known, run, replay = _key(request) in session.playtests, None, None
    if request.get("play") == "yes" or (request.get("play") and is_known) or not options:
        run = _run(session, request)
    is_playing = run and run.has_more and request.get("play") == "yes"
    if run and run.playtest and run.playtest.series.games and not is_playing:
        replay = _replay(run.playtest, request)
    return render(
        "playtest",
        session,
        catalog=catalog,
        unit=unit,
        enemies=_enemies(catalog) if options and unit.kind not in catalog.game.event_kinds else {},
        options=options,
        usual={"games": GAMES, "seed": SEED},
        chosen=_choices(request),
        play=request.get("play"),
        link=partial(address, **_choices(request)),
        run=run,
        is_playing=is_playing,
        replay=replay,
    )


def _replay(playtest: Playtest, request: Request) -> tuple[Playtest, int]:
    """The game and the turn that are nearest to those asked for."""

    def nearest(name: str, least: int, most: int) -> int:
        text = request.get(name).strip()[:9]
        return max(least, min(int(text) if text.isdecimal() else least, most))

    found = replay_of(playtest, nearest("replay", 1, playtest.series.games))
    assert found.replay
    return found, nearest("turn", 0, len(found.replay.turns) - 1)


def advance(session: Session, request: Request) -> Response:
    run = _run(session, request)
    # A series that an exception has ended must not be taken up again.
    del session.playtests[_key(request)]
    run.attempt(session, _Run.play_a_little)
    session.playtests[_key(request)] = run
    return render("playtest_progress", session, run=run)


def picture(session: Session, request: Request) -> Response:
    """The chart, or with `replay` a turn's map."""
    playtest = _run(session, request).playtest
    if not playtest or not playtest.series.games:
        raise DiagnosticError("no-playtest", "No games have been played yet.")
    playtest, turn = _replay(playtest, request) if request.get("replay") else (playtest, None)
    svg = session.card_renderer.chart(playtest.chart(turn), make_layout(session.workspace, {}))
    words = "A map of the table. The log has the same moves." if playtest.replay else ""
    return render("playtest_picture", session, svg=svg, words=words or "A chart of the wins.")
