"""Plays a match many times, and searches for the sizes at which its sides break even."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, starmap
from math import ceil, exp, log, sqrt
from statistics import NormalDist, fmean, linear_regression
from typing import NamedTuple

from gkdsl.model.playtest import ContingentTally, GameResult, Match

# Past this, the sides are not said to break even at all.
LARGEST_HANDICAP = 8
_Z = NormalDist().inv_cdf(0.975)
_SEARCH_ROUNDS, _LEAST_ROUNDS = 24, 50
# In logarithms of the handicap: the first step of the search, and how far each side of its
# estimate the later games are played. That is near enough for the results to lie on a line.
_FIRST_STEP, _EITHER_SIDE = 0.7, 0.15
# The search's games are numbered apart from the others, so they have tables and dice of their own.
_FIRST_SEARCH_GAME = 1_000_001
_BATCH = 10  # the rounds that are played before the estimate moves

GameToPlay = tuple[int, int, float]  # its seed, its number, and the ratio of the sides


class Share(NamedTuple):
    """A share of the games, with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, count: float, games: int) -> "Share":
        """By Wilson's interval, which holds even for a share of none or all."""
        share, pull = count / games, _Z**2 / games
        middle = (share + pull / 2) / (1 + pull)
        half = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
        return cls(share, max(0, middle - half), min(1, middle + half))


class Handicap(NamedTuple):
    """A's points over B's where they break even, with its 95% interval. None if they never do."""

    ratio: float | None
    low: float | None = None
    high: float | None = None


class Series:
    """The games of one playtest. `steps` plays them, and can be left and taken up again."""

    def __init__(self, match: Match, games: int, seed: int, finds_handicap: bool = False) -> None:
        self.match, self.seed, self.games = match, seed, 0
        self.outcomes = {mission: Counter[int | None]() for mission in match.missions}
        self.tallies = [[ContingentTally() for _ in army.contingents] for army in match.armies]
        self.handicap: Handicap | None = None
        self._rounds = max(_LEAST_ROUNDS, ceil(games / match.round)) if finds_handicap else 0
        searched = (_SEARCH_ROUNDS + self._rounds) * match.round if finds_handicap else 0
        self.total = games + searched
        self.play: Callable[[Sequence[GameToPlay]], Iterator[GameResult]] = self._play_here
        # Gives the number of games so far, of `total`, after each game or round.
        self.steps = self._steps(games)

    def wins(self, side: int | None) -> int:
        """The draws, for None."""
        return sum(outcomes[side] for outcomes in self.outcomes.values())

    def add(self, result: GameResult) -> None:
        self.games += 1
        self.outcomes[result.mission][result.winner] += 1
        for totals, tallies in zip(self.tallies, result.tallies, strict=True):
            for total, tally in zip(totals, tallies, strict=True):
                total.fielded += tally.fielded
                total.survived += tally.survived
                total.kills += tally.kills
                total.points_destroyed += tally.points_destroyed
                total.points_lost += tally.points_lost

    def _play_here(self, games: Sequence[GameToPlay]) -> Iterator[GameResult]:
        return starmap(self.match.play, games)

    def _steps(self, games: int) -> Iterator[int]:
        for result in self.play([(self.seed, number, 1) for number in range(1, games + 1)]):
            self.add(result)
            yield self.games
        for rounds in self._search() if self._rounds else ():
            yield games + rounds * self.match.round

    def _leads(self, handicaps: Sequence[float], first_round: int) -> Iterator[float]:
        """A's wins less B's, as a share of a round's games, at the logarithm of each handicap."""
        (first, second), size = (army.price for army in self.match.armies), self.match.round
        ratios = [exp(handicap) * second / first for handicap in handicaps for _ in range(size)]
        numbered = enumerate(ratios, _FIRST_SEARCH_GAME + first_round * size)
        results = self.play([(self.seed, number, ratio) for number, ratio in numbered])
        for _ in handicaps:
            winners = [result.winner for result in islice(results, size)]
            yield (winners.count(0) - winners.count(1)) / size

    def _search(self) -> Iterator[int]:
        """Steps toward the even point, then plays on both sides of it and fits a line."""
        limit, guess, step, last = log(LARGEST_HANDICAP), 0.0, _FIRST_STEP, 0.0
        for number in range(_SEARCH_ROUNDS):
            [lead] = self._leads([guess], number)
            if lead * last < 0:  # it has overshot
                step = max(_EITHER_SIDE, step * 0.7)
            guess, last = max(-limit, min(guess - step * lead, limit)), lead or last
            yield number + 1
        tried: list[float] = []
        leads: list[float] = []
        while len(tried) < self._rounds:
            batch = [guess - _EITHER_SIDE, guess + _EITHER_SIDE] * (_BATCH // 2)
            tried += (batch := batch[: self._rounds - len(tried)])
            for lead in self._leads(batch, _SEARCH_ROUNDS + len(leads)):
                guess = max(-limit, min(guess - lead / (2 * len(leads) + 2 * _BATCH), limit))
                leads.append(lead)
                if len(leads) == self._rounds:
                    self.handicap = _even_point(tried, leads)
                yield _SEARCH_ROUNDS + len(leads)


def _even_point(tried: list[float], leads: list[float]) -> Handicap:
    slope, intercept = linear_regression(tried, leads)
    if slope <= 0:
        return Handicap(None)
    point = -intercept / slope
    misses = (y - intercept - slope * x for x, y in zip(tried, leads, strict=True))
    half = _Z * sqrt(fmean([miss**2 for miss in misses]) / (len(leads) - 2)) / slope
    if not min(tried) <= point <= max(tried) or abs(point) + half > 2 * log(LARGEST_HANDICAP):
        return Handicap(None)
    return Handicap(exp(point), exp(point - half), exp(point + half))
