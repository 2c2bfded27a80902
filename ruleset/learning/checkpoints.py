"""Measures a bot now and then as it trains, and keeps the best one so far."""

import math
from collections.abc import Callable
from typing import NamedTuple

from interpreter.execute.network import Weights
from interpreter.execute.self_play import MatchTotals
from interpreter.runtime.network.self_play import WHOLE_WIN
from ruleset.learning.model import Layers, Scales

# A later bot has had more training, so it is preferred unless it does worse by this many standard
# errors.
DOUBT = 2.5

Match = Callable[[Weights, Weights | None], MatchTotals]  # a bot, and its rivals or random moves


class Result(NamedTuple):
    """One bot's means over the games of a match."""

    wins: float
    score: float
    value: float  # whichever of those two the game is played for
    variance: float  # of `value`


class Point(NamedTuple):
    """A point of the learning curve. A game that has no rivals has no results against them."""

    games: int  # of training so far
    with_itself: Result
    against_random: Result | None
    against_best: Result | None
    strength: float  # the sum of its gains on earlier bots or, with no rivals, its own result
    is_kept: bool


class Checkpoint(NamedTuple):
    layers: Layers
    scales: Scales
    weights: Weights


class Checkpoints:
    def __init__(self, match: Match, for_score: bool) -> None:
        self._match, self._for_score = match, for_score
        self.curve: list[Point] = []
        self.best: tuple[Checkpoint, Point] | None = None

    def measure(self, bot: Checkpoint, games: int, has_rivals: bool) -> None:
        """Adds a point to the curve, and keeps the bot unless an earlier one is clearly better."""
        with_itself = self._result(bot.weights, bot.weights)
        against_random = self._result(bot.weights, None) if has_rivals else None
        against_best, is_kept, strength = None, True, 0.0
        if self.best:
            best, before = self.best
            against_best = self._result(bot.weights, best.weights) if has_rivals else None
            result = against_best or with_itself
            gain = result.value - before.with_itself.value
            is_kept = gain >= -DOUBT * math.sqrt(result.variance + before.with_itself.variance)
            strength = gain + (before.strength if before.against_random else 0)
        strength = strength if has_rivals else with_itself.value
        point = Point(games, with_itself, against_random, against_best, strength, is_kept)
        self.curve.append(point)
        if is_kept:
            self.best = bot, point

    def _result(self, own: Weights, rivals: Weights | None) -> Result:
        totals = self._match(own, rivals)
        wins, score = totals.wins / WHOLE_WIN / totals.games, totals.merits / totals.games
        value, squares = wins, totals.squared_wins / WHOLE_WIN**2
        if self._for_score:
            value, squares = score, totals.squared_merits
        # The added square keeps a few games that all end alike from counting as proof.
        variance = max(0, (squares + 1) / totals.games - value**2) / totals.games
        return Result(wins, score, value, variance)
