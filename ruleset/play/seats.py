"""Reads who sits in each seat: a person, or a bot by its name."""

from collections.abc import Sequence

from ruleset.api import Game
from ruleset.bots import Bots
from ruleset.bots.names import HUMAN
from ruleset.spec.model.params import MAX_PLAYERS

DEFAULT = (HUMAN, *["mcts"] * (MAX_PLAYERS - 1))


def bots_for(game: Game, seats: Sequence[str]) -> Bots:
    """Returns the bots for a match. Raises `BotError`.

    A person's seat gets a `random` bot as a placeholder, which is never asked for a move.
    """
    bots = Bots(game, ["random" if name == HUMAN else name for name in seats])
    bots.prepare_for_one_game()
    return bots


def read_seats(game: Game, names: Sequence[str]) -> list[str]:
    """Returns a name for each seat, given one name for all or one for each. Raises `BotError`.

    A bot that needs training gets it now, so that the game does not stall at its first move.
    """
    seats = [name.strip() for name in names]
    bots_for(game, seats).train()
    return seats * (game.players // len(seats))
