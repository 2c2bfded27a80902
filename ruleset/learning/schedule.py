"""Says how long a training lasts, and how its settings change as it goes.

The length is counted in work and not in seconds, so a busy machine trains as good a bot as an idle
one. A unit of work is about a nanosecond of one core on the machine of docs/performance.md.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from interpreter.execute.self_play import Recording
from interpreter.runtime.network.self_play import TRACE_BITS
from ruleset.learning.experience import Experience
from ruleset.learning.model import Scales
from ruleset.learning.ppo import Step

WORK, GAMES = 140e9, 1_500_000  # the default training ends when it reaches either
LEAST_SHARE = 0.15  # of the default training, for a bot that starts from an earlier one
SMALLEST_MINIBATCH, LARGEST_BATCH = 256, 16384  # in decisions
SMALLEST_UNIT = 0.25
LARGEST_BONUS = 0.5


class Settings(NamedTuple):
    """The learner's hyperparameters, which are the same for every game."""

    rate: float = 3e-3
    # Each of these four fades from its first value to its last.
    trace: tuple[float, float] = 0.9, 0.5  # the λ of TD(λ)
    entropy: tuple[float, float] = 0.9, 0.2  # the aim for the policy's, as a share of the most
    shaping: tuple[float, float] = 1.2, 0.2  # the worth of a usual lead in score, beside half a win
    barrier: tuple[float, float] = 0.04, 0.015  # the weight of the barrier in `ppo`
    bonus: float = 0.06  # for entropy, while that is at its aim
    least_bonus: float = 0.04  # by the end
    steering: float = 8  # how sharply the bonus grows as the entropy falls below its aim
    batches: int = 600  # a short training makes its batches small enough to have this many
    minibatches: int = 16  # in each batch
    averaged: float = 0.3  # the last part of the training, whose mean weights are the result
    pull: float = 0.03  # how far toward that mean a bot that bluffs is moved, after each batch
    restart: float = 0.4  # how far into the fading a training from an earlier bot begins
    softening: float = 0.5  # what that bot's scores are first multiplied by


class Schedule:
    """Follows one training. `games` is its length, or None for the default.

    `effort` is how much of the default training the starting bot has had. `share` is how much of it
    this one is to be, and by default is all the rest.
    """

    def __init__(
        self,
        settings: Settings,
        games: int | None,
        effort: float,
        scales: Scales,
        for_score: bool,
        share: float | None = None,
    ) -> None:
        self.settings, self.scales, self._for_score = settings, scales, for_score
        self._wanted, self._effort = games, effort
        self.share = share or max(LEAST_SHARE, 1 - effort)
        self.batches = self.games = self.decisions = 0
        self._least_minibatch = SMALLEST_MINIBATCH
        self.work = 0.0
        self._lead_spread = 0.0

    @property
    def effort(self) -> float:
        return min(1, self._effort + max(self.work / WORK, self.games / GAMES))

    @property
    def done(self) -> float:
        """The part of the training that is over, from 0 to 1."""
        if self._wanted:
            return min(1, self.games / self._wanted)
        return min(1, max(self.work / WORK, self.games / GAMES) / self.share)

    @property
    def sizes(self) -> tuple[int, int]:
        """How many decisions the next batch should have, and each of its minibatches."""
        expected = self.decisions / self.done if self.done else 0
        batch = max(expected / self.settings.batches, 2 * self._least_minibatch)
        batch = min(int(batch), LARGEST_BATCH)
        return batch, max(self._least_minibatch, batch // self.settings.minibatches)

    @property
    def trace(self) -> int:
        """The λ of TD(λ), as the engine takes it. It falls as the forecasts get better."""
        return round(_between(self.settings.trace, self._left) * (1 << TRACE_BITS))

    @property
    def _left(self) -> float:
        """How much of the fading is still to come, from 1 to 0."""
        return (1 - self.done) * (1 - self.settings.restart * self._effort)

    def step(self, recordings: Sequence[Recording], experience: Experience) -> Step:
        """Counts a batch, and returns the settings with which to learn from it."""
        settings, fading = self.settings, self._left**2
        rate = settings.rate * min(1, 0.03 + 1.5 * (1 - self.done))
        self._rescale(experience, _between(settings.shaping, fading))
        decisions = sum(len(part.surprises) for part in experience.minibatches)
        playing, fixed = _work_of_decisions(recordings, decisions), _work_of_a_step(experience)
        self.batches += 1
        self.games += len(experience.wins)
        self.decisions += decisions
        self.work += playing + fixed * (len(experience.minibatches) + 3)
        if not self._wanted:
            # A step has a fixed cost, which is kept to about a third of the whole.
            self._least_minibatch = max(SMALLEST_MINIBATCH, int(2 * fixed * decisions / playing))
        bonus = self._bonus(experience.entropy, fading)
        barrier = _between(settings.barrier, self._left)
        return Step(rate, bonus, barrier, 0 if self._for_score else 1, self.scales)

    def _bonus(self, entropy: float, fading: float) -> float:
        """Steers the entropy toward its aim.

        One fixed bonus would be too much where a move's worth is hard to tell, and too little where
        it is easy.
        """
        settings = self.settings
        shortfall = _between(settings.entropy, fading) - entropy
        bonus = settings.bonus * math.exp(settings.steering * shortfall)
        return min(max(bonus, settings.least_bonus * (1 - fading)), LARGEST_BONUS)

    def _rescale(self, experience: Experience, shaping: float) -> None:
        """Follows the size of the game's scores, so that one setting suits games of any scale."""
        unit = self.scales.unit
        if experience.minibatches:
            growth = np.concatenate([part.lead_targets[:, 0] for part in experience.minibatches])
            size = max(SMALLEST_UNIT, float(np.sqrt((growth**2).mean())))
            unit *= (size / unit) ** (0.2 if self.decisions or self._effort else 1)
        if len(experience.leads) > 1:
            spread = max(SMALLEST_UNIT, float(experience.leads.std()))
            self._lead_spread += (spread - self._lead_spread) * (0.2 if self._lead_spread else 1)
        spread = (self._lead_spread or unit) / unit
        if self._for_score:
            self.scales = Scales(unit, 1, spread)
        else:
            self.scales = Scales(unit, shaping * 0.5 / spread, 0.5)


def _between(ends: tuple[float, float], left: float) -> float:
    return ends[1] + (ends[0] - ends[1]) * left


# The coefficients in these two are rough fits to the times of the bundled games.
def _work_of_decisions(recordings: Sequence[Recording], decisions: int) -> float:
    work = 1 + 6000.0 * decisions
    for one in recordings:
        work += 0.7 * one.spent + 12 * one.move_facts_seen
        work += (90 * len(one.kept_facts) + 50 * len(one.kept_move_facts)) / 4
        work += 170 * len(one.kept_scores) / 4
    return work


def _work_of_a_step(experience: Experience) -> float:
    facts, moves = experience.facts, experience.moves
    work = 150.0 * facts.shares.nnz + 40 * moves.shares.nnz
    return 1_500_000 + work + 400 * len(facts.factors) + 100 * len(moves.factors)
