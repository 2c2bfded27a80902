"""Chooses a move by the network's scores alone.

Each score gets some Gumbel noise, and the highest sum wins. That draws a move from the softmax of
the scores without working out any probability.
"""

from interpreter.runtime.memory import m
from interpreter.runtime.network import features, layers
from interpreter.runtime.rules import bot_rng, move_list

FULL_NOISE = 16  # the value of `m.noise` that draws from the softmax; less favours the best move
QUANTILE_BITS = 12  # `m.gumbel_table` has 2 to the power of this many quantiles of the noise


def choose(seed: int) -> int:
    """Returns the index of the move that the network makes here."""
    m.steps = m.step_limit
    m.quiet = 0
    move_list.restrict(m.list_moves())
    bot_rng.seed_bots(seed)
    return think()


def think() -> int:
    """Does what `choose` does, once the moves are listed and the bots' generator is seeded."""
    features.describe_position()
    layers.evaluate_position()
    layers.score_moves()
    bot_rng.begin_decision()
    return draw()


def draw() -> int:
    """Fills `m.noisy_scores`, and returns the index of the highest.

    It passes over a move whose score is more than `m.cutoff` below the best. A bot gives such a
    move a small chance only because training rewards it for trying everything.
    """
    best = 0
    for move in range(m.move_count):
        luck = m.gumbel_table[bot_rng.next_word() >> 32 - QUANTILE_BITS]
        m.noisy_scores[move] = m.move_scores[move] + luck * m.noise // FULL_NOISE
        best = move if m.move_scores[move] > m.move_scores[best] else best
    least = m.move_scores[best] - m.cutoff
    for move in range(m.move_count):
        is_better = m.move_scores[move] >= least and m.noisy_scores[move] > m.noisy_scores[best]
        best = move if is_better else best
    return best
