"""Plays a long playtest's games on several cores, for the command line.

A program's own playtests stay in its process: on Windows and macOS, a new process would run the
program's script again from the top.
"""

import gc
import os
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from gkdsl import pipeline
from gkdsl.api.arguments import find_units
from gkdsl.model.diagnostic import AlreadyReported, DiagnosticError
from gkdsl.model.playtest import GameResult, Match, PlaytestSettings
from gkdsl.reports.playtest import start_playtest
from gkdsl.reports.series import GameToPlay, Series

# In games times units. A process takes about as long to start as to play half of this.
_WORK_FOR_A_PROCESS = 4000
# What it is given at a time. Ctrl-C waits for that to be played.
_WORK_AT_A_TIME = 400
_MOST_PROCESSES = 8


class Recipe(NamedTuple):
    """How another process makes the same match."""

    paths: Sequence[Path]
    config: Path | None
    ids: Sequence[str]
    settings: PlaytestSettings


class _Worker:
    match: Match | None = None


@contextmanager
def on_several_cores(series: Series, recipe: Recipe) -> Iterator[None]:
    """Within it, the series gives its games to other processes, if that would save time."""
    units = sum(one.number for army in series.match.armies for one in army.contingents)
    count = min(os.cpu_count() or 1, _MOST_PROCESSES, series.total * units // _WORK_FOR_A_PROCESS)
    if count < 2:
        yield
        return
    here, first = series.play, series.match.play(series.seed, 1)
    start = recipe, series.seed, first, gc.get_threshold()
    pool = ProcessPoolExecutor(count, get_context("spawn"), _start, start)
    # The workers inherit this, so Ctrl-C as they start gives no traceback.
    on_ctrl_c = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        for _ in range(count):
            pool.submit(int)
    finally:
        signal.signal(signal.SIGINT, on_ctrl_c)

    def play(games: Sequence[GameToPlay]) -> Iterator[GameResult]:
        """Any game that no worker can play is played here, where its error can be reported."""
        done = 0
        try:
            size = max(1, min(_WORK_AT_A_TIME // units, len(games) // count))
            for result in pool.map(_play, games, chunksize=size):
                yield result or next(here([games[done]]))
                done += 1
        except BrokenExecutor:
            yield from here(games[done:])

    series.play = play
    try:
        yield
    finally:
        series.play = here
        pool.shutdown(cancel_futures=True)


def _start(recipe: Recipe, seed: int, first: GameResult, threshold: tuple[int, int, int]) -> None:
    """If a file has been saved since, its first game differs, and it then plays none."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not inherit it
    gc.set_threshold(*threshold)
    try:
        workspace = pipeline.open_workspace(recipe.paths, recipe.config)
        catalog, sides = find_units(workspace, recipe.ids, priced=False)
        match = start_playtest(catalog, sides, recipe.settings).series.match
        _Worker.match = match if match.play(seed, 1) == first else None
    except (AlreadyReported, DiagnosticError):
        _Worker.match = None


def _play(game: GameToPlay) -> GameResult | None:
    try:
        return _Worker.match.play(*game) if _Worker.match else None
    except DiagnosticError:
        return None
