"""Improves the network from a batch of self-play, by proximal policy optimisation (PPO).

This is the network of `interpreter.runtime.network.layers` in floats, with its gradients. A move
that turned out better than the forecast gets a higher score. A bonus for entropy keeps the policy
trying other moves. A logarithmic barrier keeps every move's probability away from 0, so that a move
which is nearly always bad is still tried where it is good. The forecasts are fitted to their
λ-returns by least squares.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from interpreter.runtime.network.layers import HIDDEN, INNER, QUERY
from ruleset.learning.experience import Experience, Minibatch, log_softmax
from ruleset.learning.features import Features
from ruleset.learning.model import (
    STORED_BITS,
    Floats,
    Layers,
    LiveWeights,
    Model,
    Scales,
    by_name,
    stored,
)
from ruleset.learning.optimisers import Factors, Soap

CLIP = 0.2  # how far a move's probability may change before its batch stops pushing it
VALUE_WEIGHT = 2


class Step(NamedTuple):
    """The settings for one batch."""

    rate: float
    entropy: float  # the weight of the bonus for entropy
    barrier: float  # the weight of the logarithmic barrier
    win_weight: float  # 0 in a game that is played only for the score
    scales: Scales


class Learner:
    def __init__(
        self, features: Features, rng: np.random.Generator, start: Model | None, softening: float
    ) -> None:
        self.players, actions = features.shape.players, len(features.program.actions)
        self.facts = Factors(len(features.facts.names), HIDDEN, 0.1, rng, is_centred=True)
        self.moves = Factors(len(features.moves.names), QUERY, 0.3, rng, is_centred=False)
        inner = rng.normal(0, (2 / HIDDEN) ** 0.5, (HIDDEN + 1, INNER)).astype(np.float32)
        output = np.zeros((INNER + 1, features.shape.outputs), np.float32)
        inner[0], output[0, self._wins] = 0, 1 / self.players
        self.moves.weights[:actions] = 0.3  # so that most of a move's units begin active
        self.unit = start.scales.unit if start else 1.0
        if start:
            self.facts.take(*by_name(features.facts, start.fact_names, start.layers.facts))
            self.moves.take(*by_name(features.moves, start.move_names, start.layers.moves))
            inner, output = (
                layer.astype(np.float32) / 2**STORED_BITS
                for layer in (start.layers.inner, start.layers.output)
            )
            # Flatter scores make the bot try again the moves that it had given up.
            output[:, :QUERY] *= softening
        self.inner, self.output = Soap(inner), Soap(output)
        self._weights = self.facts.weights, inner, output, self.moves.weights
        self._totals: list[Floats] = []
        self._remembered = 0

    @property
    def _wins(self) -> slice:
        return slice(QUERY, QUERY + self.players)

    @property
    def _leads(self) -> slice:
        return slice(QUERY + self.players, QUERY + 2 * self.players)

    def layers(self) -> Layers:
        return Layers(*map(stored, self._weights))

    def remember(self, pull: float) -> None:
        """Adds the weights to the mean that `mean_layers` gives, and moves them toward that mean.

        Where players bluff, self-play circles round the best mix of moves: more bluffs bring more
        calls, which bring fewer bluffs. The pull turns that circle into an inward spiral.
        """
        self._remembered += 1
        self._totals = self._totals or [np.zeros_like(weights) for weights in self._weights]
        for total, weights in zip(self._totals, self._weights, strict=True):
            total += weights
            if pull:
                weights *= 1 - pull
                weights += total * (pull / self._remembered)

    def mean_layers(self) -> Layers:
        """Returns the mean of the remembered weights, or the present ones if there are none."""
        if not self._remembered:
            return self.layers()
        return Layers(*(stored(total / np.float32(self._remembered)) for total in self._totals))

    def update(self, live: LiveWeights) -> None:
        """Passes on what the last batch has changed."""
        dense = self.inner.weights, self.output.weights
        live.change(self.facts.changed(), *dense, self.moves.changed())

    def learn(self, experience: Experience, step: Step) -> None:
        # A new unit must not change the forecasts that the network makes in points.
        self.output.weights[:, self._leads] *= self.unit / step.scales.unit
        self.unit = step.scales.unit
        worth = np.array([step.win_weight, step.scales.shaping / self.unit], np.float32)
        advantages = [minibatch.surprises @ worth for minibatch in experience.minibatches]
        together = np.concatenate(advantages)
        mean, spread = together.mean(), max(together.std(), step.scales.spread / 50)
        with self.facts.using(experience.facts), self.moves.using(experience.moves):
            for minibatch, own in zip(experience.minibatches, advantages, strict=True):
                self._descend(minibatch, (own - mean) / spread, step)

    def _descend(self, batch: Minibatch, advantages: Floats, step: Step) -> None:
        """Takes one step down the gradient. A name that begins with `d_` is a gradient."""
        inner, output, counts = self.inner.weights, self.output.weights, np.diff(batch.starts)
        hidden = _relu(batch.facts @ self.facts.rows())
        middle = _relu(hidden @ inner[1:] + inner[0])
        outputs = middle @ output[1:] + output[0]
        units = _relu(batch.moves @ self.moves.rows())
        queries = np.repeat(outputs[:, :QUERY], counts, 0)
        d_scores = _policy_gradient(np.einsum("ij,ij->i", queries, units), batch, advantages, step)

        d_outputs = np.zeros_like(outputs)
        by_decision = d_scores, np.arange(len(d_scores), dtype=np.int32), batch.starts
        d_outputs[:, :QUERY] = csr_array(by_decision, (len(counts), len(d_scores))) @ units
        weight = 2 * VALUE_WEIGHT / self.players
        wins, leads = outputs[:, self._wins], outputs[:, self._leads]
        d_outputs[:, self._wins] = 4 * weight * step.win_weight * (wins - batch.win_targets)
        lead_weight = 1 if step.win_weight else (1 / step.scales.spread)
        d_outputs[:, self._leads] = weight * lead_weight * (leads - batch.lead_targets / self.unit)
        queries *= d_scores[:, None]
        queries *= units > 0
        d_middle = d_outputs @ output[1:].T
        d_middle *= middle > 0
        d_hidden = d_middle @ inner[1:].T
        d_hidden *= hidden > 0

        self.output.descend(middle, d_outputs, 2 * step.rate)
        self.inner.descend(hidden, d_middle, 2 * step.rate)
        self.facts.descend(batch.facts.T @ d_hidden, 1.5 * step.rate)
        self.moves.descend(batch.moves.T @ queries, 2 * step.rate)


def _relu(values: Floats) -> Floats:
    return np.maximum(values, 0, out=values)


def _policy_gradient(scores: Floats, batch: Minibatch, advantages: Floats, step: Step) -> Floats:
    """Returns each score's gradient of PPO's clipped loss, with the bonus and the barrier."""
    made, counts = batch.starts[:-1], np.diff(batch.starts)
    logs = np.maximum(log_softmax(scores, made, counts), -30)
    chances = np.exp(logs)
    ratios = np.exp(np.minimum(logs[made] - log_softmax(batch.old_scores, made, counts)[made], 1))
    is_free = np.where(advantages > 0, ratios < 1 + CLIP, ratios > 1 - CLIP)
    push = advantages * ratios * is_free
    entropies = -np.add.reduceat(chances * logs, made)
    gradient: Floats = np.repeat(push + step.entropy * entropies, counts)
    gradient += step.entropy * logs
    gradient *= chances
    gradient += step.barrier * (chances - np.repeat(1 / counts.astype(np.float32), counts))
    gradient[made] -= push
    return gradient
