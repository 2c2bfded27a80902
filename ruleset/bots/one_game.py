"""Lets bots play a single game, and keeps what was played even if the game fails."""

from typing import NamedTuple

from ruleset.api import State
from ruleset.bots.lineup import Bots
from ruleset.bots.names import BotError
from ruleset.diagnostics import PlayError
from ruleset.engine.seeds import given_or_fresh


class OneGame(NamedTuple):
    """`state` is as far as the game got, and is None if the setup failed."""

    seed: int
    state: State | None
    error: PlayError | BotError | None

    @property
    def moves(self) -> list[str]:
        """The moves that bring the game about again, including a last one that failed."""
        if isinstance(self.error, PlayError):
            return self.error.moves
        return [str(move) for move in self.state.history] if self.state else []


def play_one_game(bots: Bots, seed: int | None, watch: bool) -> OneGame:
    """Plays to the end or to the first error. `seed` and `watch` are as for `Game.start`."""
    bots.train()
    bots.prepare_for_one_game()
    seed, state = given_or_fresh(seed), None
    try:
        bots.play_out(state := bots.game.start(seed, watch=watch))
    except (PlayError, BotError) as error:
        return OneGame(seed, state, error)
    return OneGame(seed, state, None)
