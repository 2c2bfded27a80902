"""The Python API: load a game, and play it."""

from interpreter.decode.events import Event
from interpreter.decode.moves import Move
from ruleset.api.game import Game, load
from ruleset.api.state import State

__all__ = ["Event", "Game", "Move", "State", "load"]
