"""Players that are not people."""

from collections.abc import Sequence

from interpreter import seeds
from interpreter.runtime.chance import below
from ruleset.api import Move, State

NAMES = ("random",)


class RandomBot:
    """Picks each legal move with equal chance, exactly as the engine's own playouts do."""

    def __init__(self, seed: int, seat: int) -> None:
        self._generator = seeds.bot_generator(seed, seat)

    def choose(self, moves: Sequence[Move]) -> Move:
        return moves[below(self._generator, 0, len(moves))]


def play_out(state: State) -> None:
    """Random bots finish the game."""
    bots = [RandomBot(state.seed, seat) for seat in range(state.game.players)]
    while (seat := state.player) is not None:
        state.play(bots[seat].choose(state.moves()))
