"""Plays a run of games between random bots, and sums up how they end."""

import math

from interpreter.ir import NONE
from interpreter.runtime.batch import observe
from interpreter.runtime.memory import m
from interpreter.runtime.rules import bot_rng, play

WHOLE_WIN = math.lcm(*range(1, 17))  # any number of winners can split it evenly
GAMES, SHARED, DECISIONS = range(3)  # the entries of `m.totals`


def begin_batch(seed: int, first: int, stop: int) -> None:
    """Prepares to play games `first` to `stop` - 1. The state must be the program's initial one."""
    m.copy(m.backup, m.state)
    m.batch_seed = seed
    m.game = first
    m.last_game = stop - 1
    m.under_way = 0


def play_games() -> int:
    """Plays for one slice of steps. Returns 1 when the batch is done, or 0 to be called again.

    After a trap, `m.game` is the game that failed.
    """
    spent = 0
    while m.game <= m.last_game and spent < play.SLICE:
        if m.under_way:
            m.chosen = m.moves[0]
            if m.observing:
                spent += see_drawn_move()
            m.decisions += 1
        else:
            begin_game()
            spent += m.state_size >> 3
        play.advance(m.node)
        spent += play.work_done()
        if m.player == NONE:
            end_game()
    return m.game > m.last_game


def begin_game() -> None:
    m.copy(m.state, m.backup)
    if m.has_fixed_setup and m.node == 0:
        # Every game would set up alike, so the later ones start from this one's result.
        play.prepare()
        m.node = m.run_node(0)
        m.copy(m.backup, m.state)
    seed = bot_rng.batch_seed(m.batch_seed, m.game)
    bot_rng.seed_game(seed)
    bot_rng.seed_bots(seed)
    m.under_way = 1
    if m.observing:
        observe.begin_game()


def end_game() -> None:
    if m.observing:
        observe.end_game()
    else:
        count_game()
    m.game += 1
    m.under_way = 0


def see_drawn_move() -> int:
    """Shows the drawn move to `observe`, and returns the steps spent.

    Listing the moves costs several times what drawing one does, so they are listed at only some
    decisions. The game's number shifts which ones, so that a batch samples all of them evenly.
    """
    m.steps = m.step_limit
    listed = 0 if m.decisions + m.game & m.look_mask else m.list_moves()
    spent = m.step_limit - m.steps
    observe.see_move(m.chosen, listed)
    return spent


def count_game() -> None:
    """Adds a finished game to the totals."""
    winners = observe.seats_in(m.winners)
    m.totals[GAMES] += 1
    m.totals[SHARED] += winners > 1
    m.totals[DECISIONS] += m.decisions
    share = WHOLE_WIN // (winners if winners else 1)
    starter = 0 if m.starter == NONE else m.starter
    for seat in range(m.players):
        won = share * (m.winners >> seat & 1)
        m.wins[seat] += won
        m.wins_by_order[(seat - starter) % m.players] += won
        m.scores[seat] += m.score[seat]
