"""The Python API: load a game, and play it.

docs/python.md describes it, and what that page names keeps working from one version to the next.
`Game` and `State` are thin facades over `ruleset.engine`, which does the work and is free to
change.
"""

from interpreter.decode.events import Event
from interpreter.decode.moves import Move
from ruleset.api.game import Game, State, load

__all__ = ["Event", "Game", "Move", "State", "load"]
