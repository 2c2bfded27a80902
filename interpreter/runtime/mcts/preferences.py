"""Chooses the move that one of the spec's strategies wants most."""

from interpreter.ir import NONE
from interpreter.runtime.memory import m
from interpreter.runtime.resampling import resample
from interpreter.runtime.rules import bot_rng, move_list


def prefer(seed: int, attempt: int) -> int:
    """Returns the index of the move, or NONE if the strategy wants none. Ties are drawn by lot.

    A strategy's conditions may read anything, so they are tested on a guess at what is hidden. Each
    `attempt` makes a different guess.
    """
    m.steps = m.step_limit
    m.quiet = 0
    m.judging = 0
    count = m.list_moves()
    bot_rng.seed_bots(seed)
    m.search_seed = bot_rng.output(m.bot_seed, m.decisions)
    if m.has_secrets:
        guessed = resample.guess(m.player, bot_rng.output(m.search_seed, attempt))
        count = guessed if guessed < count else count
    count = move_list.restrict(count)
    bot_rng.begin_decision()
    m.judging = 1
    choice = NONE
    highest = 1
    tied = 0
    for index in range(count):
        m.steps = m.step_limit
        wish = m.preference(m.moves[index])
        tied = 1 if wish > highest else tied + (wish == highest)
        if wish >= highest and bot_rng.below(tied) == 0:
            choice = index
            highest = wish
    return choice
