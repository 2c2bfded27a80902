"""Plays a run of games with the network in every seat, for the lab."""

from interpreter.ir import NONE
from interpreter.runtime.batch import observe, random_games
from interpreter.runtime.memory import m
from interpreter.runtime.network import policy
from interpreter.runtime.rules import play


def play_games() -> int:
    """Does what `random_games.play_games` does, with the moves that the network chooses."""
    spent = 0
    while m.game <= m.last_game and spent < play.SLICE:
        if m.under_way:
            code = m.moves[policy.think() if m.move_count > 1 else 0]
            if m.observing:
                observe.see_move(code, m.move_count)
            play.apply(code)
        else:
            random_games.begin_game()
            play.advance(m.node)
        spent += play.work_done() + m.thought_steps
        if m.player == NONE:
            random_games.end_game()
    return m.game > m.last_game
